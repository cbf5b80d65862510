package io.kamaji.controller.tenant.operation;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.Finalizers;
import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.api.tenant.MigrationStatus.Phase;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.tenant.pass.Progress;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.controller.tenant.storage.StoreLookup;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.transfer.Transfer;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Migration;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantStorageState;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Takes a migration from phase to phase. A new phase ends the pass, so that it is in status before
 * anything acts on it.
 */
@Singleton
public final class MigrationStep {
  /** The copies of more tenants would share the stores' time, and all stay frozen for longer. */
  private static final int MOST_COPYING = 2;

  /**
   * What a migration asks of the rest of the pass.
   *
   * @param verdict present while the tenant is not where its spec wants it
   */
  public record Stance(Optional<Migration> migration, Optional<Verdict> verdict) {
    public boolean isFenced() {
      return migration.filter(Migration::isFenced).isPresent();
    }

    /** Progress, deadlines and the cause of a wait change with no event that we watch. */
    public boolean needsWatching() {
      return verdict.isPresent() && migration.filter(Migration::awaitsRetry).isEmpty();
    }
  }

  private final MigrationOrders orders;
  private final MigrationJobs jobs;
  private final MigrationPods pods;
  private final KamajiMigrationJob kamajisJob;
  private final StoreLookup stores;
  private final TenantWakeups wakeups;
  private final Caches caches;
  private final ResourceWriter writer;
  private final Clock clock;

  MigrationStep(
      MigrationOrders orders,
      MigrationJobs jobs,
      MigrationPods pods,
      KamajiMigrationJob kamajisJob,
      StoreLookup stores,
      TenantWakeups wakeups,
      Caches caches,
      ResourceWriter writer,
      Clock clock) {
    this.orders = orders;
    this.jobs = jobs;
    this.pods = pods;
    this.kamajisJob = kamajisJob;
    this.stores = stores;
    this.wakeups = wakeups;
    this.caches = caches;
    this.writer = writer;
    this.clock = clock;
  }

  public Stance follow(Progress progress, Tenant tenant, TenantMode mode) {
    TenantStorageState identity = tenant.storageState();
    Optional<String> wanted = Migration.wantedTarget(tenant.resource());
    progress.wrote(
        writer.annotate(
            progress.resource(),
            Annotations.MIGRATING_FROM,
            identity.boundStore().filter(unused -> wanted.isPresent()),
            caches.tenants));
    Optional<Migration> last = Migration.of(tenant.resource());
    if (mode.activity() == TenantMode.Activity.RESTORING) {
      // The restore writes to the source. A move that was only being prepared goes on afterwards.
      forget(ResourceID.fromResource(tenant.resource()));
      progress.findings().migrationWaits();
      return new Stance(last, Optional.empty());
    }
    if (last.isPresent() && last.get().phase().isUnderWay()) {
      return new Stance(last, Optional.of(advance(progress, tenant, mode, last.get())));
    }
    forget(ResourceID.fromResource(tenant.resource()));
    if (last.filter(Migration::awaitsRetry).isPresent()) {
      return new Stance(last, last.map(Migration::verdict));
    }
    if (wanted.isEmpty()) {
      if (last.isPresent() && last.get().phase() == Phase.Failed) {
        throw enter(progress, last.get().next(Phase.Abandoned, clock.instant()));
      }
      if (tenant.adoption().hasKamajisStatus() && kamajisJob.exists(tenant)) {
        kamajisJob.delete(tenant);
      }
      return new Stance(last, Optional.empty());
    }
    return new Stance(last, Optional.of(begin(progress, tenant, wanted.get())));
  }

  /** Ends the move once the new pods have read from the target and written to it. */
  public void confirm(Progress progress, Stance stance, Rollout rollout, TenantAccess access) {
    stance
        .migration()
        .filter(found -> found.phase() == Phase.Starting)
        .ifPresent(
            migration -> {
              Verdict trial = pods.tryOut(migration, rollout, access, clock.instant());
              if (trial.holds()) {
                Verdict done =
                    announce(progress, migration.next(Phase.Completed, clock.instant(), null));
                progress.afterReport(
                    () -> writer.event(progress.resource(), false, done.reason(), done.message()));
              } else if (progress.findings().verdicts().anyMatch(migration.verdict()::equals)) {
                progress.findings().judge(Stage.DataStoreReady, migration.verdict(trial.message()));
              }
            });
  }

