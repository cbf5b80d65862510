package io.kamaji.controller.backup.restore;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.Annotations;
import io.kamaji.api.backup.BackupStatus;
import io.kamaji.api.backup.FileTransfer;
import io.kamaji.api.backup.KeySecret;
import io.kamaji.api.backup.RestoreSpec;
import io.kamaji.api.backup.RestoreStatus;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.backup.Archive;
import io.kamaji.backup.ArchiveException;
import io.kamaji.backup.ArchiveKey;
import io.kamaji.backup.ArchiveTransferEndpoint;
import io.kamaji.backup.Bucket;
import io.kamaji.backup.Spool;
import io.kamaji.controller.backup.BackupLocations;
import io.kamaji.controller.backup.BackupLookups;
import io.kamaji.controller.backup.JobContext;
import io.kamaji.controller.backup.KeptBackupKeys;
import io.kamaji.controller.backup.RevisionTracker;
import io.kamaji.datastore.DoesNotFitException;
import io.kamaji.datastore.Footprint;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import io.kamaji.datastore.transfer.ImportCheck;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.backup.FormerNamespaces;
import io.kamaji.model.backup.Refused;
import io.kamaji.model.backup.RestoreHistory;
import io.kamaji.model.backup.RestorePlan;
import io.kamaji.model.condition.Blocked;
import jakarta.inject.Singleton;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * Downloads each restore's archive to the spool and verifies all of it. The result is kept in
 * memory, so another process does both again.
 */
@Singleton
final class RestoreArchives {
  /** An archive that is whole and authentic. */
  record Checked(RestorePlan plan, ArchiveKey key, long revision) {}

  private record Measured(String dataStore, Footprint footprint) {}

  private final Map<String, Checked> checked = new ConcurrentHashMap<>();
  private final Map<String, Measured> measured = new ConcurrentHashMap<>();

  /** The restores whose archive is in the spool while they wait for its key. */
  private final Set<String> downloaded = ConcurrentHashMap.newKeySet();

  private final KubernetesClient client;
  private final KeptBackupKeys keptKeys;
  private final BackupLookups lookups;
  private final BackupLocations locations;
  private final Caches caches;
  private final Spool spool;
  private final ArchiveTransferEndpoint transfers;

  RestoreArchives(
      KubernetesClient client,
      KeptBackupKeys keptKeys,
      BackupLookups lookups,
      BackupLocations locations,
      Caches caches,
      Spool spool,
      ArchiveTransferEndpoint transfers) {
    this.client = client;
    this.keptKeys = keptKeys;
    this.lookups = lookups;
    this.locations = locations;
    this.caches = caches;
    this.spool = spool;
    this.transfers = transfers;
  }

  /** Gives the path to which the file must still be sent, if it must. */
  Optional<String> awaitedUploadPath(TenantRestore restore, Runnable wake) {
    String uid = restore.getMetadata().getUid();
    FileTransfer file = restore.getSpec().file();
    return file == null || transfers.isDone(uid)
        ? Optional.empty()
        : Optional.of(transfers.expect(uid, file, wake));
  }

  Checked check(JobContext<RestoreStatus, TenantRestore> job) {
    Checked known = checked.get(job.uid());
    if (known == null) {
      known = read(job);
      checked.put(job.uid(), known);
    }
    return known;
  }

  /** Throws {@link DoesNotFitException} if the store would refuse one of the keys. */
  Footprint measure(String uid, Checked archive, String store) {
    Measured known = measured.get(uid);
    if (known == null || !known.dataStore().equals(store)) {
      TenantData target = RevisionTracker.anySchema(lookups.store(store), uid);
      known = new Measured(store, ImportCheck.of(pages -> keysOf(uid, archive, pages), target));
      measured.put(uid, known);
    }
    return known.footprint();
  }

  /** Hands over the keys that are to be written, and gives the restores that the archive lists. */
  RestoreHistory keysOf(String uid, Checked archive, Consumer<List<StoredKey>> pages) {
    AtomicReference<RestoreHistory> history = new AtomicReference<>(RestoreHistory.NONE);
    try {
      spool.read(
          uid,
          archive.key(),
          page -> {
            List<StoredKey> kept = new ArrayList<>();
            for (StoredKey key : page) {
              if (key.name().equals(RestoreHistory.KEY)) {
                history.set(RestoreHistory.parse(key.value().toStringUtf8()));
              } else if (RestorePlan.restores(key.name())) {
                kept.add(key);
              }
            }
            pages.accept(kept);
          });
      return requireNonNull(history.get());
    } catch (ArchiveException | UncheckedIOException e) {
      // It was whole a moment ago, so the disk is at fault and another copy will do.
      forget(uid);
      throw e;
    }
  }

  void forget(String uid) {
    checked.remove(uid);
    measured.remove(uid);
    downloaded.remove(uid);
    transfers.close(uid);
  }

