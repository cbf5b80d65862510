package io.kamaji.controller.generator;

import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.generator.GeneratorStatus;
import io.kamaji.api.generator.KubeconfigGenerator;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.generator.GeneratedSecret;
import io.kamaji.model.generator.Generator;
import io.kamaji.model.generator.GeneratorReport;
import io.kamaji.model.generator.TenantSelection;
import io.kamaji.runtime.KindReconciler;
import io.kamaji.runtime.Passes;
import io.kamaji.runtime.PeriodicTask;
import io.kamaji.runtime.Requeue;
import io.kamaji.runtime.UnreadableObjects;
import io.kamaji.runtime.Wakeups;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Keeps a generator's Secrets up to date in one pass over its tenants. A separate sweep deletes the
 * Secrets that no generator asks for, since theirs may have gone while no operator ran.
 */
@Singleton
public final class GeneratorReconciler extends KindReconciler<KubeconfigGenerator> {
  static final String NAME = "kubeconfiggenerator";

  /** For waits that end with no event that we watch. */
  static final Duration RETRY = Duration.ofSeconds(10);

  /** Lets a burst of events, such as a new tenant's Secrets, share one pass and one sweep. */
  private static final Duration BURST = Duration.ofMillis(250);

  /** Kamaji's generator may still be writing status too, and must not be answered at once. */
  private static final Duration AFTER_STATUS_CHANGE = Duration.ofSeconds(10);

  private final Cache<KubeconfigGenerator> generators;
  private final PeriodicTask sweeper;
  private final NamespaceLabels namespaces;
  private final TenantOutcomes outcomes;
  private final GeneratedSecrets secrets;
  private final Caches caches;
  private final ResourceWriter writer;
  private final Passes passes;
  private final UnreadableObjects unreadable;
  private final Duration resync;
  private final Clock clock;

  GeneratorReconciler(
      NamespaceLabels namespaces,
      TenantOutcomes outcomes,
      GeneratedSecrets secrets,
      Caches caches,
      ResourceWriter writer,
      Passes passes,
      UnreadableObjects unreadable,
      Settings settings,
      Clock clock) {
    super(NAME, KubeconfigGenerator.class, new Wakeups<>(caches.generators));
    this.generators = caches.generators;
    this.namespaces = namespaces;
    this.outcomes = outcomes;
    this.secrets = secrets;
    this.caches = caches;
    this.writer = writer;
    this.passes = passes;
    this.unreadable = unreadable;
    this.clock = clock;
    this.resync = settings.resyncPeriod();
    this.sweeper = new PeriodicTask("the sweep of generated Secrets", resync, this::sweep);
  }

  @Override
  protected void watch() {
    generators.onChange(this::onGeneratorChange);
    namespaces.onChange(wakeups::wakeAll);
    caches.tenants.onChange(change -> onInputChange(hasGeneratedSecret(change.object())));
    caches.secrets.onChange(change -> onInputChange(isGenerated(change.object())));
  }

  @Override
  protected void catchUp() {
    super.catchUp();
    sweeper.nudge();
  }

  @Override
  protected Optional<Duration> minimumInterval() {
    return Optional.of(BURST);
  }

  @Override
  protected Requeue reconcile(KubeconfigGenerator resource) {
    try {
      return isServed(resource) && !unreadable.setAside(resource) ? serve(resource) : Requeue.NONE;
    } finally {
      // After the pass, which has opened the watch on Namespaces if the sweep needs it.
      sweeper.runWithin(BURST);
    }
  }

  @Override
  protected void deleted(KubeconfigGenerator resource) {
    outcomes.forget(resource.getMetadata().getName());
    sweeper.runWithin(BURST);
  }

  private Requeue serve(KubeconfigGenerator resource) {
    List<TenantControlPlane> tenants = List.of();
    Generator generator;
    try {
      tenants = tenantsIn(TenantSelection.of(resource));
      generator = Generator.of(resource);
    } catch (InvalidField e) {
      reportStopped(resource, tenants.size(), "InvalidSpec", e.getMessage());
      return Requeue.NONE;
    } catch (KubernetesClientException e) {
      reportStopped(
          resource, 0, "RequestFailed", "Namespaces cannot be listed: " + ApiErrors.describe(e));
      return Requeue.BACKOFF;
    }

    outcomes.keepOnly(generator, tenants);
    List<GeneratorStatus.Fault> faults = new ArrayList<>();
    Instant next = clock.instant().plus(resync);
    for (TenantControlPlane tenant : tenants) {
      // A fleet's RSA keys take minutes, in which the generator may be paused or changed.
      if (!isCurrent(resource)) {
        return Requeue.SOON;
      }
      TenantOutcomes.Outcome outcome = outcomes.ensure(generator, tenant);
      outcome
          .fault()
          .ifPresent(
              why -> faults.add(new GeneratorStatus.Fault(caches.tenants.getKey(tenant), why)));
      next = Collections.min(List.of(next, outcome.goodUntil()));
    }
    report(resource, GeneratorReport.of(resource, tenants.size(), faults));
    return Requeue.after(Duration.between(clock.instant(), next));
  }

