package io.kamaji.controller.shared.tenant;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.value.SecretData;
import java.util.Optional;

/** Reads a tenant's Secrets from the cache, which has those with our label, as all in use do. */
public final class CachedSecrets {
  private CachedSecrets() {}

  public static Optional<Secret> find(
      Caches caches, TenantControlPlane tenant, TenantSecret secret) {
    ObjectMeta metadata = tenant.getMetadata();
    return caches.secrets.find(metadata.getNamespace(), secret.nameFor(metadata.getName()));
  }

  public static SecretData data(Caches caches, TenantControlPlane tenant, TenantSecret secret) {
    return find(caches, tenant, secret).map(SecretData::of).orElse(SecretData.EMPTY);
  }
}
