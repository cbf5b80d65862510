package io.kamaji.controller.backup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.kamaji.api.Annotations;
import io.kamaji.api.DataStoreSpec;
import io.kamaji.api.StoreNames;
import io.kamaji.api.TenantControlPlane;
import io.kamaji.api.backup.ArchiveManifest;
import io.kamaji.api.backup.RestoreStatus;
import io.kamaji.api.backup.RestoreStatus.Phase;
import io.kamaji.api.backup.RestoreStatus.Pki;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.controller.Imports;
import io.kamaji.controller.WorkQueue.Next;
import io.kamaji.controller.backup.RestoreArchives.Checked;
import io.kamaji.datastore.Refill;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.TenantData;
import io.kamaji.model.Blocked;
import io.kamaji.model.Identity;
import io.kamaji.model.Stage;
import io.kamaji.model.Tenant;
import io.kamaji.model.Verdict;
import io.kamaji.model.backup.Refused;
import io.kamaji.model.backup.RestorePlan;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Takes a restore from phase to phase. A phase is in status before anything acts on it. */
@Singleton
final class RestorePass {
  /** A restore that began much later would replace data that its user has gone on to rely on. */
  private static final Duration PATIENCE = Duration.ofHours(1);

  private final RestoreArchives archives;
  private final RestoreTarget targets;
  private final RestoredKeys keys;
  private final Lookups lookups;
  private final Imports imports;
  private final Clock clock;

  RestorePass(
      RestoreArchives archives,
      RestoreTarget targets,
      RestoredKeys keys,
      Lookups lookups,
      Imports imports,
      Clock clock) {
    this.archives = archives;
    this.targets = targets;
    this.keys = keys;
    this.lookups = lookups;
    this.imports = imports;
    this.clock = clock;
  }

