package io.kamaji.controller.tenant.operation;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.transfer.Transfer;
import io.kamaji.kube.Threads;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.operation.Migration;
import io.kamaji.runtime.Background;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** Runs the present step of each tenant's migration in the background, one at a time. */
@Singleton
final class MigrationJobs {
  private static final Logger LOG = Logger.getLogger(MigrationJobs.class);

  /** A prepared target that waits for its turn falls behind the source again. */
  private static final Duration REFRESH = Duration.ofSeconds(30);

  /** A step has a result or a failure once it has ended. */
  record State(
      Optional<Boolean> result, Optional<String> failure, long copied, long revisionsToGo) {}

  private record Step(MigrationStatus.Phase phase, String since, Transfer.Order order) {}

  private record Run(Step step, Transfer transfer) {}

  private final Map<ResourceID, Run> runs = new ConcurrentHashMap<>();
  private final Set<ResourceID> working = ConcurrentHashMap.newKeySet();
  private final Executor preparing = Threads.pool("migration-prepare", 4);
  private final Executor frozen = Threads.unbounded("migration");
  private final Background<ResourceID, Boolean> jobs;

  MigrationJobs(TenantWakeups wakeups) {
    jobs = new Background<>(REFRESH, wakeups::wake);
  }

  State poll(Migration migration, Supplier<Transfer.Order> order, Predicate<Transfer> work) {
    ResourceID id = ResourceID.fromResource(migration.tenant());
    long copied = 0;
    try {
      Run run = runOf(id, new Step(migration.phase(), migration.status().since(), order.get()));
      Transfer transfer = run.transfer();
      Optional<Background.Attempt<Boolean>> ended =
          jobs.poll(id, run, migration.isFenced() ? frozen : preparing, () -> run(id, run, work));
      copied = transfer.copied();
      return new State(
          ended.map(Background.Attempt::get), Optional.empty(), copied, transfer.revisionsToGo());
    } catch (Blocked | InvalidField | StoreException e) {
      return new State(
          Optional.empty(),
          Optional.of(String.valueOf(e.getMessage()).replaceFirst("\\.$", "")),
          copied,
          0);
    }
  }

  void cancel(ResourceID tenant) {
    Optional.ofNullable(runs.remove(tenant)).ifPresent(run -> run.transfer().cancel());
    // A step that is still ending must keep the next one waiting.
    jobs.forgetIfIdle(tenant);
  }

  boolean isWorking(ResourceID tenant) {
    return working.contains(tenant);
  }

  private Run runOf(ResourceID tenant, Step step) {
    Run run = runs.get(tenant);
    if (run == null || !run.step().equals(step)) {
      cancel(tenant);
      run = new Run(step, new Transfer(step.order()));
      runs.put(tenant, run);
    }
    return run;
  }

  private boolean run(ResourceID tenant, Run run, Predicate<Transfer> work) {
    Transfer transfer = run.transfer();
    working.add(tenant);
    try {
      transfer.checkCancelled();
      return work.test(transfer);
    } catch (NameRefusedException e) {
      throw new StoreException("In the target, " + e.getMessage());
    } catch (StoreException | Blocked | CancellationException e) {
      throw e;
    } catch (RuntimeException | LinkageError e) {
      // Whatever went wrong, the tenant must get its writes back.
      LOG.errorf(e, "TenantControlPlane %s: a step of the migration failed", tenant.getName());
      throw new StoreException(
          "the operator failed with " + e.getClass().getSimpleName() + "; its log has the details");
    } finally {
      working.remove(tenant);
    }
  }
}
