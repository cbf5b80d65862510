package io.kamaji.controller.tenant.operation;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.api.tenant.MigrationStatus.Phase;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.controller.tenant.storage.StoreLookup;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.transfer.Transfer;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Migration;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.operation.WatchExpiry;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.status.Finding;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.Redirect;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantStorageState;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Takes a migration between DataStores from phase to phase. Each new phase ends the pass; see
 * {@link Result#nextPhase}.
 */
@Singleton
public record MigrationStep(
    MigrationTransfers transfers,
    MigrationJobs jobs,
    MigrationPods pods,
    KamajiMigrationJob kamajisJob,
    StoreLookup stores,
    TenantWakeups wakeups,
    Caches caches,
    Clock clock) {
  /**
   * More copies at once would share the stores' throughput, and keep each tenant read-only for
   * longer.
   */
  private static final int MAX_CONCURRENT_COPIES = 2;

  private static final Duration POLL_INTERVAL = Duration.ofSeconds(2);

  /**
   * The migration as the rest of the pass must see it.
   *
   * @param migration the one under way, or else the last
   * @param verdict present while the tenant is not in the store that its spec names
   */
  public record State(Optional<Migration> migration, Optional<Verdict> verdict) {
    public boolean isFenced() {
      return migration.filter(Migration::isFenced).isPresent();
    }

    /** A migration is polled, because its progress and its timeouts send no event. */
    public Optional<Duration> pollInterval() {
      return verdict.isPresent() && migration.filter(Migration::awaitsRetry).isEmpty()
          ? Optional.of(POLL_INTERVAL)
          : Optional.empty();
    }
  }

  public Result<State> advance(CurrentTenant start, Tenant tenant, TenantMode mode) {
    Optional<String> wanted = Migration.wantedTarget(tenant.resource());
    Optional<String> source =
        wanted.isPresent() ? tenant.storageState().boundStore() : Optional.empty();
    Optional<Migration> last = Migration.of(tenant.resource());
    Optional<Redirect> redirect = tenant.storageState().redirect();
    return Result.done(start.annotate(Annotations.MIGRATING_FROM, source))
        // A drain's word must not come to life again if the spec names that store once more.
        .thenWrite(
            current ->
                Redirect.on(current.resource()).isPresent()
                    ? current
                    : current.annotate(StoreAnnotations.DRAINED, Optional.empty()))
        .report(
            new Finding.FeatureVerdict(
                Feature.DataStoreAsSpecified, redirect.map(Redirect::verdict)))
        .then(current -> follow(current, tenant, mode, last, wanted))
        .thenApply(verdict -> new State(last, verdict));
  }

  /**
   * Completes the migration once the new pods have read from the target and written to it.
   *
   * @param storeVerdict this pass's verdict on the DataStoreReady condition
   */
  public Result<?> confirm(
      CurrentTenant current,
      State state,
      Verdict storeVerdict,
      Rollout rollout,
      TenantAccess access) {
    Result<?> done = Result.done(current);
    if (state.migration().isEmpty() || state.migration().get().phase() != Phase.Starting) {
      return done;
    }
    Migration migration = state.migration().get();
    Verdict trial = pods.tryOut(migration, rollout, access, clock.instant());
    if (trial.holds()) {
      return done.report(
          new Finding.MigrationProgress(
              migration.next(Phase.Completed, clock.instant(), null), true));
    }
    // The trial's message adds detail to the migration's own verdict, but must not hide an outage.
    return done.reportIf(
        storeVerdict.equals(migration.verdict()),
        new Finding.StageVerdict(Stage.DataStoreReady, migration.verdict(trial.message())));
  }

  public boolean keepsPodsStopped(Tenant tenant, State state, boolean provisioned) {
    return pods.mustStayStopped(tenant, state.migration(), provisioned);
  }

  public boolean isWorking(ResourceID tenant) {
    return jobs.isWorking(tenant);
  }

  public void forget(ResourceID tenant) {
    jobs.cancel(tenant);
    pods.forget(tenant);
  }

  private Result<Optional<Verdict>> follow(
      CurrentTenant current,
      Tenant tenant,
      TenantMode mode,
      Optional<Migration> last,
      Optional<String> wanted) {
    Result<Optional<Verdict>> atRest = Result.done(current, Optional.empty());
    if (mode.activity() == TenantMode.Activity.RESTORING) {
      // The restore writes to the source. A migration that was being prepared goes on afterwards.
      forget(current.id());
      return atRest.report(new Finding.MigrationWaits());
    }
    if (last.isPresent() && last.get().phase().isUnderWay()) {
      return runPhase(current, tenant, mode, last.get()).thenApply(Optional::of);
    }
    forget(current.id());
    if (last.isPresent() && last.get().awaitsRetry()) {
      return Result.done(current, last.map(Migration::verdict));
    }
    if (wanted.isPresent()) {
      return begin(current, tenant, wanted.get()).thenApply(Optional::of);
    }
    if (last.isPresent() && last.get().phase() == Phase.Failed) {
      return enter(current, last.get(), Phase.Abandoned);
    }
    if (tenant.adoption().hasKamajisStatus() && kamajisJob.exists(tenant)) {
      kamajisJob.delete(tenant);
    }
    return atRest;
  }

  private Result<Verdict> begin(CurrentTenant current, Tenant tenant, String target) {
    TenantStorageState storage = tenant.storageState();
    MigrationStatus first = Migration.begin(tenant.resource(), target, clock.instant());
    if (storage.recordedNames().isEmpty()) {
      // The tenant never had pods, so there is no data to copy, and the source may be unreachable.
      return Result.done(current.recordStores(List.of(first.source())))
          .report(new Finding.Unbound())
          .thenAccept(unused -> wakeups.wake(current.id()))
          .thenWait(Verdict.no("Provisioning", "Turning to DataStore " + target + "."));
    }
    Migration migration = new Migration(tenant.resource(), first);
    if (storage.provisionedNames().isEmpty() || tenant.adoption().hasKamajisStatus()) {
      // The tenant must first win its claim in the source, which proves that the data is its own.
      return Result.done(current, migration.verdict());
    }
    try {
      transfers.requireRoom(tenant, migration);
    } catch (Blocked | InvalidField e) {
      return Result.done(current, migration.waiting(String.valueOf(e.getMessage())));
    }
    return Result.nextPhase(current, first);
  }

  private Result<Verdict> runPhase(
      CurrentTenant current, Tenant tenant, TenantMode mode, Migration migration) {
    Phase phase = migration.phase();
    if (phase.compareTo(Phase.Starting) < 0 && !migration.isWanted()) {
      return enter(current, migration, Phase.Abandoned);
    }
    return switch (phase) {
      case Preparing ->
          Result.done(current.recordStores(List.of(migration.status().target())))
              .then(recorded -> prepare(recorded, tenant, mode, migration));
      case Copying -> copy(current, tenant, mode, migration);
      case Stopping -> stop(current, tenant, migration);
      case Starting -> start(current, tenant, migration);
      default -> rollBack(current, tenant, migration);
    };
  }

  private Result<Verdict> prepare(
      CurrentTenant current, Tenant tenant, TenantMode mode, Migration migration) {
    MigrationJobs.State job =
        jobs.poll(
            migration,
            () -> transfers.of(tenant, migration, kamajisJob.exists(tenant)),
            transfer -> {
              transfers.claimTarget(tenant, transfer);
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
      return Result.done(current, migration.waiting(obstacle.get()))
          .report(new Finding.MigrationWaits());
    }
    if (job.result().isEmpty()) {
      long toGo = job.revisionsToGo();
      String detail = toGo > 1 ? "Its revision must rise by another " + toGo + "." : "";
      return Result.done(current, migration.verdict(detail));
    }
    if (new WatchExpiry(tenant.resource()).isPending()) {
      return Result.done(
          current, migration.verdict("Waiting until its watchers have been told to list again."));
    }
    if (!isSpecApplied(tenant)) {
      return Result.done(
          current, migration.verdict("Waiting for the rest of the spec to be applied."));
    }
    if (copying() >= MAX_CONCURRENT_COPIES) {
      return Result.done(
          current, migration.verdict("Waiting for the copies of other tenants to end."));
    }
    return enter(current, migration, Phase.Copying);
  }

  private Result<Verdict> copy(
      CurrentTenant current, Tenant tenant, TenantMode mode, Migration before) {
    if (mode.replacingPods()) {
      // An edit is rolling the pods. New pods become ready only on a store that accepts writes, so
      // the fence is lifted and the copy starts again later.
      return enter(current, before, Phase.Preparing);
    }
    MigrationJobs.State job = poll(tenant, before, succeeding(Transfer::copy));
    Migration migration = before.withCopied(job.copied());
    if (job.failure().isPresent()) {
      return fail(current, migration, job.failure().get());
    }
    if (migration.isOverdue(clock.instant())) {
      return fail(current, migration, migration.timedOut("the copy did not end"));
    }
    if (job.result().isPresent() && isSpecApplied(tenant)) {
      return enter(current, migration, Phase.Stopping);
    }
    return Result.done(current, migration.verdict())
        .report(new Finding.MigrationProgress(migration.status(), false));
  }

  private Result<Verdict> stop(CurrentTenant current, Tenant tenant, Migration migration) {
    if (!pods.haveStopped(tenant)) {
      if (migration.isOverdue(clock.instant())) {
        return fail(current, migration, migration.timedOut("the old pods did not stop"));
      }
      return Result.done(current, migration.verdict());
    }
    MigrationJobs.State job = poll(tenant, migration, Transfer::finish);
    if (job.failure().isPresent()) {
      return fail(current, migration, job.failure().get());
    }
    if (job.result().isEmpty()) {
      return Result.done(current, migration.verdict());
    }
    boolean skips = Annotations.isTrue(current.resource(), Annotations.ACCEPT_WATCHER_RESTART);
    return Result.done(
            job.result().get()
                ? current
                : current.record(WatchExpiry.request(migration.id(), skips)))
        .then(
            recorded ->
                switchTo(
                    recorded,
                    migration.status().target(),
                    migration.next(Phase.Starting, clock.instant())));
  }

  private Result<Verdict> start(CurrentTenant current, Tenant tenant, Migration migration) {
    if (migration.status().failure() == null
        && migration.isOverdue(clock.instant())
        && !pods.areServing(tenant)) {
      String cause =
          migration.timedOut(
              new WatchExpiry(tenant.resource()).isPending()
                  ? "the pod that makes its watchers list again did not become ready"
                  : "no pod became ready on the target");
      return Result.nextPhase(current, migration.next(Phase.Returning, clock.instant(), cause));
    }
    return Result.done(current, migration.verdict());
  }

  private Result<Verdict> rollBack(CurrentTenant current, Tenant tenant, Migration migration) {
    if (!pods.haveStopped(tenant)) {
      return Result.done(current, migration.verdict("Waiting for the pods to stop."));
    }
    MigrationJobs.State job = poll(tenant, migration, Transfer::isTargetUntouched);
    if (job.result().isEmpty()) {
      Optional<String> detail =
          job.failure()
              .map(cause -> "First the target must show that it took no write: " + cause + ".");
      return Result.done(current, migration.verdict(detail.orElse("")));
    }
    if (!job.result().get()) {
      return enter(current, migration, Phase.Starting);
    }
    // The source is ahead of every watcher, so none has to list again.
    boolean ours = new WatchExpiry(current.resource()).isFor(migration.id());
    return Result.done(
            ours ? current.annotate(StoreAnnotations.EXPIRING_WATCHES, Optional.empty()) : current)
        .then(
            same ->
                switchTo(
                    same,
                    migration.status().source(),
                    migration.next(Phase.Failed, clock.instant())));
  }

  private MigrationJobs.State poll(Tenant tenant, Migration migration, Predicate<Transfer> work) {
    return jobs.poll(migration, () -> transfers.of(tenant, migration, false), work);
  }

  /** For work that has no answer to give, and so ends with true unless it throws. */
  private static Predicate<Transfer> succeeding(Consumer<Transfer> work) {
    return transfer -> {
      work.accept(transfer);
      return true;
    };
  }

  /** Until the spec is applied, the mode cannot show whether an edit is about to roll the pods. */
  private static boolean isSpecApplied(Tenant tenant) {
    Long generation = tenant.resource().getMetadata().getGeneration();
    return generation.equals(tenant.resource().statusOrEmpty().observedGeneration());
  }

  private long copying() {
    return caches
        .tenants
        .values()
        .flatMap(other -> Migration.of(other).stream())
        .filter(other -> other.phase() == Phase.Copying && !other.isOverdue(clock.instant()))
        .count();
  }

  private <T> Result<T> enter(CurrentTenant current, Migration migration, Phase next) {
    return Result.nextPhase(current, migration.next(next, clock.instant()));
  }

  private Result<Verdict> fail(CurrentTenant current, Migration migration, String cause) {
    return Result.nextPhase(current, migration.next(Phase.Failed, clock.instant(), cause));
  }

  /** One write of status changes both the tenant's store and the phase. */
  private Result<Verdict> switchTo(CurrentTenant current, String store, MigrationStatus next) {
    return Result.done(current.recordStores(List.of(next.source(), next.target())))
        .report(unused -> new Finding.Bound(stores.find(store)))
        .then(recorded -> Result.nextPhase(recorded, next));
  }
}
