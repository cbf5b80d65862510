package io.kamaji.controller.backup.restore;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.kamaji.api.Annotations;
import io.kamaji.api.backup.BackupSpec;
import io.kamaji.api.backup.RestoreStatus;
import io.kamaji.api.backup.RestoreStatus.Clients;
import io.kamaji.api.backup.RestoreStatus.Found;
import io.kamaji.api.backup.RestoreStatus.Phase;
import io.kamaji.api.backup.RestoreStatus.Pki;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.backup.BackupFailure;
import io.kamaji.controller.backup.BackupLookups;
import io.kamaji.controller.backup.DataLocation;
import io.kamaji.controller.backup.JobContext;
import io.kamaji.controller.backup.LocationBoundReconciler;
import io.kamaji.controller.backup.restore.RestoreArchives.Checked;
import io.kamaji.controller.shared.tenant.RunningImports;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.TenantData;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.backup.Refused;
import io.kamaji.model.backup.RestoreOutcome;
import io.kamaji.model.backup.RestorePlan;
import io.kamaji.model.backup.RestoredAnnotations;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.validation.SpecRules;
import io.kamaji.runtime.Requeue;
import io.kamaji.value.StoreNames;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;

/** Takes a restore from phase to phase. A phase is in status before anything acts on it. */
@Singleton
public final class RestoreReconciler extends LocationBoundReconciler<RestoreStatus, TenantRestore> {
  /** A restore that began much later would replace data that its user has gone on to rely on. */
  private static final Duration DEADLINE = Duration.ofHours(1);

  private final Caches caches;
  private final RestoreArchives archives;
  private final RestoreTarget targets;
  private final RestoredKeys keys;
  private final RestoredData data;
  private final RestoredAddress addresses;
  private final FinishedRestores finished;
  private final BackupLookups lookups;
  private final RunningImports imports;
  private final Clock clock;

  RestoreReconciler(
      Support support,
      Caches caches,
      RestoreArchives archives,
      RestoreTarget targets,
      RestoredKeys keys,
      RestoredData data,
      RestoredAddress addresses,
      FinishedRestores finished,
      BackupLookups lookups,
      RunningImports imports,
      Clock clock) {
    super(TenantRestore.class, TenantRestore::new, caches.restores, support);
    this.caches = caches;
    this.archives = archives;
    this.targets = targets;
    this.keys = keys;
    this.data = data;
    this.addresses = addresses;
    this.finished = finished;
    this.lookups = lookups;
    this.imports = imports;
    this.clock = clock;
  }

  @Override
  protected void watch() {
    caches.tenants.onChange(change -> wakeRestoresOf(change.object().getMetadata()));
    caches.restores.onChange(
        change -> {
          if (change.after().isEmpty()) {
            archives.forget(change.object().getMetadata().getUid());
          }
        });
  }

  @Override
  protected Optional<String> locationOf(TenantRestore restore) {
    if (restore.getSpec().location() != null) {
      return Optional.of(restore.getSpec().location());
    }
    return Optional.ofNullable(restore.getSpec().backup())
        .flatMap(backup -> caches.backups.find(restore.sourceNamespace(), backup))
        .map(TenantBackup::getSpec)
        .map(BackupSpec::location);
  }

