package io.kamaji.controller.tenant;

import io.kamaji.api.SecretData;
import io.kamaji.kube.Caches;
import io.kamaji.model.LayoutRules;
import io.kamaji.model.Tenant;
import io.kamaji.model.host.StorageLayout;
import io.kamaji.model.host.TenantSecret;
import jakarta.inject.Singleton;
import java.util.Optional;

/**
 * Ends a pass whose spec would hide stored objects. Admission asks the same, but may have been
 * bypassed, and has nothing to compare with when a tenant is created again.
 */
@Singleton
final class LayoutStep {
  private final Caches caches;
  private final TenantSecrets secrets;

  LayoutStep(Caches caches, TenantSecrets secrets) {
    this.caches = caches;
    this.secrets = secrets;
  }

  void check(Tenant tenant, StorageStep.Provisioned storage) {
    SecretData claim = secrets.read(tenant, TenantSecret.DATASTORE_CLAIM);
    Optional<StorageLayout> running =
        caches
            .deployments
            .find(tenant.namespace(), tenant.name())
            .filter(live -> live.hasOwnerReferenceFor(tenant.resource()) || storage.holdsData())
            .map(StorageLayout::of);
    // No tenant comes back without its claim Secret, whereas its Deployment is made anew.
    running
        .filter(layout -> !layout.recordedIn(claim).equals(claim))
        .ifPresent(
            layout ->
                secrets.ensure(
                    tenant,
                    TenantSecret.DATASTORE_CLAIM,
                    (stored, rotate) -> layout.recordedIn(stored)));
    running
        .or(() -> StorageLayout.readFrom(claim))
        .ifPresent(
            layout ->
                LayoutRules.check(
                    layout,
                    tenant,
                    storage.store().getSpec().driver(),
                    caches.dataStores.values().toList()));
  }
}
