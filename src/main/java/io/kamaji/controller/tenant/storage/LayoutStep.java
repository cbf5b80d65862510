package io.kamaji.controller.tenant.storage;

import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.pass.TenantSecrets;
import io.kamaji.controller.tenant.storage.StorageStep.MainStore;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.exposure.PrimaryFamily;
import io.kamaji.model.storage.StorageLayout;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.model.tenant.Networks;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.validation.LayoutRules;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.util.Optional;

/**
 * Keeps a tenant to the settings under which its data was written, and records those in the claim
 * Secret, where a restore finds them.
 */
@Singleton
public record LayoutStep(Caches caches, TenantSecrets secrets) {
  /** The value is the tenant with its IP families in the order that its data was written under. */
  public Result<Tenant> ensure(CurrentTenant current, Tenant tenant, MainStore storage) {
    check(tenant, storage);
    if (PrimaryFamily.annotations(tenant.networks()).isEmpty()) {
      return Result.done(current, tenant);
    }
    SecretData claim = secrets.read(tenant, TenantSecret.DATASTORE_CLAIM);
    boolean hasRun = storage.holdsData() || PrimaryFamily.hasStarted(tenant);
    Networks networks =
        hasRun
            ? PrimaryFamily.afterRunning(
                tenant, caches.deployments.find(tenant.namespace(), tenant.name()), claim)
            : tenant.networks();
    // Recorded before any pod starts, so that the data never exists without the record.
    if (claim.has(StoreSecrets.TOKEN) && !PrimaryFamily.recordedIn(claim, networks).equals(claim)) {
      secrets.ensure(
          tenant,
          TenantSecret.DATASTORE_CLAIM,
          (stored, rotate) -> PrimaryFamily.recordedIn(stored, networks));
    }
    return Result.done(
            hasRun ? current.record(PrimaryFamily.annotations(networks)) : current, networks)
        .thenApply(tenant::with);
  }

  /**
   * Throws if the spec would hide stored objects. Admission checks the same, but it may have been
   * bypassed, and it has no old spec to compare with when a tenant is re-created.
   */
  private void check(Tenant tenant, MainStore storage) {
    SecretData claim = secrets.read(tenant, TenantSecret.DATASTORE_CLAIM);
    Optional<StorageLayout> running =
        caches
            .deployments
            .find(tenant.namespace(), tenant.name())
            .filter(live -> live.hasOwnerReferenceFor(tenant.resource()) || storage.holdsData())
            .map(StorageLayout::of);
    // The layout is copied to the claim Secret because a restored tenant always has that Secret,
    // whereas its Deployment is made anew.
    if (running.isPresent() && !running.get().recordedIn(claim).equals(claim)) {
      secrets.ensure(
          tenant,
          TenantSecret.DATASTORE_CLAIM,
          (stored, rotate) -> running.get().recordedIn(stored));
    }
    Optional<StorageLayout> layout = running.or(() -> StorageLayout.readFrom(claim));
    if (layout.isPresent()) {
      DataStoreSpec.Kind driver = storage.place().store().getSpec().driver();
      LayoutRules.check(layout.get(), tenant, driver, caches.dataStores.values().toList());
    }
  }
}
