package io.kamaji.controller.backup;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.backup.ArchiveEntry;
import io.kamaji.api.backup.BackupStatus;
import io.kamaji.api.backup.BackupStatus.Phase;
import io.kamaji.api.backup.FileTransfer;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.backup.ArchiveTransferEndpoint;
import io.kamaji.backup.Bucket;
import io.kamaji.backup.Spool;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.backup.EarlierArchive;
import io.kamaji.model.backup.FormerNamespaces;
import io.kamaji.model.backup.Refused;
import io.kamaji.model.condition.Conditions;
import io.kamaji.runtime.Requeue;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.function.LongFunction;
import org.jboss.logging.Logger;

/** Writes a backup from start to end in one pass. A backup that was interrupted starts again. */
@Singleton
public final class BackupReconciler extends LocationBoundReconciler<BackupStatus, TenantBackup> {
  private static final Logger LOG = Logger.getLogger(BackupReconciler.class);

  /** A backup that ran much later would not hold the state that was asked for. */
  private static final Duration DEADLINE = Duration.ofHours(1);

  private static final int MAX_EARLIER_ARCHIVES = 10;
  private static final String HANDED_OVER = "Handed the archive to kubectl kamaji.";

  private final Executor acknowledger = Threads.pool("backup-acknowledger", 1);
  private final Caches caches;
  private final RevisionTracker revisions;
  private final BackupLocations locations;
  private final ArchiveExporter exports;
  private final KeptBackupKeys keptKeys;
  private final Spool spool;
  private final ArchiveTransferEndpoint transfers;
  private final Clock clock;

  BackupReconciler(
      Support support,
      Caches caches,
      RevisionTracker revisions,
      BackupLocations locations,
      ArchiveExporter exports,
      KeptBackupKeys keptKeys,
      Spool spool,
      ArchiveTransferEndpoint transfers,
      Clock clock) {
    super(TenantBackup.class, TenantBackup::new, caches.backups, support);
    this.caches = caches;
    this.revisions = revisions;
    this.locations = locations;
    this.exports = exports;
    this.keptKeys = keptKeys;
    this.spool = spool;
    this.transfers = transfers;
    this.clock = clock;
  }

  @Override
  protected void watch() {
    caches.backups.onChange(keptKeys::onChangeOfUser);
    caches.backups.onChange(
        change -> {
          if (change.after().isEmpty()) {
            transfers.close(change.object().getMetadata().getUid());
          }
        });
    revisions.watch();
  }

  @Override
  protected Optional<String> locationOf(TenantBackup backup) {
    return Optional.ofNullable(backup.getSpec().location());
  }

  /** Gives a new backup a status before it queues behind others, which may hang. */
  @Override
  Executor laneOf(TenantBackup backup) {
    Executor lane = super.laneOf(backup);
    if (backup.getStatus() != null || Unreadable.in(backup).isPresent()) {
      return lane;
    }
    return pass ->
        acknowledger.execute(
            () -> {
              try {
                acknowledge(jobFor(backup));
              } catch (CancellationException | KubernetesClientException e) {
                LOG.debugf(e, "the pass will report on %s", backup.getMetadata().getName());
              } finally {
                lane.execute(pass);
              }
            });
  }

  private void acknowledge(JobContext<BackupStatus, TenantBackup> job) {
    String location = job.resource().getSpec().location();
    if (job.resource().getStatus() == null && location != null) {
      String fault = locations.faultOf(location).map(text -> " " + text).orElse("");
      String message = "Waiting for its turn at BackupLocation " + location + "." + fault;
      job.report(status(job, Phase.Pending, message, 0));
    }
  }

  @Override
  protected Requeue run(JobContext<BackupStatus, TenantBackup> job) {
    TenantBackup backup = job.resource();
    if (backup.phase().isOver()) {
      return Requeue.NONE;
    }
    // A backup that has run before only looks for its archive, so it has no deadline.
    boolean late =
        backup.written().isEmpty()
            && clock
                .instant()
                .isAfter(Instant.parse(backup.getMetadata().getCreationTimestamp()).plus(DEADLINE));
    try {
      FileTransfer file = backup.getSpec().file();
      return file == null
          ? toBucket(job, String.valueOf(backup.getSpec().location()))
          : toFile(job, file, late);
    } catch (RuntimeException e) {
      transfers.close(job.uid());
      BackupFailure failure = job.explain(e);
      if (!failure.permanent() && !late) {
        job.report(status(job, Phase.Pending, failure.message(), 0));
        return Requeue.BACKOFF;
      }
      String message = (failure.permanent() ? "" : "Given up after an hour. ") + failure.message();
      job.end(status(job, Phase.Failed, message, 0), true, message);
      return Requeue.NONE;
    }
  }

