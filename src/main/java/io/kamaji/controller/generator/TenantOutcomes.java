package io.kamaji.controller.generator;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.cache.Caches;
import io.kamaji.metrics.ControllerMetrics;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.generator.GeneratedSecret;
import io.kamaji.model.generator.Generator;
import io.kamaji.model.tenant.TenantSecret;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/**
 * Remembers whether each generator could issue each tenant's kubeconfig. An outcome is reused until
 * its inputs change, so that a change of one tenant does not verify the certificates of all.
 */
@Singleton
final class TenantOutcomes {
  private static final Logger LOG = Logger.getLogger(TenantOutcomes.class);

  record Outcome(Optional<String> fault, Instant goodUntil) {}

  /** The version of a Secret is empty while it is not in the cache. */
  private record Versions(
      String generator, String tenant, String ca, String admin, String secret) {}

  private record Known(Versions versions, Outcome outcome) {}

  /**
   * By the generator's name, then the tenant's UID. Only that generator's pass uses an inner map.
   */
  private final Map<String, Map<String, Known>> byGenerator = new ConcurrentHashMap<>();

  private final GeneratedSecrets secrets;
  private final Caches caches;
  private final ControllerMetrics metrics;
  private final Duration resync;
  private final Clock clock;

  TenantOutcomes(
      GeneratedSecrets secrets,
      Caches caches,
      ControllerMetrics metrics,
      Settings settings,
      Clock clock) {
    this.secrets = secrets;
    this.caches = caches;
    this.metrics = metrics;
    this.resync = settings.resyncPeriod();
    this.clock = clock;
  }

  /** Brings the tenant's Secret up to date, unless it is known to be. */
  Outcome ensure(Generator generator, TenantControlPlane selected) {
    // The tenant may have been paused while those before it were served.
    TenantControlPlane tenant = caches.tenants.findNamesake(selected).orElse(selected);
    Map<String, Known> known = knownOf(generator);
    String uid = tenant.getMetadata().getUid();
    Versions versions = versions(generator, tenant);

    Known last = known.get(uid);
    if (last != null
        && last.versions().equals(versions)
        && clock.instant().isBefore(last.outcome().goodUntil())) {
      return last.outcome();
    }
    Outcome outcome = attempt(generator, tenant);
    // Not remembered for a new Secret: if it were deleted at once, the versions would match again.
    if (outcome.fault().isEmpty() && versions.secret().isEmpty() && !Annotations.isPaused(tenant)) {
      known.remove(uid);
    } else {
      known.put(uid, new Known(versions, outcome));
    }
    return outcome;
  }

  void keepOnly(Generator generator, List<TenantControlPlane> tenants) {
    knownOf(generator)
        .keySet()
        .retainAll(
            tenants.stream()
                .map(tenant -> tenant.getMetadata().getUid())
                .collect(Collectors.toSet()));
  }

  void forget(String generator) {
    byGenerator.remove(generator);
  }

  private Map<String, Known> knownOf(Generator generator) {
    return byGenerator.computeIfAbsent(generator.name(), unused -> new HashMap<>());
  }

  private Outcome attempt(Generator generator, TenantControlPlane tenant) {
    try {
      Instant dueAt = secrets.ensure(generator, tenant);
      return new Outcome(
          Optional.empty(), Collections.min(List.of(dueAt, clock.instant().plus(resync))));
    } catch (InvalidField e) {
      return failed(e.getMessage(), resync);
    } catch (Blocked e) {
      // A Secret of someone else's is not watched, so no event says when its name is free.
      boolean unwatched = e.verdict().reason().equals(GeneratedSecret.NAME_TAKEN);
      return failed(e.verdict().message(), unwatched ? GeneratorReconciler.RETRY : resync);
    } catch (KubernetesClientException e) {
      metrics.error(GeneratorReconciler.NAME);
      return failed(ApiErrors.describeRetried(e), GeneratorReconciler.RETRY);
    } catch (RuntimeException e) {
      metrics.error(GeneratorReconciler.NAME);
      LOG.errorf(
          e,
          "KubeconfigGenerator %s failed on %s",
          generator.name(),
          caches.tenants.getKey(tenant));
      return failed("The operator failed; its log has the details.", GeneratorReconciler.RETRY);
    }
  }

  private Outcome failed(String cause, Duration retry) {
    return new Outcome(Optional.of(cause), clock.instant().plus(retry));
  }

  private Versions versions(Generator generator, TenantControlPlane tenant) {
    String name = tenant.getMetadata().getName();
    ObjectMeta metadata = generator.resource().getMetadata();
    return new Versions(
        metadata.getUid() + "/" + metadata.getGeneration(),
        tenant.getMetadata().getResourceVersion(),
        version(tenant, TenantSecret.CA.nameFor(name)),
        version(tenant, TenantSecret.ADMIN_KUBECONFIG.nameFor(name)),
        version(tenant, GeneratedSecret.name(name, generator.name())));
  }

  private String version(TenantControlPlane tenant, String secret) {
    return caches
        .secrets
        .find(tenant.getMetadata().getNamespace(), secret)
        .map(found -> found.getMetadata().getResourceVersion())
        .orElse("");
  }
}
