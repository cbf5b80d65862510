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

/** Runs the work of each migration's present phase in the background, one job for each tenant. */
@Singleton
final class MigrationJobs {
  private static final Logger LOG = Logger.getLogger(MigrationJobs.class);

  /**
   * Finished work is repeated this often, because a prepared target that has to wait falls behind
   * the source's revision again.
   */
  private static final Duration REFRESH = Duration.ofSeconds(30);

  /** A job has a result or a failure once it has ended, and only progress until then. */
  record State(
      Optional<Boolean> result, Optional<String> failure, long copied, long revisionsToGo) {}

  private record Job(MigrationStatus.Phase phase, String since, Transfer.Order order) {}

  private record Run(Job job, Transfer transfer) {}

  private final Map<ResourceID, Run> runs = new ConcurrentHashMap<>();
  private final Set<ResourceID> working = ConcurrentHashMap.newKeySet();
  private final Executor preparing = Threads.pool("migration-prepare", 4);
  private final Executor fenced = Threads.unbounded("migration");
  private final Background<ResourceID, Boolean> jobs;

  MigrationJobs(TenantWakeups wakeups) {
    jobs = new Background<>(REFRESH, wakeups::wake);
  }

  State poll(Migration migration, Supplier<Transfer.Order> order, Predicate<Transfer> work) {
    ResourceID id = ResourceID.fromResource(migration.tenant());
    long copied = 0;
    try {
      Run run = runOf(id, new Job(migration.phase(), migration.status().since(), order.get()));
      Transfer transfer = run.transfer();
      Optional<Background.Attempt<Boolean>> ended =
          jobs.poll(id, run, migration.isFenced() ? fenced : preparing, () -> run(id, run, work));
      copied = transfer.copied();
      return new State(
          ended.map(Background.Attempt::get), Optional.empty(), copied, transfer.revisionsToGo());
    } catch (Blocked | InvalidField | StoreException e) {
      String failure = String.valueOf(e.getMessage()).replaceFirst("\\.$", "");
      return new State(Optional.empty(), Optional.of(failure), copied, 0);
    }
  }

  void cancel(ResourceID tenant) {
    Optional.ofNullable(runs.remove(tenant)).ifPresent(run -> run.transfer().cancel());
    // A cancelled job that still runs stays registered, so that the next one waits for it.
    jobs.forgetIfIdle(tenant);
  }

  boolean isWorking(ResourceID tenant) {
    return working.contains(tenant);
  }

  private Run runOf(ResourceID tenant, Job job) {
    Run run = runs.get(tenant);
    if (run == null || !run.job().equals(job)) {
      cancel(tenant);
      run = new Run(job, new Transfer(job.order()));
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
      // Any error must fail the migration, since that is what lets the tenant write again.
      LOG.errorf(e, "TenantControlPlane %s: a step of the migration failed", tenant.getName());
      throw new StoreException("the operator failed; its log has the details");
    } finally {
      working.remove(tenant);
    }
  }
}
