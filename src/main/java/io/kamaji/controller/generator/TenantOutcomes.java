package io.kamaji.controller.generator;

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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jboss.logging.Logger;

/**
 * How each generator fared with each tenant. An outcome stands while its inputs do, so that a
 * change of one tenant does not parse and verify the certificates of all.
 */
@Singleton
final class TenantOutcomes {
  private static final Logger LOG = Logger.getLogger(TenantOutcomes.class);

  record Outcome(Optional<String> fault, Instant goodUntil) {}

  private record Pair(String generatorUid, String tenantUid) {}

  /** The version of a Secret is empty while it is not in the cache. */
  private record Versions(long generator, String tenant, String ca, String admin, String secret) {}

  private record Known(Versions versions, Outcome outcome) {}

  private final Map<Pair, Known> known = new HashMap<>();
  private final Set<Pair> used = new HashSet<>();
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
  Outcome of(Generator generator, TenantControlPlane selected) {
    // The tenant may have been paused while those before it were served.
    TenantControlPlane tenant =
        caches
            .tenants
            .find(selected.getMetadata().getNamespace(), selected.getMetadata().getName())
            .orElse(selected);
    Pair pair =
        new Pair(generator.resource().getMetadata().getUid(), tenant.getMetadata().getUid());
    Versions versions = versions(generator, tenant);
    used.add(pair);
    Known last = known.get(pair);
    if (last != null
        && last.versions().equals(versions)
        && clock.instant().isBefore(last.outcome().goodUntil())) {
      return last.outcome();
    }
    Outcome outcome = attempt(generator, tenant);
    // If a Secret that we have just made were deleted at once, the versions would be these again.
    if (outcome.fault().isEmpty() && versions.secret().isEmpty() && !Annotations.isPaused(tenant)) {
      known.remove(pair);
    } else {
      known.put(pair, new Known(versions, outcome));
    }
    return outcome;
  }

  /** Drops those that nobody has asked for since the last call. */
  void forgetUnused() {
    known.keySet().retainAll(used);
    used.clear();
  }

  private Outcome attempt(Generator generator, TenantControlPlane tenant) {
    try {
      Instant dueAt = secrets.ensure(generator, tenant);
      return new Outcome(
          Optional.empty(), Collections.min(List.of(dueAt, clock.instant().plus(resync))));
    } catch (InvalidField e) {
      return failed(e.getMessage(), resync);
    } catch (Blocked e) {
      // Other people's Secrets are not watched.
      boolean unwatched = e.verdict().reason().equals(GeneratedSecret.NAME_TAKEN);
      return failed(e.verdict().message(), unwatched ? GeneratorLoop.RETRY : resync);
    } catch (KubernetesClientException e) {
      metrics.error(GeneratorLoop.NAME);
      return failed(
          "A request to the management cluster failed, and will be tried again: "
              + ApiErrors.describe(e),
          GeneratorLoop.RETRY);
    } catch (RuntimeException e) {
      metrics.error(GeneratorLoop.NAME);
      LOG.errorf(
          e,
          "KubeconfigGenerator %s failed on %s",
          generator.name(),
          caches.tenants.getKey(tenant));
      return failed(
          "The operator failed with " + e.getClass().getSimpleName() + "; its log has the details.",
          GeneratorLoop.RETRY);
    }
  }

  private Outcome failed(String cause, Duration retry) {
    return new Outcome(Optional.of(cause), clock.instant().plus(retry));
  }

  private Versions versions(Generator generator, TenantControlPlane tenant) {
    String name = tenant.getMetadata().getName();
    return new Versions(
        generator.resource().getMetadata().getGeneration(),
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
