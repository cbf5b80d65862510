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
 * Removes the finalizer from a datastore Secret whose tenant is gone, as when someone has removed
 * the tenant's finalizer by hand. The Secret would otherwise keep its namespace from being deleted.
 */
@Singleton
public record OrphanedSecrets(Caches caches, SecretKeeper keeper, Leadership leadership) {
  public void watch() {
    PeriodicTask task = new PeriodicTask("orphaned Secrets", Duration.ofHours(1), this::release);
    leadership.onAcquired(task::nudge);
    caches.secrets.onChange(
        change -> change.after().filter(this::isOrphan).ifPresent(unused -> task.nudge()));
    caches.tenants.onChange(
        change -> {
          if (change.after().isEmpty()) {
            task.nudge();
          }
        });
  }

  private void release() {
    if (leadership.isHeld()) {
      caches
          .secrets
          .values()
          .filter(this::isOrphan)
          // The stream may give an outline, which has no data.
          .flatMap(found -> caches.secrets.findNamesake(found).stream())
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
            // A tenant that is being deleted reads from this Secret whether its dependents are
            // being orphaned, and releases the Secret itself afterwards.
            .filter(
                tenant ->
                    secret.hasOwnerReferenceFor(tenant)
                        || (tenant.isMarkedForDeletion() && tenant.hasFinalizer(Finalizers.TENANT)))
            .isEmpty();
  }
}