  private Requeue toBucket(JobContext<BackupStatus, TenantBackup> job, String location) {
    TenantBackup backup = job.resource();
    Bucket bucket = locations.bucket(job.namespace(), location);
    Optional<ArchiveEntry> earlier = earlierArchive(backup, bucket, location);
    if (earlier.isPresent()) {
      ArchiveEntry found = earlier.get();
      return complete(
          job,
          found,
          "A backup of this name wrote %s to BackupLocation %s at %s, so this one does not run again."
              .formatted(found.archive(), location, found.time()),
          found.time());
    }
    ArchiveEntry entry = export(job, backup.archive());
    long keys = Optional.ofNullable(entry.keys()).orElse(0L);
    String sending = "Sending the archive to BackupLocation " + location;
    job.report(status(job, Phase.Running, sending + ".", keys));
    LongFunction<String> share = sent -> sending + ": " + 100 * sent / entry.bytes() + "%.";
    bucket.upload(
        entry,
        spool.fileOf(job.uid()),
        sent -> job.progress(status(job, Phase.Running, share.apply(sent), keys)));
    spool.drop(job.uid());
    return complete(
        job, entry, "Wrote " + entry.archive() + " to BackupLocation " + location + ".", now());
  }

  private Optional<ArchiveEntry> earlierArchive(
      TenantBackup backup, Bucket bucket, String location) {
    Optional<String> written = backup.written();
    String stem = written.orElse(backup.archiveStem());
    List<ArchiveEntry> candidates =
        bucket.list(stem, backup::couldHaveWritten, MAX_EARLIER_ARCHIVES).stream()
            .filter(entry -> EarlierArchive.belongsTo(backup, entry))
            .toList();
    Optional<ArchiveEntry> found = firstOfThisNamespace(backup, candidates);
    if (written.isPresent() && found.isEmpty()) {
      throw new Refused(
          "This backup has run before, and BackupLocation %s no longer has its archive %s."
              .formatted(location, written.get()));
    }
    return found;
  }

  /**
   * Skips the archives of an earlier namespace of this name, which a schedule's expiry would
   * otherwise delete.
   */
  private Optional<ArchiveEntry> firstOfThisNamespace(
      TenantBackup backup, List<ArchiveEntry> archives) {
    if (archives.isEmpty()) {
      return Optional.empty();
    }
    String namespace = backup.getMetadata().getNamespace();
    keptKeys.keepIfPresent(namespace, backup.getSpec().keySecret());
    FormerNamespaces predecessor = keptKeys.predecessorOf(namespace);
    Optional<ArchiveEntry> own =
        archives.stream().filter(entry -> !predecessor.wrote(entry)).findFirst();
    if (own.isEmpty() && backup.written().isPresent()) {
      throw BackupLookups.waiting(
          "Waiting for the key of this backup's archive, which an earlier namespace of this name"
              + " wrote. "
              + FormerNamespaces.REMEDY);
    }
    return own;
  }

  private Requeue complete(
      JobContext<BackupStatus, TenantBackup> job,
      ArchiveEntry entry,
      String message,
      String since) {
    job.annotate(TenantBackup.WRITTEN, entry.archive());
    job.end(BackupStatus.of(Phase.Completed, message, entry, since), false, message);
    return Requeue.NONE;
  }

  private Requeue toFile(
      JobContext<BackupStatus, TenantBackup> job, FileTransfer transfer, boolean late) {
    TenantBackup backup = job.resource();
    boolean offered = backup.phase() == Phase.AwaitingTransfer && transfers.isOpen(job.uid());
    if (backup.written().isPresent() || (offered && transfers.isDone(job.uid()))) {
      job.annotate(TenantBackup.WRITTEN, backup.written().orElse(backup.archive()));
      job.end(
          backup.getStatus() == null
              // The time of the run was lost with the status, and the present time would be a lie.
              ? BackupStatus.of(Phase.Completed, HANDED_OVER, 0, null)
              : backup.getStatus().in(Phase.Completed, HANDED_OVER, null, now()),
          false,
          HANDED_OVER);
      transfers.close(job.uid());
      return Requeue.NONE;
    }
    if (late) {
      throw new Refused("Nobody took the archive within an hour.");
    }
    if (!offered) {
      String message = "Waiting for kubectl kamaji to take the archive.";
      BackupStatus exported = BackupStatus.of(Phase.Running, message, export(job, ""), now());
      String path = transfers.offer(job.uid(), transfer, job::wake);
      job.report(exported.in(Phase.AwaitingTransfer, message, path, now()));
    }
    return Requeue.POLL;
  }

  private ArchiveEntry export(JobContext<BackupStatus, TenantBackup> job, String name) {
    return exports.spool(
        job.resource(),
        name,
        keys -> job.progress(status(job, Phase.Running, "Reading the tenant's keys.", keys)));
  }

  private BackupStatus status(
      JobContext<BackupStatus, TenantBackup> job, Phase phase, String message, long keys) {
    BackupStatus last = job.resource().getStatus();
    return BackupStatus.of(
        phase, message, keys, last != null && last.phase() == phase ? last.since() : now());
  }

  private String now() {
    return Conditions.timestamp(clock.instant());
  }
}
