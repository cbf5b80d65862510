package io.kamaji.datastore;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import io.kamaji.json.Json;
import java.util.List;
import java.util.Optional;

/**
 * The UID of the Namespace kube-system. An API server creates that Namespace when it finds none and
 * never deletes it, so the UID identifies a cluster's data wherever it is copied.
 */
public final class ClusterId {
  /** The Namespace's key, relative to the tenant's prefix. */
  public static final String KEY = "namespaces/kube-system";

  /** Stands in for the UID if the tenant's own configuration encrypts the Namespace. */
  private static final String UNREADABLE = "unreadable";

  private static final ByteString PROTOBUF = ByteString.copyFromUtf8("k8s\0");

  /** The field numbers of Unknown.raw, Namespace.metadata and ObjectMeta.uid. */
  private static final List<Integer> PATH_TO_UID = List.of(2, 1, 5);

  private ClusterId() {}

  /** What a claim records of the Namespace with this stored value. */
  public static String of(ByteString namespace) {
    return uidIn(namespace).orElse(UNREADABLE);
  }

  public static Optional<String> uidIn(ByteString namespace) {
    try {
      String uid =
          namespace.startsWith(PROTOBUF)
              ? uidInProtobuf(namespace.substring(PROTOBUF.size()))
              : Json.parse(namespace.toStringUtf8()).at("/metadata/uid").asText();
      return uid.matches("[0-9a-f-]{36}") ? Optional.of(uid) : Optional.empty();
    } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  public static boolean mayBeSame(String one, String other) {
    return one.equals(other) || one.equals(UNREADABLE) || other.equals(UNREADABLE);
  }

  private static String uidInProtobuf(ByteString envelope) throws InvalidProtocolBufferException {
    ByteString message = envelope;
    for (int field : PATH_TO_UID) {
      message =
          UnknownFieldSet.parseFrom(message).getField(field).getLengthDelimitedList().stream()
              .findFirst()
              .orElse(ByteString.EMPTY);
    }
    return message.toStringUtf8();
  }
}