  private Checked read(JobContext<RestoreStatus, TenantRestore> job) {
    TenantRestore restore = job.resource();
    RestoreSpec spec = restore.getSpec();
    String namespace = restore.sourceNamespace();
    requireConsent(restore);

    Optional<TenantBackup> backup =
        Optional.ofNullable(spec.backup()).map(name -> completed(namespace, name));
    if (spec.file() == null && !downloaded.contains(job.uid())) {
      String location = backup.isPresent() ? backup.get().getSpec().location() : spec.location();
      Bucket bucket = locations.bucket(namespace, requireNonNull(location));
      String archive = backup.isPresent() ? backup.get().archive() : spec.archive();
      spool.fill(job.uid(), bucket.download(requireNonNull(archive)));
      downloaded.add(job.uid());
    }
    ArchiveKey key = keyOf(restore);
    downloaded.remove(job.uid());
    AtomicBoolean bound = new AtomicBoolean();
    Archive.Summary summary =
        spool.read(
            job.uid(),
            key,
            page -> {
              job.resource();
              bound.compareAndSet(false, page.stream().anyMatch(StoredKey::isBoundToPath));
            });
    backup.ifPresent(expected -> requireWrittenBy(expected, summary, job.uid()));
    boolean started =
        summary.systemUid().isPresent()
            || summary.manifest().annotations().containsKey(Annotations.HIGHEST_STARTED_VERSION);
    return new Checked(
        new RestorePlan(restore, summary.manifest(), bound.get(), started),
        key,
        summary.revision());
  }

  /** A kept key opens archives only for the namespace that used it. */
  private ArchiveKey keyOf(TenantRestore restore) {
    KeySecret reference = restore.getSpec().keySecret();
    Optional<String> id = spool.keyIdOf(restore.getMetadata().getUid());
    boolean mayUseKept = id.isPresent() && !restore.crossesNamespaces();
    Optional<ArchiveKey> kept =
        mayUseKept
            ? keptKeys.find(restore.getMetadata().getNamespace(), id.get())
            : Optional.empty();
    ArchiveKey named;
    try {
      named = lookups.key(restore.sourceNamespace(), reference);
    } catch (Blocked missing) {
      if (kept.isPresent()) {
        return kept.get();
      }
      if (mayUseKept
          && keptKeys.predecessorOf(restore.sourceNamespace()).keyIds().contains(id.get())) {
        throw BackupLookups.waiting(
            missing.getMessage()
                + " The operator has kept the archive's key, but for an earlier namespace"
                + " of this name. "
                + FormerNamespaces.REMEDY);
      }
      throw missing;
    }
    if (kept.isPresent() && !kept.get().id().equals(named.id())) {
      throw new Refused(
          "The archive has another key: its ID is %s, and Secret %s has %s. The operator has kept the right one, and uses it if the Secret that a restore names does not exist."
              .formatted(kept.get().id(), reference.name(), named.id()));
    }
    return named;
  }

  /**
   * A copy across namespaces needs an annotation on the key's Secret: whoever can write that could
   * open the archive themselves. The message does not reveal whether the Secret exists.
   */
  private void requireConsent(TenantRestore restore) {
    String secret = restore.getSpec().keySecret().name();
    if (restore.crossesNamespaces()
        && Optional.ofNullable(
                client.secrets().inNamespace(restore.sourceNamespace()).withName(secret).get())
            .flatMap(found -> Annotations.on(found, restore.consent()))
            .isEmpty()) {
      throw BackupLookups.waiting(
          "Waiting for namespace %s to allow this copy: kubectl -n %s annotate secret %s %s=%s"
              .formatted(
                  restore.sourceNamespace(),
                  restore.sourceNamespace(),
                  secret,
                  restore.consent(),
                  restore.getMetadata().getNamespace()));
    }
  }

  private TenantBackup completed(String namespace, String name) {
    TenantBackup backup = caches.backups.find(namespace, name).orElse(null);
    if (backup == null) {
      throw BackupLookups.waiting("Waiting for TenantBackup " + name + ", which does not exist.");
    }
    if (backup.getSpec().location() == null || backup.phase() == BackupStatus.Phase.Failed) {
      throw new Refused("TenantBackup " + name + " has no archive in a BackupLocation.");
    }
    if (!backup.phase().isOver()) {
      throw BackupLookups.waiting("Waiting for TenantBackup " + name + " to complete.");
    }
    return backup;
  }

  /** A TenantBackup of an earlier release has no digest, only its counts. */
  private void requireWrittenBy(TenantBackup backup, Archive.Summary found, String uid) {
    BackupStatus status = backup.getStatus();
    boolean same =
        status.sha256() != null
            ? status.sha256().equals(spool.sha256(uid))
            : status.keys() == 0
                || (status.keys() == found.keys()
                    && status.bytes() == spool.fileOf(uid).toFile().length());
    if (!same || !found.manifest().name().equals(backup.getSpec().tenant())) {
      throw new Refused(
          "Archive %s is not the one that TenantBackup %s wrote. To restore it all the same, name it in spec.location and spec.archive."
              .formatted(backup.archive(), backup.getMetadata().getName()));
    }
  }
}