  @Override
  protected Requeue run(JobContext<RestoreStatus, TenantRestore> job) {
    if (status(job).phase().isOver()) {
      finished.record(job.resource(), status(job).phase());
      return finished.markData(job.resource()) ? Requeue.NONE : Requeue.BACKOFF;
    }
    try {
      return advance(job);
    } catch (RestoreTarget.Lost e) {
      return end(job, Phase.Failed, String.valueOf(e.getMessage()));
    } catch (FinishedRestores.Repeated e) {
      return endRepeated(job, e.outcome(), String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      BackupFailure failure = job.explain(e);

      if (failure.permanent() && canAbort(job.resource())) {
        releaseTenant(job);
        return end(job, Phase.Failed, failure.message() + " Nothing was changed.");
      }
      job.report(status(job).saying(failure.message()));
      return Requeue.BACKOFF;
    }
  }

  private void wakeRestoresOf(ObjectMeta tenant) {
    wakeups.wakeIn(
        tenant.getNamespace(),
        restore ->
            restore.getSpec() != null && tenant.getName().equals(restore.getSpec().tenant()));
  }

  private Requeue advance(JobContext<RestoreStatus, TenantRestore> job) {
    RestoreStatus status = status(job);
    boolean keysOnly = job.resource().getSpec().keysOnly();
    if (status.phase() == Phase.Starting) {
      return start(job);
    }
    if (isLate(job.resource())) {
      throw new Refused(
          "Given up after an hour. " + requireNonNullElse(status.message(), "No operator ran."));
    }
    if (status.phase() == Phase.Verifying && !keysOnly) {
      finished.requireFirstRun(job.resource());
    }
    Optional<String> path = archives.awaitedUploadPath(job.resource(), job::wake);
    if (path.isPresent()) {
      job.report(
          status
              .saying("Waiting for kubectl kamaji to send the archive.")
              .awaitingFileAt(path.get()));
      return Requeue.POLL;
    }
    if (job.resource().getStatus() == null || status.filePath() != null) {
      job.report(status.saying("Reading the whole archive."));
    }
    Checked archive = archives.check(job);
    return switch (status.phase()) {
      case Verifying -> keysOnly ? recoverKeys(job, archive) : verify(job, archive);
      case Stopping -> stop(job, archive);
      default -> importData(job, archive);
    };
  }

  /** A restore that was verified in time gets as long again to stop its tenant. */
  private boolean isLate(TenantRestore restore) {
    Duration allowed =
        restore.statusOrEmpty().phase() == Phase.Verifying ? DEADLINE : DEADLINE.multipliedBy(2);
    return canAbort(restore)
        && clock
            .instant()
            .isAfter(Instant.parse(restore.getMetadata().getCreationTimestamp()).plus(allowed));
  }

  private Requeue recoverKeys(JobContext<RestoreStatus, TenantRestore> job, Checked archive) {
    TenantControlPlane tenant =
        targets
            .find(job.resource())
            .filter(found -> !found.isMarkedForDeletion())
            .orElseThrow(() -> new Refused("spec.keysOnly: the tenant does not exist."));
    if (new TenantStorageState(tenant).restore().isPresent()) {
      throw BackupLookups.waiting("Waiting for the restore that holds the tenant.");
    }
    List<String> recovered = keys.recover(archive.plan(), SpecRules.validate(tenant));
    return end(
        job,
        Phase.Completed,
        recovered.isEmpty()
            ? "No key Secret is missing, so nothing was changed. To replace a damaged one, delete"
                + " it first."
            : "Put back Secret " + String.join(", ", recovered) + ". The data was not touched.");
  }

  private Requeue verify(JobContext<RestoreStatus, TenantRestore> job, Checked archive) {
    RestorePlan plan = archive.plan();
    String storeName = storeOf(plan);
    finished.requireFirstRun(plan, storeName);
    Optional<TenantControlPlane> existing = targets.find(job.resource());
    existing.ifPresent(tenant -> targets.requireFree(job.resource(), tenant));
    Pki pki = keys.choose(plan);
    Tenant tenant =
        SpecRules.validate(
            existing.orElseGet(() -> targets.withClass(plan, targets.toCreate(plan, pki))));
    StoreConnection store = lookups.store(storeName);
    plan.checkTarget(tenant, store.access().kind());
    store.driver().probe();
    StoreNames names =
        tenant.storageState().provisionedNames().orElse(new StoreNames(job.uid(), job.uid()));
    data.prepare(job, archive, pki, storeName, store.driver().data(names));
    // One at a time, so that two restores of one archive do not both take its keys.
    synchronized (this) {
      if (keys.choose(plan) == pki) {
        job.report(status(job).in(Phase.Stopping, "The archive is whole.").with(pki));
      }
    }
    return Requeue.SOON;
  }

  private Requeue stop(JobContext<RestoreStatus, TenantRestore> job, Checked archive) {
    RestorePlan plan = archive.plan();
    Pki pki = requireNonNull(status(job).pki());
    if (status(job).tenantUID() == null) {
      // The tenant may have been created or edited since the archive was verified.
      Optional<TenantControlPlane> existing = targets.find(job.resource());
      existing.ifPresent(
          tenant ->
              plan.checkTarget(
                  SpecRules.validate(tenant), lookups.store(storeOf(plan)).access().kind()));
      if (!targets.wasTouched(job.resource())) {
        job.report(status(job).with(existing.map(RestoreTarget::stateOf).orElse(Found.Absent)));
      }
      job.report(status(job).holding(targets.hold(plan, pki).getMetadata().getUid()));
    }
    TenantControlPlane tenant = targets.held(job.resource());
    if (!targets.hasStopped(job.resource(), tenant)) {
      job.report(status(job).saying(whyNotStopped(tenant)));
      return Requeue.POLL;
    }
    // The last moment at which the old data can be kept. Stopping may have taken long.
    DataLocation place = DataLocation.of(tenant).orElseThrow();
    TenantData present = lookups.data(place);
    finished.requireFirstRun(job.resource(), present);
    data.prepare(job, archive, pki, place.dataStore(), present);
    job.report(status(job).in(Phase.Importing, "Writing the keys."));
    return Requeue.SOON;
  }

  private Requeue importData(JobContext<RestoreStatus, TenantRestore> job, Checked archive) {
    RestorePlan plan = archive.plan();
    Pki pki = requireNonNull(status(job).pki());
    boolean created = status(job).found() == Found.Absent;
    TenantControlPlane held = targets.held(job.resource());
    Tenant tenant =
        SpecRules.validate(
            targets.annotate(held, RestoredAnnotations.of(plan, pki, created, held)));
    long total = archives.measure(job.uid(), archive, storeOf(plan)).keys();
    LongConsumer pace =
        written -> {
          targets.held(job.resource());
          job.progress(
              status(job).saying("Wrote " + Math.min(written, total) + " of " + total + " keys."));
        };
    imports.run(
        tenant.resource(),
        () -> {
          targets.held(job.resource());
          // The encryption keys go first: a backup that begins before the tenant's next full pass
          // must include them.
          if (keys.writeRing(plan, pki, tenant)) {
            targets.annotate(targets.held(job.resource()), Map.of(Annotations.ENCRYPTED, "true"));
          }
          if (pki != Pki.New) {
            addresses.requestClusterIp(plan.archive(), tenant);
          }
          boolean watchersFollow = data.replace(archive, pki, tenant.resource(), pace);
          if (!watchersFollow) {
            targets.annotate(targets.held(job.resource()), data.expiryFor(job.resource()));
          }
          keys.writePki(plan, pki, tenant);
          job.report(
              status(job)
                  .in(Phase.Starting, "Wrote " + total + " keys.")
                  .with(plan.clients(pki, created, watchersFollow).orElse(null)));
        });
    return Requeue.SOON;
  }

  private Requeue start(JobContext<RestoreStatus, TenantRestore> job) {
    archives.forget(job.uid());
    TenantControlPlane tenant = targets.same(job.resource());
    targets.release(job.resource(), tenant);
    Optional<Clients> clients = Optional.ofNullable(status(job).clients());
    // The last message compares addresses, and a new tenant's status follows its Deployment.
    if (targets.isBack(tenant) && tenant.statusOrEmpty().controlPlaneEndpoint() != null) {
      return end(job, Phase.Completed, RestoreOutcome.message(status(job), tenant));
    }
    Optional<String> requested =
        clients.filter(Clients::addressRequested).map(Clients::previousEndpoint);
    requested.ifPresent(previous -> addresses.withdrawIfOverdue(tenant, previous));
    String state =
        Annotations.on(tenant, Annotations.RESTORING).isPresent()
            ? "Starting the tenant."
            : RestoreTarget.ready(tenant).message();
    job.report(status(job).saying("The data is restored. " + state));
    return Requeue.POLL;
  }

  private static String whyNotStopped(TenantControlPlane tenant) {
    return Annotations.isPaused(tenant)
        ? "Waiting for the tenant, which is paused."
        : Stage.DataStoreReady.of(tenant)
            .map(Verdict::of)
            .filter(store -> !store.holds())
            .map(store -> "Waiting for the tenant: " + store.message())
            .orElse("Waiting for the tenant's pods to stop.");
  }

  private String storeOf(RestorePlan plan) {
    Optional<TenantControlPlane> tenant = targets.find(plan.restore());
    if (tenant.isEmpty()) {
      return plan.dataStoreOfNewTenant();
    }
    return new TenantStorageState(tenant.get())
        .boundOrRequestedStore()
        .orElseThrow(() -> BackupLookups.waiting("Waiting for the tenant to get a DataStore."));
  }

  /**
   * Ends a restore that has run before. A tenant that the earlier run left stopped stays so, since
   * it may still lack that run's keys.
   */
  private Requeue endRepeated(
      JobContext<RestoreStatus, TenantRestore> job, Phase outcome, String message) {
    if (status(job).found() != Found.Incomplete) {
      releaseTenant(job);
    }
    boolean stopped =
        targets
            .find(job.resource())
            .flatMap(tenant -> new TenantStorageState(tenant).restore())
            .isPresent();
    return stopped
        ? end(
            job,
            Phase.Failed,
            message + " The tenant is still stopped, since that run did not end.")
        : end(job, outcome, message);
  }

  /**
   * Whether the restore has changed nothing yet, or has only stopped a tenant whose data is whole.
   */
  private boolean canAbort(TenantRestore restore) {
    RestoreStatus status = restore.statusOrEmpty();
    return !targets.wasTouched(restore)
        || (status.phase() == Phase.Stopping && status.found() == Found.Whole);
  }

  private void releaseTenant(JobContext<RestoreStatus, TenantRestore> job) {
    targets.find(job.resource()).ifPresent(tenant -> targets.release(job.resource(), tenant));
  }

  private Requeue end(JobContext<RestoreStatus, TenantRestore> job, Phase phase, String message) {
    TenantRestore restore = job.resource();
    job.end(status(job).in(phase, message), phase == Phase.Failed, message);
    archives.forget(job.uid());
    // Not before the status: if that write failed, the record would refuse this very restore.
    finished.record(restore, phase);
    return Requeue.NONE;
  }

  private static RestoreStatus status(JobContext<RestoreStatus, TenantRestore> job) {
    return job.resource().statusOrEmpty();
  }
}
