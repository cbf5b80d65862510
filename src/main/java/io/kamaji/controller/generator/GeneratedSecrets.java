package io.kamaji.controller.generator;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.controller.shared.keys.KeySource;
import io.kamaji.controller.shared.tenant.CachedSecrets;
import io.kamaji.json.Json;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.generator.GeneratedKubeconfig;
import io.kamaji.model.generator.GeneratedKubeconfig.Content;
import io.kamaji.model.generator.GeneratedSecret;
import io.kamaji.model.generator.Generator;
import io.kamaji.model.generator.KubeconfigTemplate;
import io.kamaji.model.tenant.KeyPolicy;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * Writes generated Secrets. Each write names the resource version whose owner was checked, so it
 * cannot replace a Secret that a user or Kamaji's generator has made meanwhile.
 */
@Singleton
record GeneratedSecrets(
    KubernetesClient client, Caches caches, KeySource keys, Settings settings, Clock clock) {
  private static final Logger LOG = Logger.getLogger(GeneratedSecrets.class);

  /** Returns when the kubeconfig is due for renewal, or throws why there is no good one. */
  Instant ensure(Generator generator, TenantControlPlane tenant) {
    GeneratedSecret secret = new GeneratedSecret(generator.name(), tenant);
    secret.requireUnreservedName();
    GeneratedKubeconfig kubeconfig =
        new GeneratedKubeconfig(
            generator.name(),
            KubeconfigTemplate.of(
                tenant,
                generator.spec().controlPlaneEndpointFrom(),
                CachedSecrets.find(caches, tenant, TenantSecret.ADMIN_KUBECONFIG),
                CachedSecrets.find(caches, tenant, TenantSecret.CA)),
            generator.profileFor(tenant),
            GeneratedKubeconfig.renewalFor(tenant, clock.instant(), settings.expiryDeadline()));
    // Kamaji's Secrets lack the label that the cache selects, so a miss proves nothing.
    Optional<Secret> stored =
        caches
            .secrets
            .find(tenant.getMetadata().getNamespace(), secret.name())
            .or(() -> live(secret));
    try {
      return converge(secret, kubeconfig, stored);
    } catch (KubernetesClientException e) {
      if (!ApiErrors.isConflict(e) && !ApiErrors.isGone(e)) {
        throw e;
      }
      return converge(secret, kubeconfig, live(secret));
    }
  }

  void delete(Secret secret) {
    if (!secret.isMarkedForDeletion()
        && !client
            .resource(secret)
            .lockResourceVersion(secret.getMetadata().getResourceVersion())
            .delete()
            .isEmpty()) {
      LOG.infof("deleted Secret %s, which no generator asks for", caches.secrets.getKey(secret));
    }
  }

  private Instant converge(
      GeneratedSecret secret, GeneratedKubeconfig kubeconfig, Optional<Secret> stored) {
    stored.ifPresent(secret::requireOurs);
    SecretData data = stored.map(SecretData::of).orElse(SecretData.EMPTY);
    Optional<Content> kept =
        stored.filter(Annotations::asksForRotation).isPresent()
            ? Optional.empty()
            : kubeconfig.keep(data);
    if (Annotations.isPaused(secret.tenant())) {
      if (kept.isEmpty() || !kept.get().data().equals(data)) {
        throw new Blocked(
            "Paused", "The tenant is paused, so its kubeconfig is not written for now.");
      }
      return kept.get().dueAt();
    }
    Content content =
        kept.orElseGet(
            () -> kubeconfig.issue(data, keys.issuer(new KeyPolicy(secret.tenant()).algorithm())));
    Secret next = secret.holding(content.data(), stored, clock.instant());
    if (stored.isEmpty()) {
      caches.secrets.remember(client.resource(next).create());
    } else if (!Json.tree(next).equals(Json.tree(stored.get()))) {
      caches.secrets.remember(client.resource(next).update());
    }
    if (kept.isEmpty()) {
      LOG.infof(
          "KubeconfigGenerator %s: issued %s", secret.generator(), caches.secrets.getKey(next));
    }
    return content.dueAt();
  }

  private Optional<Secret> live(GeneratedSecret secret) {
    return Optional.ofNullable(
        client
            .secrets()
            .inNamespace(secret.tenant().getMetadata().getNamespace())
            .withName(secret.name())
            .get());
  }
}
