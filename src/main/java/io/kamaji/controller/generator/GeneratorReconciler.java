package io.kamaji.controller.generator;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.Annotations;
import io.kamaji.api.generator.GeneratorStatus;
import io.kamaji.api.generator.GeneratorStatus.Fault;
import io.kamaji.api.generator.KubeconfigGenerator;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.metrics.ControllerMetrics;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.generator.GeneratedSecret;
import io.kamaji.model.generator.Generator;
import io.kamaji.model.generator.GeneratorReport;
import io.kamaji.model.generator.StaleSecrets;
import io.kamaji.model.generator.TenantSelection;
import io.kamaji.runtime.UnreadableObjects;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** The order of steps for all generators. Each step returns how long it can be left alone. */
@Singleton
final class GeneratorReconciler {
  private static final Logger LOG = Logger.getLogger(GeneratorReconciler.class);

  private final GeneratorWatches watches;
  private final TenantOutcomes outcomes;
  private final GeneratedSecrets secrets;
  private final Caches caches;
  private final ResourceWriter writer;
  private final Leadership leadership;
  private final ControllerMetrics metrics;
  private final Duration resync;
  private final UnreadableObjects unreadable;
  private final Clock clock;

  GeneratorReconciler(
      GeneratorWatches watches,
      TenantOutcomes outcomes,
      GeneratedSecrets secrets,
      Caches caches,
      ResourceWriter writer,
      Leadership leadership,
      ControllerMetrics metrics,
      Settings settings,
      UnreadableObjects unreadable,
      Clock clock) {
    this.watches = watches;
    this.outcomes = outcomes;
    this.secrets = secrets;
    this.caches = caches;
    this.writer = writer;
    this.leadership = leadership;
    this.metrics = metrics;
    this.resync = settings.resyncPeriod();
    this.unreadable = unreadable;
    this.clock = clock;
  }

  Duration run() {
    List<KubeconfigGenerator> generators =
        watches
            .generators
            .keySet()
            .flatMap(name -> watches.generators.find(null, name).stream())
            .filter(found -> !Annotations.isPaused(found) && !found.isMarkedForDeletion())
            .toList();
    List<Duration> waits = new ArrayList<>(List.of(resync));

    if (generators.stream().noneMatch(GeneratorReconciler::readsNamespaces)) {
      watches.forgetNamespaces();
    }
    for (KubeconfigGenerator generator : generators) {
      waits.add(
          apart(
              "KubeconfigGenerator " + generator.getMetadata().getName(), () -> serve(generator)));
    }
    for (Secret secret : caches.secrets.values().filter(GeneratorWatches::isGenerated).toList()) {
      waits.add(apart("Secret " + caches.secrets.getKey(secret), () -> sweep(secret)));
    }
    outcomes.forgetUnused();
    return Collections.min(waits);
  }

  private Duration serve(KubeconfigGenerator resource) {
    if (unreadable.setAside(resource)) {
      return resync;
    }
    List<TenantControlPlane> tenants = List.of();
    Generator generator;
    try {
      tenants = tenantsIn(TenantSelection.of(resource));
      generator = Generator.of(resource);
    } catch (InvalidField e) {
      stop(resource, tenants.size(), "InvalidSpec", e.getMessage());
      return resync;
    } catch (KubernetesClientException e) {
      stop(resource, 0, "RequestFailed", "Namespaces cannot be listed: " + ApiErrors.describe(e));
      return GeneratorLoop.RETRY;
    }

    List<Fault> faults = new ArrayList<>();
    List<Duration> waits = new ArrayList<>(List.of(resync));
    for (TenantControlPlane tenant : tenants) {
      // A fleet's RSA keys take minutes, in which the generator may be paused or changed.
      if (!isStillWanted(resource)) {
        return Duration.ZERO;
      }
      TenantOutcomes.Outcome outcome = outcomes.of(generator, tenant);
      outcome.fault().ifPresent(why -> faults.add(new Fault(caches.tenants.getKey(tenant), why)));
      waits.add(Duration.between(clock.instant(), outcome.goodUntil()));
    }
    report(resource, GeneratorReport.of(resource, tenants.size(), faults));
    return Collections.min(waits);
  }

  /** In the order of NAMESPACE/NAME, which is the cache's. */
  private List<TenantControlPlane> tenantsIn(TenantSelection selection) {
    if (selection.readsNamespaces()) {
      watches.followNamespaces();
    }
    return caches
        .tenants
        .values()
        .filter(tenant -> selection.includes(tenant, watches.namespaceOf(tenant)))
        .toList();
  }

  private Duration sweep(Secret secret) {
    GeneratedSecret.Origin origin = GeneratedSecret.originOf(secret).orElseThrow();
    Optional<KubeconfigGenerator> generator = watches.generators.find(null, origin.generator());
    caches
        .tenants
        .find(secret.getMetadata().getNamespace(), origin.tenant())
        .filter(tenant -> StaleSecrets.isLeftover(generator, tenant, watches.namespaceOf(tenant)))
        .ifPresent(unused -> secrets.delete(secret));
    return resync;
  }

  private void stop(KubeconfigGenerator generator, int tenants, String reason, String cause) {
    GeneratorStatus status = GeneratorReport.stopped(generator, tenants, cause);
    report(generator, status);
    if (generator.getStatus() == null || !generator.getStatus().errors().equals(status.errors())) {
      writer.event(generator, true, reason, status.errors().get(0).message());
    }
  }

  private void report(KubeconfigGenerator generator, GeneratorStatus status) {
    writer.status(generator, status, new KubeconfigGenerator(), watches.generators);
  }

  /** Keeps the failure of one step from the others. */
  private Duration apart(String subject, Supplier<Duration> step) {
    try {
      return leadership.isHeld() ? step.get() : resync;
    } catch (KubernetesClientException e) {
      // Someone edited or deleted the object during the pass; the next one reads it afresh.
      if (ApiErrors.isConflict(e) || ApiErrors.isGone(e)) {
        return Duration.ofSeconds(1);
      }
      metrics.error(GeneratorLoop.NAME);
      LOG.warnf("%s: a request failed: %s", subject, ApiErrors.describe(e));
      return GeneratorLoop.RETRY;
    } catch (RuntimeException e) {
      metrics.error(GeneratorLoop.NAME);
      LOG.errorf(e, "%s: the pass failed", subject);
      return GeneratorLoop.RETRY;
    }
  }

  private boolean isStillWanted(KubeconfigGenerator generator) {
    return leadership.isHeld()
        && watches
            .generators
            .find(null, generator.getMetadata().getName())
            .filter(now -> GeneratorWatches.orders(now).equals(GeneratorWatches.orders(generator)))
            .isPresent();
  }

  private static boolean readsNamespaces(KubeconfigGenerator generator) {
    try {
      return TenantSelection.of(generator).readsNamespaces();
    } catch (InvalidField reportedInItsOwnStep) {
      return false;
    }
  }
}
