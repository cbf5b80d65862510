package io.kamaji.model.deletion;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.kamaji.api.Annotations;
import io.kamaji.api.DeletionAnnotations;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.tenant.TenantStorageState;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The annotation that tells an owner that was deleted from one that never existed in this cluster.
 * The garbage collector deletes the dependent in both cases, and a restored backup is the second.
 * The value starts with the dependent's own UID, so it does not hold for a restored copy.
 */
public final class SeenOwners {
  private SeenOwners() {}

  /** The annotation's value for a control plane whose Cluster exists and is not paused. */
  public static String ofControlPlane(HasMetadata controlPlane, String clusterUid, String crdUid) {
    // The collector may notice a deleted CRD's objects only after the CRD has been installed again.
    return String.join("/", controlPlane.getMetadata().getUid(), clusterUid, crdUid);
  }

  /**
   * What a living tenant's annotation should be. Its owners may be of kinds that the operator may
   * not read, so they are trusted unless they came with a restore.
   */
  public static Optional<String> ofTenant(TenantControlPlane tenant, boolean ownerIsPaused) {
    Optional<String> stored = Annotations.on(tenant, DeletionAnnotations.OWNER_SEEN);
    if (tenant.getMetadata().getOwnerReferences().isEmpty() || isDeletedByOurProvider(tenant)) {
      return stored;
    }
    if (ownerIsPaused) {
      return sawOwners(tenant) ? Optional.empty() : stored;
    }
    if (stored.filter(value -> value.endsWith(owners(tenant))).isPresent()) {
      return stored;
    }
    TenantStorageState state = new TenantStorageState(tenant);
    boolean restored =
        stored.isEmpty() && state.recordedNames().isPresent() && state.provisionedNames().isEmpty();
    return Optional.of((restored ? "restored" : tenant.getMetadata().getUid()) + owners(tenant));
  }

  static boolean sawCluster(HasMetadata controlPlane, String clusterUid, String crdUid) {
    return Annotations.on(controlPlane, DeletionAnnotations.OWNER_SEEN)
        .equals(Optional.of(ofControlPlane(controlPlane, clusterUid, crdUid)));
  }

  static boolean sawOwners(TenantControlPlane tenant) {
    return !isDeletedByOurProvider(tenant)
        && Annotations.on(tenant, DeletionAnnotations.OWNER_SEEN)
            .equals(Optional.of(tenant.getMetadata().getUid() + owners(tenant)));
  }

  /** Our provider deletes its tenants itself, and keeps their owner until they have gone. */
  private static boolean isDeletedByOurProvider(TenantControlPlane tenant) {
    return ClusterApi.controlPlaneOf(tenant).isPresent()
        && Annotations.on(tenant, Annotations.MAPPED).isPresent();
  }

  private static String owners(TenantControlPlane tenant) {
    return tenant.getMetadata().getOwnerReferences().stream()
        .map(OwnerReference::getUid)
        .sorted()
        .collect(Collectors.joining(",", "/", ""));
  }
}
