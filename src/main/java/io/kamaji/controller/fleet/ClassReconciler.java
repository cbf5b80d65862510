package io.kamaji.controller.fleet;

import io.fabric8.kubernetes.api.model.Condition;
import io.kamaji.api.Finalizers;
import io.kamaji.api.fleet.ClassStatus;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.config.Settings;
import io.kamaji.controller.shared.tenant.TenantClasses;
import io.kamaji.controller.shared.tenant.TenantModes;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.fleet.ClassRules;
import io.kamaji.model.fleet.Member;
import io.kamaji.model.fleet.Wave;
import io.kamaji.runtime.KindReconciler;
import io.kamaji.runtime.Requeue;
import io.kamaji.runtime.UnreadableObjects;
import io.kamaji.runtime.Wakeups;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Runs each class's {@link Wave}, and holds its deletion while it has tenants. It gives a tenant a
 * revision by writing that tenant's status, and the tenant's own controller does the rest.
 */
@Singleton
public final class ClassReconciler extends KindReconciler<TenantClass> {
  /** The labels of a skipped tenant's namespace can change with no event. */
  private static final Duration WHILE_SKIPPING = Duration.ofMinutes(1);

  private final Caches caches;
  private final TenantModes modes;
  private final TenantClasses classes;
  private final ResourceWriter writer;
  private final UnreadableObjects unreadable;
  private final Settings settings;
  private final Clock clock;

  ClassReconciler(
      Caches caches,
      TenantModes modes,
      TenantClasses classes,
      ResourceWriter writer,
      UnreadableObjects unreadable,
      Settings settings,
      Clock clock) {
    super("tenantclass", TenantClass.class, new Wakeups<>(caches.classes));
    this.caches = caches;
    this.modes = modes;
    this.classes = classes;
    this.writer = writer;
    this.unreadable = unreadable;
    this.settings = settings;
    this.clock = clock;
  }

  @Override
  protected void watch() {
    caches.tenants.onChange(
        change ->
            Stream.concat(change.before().stream(), change.after().stream())
                .flatMap(tenant -> tenant.className().stream())
                .distinct()
                .forEach(className -> wakeups.wake(null, className)));
  }

  @Override
  protected Optional<Duration> minimumInterval() {
    return Optional.of(Duration.ofSeconds(1));
  }

  @Override
  protected Requeue reconcile(TenantClass found) {
    if (unreadable.setAside(found)) {
      return Requeue.NONE;
    }
    Optional<String> className = Optional.of(found.getMetadata().getName());
    List<TenantControlPlane> tenants =
        caches.tenants.values().filter(tenant -> tenant.className().equals(className)).toList();
    if (tenants.isEmpty() && found.hasFinalizer(Finalizers.CLASS)) {
      writer.release(found, Finalizers.CLASS);
      return Requeue.NONE;
    }
    TenantClass held =
        tenants.isEmpty() || found.isMarkedForDeletion()
            ? found
            : writer.mark(found, Finalizers.CLASS, Map.of(), caches.classes);
    Instant now = clock.instant();
    Wave.Step step =
        new Wave(
                held,
                members(tenants),
                (before, after) -> objection(held, before, after),
                settings.concurrentRollouts(),
                now)
            .next();

    // This write fails if the class has been paused or edited meanwhile, and so comes first.
    writer.status(held, step.status(), new TenantClass(), caches.classes);
    announce(held, step.status());
    step.released().forEach(this::release);
    Optional<Duration> recheck = step.recheck().map(time -> Duration.between(now, time));
    return Stream.concat(
            recheck.stream(),
            Stream.of(WHILE_SKIPPING).filter(unused -> !step.status().skipped().isEmpty()))
        .min(Comparator.naturalOrder())
        .map(Requeue::after)
        .orElse(Requeue.NONE);
  }

  private List<Member> members(List<TenantControlPlane> tenants) {
    return tenants.stream()
        .flatMap(tenant -> caches.tenants.findNamesake(tenant).stream())
        .filter(tenant -> !tenant.awaitsClass())
        .flatMap(
            tenant ->
                tenant
                    .binding()
                    .map(binding -> new Member(tenant, binding, modes.of(tenant)))
                    .stream())
        .toList();
  }

  private Optional<String> objection(
      TenantClass tenantClass, TenantControlPlane before, TenantControlPlane after) {
    if (!classes.accessOf(before.getMetadata().getNamespace()).isSelectedBy(tenantClass)) {
      return Optional.of("spec.namespaceSelector no longer matches its namespace.");
    }
    try {
      ClassRules.checkRevision(before, after, settings.sharedAddress());
      return Optional.empty();
    } catch (InvalidField | Blocked e) {
      return Optional.of("Its spec would be refused: " + e.getMessage());
    }
  }

  private void release(TenantControlPlane next) {
    TenantControlPlane stored =
        caches
            .tenants
            .findNamesake(next)
            .filter(
                found ->
                    found
                        .getMetadata()
                        .getResourceVersion()
                        .equals(next.getMetadata().getResourceVersion()))
            .orElse(null);
    // A tenant that has changed since the wave judged it brings another pass.
    if (stored != null) {
      writer.status(stored, next.getStatus(), new TenantControlPlane(), caches.tenants);
      TenantStatus.ClassBinding binding = next.binding().orElseThrow();
      writer.event(
          stored,
          false,
          "ClassChanged",
          "The tenant gets revision %s of TenantClass %s."
              .formatted(binding.revision(), binding.name()));
    }
  }

  private void announce(TenantClass before, ClassStatus status) {
    Verdict verdict = Verdict.of(status.conditions().get(0));
    Optional<String> earlier =
        Conditions.find(before.statusOrEmpty().conditions(), ClassStatus.ROLLED_OUT)
            .map(Condition::getReason);
    if (!earlier.equals(Optional.of(verdict.reason()))) {
      writer.event(
          before,
          Set.of("Halted", "TenantsSkipped").contains(verdict.reason()),
          verdict.reason(),
          verdict.message());
    }
  }
}