  public boolean keepsPodsStopped(Tenant tenant, Stance stance, boolean provisioned) {
    return pods.mustStayStopped(tenant, stance.migration(), provisioned);
  }

  public boolean isWorking(ResourceID tenant) {
    return jobs.isWorking(tenant);
  }

  public void forget(ResourceID tenant) {
    jobs.cancel(tenant);
    pods.forget(tenant);
  }

  private Verdict begin(Progress progress, Tenant tenant, String target) {
    TenantStorageState identity = tenant.storageState();
    MigrationStatus first = Migration.begin(tenant.resource(), target, clock.instant());
    if (identity.recordedNames().isEmpty()) {
      // It never had pods, so there is nothing to move, and the source may never have answered.
      recordStores(progress, List.of(first.source()));
      progress.findings().unbound();
      wakeups.wake(ResourceID.fromResource(tenant.resource()));
      throw new Blocked("Provisioning", "Turning to DataStore " + target + ".");
    }
    Migration migration = new Migration(tenant.resource(), first);
    if (identity.provisionedNames().isEmpty() || tenant.adoption().hasKamajisStatus()) {
      // Only a pass that has won the claim in the source shows that the data is this tenant's.
      return migration.verdict();
    }
    try {
      orders.requireOpen(tenant, migration);
    } catch (Blocked | InvalidField e) {
      return migration.waiting(String.valueOf(e.getMessage()));
    }
    throw enter(progress, first);
  }

  private Verdict advance(Progress progress, Tenant tenant, TenantMode mode, Migration migration) {
    Phase phase = migration.phase();
    if (phase.compareTo(Phase.Starting) < 0 && !migration.isWanted()) {
      throw enter(progress, migration.next(Phase.Abandoned, clock.instant()));
    }
    return switch (phase) {
      case Preparing -> prepare(progress, tenant, mode, migration);
      case Copying -> copy(progress, tenant, mode, migration);
      case Stopping -> stop(progress, tenant, migration);
      case Starting -> start(progress, tenant, migration);
      default -> goBack(progress, tenant, migration);
    };
  }

  private Verdict prepare(Progress progress, Tenant tenant, TenantMode mode, Migration migration) {
    recordStores(progress, List.of(migration.status().target()));
    MigrationJobs.State job =
        jobs.poll(
            migration,
            () -> orders.of(tenant, migration, kamajisJob.exists(tenant)),
            transfer -> {
              orders.claimTarget(tenant, transfer);
              if (kamajisJob.exists(tenant)) {
                kamajisJob.delete(tenant);
                throw new StoreException("Waiting for Kamaji's migration Job to end");
              }
              transfer.prepare();
              return true;
            });
    Optional<String> obstacle =
        job.failure().map(cause -> cause + ".").or(() -> mode.objectionTo(Operation.MIGRATE));
    if (obstacle.isPresent()) {
      progress.findings().migrationWaits();
      return migration.waiting(obstacle.get());
    }
    if (job.result().isEmpty()) {
      return migration.verdict(
          job.revisionsToGo() > 1
              ? "Its revision must rise by another " + job.revisionsToGo() + "."
              : "");
    }
    if (!isSpecApplied(tenant)) {
      return migration.verdict("Waiting for the rest of the spec to be applied.");
    }
    if (copying() >= MOST_COPYING) {
      return migration.verdict("Waiting for the copies of other tenants to end.");
    }
    throw enter(progress, migration.next(Phase.Copying, clock.instant()));
  }

  private Verdict copy(Progress progress, Tenant tenant, TenantMode mode, Migration before) {
    if (mode.replacingPods()) {
      // An edit has come meanwhile. Its pods need a store that takes writes to show that they work.
      throw enter(progress, before.next(Phase.Preparing, clock.instant()));
    }
    MigrationJobs.State job =
        poll(
            tenant,
            before,
            transfer -> {
              transfer.copy();
              return true;
            });
    Migration migration = before.withCopied(job.copied());
    failOn(progress, migration, job.failure());
    if (migration.isOverdue(clock.instant())) {
      throw fail(progress, migration, migration.timedOut("the copy did not end"));
    }
    if (job.result().isPresent() && isSpecApplied(tenant)) {
      throw enter(progress, migration.next(Phase.Stopping, clock.instant()));
    }
    progress.findings().migration(migration.status());
    return migration.verdict();
  }

