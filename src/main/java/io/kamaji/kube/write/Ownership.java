package io.kamaji.kube.write;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.kamaji.api.Labels;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.tenant.TenantControlPlane;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Decides whether an existing object belongs to the tenant that wants its name. */
final class Ownership {
  private Ownership() {}

  static Optional<OwnerReference> controllerOf(ObjectMeta metadata) {
    return metadata.getOwnerReferences().stream()
        .filter(owner -> Boolean.TRUE.equals(owner.getController()))
        .findFirst();
  }

  static boolean hasOurLabel(HasMetadata live, ObjectMeta wanted) {
    Map<String, String> labels = live.getMetadata().getLabels();
    return Labels.PROJECT_VALUE.equals(labels.get(Labels.PROJECT))
        && Objects.equals(labels.get(Labels.NAME), wanted.getLabels().get(Labels.NAME));
  }

  static boolean isControlledAsWanted(HasMetadata live, ObjectMeta wanted) {
    return controllerOf(wanted)
        .filter(owner -> live.hasOwnerReferenceFor(owner.getUid()))
        .isPresent();
  }

  /**
   * Throws if the object is another tenant's, or is about to be garbage-collected with its former
   * owner.
   */
  static void requireAvailable(HasMetadata live, ObjectMeta wanted) {
    if (isControlledAsWanted(live, wanted)) {
      return;
    }
    if (live.getMetadata().getLabels().containsKey(Labels.PROJECT) && !hasOurLabel(live, wanted)) {
      throw new NameTakenException(
          live, "belongs to another tenant or to the operator. Give this tenant another name.");
    }
    if (ClusterApi.controlPlaneOf(live).isPresent()) {
      throw new NameTakenException(
          live, "belongs to a KamajiControlPlane. Give this tenant another name.");
    }
    if (controllerOf(live.getMetadata())
        .filter(owner -> owner.getKind().equals(HasMetadata.getKind(TenantControlPlane.class)))
        .isPresent()) {
      throw new NameTakenException(
          live,
          "is owned by an earlier tenant of this name and is about to be removed. To keep it,"
              + " remove its ownerReferences.");
    }
  }
}
