package io.kamaji.model.deletion;

import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.Labels;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.value.SecretCreator;
import java.util.List;
import java.util.Optional;

/**
 * What is known of a tenant that is being deleted. Kubernetes does not say who deleted an object,
 * so the cause is read from what the deletion left behind.
 *
 * @param secrets those for its store. Orphaning strips their owner, while a foreground deletion or
 *     a namespace's deletes them with the owner still named
 * @param controlPlane present if a KamajiControlPlane is among its owners
 */
public record TenantDeletion(
    TenantControlPlane tenant, CrdState crd, List<Secret> secrets, Optional<Owner> controlPlane) {

  /** What has become of the KamajiControlPlane that a tenant names as its owner. */
  public sealed interface Owner {
    record Living(boolean paused) implements Owner {}

    record Deleting(DeletionCause cause) implements Owner {}

    record Gone(CrdState crd, CrdState clusterCrd) implements Owner {}
  }

  public DeletionCause decide() {
    if (ClusterApi.isDeletedForMove(tenant)) {
      return DeletionCause.Moved;
    }
    if (tenant.hasFinalizer(DeletionCause.ORPHAN_FINALIZER)
        || secrets.stream()
            .anyMatch(secret -> SecretCreator.isOrphan(secret, Labels.PROJECT, tenant))) {
      return DeletionCause.Orphaned;
    }
    if (tenant.retainsData()) {
      return DeletionCause.RetainPolicy;
    }
    return DeletionCause.recordedOn(tenant).orElseGet(this::cause);
  }

  private DeletionCause cause() {
    if (crd.going()) {
      return DeletionCause.CrdDeleted;
    }
    Owner owner = controlPlane.orElse(null);
    if (owner instanceof Owner.Living living) {
      return living.paused() ? DeletionCause.Paused : DeletionCause.Ordered;
    }
    if (owner instanceof Owner.Deleting deleting) {
      // Only the tenant's own annotation proves that it was moved too, so here its data is
      // retained.
      return deleting.cause() == DeletionCause.Moved ? DeletionCause.Paused : deleting.cause();
    }
    if (owner instanceof Owner.Gone gone && (gone.crd().going() || gone.clusterCrd().going())) {
      return DeletionCause.CrdDeleted;
    }
    return tenant.getMetadata().getOwnerReferences().isEmpty() || SeenOwners.sawOwners(tenant)
        ? DeletionCause.Ordered
        : DeletionCause.OwnerLost;
  }
}
