package io.kamaji.controller.tenant.deletion;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.Finalizers;
import io.kamaji.api.Labels;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.SecretKeeper;
import io.kamaji.runtime.PeriodicTask;
import jakarta.inject.Singleton;
import java.time.Duration;

/**
 * Releases the finalizer of a datastore Secret whose tenant is gone, as when someone removed the
 * tenant's own by hand. It would otherwise hold up its namespace for ever.
 */
@Singleton
public final class OrphanedSecrets {
  private final Caches caches;
  private final SecretKeeper keeper;
  private final Leadership leadership;

  OrphanedSecrets(Caches caches, SecretKeeper keeper, Leadership leadership) {
    this.caches = caches;
    this.keeper = keeper;
    this.leadership = leadership;
  }

  public void watch() {
    PeriodicTask chore = new PeriodicTask("orphaned Secrets", Duration.ofHours(1), this::release);
    leadership.onAcquired(chore::nudge);
    caches.secrets.onChange(
        change -> change.after().filter(this::isOrphan).ifPresent(unused -> chore.nudge()));
    caches.tenants.onChange(
        change -> {
          if (change.after().isEmpty()) {
            chore.nudge();
          }
        });
  }

  private void release() {
    if (leadership.isHeld()) {
      caches
          .secrets
          .values()
          .filter(this::isOrphan)
          .map(Secret::getMetadata)
          // The stream may give an outline, which has no data.
          .flatMap(found -> caches.secrets.find(found.getNamespace(), found.getName()).stream())
          .filter(this::isOrphan)
          .forEach(secret -> keeper.removeFinalizer(secret, Finalizers.DATASTORE_SECRET));
    }
  }

  private boolean isOrphan(Secret secret) {
    ObjectMeta metadata = secret.getMetadata();
    return secret.isMarkedForDeletion()
        && secret.hasFinalizer(Finalizers.DATASTORE_SECRET)
        && caches
            .tenants
            .find(metadata.getNamespace(), metadata.getLabels().getOrDefault(Labels.NAME, ""))
            // A deletion reads from this Secret whether it orphans, and releases it afterwards.
            .filter(
                tenant ->
                    secret.hasOwnerReferenceFor(tenant)
                        || (tenant.isMarkedForDeletion() && tenant.hasFinalizer(Finalizers.TENANT)))
            .isEmpty();
  }
}