  /** In the order of NAMESPACE/NAME, which is the cache's. */
  private List<TenantControlPlane> tenantsIn(TenantSelection selection) {
    Optional<Cache<Namespace>> known =
        selection.readsNamespaces() ? Optional.of(namespaces.open()) : Optional.empty();
    return caches
        .tenants
        .values()
        .filter(
            tenant ->
                selection.includes(
                    tenant,
                    known.flatMap(cache -> cache.find(null, tenant.getMetadata().getNamespace()))))
        .toList();
  }

  private void reportStopped(
      KubeconfigGenerator generator, int tenants, String reason, String cause) {
    GeneratorStatus status = GeneratorReport.stopped(generator, tenants, cause);
    report(generator, status);
    if (generator.getStatus() == null || !generator.getStatus().errors().equals(status.errors())) {
      writer.event(generator, true, reason, status.errors().get(0).message());
    }
  }

  private void report(KubeconfigGenerator generator, GeneratorStatus status) {
    // A process that is stopping interrupts its requests, which is no fault of the generator.
    if (isActive()) {
      writer.status(generator, status, new KubeconfigGenerator(), generators);
    }
  }

  private void sweep() {
    if (isActive()
        && !passes.run(this, "generated Secrets", this::deleteLeftovers).equals(Requeue.NONE)) {
      sweeper.runWithin(RETRY);
    }
  }

  private Requeue deleteLeftovers() {
    namespaces.closeUnless(
        () -> generators.values().anyMatch(found -> isServed(found) && readsNamespaces(found)));
    RuntimeException failure = null;
    for (Secret secret :
        caches.secrets.values().filter(GeneratorReconciler::isGenerated).toList()) {
      try {
        if (isLeftover(secret) && isActive()) {
          secrets.delete(secret);
        }
      } catch (RuntimeException e) {
        // One Secret that cannot be deleted must not keep the others.
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
    return Requeue.NONE;
  }

  private boolean isLeftover(Secret secret) {
    GeneratedSecret.Origin origin = GeneratedSecret.originOf(secret).orElseThrow();
    String namespace = secret.getMetadata().getNamespace();
    Optional<TenantControlPlane> tenant = caches.tenants.find(namespace, origin.tenant());
    return tenant.isPresent()
        && TenantSelection.isLeftover(
            generators.find(null, origin.generator()), tenant.get(), namespaces.find(namespace));
  }

  private void onGeneratorChange(Cache.Change<KubeconfigGenerator> change) {
    if (!change.alters(GeneratorReconciler::passInputs)) {
      ResourceID id = ResourceID.fromResource(change.object());
      Threads.after(AFTER_STATUS_CHANGE, Runnable::run, () -> wakeups.wake(id));
    }
  }

  /** With no generator, only a Secret that one has left behind is a reason to do anything. */
  private void onInputChange(boolean concernsGeneratedSecret) {
    wakeups.wakeAll();
    if (concernsGeneratedSecret && isActive()) {
      sweeper.runWithin(BURST);
    }
  }

  private boolean hasGeneratedSecret(TenantControlPlane tenant) {
    ObjectMeta metadata = tenant.getMetadata();
    return caches
        .secrets
        .withNamePrefix(metadata.getNamespace(), metadata.getName() + "-")
        .anyMatch(GeneratorReconciler::isGenerated);
  }

  private boolean isCurrent(KubeconfigGenerator generator) {
    Optional<KubeconfigGenerator> now = generators.find(null, generator.getMetadata().getName());
    return isActive() && now.isPresent() && passInputs(now.get()).equals(passInputs(generator));
  }

  private static boolean isGenerated(Secret secret) {
    return GeneratedSecret.originOf(secret).isPresent();
  }

  private static boolean isServed(KubeconfigGenerator generator) {
    return !Annotations.isPaused(generator) && !generator.isMarkedForDeletion();
  }

  private static boolean readsNamespaces(KubeconfigGenerator generator) {
    try {
      return TenantSelection.of(generator).readsNamespaces();
    } catch (InvalidField reportedByItsOwnPass) {
      return false;
    }
  }
}
