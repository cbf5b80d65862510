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
 * Who created a Secret. Only a Secret that the operator created gets an owner, and so is deleted
 * with that owner. The creator is recorded in an annotation, because a restore drops owner
 * references and the operator labels users' Secrets too.
 */
public enum SecretCreator {
  operator,
  user;

  public static Optional<SecretCreator> recordedOn(Secret secret) {
    return Annotations.on(secret, DeletionAnnotations.MADE_BY)
        .flatMap(name -> Arrays.stream(values()).filter(it -> it.name().equals(name)).findFirst());
  }

  /**
   * Works out the creator. Pass a Secret read live, because the cache drops managed fields.
   *
   * @param label one that this operator and Kamaji both put on such a Secret when they create it
   */
  public static SecretCreator of(Secret secret, String label) {
    Optional<SecretCreator> recorded = recordedOn(secret);
    if (recorded.isPresent()) {
      return recorded.get();
    }
    boolean labelled = secret.getMetadata().getLabels().containsKey(label);
    return labelled && !wasLabelledLater(secret, label) ? operator : user;
  }

  /** Whether the operator created the Secret, and it has neither this owner nor a controller. */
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
