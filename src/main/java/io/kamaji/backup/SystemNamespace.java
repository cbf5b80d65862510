package io.kamaji.backup;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import io.kamaji.api.Json;
import io.kamaji.datastore.StoredKey;
import io.kamaji.pki.Digests;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the Namespace kube-system among a tenant's keys. An API server creates it when it first
 * starts on an empty store and never deletes it, so its UID identifies the cluster.
 */
final class SystemNamespace {
  /** What precedes it depends on the API server's --etcd-prefix. */
  private static final String NAME = "/namespaces/kube-system";

  private static final ByteString PROTOBUF = ByteString.copyFromUtf8("k8s\0");

  /** The field numbers of Unknown.raw, Namespace.metadata and ObjectMeta.uid. */
  private static final List<Integer> PATH_TO_UID = List.of(2, 1, 5);

  private @Nullable StoredKey found;

  void lookIn(List<StoredKey> page) {
    for (StoredKey key : page) {
      // Other resources can end in the same name, but lie deeper.
      if (key.name().endsWith(NAME)
          && (found == null || key.name().length() < found.name().length())) {
        found = key;
      }
    }
  }

  /** A value that the tenant's own configuration encrypts is identified by its hash instead. */
  Optional<String> uid() {
    return Optional.ofNullable(found)
        .map(StoredKey::value)
        .map(
            value ->
                uidIn(value)
                    .filter(uid -> uid.matches("[0-9a-f-]{36}"))
                    .orElseGet(() -> Digests.sha256(value.toByteArray()).substring(0, 32)));
  }

  private static Optional<String> uidIn(ByteString value) {
    try {
      if (!value.startsWith(PROTOBUF)) {
        return Optional.of(Json.parse(value.toStringUtf8()).at("/metadata/uid").asText());
      }
      ByteString message = value.substring(PROTOBUF.size());
      for (int field : PATH_TO_UID) {
        message =
            UnknownFieldSet.parseFrom(message).getField(field).getLengthDelimitedList().stream()
                .findFirst()
                .orElse(ByteString.EMPTY);
      }
      return Optional.of(message.toStringUtf8());
    } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }
}