  private Verdict stop(Progress progress, Tenant tenant, Migration migration) {
    if (!pods.haveStopped(tenant)) {
      if (migration.isOverdue(clock.instant())) {
        throw fail(progress, migration, migration.timedOut("the old pods did not stop"));
      }
      return migration.verdict();
    }
    MigrationJobs.State job =
        poll(
            tenant,
            migration,
            transfer -> {
              transfer.finish();
              return true;
            });
    failOn(progress, migration, job.failure());
    if (job.result().isEmpty()) {
      return migration.verdict();
    }
    throw switchTo(
        progress, migration.status().target(), migration.next(Phase.Starting, clock.instant()));
  }

  private Verdict start(Progress progress, Tenant tenant, Migration migration) {
    if (migration.status().failure() == null
        && migration.isOverdue(clock.instant())
        && !pods.areServing(tenant)) {
      throw enter(
          progress,
          migration.next(
              Phase.Returning,
              clock.instant(),
              migration.timedOut("no pod became ready on the target")));
    }
    return migration.verdict();
  }

  private Verdict goBack(Progress progress, Tenant tenant, Migration migration) {
    if (!pods.haveStopped(tenant)) {
      return migration.verdict("Waiting for the pods to stop.");
    }
    MigrationJobs.State job = poll(tenant, migration, Transfer::isTargetUntouched);
    if (job.result().isEmpty()) {
      return migration.verdict(
          job.failure()
              .map(cause -> "First the target must show that it took no write: " + cause + ".")
              .orElse(""));
    }
    throw job.result().get()
        ? switchTo(
            progress, migration.status().source(), migration.next(Phase.Failed, clock.instant()))
        : enter(progress, migration.next(Phase.Starting, clock.instant()));
  }

  private MigrationJobs.State poll(Tenant tenant, Migration migration, Predicate<Transfer> work) {
    return jobs.poll(migration, () -> orders.of(tenant, migration, false), work);
  }

  /** Until it is, the mode cannot show whether an edit is about to replace the pods. */
  private static boolean isSpecApplied(Tenant tenant) {
    TenantControlPlane resource = tenant.resource();
    return resource
        .getMetadata()
        .getGeneration()
        .equals(resource.statusOrEmpty().observedGeneration());
  }

  private long copying() {
    return caches
        .tenants
        .values()
        .flatMap(other -> Migration.of(other).stream())
        .filter(other -> other.phase() == Phase.Copying && !other.isOverdue(clock.instant()))
        .count();
  }

  private void failOn(Progress progress, Migration migration, Optional<String> cause) {
    if (cause.isPresent()) {
      throw fail(progress, migration, cause.get());
    }
  }

  private Blocked fail(Progress progress, Migration migration, String cause) {
    return enter(progress, migration.next(Phase.Failed, clock.instant(), cause));
  }

  /** One write of status changes both the store and the phase. */
  private Blocked switchTo(Progress progress, String store, MigrationStatus next) {
    recordStores(progress, List.of(next.source(), next.target()));
    progress.findings().boundTo(stores.find(store));
    return enter(progress, next);
  }

  private Blocked enter(Progress progress, MigrationStatus next) {
    return new Blocked(announce(progress, next));
  }

  private Verdict announce(Progress progress, MigrationStatus next) {
    progress.findings().migration(next);
    progress.afterReport(() -> wakeups.wake(ResourceID.fromResource(progress.resource())));
    return new Migration(progress.resource(), next).verdict();
  }

  private void recordStores(Progress progress, List<String> names) {
    progress.wrote(
        writer.mark(
            progress.resource(),
            Finalizers.TENANT,
            new TenantStorageState(progress.resource()).annotationClaiming(names),
            caches.tenants));
  }
}
