package io.kamaji.model.deletion;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.Labels;
import io.kamaji.api.capi.Cluster;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.value.SecretCreator;
import java.util.List;
import java.util.Optional;

/**
 * What is known of a KamajiControlPlane that is being deleted.
 *
 * @param cluster the one that its owner reference names, or else its label
 * @param secrets its copies of the tenant's Secrets
 * @param marker the Secret with the name of that Cluster's {@link OrphanMarker}
 */
public record ControlPlaneDeletion(
    KamajiControlPlane controlPlane,
    CrdState crd,
    Optional<Cluster> cluster,
    CrdState clusterCrd,
    List<Secret> secrets,
    Optional<Secret> marker) {

  public DeletionCause decide() {
    if (ClusterApi.isDeletedForMove(controlPlane)) {
      return DeletionCause.Moved;
    }
    if (controlPlane.hasFinalizer(DeletionCause.ORPHAN_FINALIZER)
        || secrets.stream()
            .anyMatch(secret -> SecretCreator.isOrphan(secret, Labels.COMPONENT, controlPlane))) {
      return DeletionCause.Orphaned;
    }
    return DeletionCause.recordedOn(controlPlane).orElseGet(this::cause);
  }

  private DeletionCause cause() {
    if (ClusterApi.isPaused(controlPlane, cluster)) {
      return DeletionCause.Paused;
    }
    Optional<OwnerReference> owner = ClusterApi.clusterOf(controlPlane);
    if (crd.going() || (clusterCrd.going() && (owner.isPresent() || cluster.isPresent()))) {
      return DeletionCause.CrdDeleted;
    }
    if (clusterOrphans(owner)) {
      return DeletionCause.ClusterOrphaned;
    }
    if (owner.filter(this::isLost).isPresent()) {
      return DeletionCause.OwnerLost;
    }
    // The policy may be newer than the last pass that copied it to the tenant.
    return controlPlane.getSpec() != null
            && controlPlane.getSpec().dataStoreDeletionPolicy() == TenantSpec.DeletionPolicy.Retain
        ? DeletionCause.RetainPolicy
        : DeletionCause.Ordered;
  }

  /** Whether the Cluster's deletion orphans. Cluster API deletes the control plane even then. */
  private boolean clusterOrphans(Optional<OwnerReference> owner) {
    boolean marked = marker.filter(OrphanMarker::isOrphaned).isPresent();
    if (cluster.isEmpty()) {
      return marked && owner.isPresent();
    }
    boolean hasFinalizer =
        cluster.get().metadata().getFinalizers().contains(DeletionCause.ORPHAN_FINALIZER);
    return cluster.get().isBeingDeleted() && (marked || owner.isEmpty() || hasFinalizer);
  }

  private boolean isLost(OwnerReference owner) {
    return cluster.filter(found -> found.metadata().getUid().equals(owner.getUid())).isEmpty()
        && !SeenOwners.sawCluster(controlPlane, owner.getUid(), clusterCrd.uid());
  }
}
