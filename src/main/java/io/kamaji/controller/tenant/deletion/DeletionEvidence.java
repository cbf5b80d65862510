package io.kamaji.controller.tenant.deletion;

import io.kamaji.api.Annotations;
import io.kamaji.api.DeletionAnnotations;
import io.kamaji.api.Finalizers;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.storage.RetainedRecords;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.deletion.DeletionCause;
import io.kamaji.model.deletion.SeenOwners;
import io.kamaji.model.tenant.TenantStorageState;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Records in advance what a tenant's deletion must know, and could no longer find out by then. */
@Singleton
public record DeletionEvidence(ResourceWriter writer, Caches caches, RetainedRecords records) {
  /** Records the tenant's owners, which may be gone by the time that it is deleted. */
  public CurrentTenant whileActive(CurrentTenant current) {
    TenantControlPlane tenant = current.resource();
    return tenant.isMarkedForDeletion() ? current : current.after(recordOwners(tenant, false));
  }

  /** These are the only writes that are made for a paused tenant. */
  public void whilePaused(TenantControlPlane tenant) {
    if (isMoving(tenant)
        || !tenant.hasFinalizer(Finalizers.TENANT)
        || new TenantStorageState(tenant).recordedNames().isEmpty()) {
      return;
    }
    // The deletion of a paused tenant retains its data, and may remove its Secrets first.
    records.keepKeys(tenant);
    if (tenant.isMarkedForDeletion()) {
      record(tenant, DeletionCause.Paused);
    } else if (!Annotations.isPaused(tenant)) {
      recordOwners(tenant, true);
    }
  }

  /**
   * Drops the copy of the keys after {@code clusterctl move}, which pauses a tenant and then
   * removes it without waiting for its finalizer.
   */
  public void onceGone(TenantControlPlane tenant) {
    if (isMoving(tenant)) {
      records.dropKeys(tenant);
    }
  }

  /** Records why the data is retained, unless a cause is recorded. Returns whether it wrote. */
  boolean record(TenantControlPlane tenant, DeletionCause deletion) {
    if (!deletion.mustBeRecorded()
        || Annotations.on(tenant, DeletionAnnotations.RETAINED_BECAUSE).isPresent()) {
      return false;
    }
    writer.annotate(
        tenant, DeletionAnnotations.RETAINED_BECAUSE, Optional.of(deletion.name()), caches.tenants);
    return true;
  }

  private TenantControlPlane recordOwners(TenantControlPlane tenant, boolean ownerIsPaused) {
    return writer.annotate(
        tenant,
        DeletionAnnotations.OWNER_SEEN,
        SeenOwners.ofTenant(tenant, ownerIsPaused),
        caches.tenants);
  }

  private static boolean isMoving(TenantControlPlane tenant) {
    return Annotations.on(tenant, ClusterApi.DELETE_FOR_MOVE).isPresent();
  }
}
