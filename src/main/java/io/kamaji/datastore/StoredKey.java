package io.kamaji.datastore;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A live key. Its name is what it would be under the API server's default prefix, whichever store
 * it came from.
 *
 * @param secondsLeft until it expires, or 0 if it never does
 */
public record StoredKey(String name, ByteString value, long secondsLeft) {
  public static final String PREFIX = "/registry/";

  private static final List<ByteString> BOUND_TO_PATH =
      Stream.of("k8s:enc:aesgcm:", "k8s:enc:kms:").map(ByteString::copyFromUtf8).toList();

  private static final ByteString SECRETBOX = ByteString.copyFromUtf8("k8s:enc:secretbox:v1:");

  /** Whether an encryption provider has sealed the value to its key's full path. */
  public boolean isBoundToPath() {
    return BOUND_TO_PATH.stream().anyMatch(value::startsWith);
  }

  /** The name of the secretbox key that the value is encrypted with, if it is. */
  public Optional<String> secretboxKey() {
    if (!value.startsWith(SECRETBOX)) {
      return Optional.empty();
    }
    ByteString rest = value.substring(SECRETBOX.size(), Math.min(value.size(), 256));
    return Optional.of(rest.toStringUtf8().split(":", 2)[0]);
  }

  /** Leaves out the value, which may be one of the tenant's Secrets. */
  @Override
  public String toString() {
    return "StoredKey[" + name + "]";
  }
}
