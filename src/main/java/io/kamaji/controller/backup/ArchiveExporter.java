package io.kamaji.controller.backup;

import io.kamaji.api.backup.ArchiveEntry;
import io.kamaji.api.backup.ArchiveManifest;
import io.kamaji.api.backup.BackupSpec;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.backup.Archive;
import io.kamaji.backup.ArchiveKey;
import io.kamaji.backup.Spool;
import io.kamaji.controller.shared.keys.KeySource;
import io.kamaji.controller.shared.tenant.CachedSecrets;
import io.kamaji.controller.shared.tenant.TenantModes;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.backup.ArchiveContents;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.validation.SpecRules;
import io.kamaji.value.StoreNames;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * Writes a tenant's archive to the spool, at the store's own speed: the revision that is read lasts
 * only until the next compaction, which a slow upload would outlive.
 */
@Singleton
final class ArchiveExporter {
  /** Few, since each export reads a store that tenants share as fast as it can. */
  private static final int CONCURRENT_EXPORTS = 2;

  private record Source(Tenant tenant, ArchiveManifest manifest, TenantData data) {}

  private final Semaphore permits = new Semaphore(CONCURRENT_EXPORTS, true);
  private final BackupLookups lookups;
  private final Caches caches;
  private final Spool spool;
  private final KeySource keys;
  private final KeptBackupKeys keptKeys;
  private final TenantModes modes;
  private final Clock clock;

  ArchiveExporter(
      BackupLookups lookups,
      Caches caches,
      Spool spool,
      KeySource keys,
      KeptBackupKeys keptKeys,
      TenantModes modes,
      Clock clock) {
    this.lookups = lookups;
    this.caches = caches;
    this.spool = spool;
    this.keys = keys;
    this.keptKeys = keptKeys;
    this.modes = modes;
    this.clock = clock;
  }

  /**
   * Throws unless the archive is one that could be restored.
   *
   * @param name the archive's name in the bucket, or empty for a file
   * @param progress told the number of keys read, and may throw
   */
  ArchiveEntry spool(TenantBackup backup, String name, LongConsumer progress) {
    String uid = backup.getMetadata().getUid();
    ArchiveKey key = lookups.key(backup.getMetadata().getNamespace(), backup.getSpec().keySecret());
    keptKeys.keep(backup.getMetadata().getNamespace(), backup.getSpec().keySecret(), key);
    Archive.Summary summary;
    permits.acquireUninterruptibly();
    try {
      summary = write(backup, key, progress);
    } finally {
      permits.release();
    }
    return new ArchiveEntry(
        name,
        summary.manifest().time(),
        spool.size(uid),
        summary.keys(),
        summary.cluster(),
        spool.sha256(uid),
        key.id());
  }

  private Archive.Summary write(TenantBackup backup, ArchiveKey key, LongConsumer progress) {
    Source source = source(backup);
    LongAdder read = new LongAdder();
    Set<String> keysInUse = new HashSet<>();
    Consumer<List<StoredKey>> tally =
        page -> {
          read.add(page.size());
          page.forEach(entry -> entry.secretboxKey().ifPresent(keysInUse::add));
          progress.accept(read.sum());
        };
    Consumer<Consumer<List<StoredKey>>> export =
        pages -> source.data().export(pages.andThen(tally));
    Archive.Summary summary =
        spool.write(
            backup.getMetadata().getUid(),
            file -> Archive.write(file, key, source.manifest(), export, source.data()::revision));
    ArchiveContents.requireCluster(
        source.tenant(), summary.keys(), summary.systemUid().isPresent());
    ArchiveContents.requireReadable(source.tenant(), source.manifest(), keysInUse);
    ArchiveManifest before = source.manifest();
    ArchiveManifest after = source(backup).manifest();
    if (!after.uid().equals(before.uid())
        || !after.secrets().equals(before.secrets())
        || !after.dataStore().equals(before.dataStore())) {
      throw BackupLookups.waiting(
          "The tenant's keys or its DataStore changed while it was read; starting again.");
    }
    return summary;
  }

  private Source source(TenantBackup backup) {
    BackupSpec spec = backup.getSpec();
    Tenant tenant =
        SpecRules.validate(
            caches
                .tenants
                .find(backup.getMetadata().getNamespace(), spec.tenant())
                .orElseThrow(() -> BackupLookups.missingTenant(spec.tenant())));
    ArchiveContents.requireAtRest(tenant, modes.of(tenant.resource()));
    StoreConnection store = lookups.store(tenant.storageState().boundStore().orElseThrow());
    ArchiveManifest manifest =
        ArchiveContents.of(
            tenant,
            store.access().kind(),
            secret -> CachedSecrets.data(caches, tenant.resource(), secret),
            clock.instant());
    ArchiveContents.requireUsableKeys(
        manifest, keys.rootKeys(tenant.name(), tenant.keyAlgorithm(), false));
    StoreNames names = tenant.storageState().provisionedNames().orElseThrow();
    if (!store.driver().holdsLiveData(names, manifest.uid())) {
      throw BackupLookups.waiting(
          "The DataStore has lost the tenant's data, or holds it for another incarnation of the"
              + " tenant. See the tenant's condition DataStoreReady.");
    }
    return new Source(tenant, manifest, store.driver().data(names));
  }
}
