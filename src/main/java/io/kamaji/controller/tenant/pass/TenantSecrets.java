package io.kamaji.controller.tenant.pass;

import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.Annotations;
import io.kamaji.api.Labels;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.shared.tenant.CachedSecrets;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.SecretKeeper;
import io.kamaji.metrics.ControllerMetrics;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.value.SecretContent;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Reads and writes a tenant's Secrets, and times each write for the metrics. */
@Singleton
public record TenantSecrets(SecretKeeper keeper, Caches caches, ControllerMetrics metrics) {
  public SecretData read(Tenant tenant, TenantSecret secret) {
    return keeper.read(secret.metadata(tenant));
  }

  public SecretData ensure(Tenant tenant, TenantSecret secret, SecretContent content) {
    return ensure(tenant.resource(), secret, content);
  }

  public SecretData ensure(TenantControlPlane tenant, TenantSecret secret, SecretContent content) {
    return metrics.step(
        secret.component(), () -> keeper.ensure(secret.metadata(tenant), secret.type(), content));
  }

  /** Writes {@code next} only if the Secret still holds {@code seen}, from which it was derived. */
  public void replace(Tenant tenant, TenantSecret secret, SecretData seen, SecretData next) {
    ensure(
        tenant,
        secret,
        (stored, rotate) -> {
          if (rotate || !stored.equals(seen)) {
            throw new SecretChangedException();
          }
          return next;
        });
  }

  /** The cached Secret, if it is labelled as this tenant's. */
  public Optional<Secret> find(TenantControlPlane tenant, TenantSecret secret) {
    String name = tenant.getMetadata().getName();
    return CachedSecrets.find(caches, tenant, secret)
        .filter(found -> name.equals(found.getMetadata().getLabels().get(Labels.NAME)));
  }

  /**
   * If the Secret is being deleted and waits for our finalizer, lets it go and creates it again
   * with the same content.
   */
  public void replaceIfDeleted(Tenant tenant, TenantSecret secret) {
    find(tenant.resource(), secret)
        .filter(
            found -> found.isMarkedForDeletion() && found.hasOwnerReferenceFor(tenant.resource()))
        .ifPresent(found -> keeper.replaceDeleted(found, secret.metadata(tenant)));
  }

  public Optional<String> annotation(Tenant tenant, TenantSecret secret, String key) {
    return CachedSecrets.find(caches, tenant.resource(), secret)
        .flatMap(found -> Annotations.on(found, key));
  }
}
