package io.kamaji.controller.backup;

import io.kamaji.api.backup.ArchiveEntry;
import io.kamaji.api.backup.BackupStatus;
import io.kamaji.api.backup.BackupStatus.Phase;
import io.kamaji.api.backup.FileTransfer;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.backup.ArchiveTransferEndpoint;
import io.kamaji.backup.Bucket;
import io.kamaji.backup.Spool;
import io.kamaji.model.backup.EarlierArchive;
import io.kamaji.model.backup.FormerNamespaces;
import io.kamaji.model.backup.Refused;
import io.kamaji.model.condition.Conditions;
import io.kamaji.runtime.WorkQueue.Next;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Writes one backup from start to end, once. One that was cut off starts again. */
@Singleton
final class BackupReconciler {
  /** A backup that came much later would not be the one that was asked for. */
  private static final Duration PATIENCE = Duration.ofHours(1);

  private static final int MOST_NAMESAKES = 10;
  private static final String HANDED_OVER = "Handed the archive to kubectl kamaji.";

  private final BackupLocations locations;
  private final ArchiveExporter exports;
  private final KeptBackupKeys keptKeys;
  private final Spool spool;
  private final ArchiveTransferEndpoint desk;
  private final Clock clock;

  BackupReconciler(
      BackupLocations locations,
      ArchiveExporter exports,
      KeptBackupKeys keptKeys,
      Spool spool,
      ArchiveTransferEndpoint desk,
      Clock clock) {
    this.locations = locations;
    this.exports = exports;
    this.keptKeys = keptKeys;
    this.spool = spool;
    this.desk = desk;
    this.clock = clock;
  }

  /** Gives a new backup a status before it queues behind others, which may hang. */
  void acknowledge(JobContext<BackupStatus, TenantBackup> job) {
    String location = job.resource().getSpec().location();
    if (job.resource().getStatus() == null && location != null) {
      job.report(
          status(
              job,
              Phase.Pending,
              "Waiting for its turn at BackupLocation "
                  + location
                  + "."
                  + locations.faultOf(location).map(fault -> " " + fault).orElse(""),
              0));
    }
  }

  Next run(JobContext<BackupStatus, TenantBackup> job, Runnable wake) {
    TenantBackup backup = job.resource();
    if (backup.phase().isOver()) {
      return Next.NEVER;
    }
    // One that has run only looks for its archive, for which it is never too late.
    boolean late =
        backup.written().isEmpty()
            && clock
                .instant()
                .isAfter(Instant.parse(backup.getMetadata().getCreationTimestamp()).plus(PATIENCE));
    try {
      FileTransfer file = backup.getSpec().file();
      return file == null
          ? toBucket(job, String.valueOf(backup.getSpec().location()))
          : toFile(job, file, late, wake);
    } catch (RuntimeException e) {
      desk.close(job.uid());
      BackupFailure setback = job.setback(e);
      if (!setback.lasting() && !late) {
        job.report(status(job, Phase.Pending, setback.message(), 0));
        return Next.RETRY;
      }
      String message = (setback.lasting() ? "" : "Given up after an hour. ") + setback.message();
      job.end(status(job, Phase.Failed, message, 0), true, message);
      return Next.NEVER;
    }
  }

  private Next toBucket(JobContext<BackupStatus, TenantBackup> job, String location) {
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
    bucket.upload(
        entry,
        spool.fileOf(job.uid()),
        sent ->
            job.progress(
                status(
                    job, Phase.Running, sending + ": " + 100 * sent / entry.bytes() + "%.", keys)));
    spool.drop(job.uid());
    return complete(
        job, entry, "Wrote " + entry.archive() + " to BackupLocation " + location + ".", now());
  }

  private Optional<ArchiveEntry> earlierArchive(
      TenantBackup backup, Bucket bucket, String location) {
    Optional<String> written = backup.written();
    Optional<ArchiveEntry> found =
        firstOfThisNamespace(
            backup,
            bucket
                .list(
                    written.orElse(backup.archiveStem()), backup::couldHaveWritten, MOST_NAMESAKES)
                .stream()
                .filter(entry -> EarlierArchive.belongsTo(backup, entry))
                .toList());
    if (written.isPresent() && found.isEmpty()) {
      throw new Refused(
          "This backup has run before, and BackupLocation %s no longer has its archive %s."
              .formatted(location, written.get()));
    }
    return found;
  }

  /** A schedule may delete the archive that a backup takes for its own. */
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

  private Next complete(
      JobContext<BackupStatus, TenantBackup> job,
      ArchiveEntry entry,
      String message,
      String since) {
    job.annotate(TenantBackup.WRITTEN, entry.archive());
    job.end(BackupStatus.of(Phase.Completed, message, entry, since), false, message);
    return Next.NEVER;
  }

  private Next toFile(
      JobContext<BackupStatus, TenantBackup> job,
      FileTransfer transfer,
      boolean late,
      Runnable wake) {
    TenantBackup backup = job.resource();
    boolean offered = backup.phase() == Phase.AwaitingTransfer && desk.isOpen(job.uid());
    if (backup.written().isPresent() || (offered && desk.isDone(job.uid()))) {
      job.annotate(TenantBackup.WRITTEN, backup.written().orElse(backup.archive()));
      job.end(
          backup.getStatus() == null
              // When it ran is lost, and the present time would pass it off as a recent backup.
              ? BackupStatus.of(Phase.Completed, HANDED_OVER, 0, null)
              : backup.getStatus().in(Phase.Completed, HANDED_OVER, null, now()),
          false,
          HANDED_OVER);
      desk.close(job.uid());
      return Next.NEVER;
    }
    if (late) {
      throw new Refused("Nobody took the archive within an hour.");
    }
    if (!offered) {
      String message = "Waiting for kubectl kamaji to take the archive.";
      job.report(
          BackupStatus.of(Phase.Running, message, export(job, ""), now())
              .in(Phase.AwaitingTransfer, message, desk.offer(job.uid(), transfer, wake), now()));
    }
    return Next.POLL;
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
