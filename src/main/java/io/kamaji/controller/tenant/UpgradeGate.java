package io.kamaji.controller.tenant;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.controller.Background;
import io.kamaji.guest.GuestAccess;
import io.kamaji.guest.GuestException;
import io.kamaji.guest.GuestVisits;
import io.kamaji.kube.Caches;
import io.kamaji.kube.Threads;
import io.kamaji.model.KubernetesVersion;
import io.kamaji.model.Rollout;
import io.kamaji.model.Stage;
import io.kamaji.model.Tenant;
import io.kamaji.model.Verdict;
import io.kamaji.model.WorkerSkew;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;

/** Holds a tenant at its present version while the next would leave workers too far behind. */
@Singleton
final class UpgradeGate {
  record Hold(KubernetesVersion at, Verdict verdict) {}

  /**
   * What becomes of the spec's version.
   *
   * @param unchecked why an upgrade goes on although the workers' versions are unknown
   */
  record Decision(Optional<Hold> hold, Optional<String> unchecked) {}

  private record Question(KubernetesVersion wanted, GuestAccess access) {}

  private final Executor callers = Threads.unbounded("workers");
  private final Background<ResourceID, Optional<Verdict>> checks;
  private final Caches caches;
  private final GuestVisits visits;

  UpgradeGate(Caches caches, GuestVisits visits, TenantWakeups wakeups) {
    this.checks = new Background<>(Duration.ofSeconds(10), wakeups::wake);
    this.caches = caches;
    this.visits = visits;
  }

  Decision check(Tenant tenant, TenantAccess access) {
    ResourceID id = ResourceID.fromResource(tenant.resource());
    Optional<Rollout> present =
        caches
            .deployments
            .find(tenant.namespace(), tenant.name())
            .map(found -> new Rollout(found, List.of()));
    Optional<KubernetesVersion> from =
        present
            .flatMap(Rollout::version)
            .filter(deployed -> deployed.minor() < tenant.version().minor());
    if (from.isEmpty() || Annotations.isTrue(tenant.resource(), Annotations.SKIP_SKEW_CHECK)) {
      forget(id);
      return new Decision(Optional.empty(), Optional.empty());
    }
    if (present.orElseThrow().isAsleep()) {
      return new Decision(Optional.empty(), Optional.of("it is asleep"));
    }
    if (!present.orElseThrow().isServing()) {
      return withoutAnswer(tenant, from.get(), "no pod is ready");
    }
    Question question = new Question(tenant.version(), access.asSuperAdmin());
    try {
      Optional<Verdict> objection =
          checks
              .poll(
                  id,
                  question,
                  callers,
                  () -> WorkerSkew.objection(question.wanted(), visits.workers(question.access())))
              .orElseThrow(Undecided::new)
              .get();
      return new Decision(
          objection.map(verdict -> new Hold(from.get(), verdict)), Optional.empty());
    } catch (GuestException e) {
      return withoutAnswer(tenant, from.get(), String.valueOf(e.getMessage()));
    }
  }

  void forget(ResourceID tenant) {
    checks.forget(tenant);
  }

  /** An upgrade cannot be taken back, so one lost answer must not end a hold. */
  private static Decision withoutAnswer(Tenant tenant, KubernetesVersion from, String cause) {
    Optional<Hold> standing =
        Stage.ControlPlaneReady.of(tenant.resource())
            .map(Verdict::of)
            .filter(last -> last.reason().equals(WorkerSkew.REASON))
            .map(last -> new Hold(from, last));
    return new Decision(standing, standing.isPresent() ? Optional.empty() : Optional.of(cause));
  }
}
