package io.kamaji.controller.backup;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import io.kamaji.api.backup.ArchiveEntry;
import io.kamaji.api.backup.ArchiveManifest;
import io.kamaji.api.backup.BackupSpec;
import io.kamaji.api.backup.BackupStatus;
import io.kamaji.api.backup.BackupStatus.Phase;
import io.kamaji.api.backup.FileTransfer;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.backup.Archive;
import io.kamaji.backup.ArchiveKey;
import io.kamaji.backup.Bucket;
import io.kamaji.backup.FileDesk;
import io.kamaji.backup.Spool;
import io.kamaji.backup.Upload;
import io.kamaji.controller.WorkQueue.Next;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.TenantData;
import io.kamaji.kube.Caches;
import io.kamaji.model.Conditions;
import io.kamaji.model.Tenant;
import io.kamaji.model.backup.Contents;
import io.kamaji.model.backup.Refused;
import jakarta.inject.Singleton;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.LongAdder;

/** Writes one backup from start to end. One that was cut off starts again. */
@Singleton
final class BackupPass {
  /** A backup that came much later would not be the one that was asked for. */
  private static final Duration PATIENCE = Duration.ofHours(1);

  private final Lookups lookups;
  private final Caches caches;
  private final Spool spool;
  private final FileDesk desk;
  private final Clock clock;

  BackupPass(Lookups lookups, Caches caches, Spool spool, FileDesk desk, Clock clock) {
    this.lookups = lookups;
    this.caches = caches;
    this.spool = spool;
    this.desk = desk;
    this.clock = clock;
  }

  Next run(Job<BackupStatus, TenantBackup> job, Runnable wake) {
    TenantBackup backup = job.resource();
    if (backup.phase().isOver()) {
      return Next.NEVER;
    }
    boolean late =
        clock
            .instant()
            .isAfter(Instant.parse(backup.getMetadata().getCreationTimestamp()).plus(PATIENCE));
    try {
      FileTransfer file = backup.getSpec().file();
      return file == null ? toBucket(job) : toFile(job, file, late, wake);
    } catch (RuntimeException e) {
      Setback setback = Setback.of(e);
      desk.close(job.uid());
      if (!setback.lasting() && !late) {
        job.report(status(job, Phase.Pending, setback.message(), 0));
        return Next.RETRY;
      }
      String message = (setback.lasting() ? "" : "Given up after an hour. ") + setback.message();
      job.end(status(job, Phase.Failed, message, 0), true, message);
      return Next.NEVER;
    }
  }

  private Next toBucket(Job<BackupStatus, TenantBackup> job) {
    TenantBackup backup = job.resource();
    String location = requireNonNull(backup.getSpec().location());
    Bucket bucket = lookups.bucket(job.namespace(), location);
    Source source = source(job);
    Upload upload = bucket.upload(backup.archive());
    ArchiveEntry entry;
    try {
      HashingOutputStream hashed = new HashingOutputStream(Hashing.sha256(), upload);
      Archive.Summary summary = write(job, source, hashed);
      entry = entry(backup.archive(), source, summary, upload.commit(), hashed.hash().toString());
    } catch (RuntimeException e) {
      upload.abort();
      throw e;
    }
    String message = "Wrote " + backup.archive() + " to BackupLocation " + location + ".";
    job.end(BackupStatus.of(Phase.Completed, message, entry, now()), false, message);
    return Next.NEVER;
  }

  private Next toFile(
      Job<BackupStatus, TenantBackup> job, FileTransfer transfer, boolean late, Runnable wake) {
    BackupStatus last = job.resource().getStatus();
    boolean offered = job.resource().phase() == Phase.AwaitingTransfer && desk.isOpen(job.uid());
    if (offered && desk.isDone(job.uid())) {
      String message = "Handed the archive to kubectl kamaji.";
      job.end(last.in(Phase.Completed, message, null, now()), false, message);
      desk.close(job.uid());
      return Next.NEVER;
    }
    if (late) {
      throw new Refused("Nobody took the archive within an hour.");
    }
    if (!offered) {
      Source source = source(job);
      Archive.Summary summary = spool.write(job.uid(), out -> write(job, source, out));
      String message = "Waiting for kubectl kamaji to take the archive.";
      ArchiveEntry entry =
          entry("", source, summary, spool.size(job.uid()), spool.sha256(job.uid()));
      job.report(
          BackupStatus.of(Phase.Running, message, entry, now())
              .in(Phase.AwaitingTransfer, message, desk.offer(job.uid(), transfer, wake), now()));
    }
    return Next.POLL;
  }

  private record Source(ArchiveKey key, ArchiveManifest manifest, TenantData data) {}

  private Source source(Job<BackupStatus, TenantBackup> job) {
    BackupSpec spec = job.resource().getSpec();
    ArchiveKey key = lookups.key(job.namespace(), spec.keySecret());
    Tenant tenant =
        Tenant.of(
            caches
                .tenants
                .find(job.namespace(), spec.tenant())
                .orElseThrow(
                    () ->
                        Lookups.waiting(
                            "Waiting for TenantControlPlane "
                                + spec.tenant()
                                + ", which does not exist.")));
    Contents.requireAtRest(tenant);
    StoreConnection store = lookups.store(tenant.identity().boundDataStore().orElseThrow());
    return new Source(
        key,
        Contents.of(
            tenant,
            store.access().kind(),
            secret -> lookups.secretOf(tenant.resource(), secret),
            clock.instant()),
        store.driver().data(tenant.identity().provisionedNames().orElseThrow()));
  }

  private Archive.Summary write(
      Job<BackupStatus, TenantBackup> job, Source source, OutputStream out) {
    LongAdder read = new LongAdder();
    Archive.Summary summary =
        Archive.write(
            out,
            source.key(),
            source.manifest(),
            pages ->
                source
                    .data()
                    .export(
                        page -> {
                          pages.accept(page);
                          read.add(page.size());
                          job.progress(
                              status(job, Phase.Running, "Writing the archive.", read.sum()));
                        }),
            source.data()::revision);
    // It would restore to an empty cluster, and push a good backup out of a schedule.
    if (summary.keys() == 0) {
      throw Lookups.waiting("The DataStore holds no keys of the tenant.");
    }
    ArchiveManifest before = source.manifest();
    ArchiveManifest after = source(job).manifest();
    if (!after.uid().equals(before.uid())
        || !after.secrets().equals(before.secrets())
        || !after.dataStore().equals(before.dataStore())) {
      throw Lookups.waiting(
          "The tenant's keys or its DataStore changed while it was read; starting again.");
    }
    return summary;
  }

  private static ArchiveEntry entry(
      String name, Source source, Archive.Summary summary, long bytes, String sha256) {
    return new ArchiveEntry(
        name,
        summary.manifest().time(),
        bytes,
        summary.keys(),
        summary.cluster(),
        sha256,
        source.key().id());
  }

  private BackupStatus status(
      Job<BackupStatus, TenantBackup> job, Phase phase, String message, long keys) {
    BackupStatus last = job.resource().getStatus();
    return BackupStatus.of(
        phase, message, keys, last != null && last.phase() == phase ? last.since() : now());
  }

  private String now() {
    return Conditions.timestamp(clock.instant());
  }
}
