package io.kamaji.controller.backup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.kamaji.api.StoreNames;
import io.kamaji.api.backup.BackupStatus;
import io.kamaji.api.backup.RestoreSpec;
import io.kamaji.api.backup.RestoreStatus;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.backup.Archive;
import io.kamaji.backup.ArchiveException;
import io.kamaji.backup.ArchiveKey;
import io.kamaji.backup.FileDesk;
import io.kamaji.backup.Spool;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import io.kamaji.kube.Caches;
import io.kamaji.model.backup.Refused;
import io.kamaji.model.backup.RestorePlan;
import jakarta.inject.Singleton;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/** Brings each restore's archive to the disk and reads it to its end, once for each operator. */
@Singleton
final class RestoreArchives {
  /** An archive that is whole, authentic, and has no key that the named store would refuse. */
  record Checked(RestorePlan plan, ArchiveKey key, long keys, long revision, String dataStore) {}

  private final Map<String, Checked> checked = new ConcurrentHashMap<>();
  private final Lookups lookups;
  private final Caches caches;
  private final Spool spool;
  private final FileDesk desk;

  RestoreArchives(Lookups lookups, Caches caches, Spool spool, FileDesk desk) {
    this.lookups = lookups;
    this.caches = caches;
    this.spool = spool;
    this.desk = desk;
  }

  /** Gives the path to which the file must still be sent, if it must. */
  Optional<String> awaited(TenantRestore restore, Runnable wake) {
    String uid = restore.getMetadata().getUid();
    return Optional.ofNullable(restore.getSpec().file())
        .filter(unused -> !desk.isDone(uid))
        .map(file -> desk.expect(uid, file, wake));
  }

  /** The function gives the store into which a plan would write. */
  Checked check(Job<RestoreStatus, TenantRestore> job, Function<RestorePlan, String> storeOf) {
    Checked known = checked.get(job.uid());
    if (known == null) {
      known = read(job);
      checked.put(job.uid(), known);
    }
    String store = storeOf.apply(known.plan());
    if (!store.equals(known.dataStore())) {
      TenantData target = lookups.store(store).driver().data(new StoreNames(job.uid(), job.uid()));
      spool.read(
          job.uid(),
          known.key(),
          page ->
              page.forEach(
                  key ->
                      target
                          .objectionTo(key)
                          .ifPresent(
                              objection -> {
                                throw new Refused(
                                    "DataStore "
                                        + store
                                        + " cannot hold one of the archive's keys: "
                                        + objection
                                        + ".");
                              })));
      known = new Checked(known.plan(), known.key(), known.keys(), known.revision(), store);
      checked.put(job.uid(), known);
    }
    return known;
  }

  void keysOf(String uid, Checked archive, Consumer<List<StoredKey>> pages) {
    try {
      spool.read(uid, archive.key(), pages);
    } catch (ArchiveException | UncheckedIOException e) {
      // It was whole a moment ago, so the disk is at fault and another copy will do.
      forget(uid);
      throw e;
    }
  }

  void forget(String uid) {
    checked.remove(uid);
    desk.close(uid);
  }

  private Checked read(Job<RestoreStatus, TenantRestore> job) {
    TenantRestore restore = job.resource();
    ArchiveKey key = lookups.key(job.namespace(), restore.getSpec().keySecret());
    if (restore.getSpec().file() == null) {
      spool.fill(job.uid(), download(job.namespace(), restore.getSpec()));
    }
    AtomicBoolean bound = new AtomicBoolean();
    Archive.Summary summary =
        spool.read(
            job.uid(),
            key,
            page -> {
              job.resource();
              bound.compareAndSet(false, page.stream().anyMatch(StoredKey::isBoundToPath));
            });
    return new Checked(
        new RestorePlan(restore, summary.manifest(), bound.get()),
        key,
        summary.keys(),
        summary.revision(),
        "");
  }

  private InputStream download(String namespace, RestoreSpec spec) {
    String name = spec.backup();
    if (name == null) {
      return lookups
          .bucket(namespace, requireNonNull(spec.location()))
          .download(requireNonNull(spec.archive()));
    }
    TenantBackup backup =
        caches
            .backups
            .find(namespace, name)
            .orElseThrow(
                () ->
                    Lookups.waiting(
                        "Waiting for TenantBackup " + name + ", which does not exist."));
    String location = backup.getSpec().location();
    if (location == null || backup.phase() == BackupStatus.Phase.Failed) {
      throw new Refused("TenantBackup " + name + " has no archive in a BackupLocation.");
    }
    if (!backup.phase().isOver()) {
      throw Lookups.waiting("Waiting for TenantBackup " + name + " to complete.");
    }
    return lookups
        .bucket(namespace, location)
        .download(requireNonNullElse(backup.getStatus().archive(), backup.archive()));
  }
}
