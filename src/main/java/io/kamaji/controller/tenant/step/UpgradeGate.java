package io.kamaji.controller.tenant.step;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.guest.GuestAccess;
import io.kamaji.guest.GuestException;
import io.kamaji.guest.GuestOperations;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.operation.UpgradeCheck;
import io.kamaji.model.operation.UpgradeCheck.Decision;
import io.kamaji.model.operation.WorkerSkew;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.runtime.Background;
import io.kamaji.value.Worker;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;

/**
 * Holds a tenant at its present version while another operation runs, or while an upgrade would
 * leave its workers too far behind. It records the oldest kubelet's version in an annotation, to
 * judge by when the tenant is asleep or does not answer.
 */
@Singleton
public final class UpgradeGate {
  /** Includes the generation, so that the workers are listed afresh after each edit of the spec. */
  private record Question(long generation, GuestAccess access) {}

  private final Executor awaitedCallers = Threads.unbounded("workers");
  private final Executor routineCallers = Threads.pool("oldest-kubelet", 4);
  private final Background<ResourceID, List<Worker>> awaited;
  private final Background<ResourceID, Optional<List<Worker>>> routine;
  private final Caches caches;
  private final GuestOperations visits;

  UpgradeGate(Caches caches, GuestOperations visits, TenantWakeups wakeups) {
    this.awaited = new Background<>(Duration.ofSeconds(10), wakeups::wake);
    this.routine = new Background<>(Duration.ofMinutes(10), wakeups::wake);
    this.caches = caches;
    this.visits = visits;
  }

  public Result<Decision> check(CurrentTenant current, TenantMode mode, TenantAccess access) {
    Tenant tenant = access.tenant();
    ResourceID id = current.id();
    Optional<Rollout> rollout =
        caches.deploymentOf(tenant.resource()).map(found -> new Rollout(found, List.of()));
    Optional<UpgradeCheck> change = UpgradeCheck.of(tenant, rollout);
    if (!mode.allows(Operation.UPGRADE)) {
      forget(id);
      Optional<Decision> waiting = change.flatMap(check -> check.during(mode));
      return Result.done(
          current, waiting.orElseGet(() -> withoutPods(change, "another operation is under way")));
    }
    if (rollout.filter(Rollout::isServing).isEmpty()) {
      forget(id);
      return Result.done(
          current, withoutPods(change, mode.pods() == 0 ? "it is asleep" : "no pod is ready"));
    }

    Question question =
        new Question(tenant.resource().getMetadata().getGeneration(), access.asSuperAdmin());
    Optional<UpgradeCheck> upgrade = change.filter(UpgradeCheck::concernsWorkers);
    if (upgrade.isEmpty() && mode.pods() > 0) {
      awaited.forget(id);
      Optional<List<Worker>> oldest =
          routine
              .poll(id, question, routineCallers, () -> oldestIfItAnswers(question))
              .flatMap(Background.Attempt::get);
      return Result.done(
          oldest.isPresent() ? recordOldestKubelet(current, oldest.get()) : current, Decision.GO);
    }

    // Before an upgrade, and before the last pod stops, the pass waits for the list of workers.
    routine.forget(id);
    try {
      Optional<List<Worker>> workers =
          awaited
              .poll(id, question, awaitedCallers, () -> visits.workers(question.access()))
              .map(Background.Attempt::get);
      if (workers.isEmpty()) {
        return Result.undecided(current);
      }
      return Result.done(recordOldestKubelet(current, workers.get()), workers.get())
          .thenApply(found -> upgrade.map(check -> check.with(found)).orElse(Decision.GO));
    } catch (GuestException e) {
      return Result.done(
          current,
          upgrade
              .map(check -> check.withoutAnswer(String.valueOf(e.getMessage())))
              .orElse(Decision.GO));
    }
  }

  /** To be called once the Deployment has been given the version that was decided. */
  public static Result<?> warnIfUnchecked(CurrentTenant current, Tenant tenant, Decision decision) {
    if (decision.unchecked().isPresent()) {
      current.event(
          true,
          "WorkersNotChecked",
          "Going to %s without knowing the workers' present versions: %s."
              .formatted(tenant.version().tag(), decision.unchecked().get()));
    }
    return Result.done(current);
  }

  public void forget(ResourceID tenant) {
    awaited.forget(tenant);
    routine.forget(tenant);
  }

  private static Decision withoutPods(Optional<UpgradeCheck> change, String cause) {
    return change
        .filter(UpgradeCheck::concernsWorkers)
        .map(check -> check.withoutPods(cause))
        .orElse(Decision.GO);
  }

  /**
   * Empty if the tenant does not answer. It is asked again at the usual interval, and the
   * annotation stays as it is.
   */
  private Optional<List<Worker>> oldestIfItAnswers(Question question) {
    try {
      return Optional.of(WorkerSkew.oldest(visits.workers(question.access())).stream().toList());
    } catch (GuestException e) {
      return Optional.empty();
    }
  }

  private static CurrentTenant recordOldestKubelet(CurrentTenant current, List<Worker> workers) {
    return current.annotate(Annotations.OLDEST_KUBELET, WorkerSkew.oldestMinor(workers));
  }
}
