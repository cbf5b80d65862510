package io.kamaji.model.validation;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.DeletionAnnotations;
import io.kamaji.api.Finalizers;
import io.kamaji.api.PatchOperation;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.tenant.Egress;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.tenant.OneTimeApproval;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * An update that sends a whole manifest, as {@code kubectl replace} does. The manifest lacks what
 * admission and the operator have filled in since its creation, so {@link #patch} puts that back.
 */
public record ManifestReplacement(TenantControlPlane stored, TenantControlPlane sent) {
  private static final List<String> FILLED_NAMES =
      List.of(
          "/spec/className", "/spec/dataStore", "/spec/dataStoreSchema", "/spec/dataStoreUsername");

  /** The annotations that only the operator writes. Losing a "used" one revives its approval. */
  private static final List<String> OPERATORS_ANNOTATIONS =
      Stream.concat(
              Stream.of(OneTimeApproval.values()).map(OneTimeApproval::usedAnnotation),
              Stream.of(
                  Annotations.ADOPTED,
                  Annotations.ASLEEP,
                  Annotations.CONFIGURED,
                  Annotations.DEFAULT_REQUESTS,
                  Annotations.CA_FINGERPRINT,
                  Annotations.DATASTORE_SCHEMA,
                  Annotations.DATASTORE_USER,
                  Annotations.ENCRYPTED,
                  Annotations.HIGHEST_STARTED_VERSION,
                  Annotations.MIGRATING_FROM,
                  Annotations.OLDEST_KUBELET,
                  Annotations.OTHER_DATASTORES,
                  Annotations.POD_IP_FAMILY,
                  Annotations.PODS_RESTRICTED,
                  Annotations.PROTECTIONS,
                  Annotations.RESTORING,
                  Annotations.SERVER_NAMES,
                  Annotations.SHARED_ADDRESS,
                  Annotations.AWAITING_AGENTS,
                  Annotations.SERVICE_IP_FAMILY,
                  Annotations.STOPPED_FOR,
                  DeletionAnnotations.OWNER_SEEN,
                  Egress.ANNOTATION,
                  StoreAnnotations.DATA_MISSING,
                  StoreAnnotations.DRAINED,
                  StoreAnnotations.EXPIRE_WATCHES_USED,
                  StoreAnnotations.EXPIRING_WATCHES,
                  StoreAnnotations.REVISION_WENT_BACK,
                  StoreAnnotations.OWN_FINALIZER))
          .toList();

  public List<PatchOperation> patch() {
    if (stored.getSpec() == null || sent.getSpec() == null) {
      return List.of();
    }
    JsonNode before = Json.tree(stored);
    JsonNode now = Json.tree(sent);
    Stream<PatchOperation> names =
        FILLED_NAMES.stream()
            .filter(path -> before.at(path).isTextual() && now.at(path).isMissingNode())
            .map(path -> PatchOperation.add(path, before.at(path)));
    Stream<PatchOperation> defaults =
        defaults().stream().filter(filled -> before.at(filled.path()).equals(filled.value()));
    Stream<PatchOperation> exposure =
        before.at("/spec/controlPlane/sharedAddress").isObject()
                && before.at(Defaults.SERVICE_TYPE).asText().equals("ClusterIP")
            ? Defaults.exposure(now, /* sharedByDefault= */ true).stream()
            : Stream.empty();
    return Stream.of(names, defaults, exposure, metadata()).flatMap(part -> part).toList();
  }

  private List<PatchOperation> defaults() {
    try {
      return Defaults.patch(sent.getSpec(), Optional.empty());
    } catch (InvalidField reportedByValidation) {
      return List.of();
    }
  }

  /**
   * Restores the finalizer and the annotations only if both are missing. A user who removes just
   * one of them does so on purpose.
   */
  private Stream<PatchOperation> metadata() {
    if (!stored.hasFinalizer(Finalizers.TENANT)
        || sent.hasFinalizer(Finalizers.TENANT)
        || Annotations.on(stored, Annotations.DATASTORE_SCHEMA).isEmpty()
        || Annotations.on(sent, Annotations.DATASTORE_SCHEMA).isPresent()) {
      return Stream.empty();
    }
    Map<String, String> annotations = new TreeMap<>(stored.getMetadata().getAnnotations());
    annotations.keySet().retainAll(OPERATORS_ANNOTATIONS);
    annotations.putAll(sent.getMetadata().getAnnotations());
    List<String> finalizers =
        Stream.concat(sent.getFinalizers().stream(), Stream.of(Finalizers.TENANT)).toList();
    return Stream.of(
        PatchOperation.add("/metadata/annotations", annotations),
        PatchOperation.add("/metadata/finalizers", finalizers));
  }
}
