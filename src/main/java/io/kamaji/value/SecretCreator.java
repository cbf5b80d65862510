package io.kamaji.value;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.Annotations;
import io.kamaji.api.DeletionAnnotations;
import io.kamaji.json.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Who created a Secret. Only the operator's get an owner, and so are deleted with it. The answer is
 * kept in an annotation, since a restore drops owners and we label both kinds.
 */
public enum SecretCreator {
  operator,
  user;

  public static Optional<SecretCreator> recordedOn(Secret secret) {
    return Annotations.on(secret, DeletionAnnotations.MADE_BY)
        .flatMap(name -> Arrays.stream(values()).filter(it -> it.name().equals(name)).findFirst());
  }

  /**
   * Judges a Secret as the API server returns it; a cache drops the managed fields.
   *
   * @param label one that we, and Kamaji, put on such a Secret when we create it
   */
  public static SecretCreator of(Secret secret, String label) {
    return recordedOn(secret)
        .orElseGet(
            () ->
                secret.getMetadata().getLabels().containsKey(label)
                        && !wasLabelledLater(secret, label)
                    ? operator
                    : user);
  }

  /** Whether we made the Secret for this owner, and it no longer names any controller. */
  public static boolean isOrphan(Secret secret, String label, HasMetadata owner) {
    return of(secret, label) == operator
        && !secret.hasOwnerReferenceFor(owner)
        && secret.getMetadata().getOwnerReferences().stream()
            .noneMatch(other -> Boolean.TRUE.equals(other.getController()));
  }

  /** A Secret's type cannot change, so the manager of that field is the Secret's creator. */
  private static boolean wasLabelledLater(Secret secret, String label) {
    JsonNode entries = Json.tree(secret.getMetadata()).path("managedFields");
    List<String> labellers =
        managers(entries, fields -> fields.at("/f:metadata/f:labels").has("f:" + label));
    return !labellers.isEmpty()
        && managers(entries, fields -> fields.has("f:type")).stream()
            .noneMatch(labellers::contains);
  }

  private static List<String> managers(JsonNode entries, Predicate<JsonNode> holdsField) {
    return entries
        .valueStream()
        .filter(entry -> holdsField.test(entry.path("fieldsV1")))
        .map(entry -> entry.path("manager").asText())
        .toList();
  }
}