  Next run(Job<RestoreStatus, TenantRestore> job, Runnable wake) {
    try {
      return advance(job, wake);
    } catch (RestoreTarget.Lost e) {
      return end(job, Phase.Failed, String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      Setback setback = Setback.of(e);
      if (setback.lasting() && !targets.wasTouched(job.resource())) {
        return end(job, Phase.Failed, setback.message() + " Nothing was changed.");
      }
      job.report(status(job).saying(setback.message()));
      return Next.RETRY;
    }
  }

  private Next advance(Job<RestoreStatus, TenantRestore> job, Runnable wake) {
    RestoreStatus status = status(job);
    if (status.phase().isOver()) {
      return Next.NEVER;
    }
    if (status.phase() == Phase.Starting) {
      return start(job);
    }
    if (isLate(job.resource())) {
      throw new Refused(
          "Given up after an hour. " + requireNonNullElse(status.message(), "No operator ran."));
    }
    Optional<String> path = archives.awaited(job.resource(), wake);
    if (path.isPresent()) {
      job.report(
          new RestoreStatus(
              status.phase(),
              "Waiting for kubectl kamaji to send the archive.",
              status.pki(),
              status.tenantUID(),
              path.get()));
      return Next.POLL;
    }
    if (job.resource().getStatus() == null || status.filePath() != null) {
      job.report(status.saying("Reading the whole archive."));
    }
    Checked archive = archives.check(job, this::storeOf);
    return switch (status.phase()) {
      case Verifying -> verify(job, archive);
      case Stopping -> stop(job, archive);
      default -> refill(job, archive);
    };
  }

  /** A verification that began in time gets as long again to end. */
  private boolean isLate(TenantRestore restore) {
    Duration allowed =
        restore.statusOrEmpty().phase() == Phase.Verifying ? PATIENCE : PATIENCE.multipliedBy(2);
    return !targets.wasTouched(restore)
        && clock
            .instant()
            .isAfter(Instant.parse(restore.getMetadata().getCreationTimestamp()).plus(allowed));
  }

  private Next verify(Job<RestoreStatus, TenantRestore> job, Checked archive) {
    RestorePlan plan = archive.plan();
    Optional<TenantControlPlane> existing = targets.find(job.resource());
    existing.ifPresent(tenant -> targets.requireFree(job.resource(), tenant));
    Pki pki = keys.choose(plan);
    Tenant tenant = Tenant.of(existing.orElseGet(() -> plan.newTenant(pki)));
    StoreConnection store = lookups.store(archive.dataStore());
    plan.checkTarget(tenant, store.access().kind());
    store.driver().probe();

    // Only etcd is slow to raise, and its revision is the whole store's.
    if (store.access().kind() == DataStoreSpec.Kind.etcd) {
      Refill refill = refillOf(archive, pki, anySchema(store, job.uid()));
      if (refill.isRevisionOutOfReach()) {
        throw new Refused(
            "The DataStore's revision is too far behind the archive's to be raised, and watchers"
                + " would miss events. Choose another, or set spec.acceptWatcherRestart and restart"
                + " the kubelets afterwards.");
      }
      refill.raiseRevision(
          left ->
              job.progress(
                  status(job)
                      .saying("The DataStore's revision must rise by another " + left + ".")));
    }
    // One at a time, so that two restores of one archive do not both take its keys.
    synchronized (this) {
      if (keys.choose(plan) == pki) {
        job.report(new RestoreStatus(Phase.Stopping, "The archive is whole.", pki, null, null));
      }
    }
    return Next.SOON;
  }

  private Next stop(Job<RestoreStatus, TenantRestore> job, Checked archive) {
    RestoreStatus status = status(job);
    if (status.tenantUID() == null) {
      // The tenant may have come or changed since the archive was judged.
      Optional<TenantControlPlane> existing = targets.find(job.resource());
      existing.ifPresent(
          tenant ->
              archive
                  .plan()
                  .checkTarget(
                      Tenant.of(tenant), lookups.store(archive.dataStore()).access().kind()));
      TenantControlPlane held = targets.hold(archive.plan(), requireNonNull(status.pki()));
      job.report(
          new RestoreStatus(
              Phase.Stopping, status.message(), status.pki(), held.getMetadata().getUid(), null));
    }
    TenantControlPlane tenant = targets.held(job.resource());
    if (targets.hasStopped(job.resource(), tenant)) {
      job.report(status(job).in(Phase.Importing, "Writing the keys."));
      return Next.SOON;
    }
    job.report(
        status(job)
            .saying(
                Annotations.isPaused(tenant)
                    ? "Waiting for the tenant, which is paused."
                    : Stage.DataStoreReady.of(tenant)
                        .map(Verdict::of)
                        .filter(store -> !store.holds())
                        .map(store -> "Waiting for the tenant: " + store.message())
                        .orElse("Waiting for the tenant's pods to stop.")));
    return Next.POLL;
  }

  private Next refill(Job<RestoreStatus, TenantRestore> job, Checked archive) {
    Tenant tenant = Tenant.of(targets.held(job.resource()));
    Pki pki = requireNonNull(status(job).pki());
    // The names come from status, which only an operator writes, and never from the archive.
    TenantData data =
        lookups
            .store(archive.dataStore())
            .driver()
            .data(tenant.identity().provisionedNames().orElseThrow());
    Refill refill = refillOf(archive, pki, data);
    imports.run(
        tenant.resource(),
        () -> {
          targets.held(job.resource());
          keys.write(archive.plan(), pki, tenant);
          refill.replaceKeys(
              pages -> archives.keysOf(job.uid(), archive, pages),
              written -> {
                targets.held(job.resource());
                job.progress(
                    status(job).saying("Wrote " + written + " of " + archive.keys() + " keys."));
              });
        });
    job.report(status(job).in(Phase.Starting, "Wrote " + archive.keys() + " keys."));
    return Next.SOON;
  }

  private Next start(Job<RestoreStatus, TenantRestore> job) {
    archives.forget(job.uid());
    TenantControlPlane tenant = targets.same(job.resource());
    targets.release(job.resource(), tenant);
    Verdict ready = RestoreTarget.ready(tenant);
    if (targets.isBack(tenant)) {
      return end(
          job,
          Phase.Completed,
          "The tenant has the archive's data"
              + (status(job).pki() == Pki.New ? ", under a PKI of its own." : "."));
    }
    job.report(
        status(job)
            .saying(
                "The data is restored. "
                    + (Annotations.on(tenant, Annotations.RESTORING).isPresent()
                        ? "Starting the tenant."
                        : ready.message())));
    return Next.POLL;
  }

  private Refill refillOf(Checked archive, Pki pki, TenantData target) {
    ArchiveManifest manifest = archive.plan().archive();
    long witness =
        pki == Pki.Kept ? target.revision() : pki == Pki.Archived ? revisionOfSource(manifest) : 0;
    return new Refill(
        target,
        archive.plan().revisionGoal(pki, archive.revision(), witness, clock.instant()),
        archive.plan().restore().getSpec().acceptWatcherRestart());
  }

  /** Only etcd has one that outlives the tenant. */
  private long revisionOfSource(ArchiveManifest manifest) {
    try {
      StoreConnection source = lookups.store(manifest.dataStore());
      return manifest.driver() == DataStoreSpec.Kind.etcd
              && source.access().kind() == DataStoreSpec.Kind.etcd
          ? anySchema(source, "any").revision()
          : 0;
    } catch (Blocked | StoreException gone) {
      return 0;
    }
  }

  private static TenantData anySchema(StoreConnection etcd, String name) {
    return etcd.driver().data(new StoreNames(name, name));
  }

  private String storeOf(RestorePlan plan) {
    return targets
        .find(plan.restore())
        .map(
            tenant ->
                new Identity(tenant)
                    .dataStore()
                    .orElseThrow(
                        () -> Lookups.waiting("Waiting for the tenant to get a DataStore.")))
        .orElseGet(plan::dataStoreOfNewTenant);
  }

  private Next end(Job<RestoreStatus, TenantRestore> job, Phase phase, String message) {
    job.end(status(job).in(phase, message), phase == Phase.Failed, message);
    archives.forget(job.uid());
    return Next.NEVER;
  }

  private static RestoreStatus status(Job<RestoreStatus, TenantRestore> job) {
    return job.resource().statusOrEmpty();
  }
}
