package io.kamaji.controller.backup.restore;

import com.google.protobuf.ByteString;
import io.kamaji.api.backup.RestoreStatus;
import io.kamaji.api.backup.RestoreStatus.Pki;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.controller.backup.BackupLookups;
import io.kamaji.controller.backup.DataLocation;
import io.kamaji.controller.backup.JobContext;
import io.kamaji.controller.backup.RevisionTracker;
import io.kamaji.controller.backup.restore.RestoreArchives.Checked;
import io.kamaji.datastore.DoesNotFitException;
import io.kamaji.datastore.Footprint;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import io.kamaji.datastore.transfer.RestoreWriter;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.backup.Refused;
import io.kamaji.model.backup.RestoreHistory;
import io.kamaji.model.backup.RevisionGoal;
import io.kamaji.model.operation.WatchExpiry;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;

/** Proves that an archive fits its tenant's store, and then writes it there. */
@Singleton
record RestoredData(
    RestoreArchives archives,
    RevisionTracker revisions,
    BackupLookups lookups,
    Caches caches,
    Settings settings) {
  /**
   * Throws {@link Refused} if the import would fail. It changes no key, so the tenant may serve.
   *
   * @param data the tenant's schema, or any other if it has none yet
   */
  void prepare(
      JobContext<RestoreStatus, TenantRestore> job,
      Checked archive,
      Pki pki,
      String store,
      TenantData data) {
    DataStoreSpec.Kind driver = lookups.store(store).access().kind();
    RestoreWriter refill =
        refill(archive, data, revisions.goal(archive.plan(), pki, archive.revision(), driver));
    try {
      Footprint footprint = archives.measure(job.uid(), archive, store);
      Optional<String> tooLarge =
          footprint.objectionTo(caches.dataStore(store).flatMap(DataStore::tenantCeiling));
      if (tooLarge.isPresent()) {
        throw new DoesNotFitException(tooLarge.get());
      }
      // Only etcd is slow to raise, and its revision is the whole store's.
      boolean slow = !driver.capabilities().hasRevisionPerTenant();
      if (slow && refill.isRevisionOutOfReach()) {
        throw new Refused(
            "The DataStore's revision is too far behind the archive's to be raised, and watchers"
                + " would miss events. Choose another, or set spec.acceptWatcherRestart and restart"
                + " the kubelets afterwards.");
      }
      refill.requireRoom(footprint);
      if (slow) {
        String preparing =
            "Preparing DataStore %s so that kubelets miss no changes: %d writes to go.";
        refill.raiseRevision(
            left ->
                job.progress(
                    job.resource().statusOrEmpty().saying(preparing.formatted(store, left))));
      }
    } catch (DoesNotFitException e) {
      throw new Refused(
          "DataStore %s cannot take the archive: %s.".formatted(store, e.getMessage()));
    }
  }

  /**
   * Gives whether the original's watchers will follow the new data.
   *
   * @param pace told the number of keys written before each request, and may throw
   */
  boolean replace(Checked archive, Pki pki, TenantControlPlane tenant, LongConsumer pace) {
    TenantRestore restore = archive.plan().restore();
    // The names come from status, which only an operator writes, and never from the archive.
    DataLocation place = DataLocation.of(tenant).orElseThrow();
    StoreConnection store = lookups.store(place.dataStore());
    TenantData data = store.driver().data(place.names());
    RevisionGoal goal =
        revisions.goal(archive.plan(), pki, archive.revision(), store.access().kind());
    RestoreHistory earlier = FinishedRestores.historyIn(data).and(RestoreHistory.on(tenant));
    refill(archive, data, goal)
        .replaceKeys(
            pages -> {
              RestoreHistory history =
                  archives
                      .keysOf(restore.getMetadata().getUid(), archive, pages)
                      .and(earlier)
                      .and(RestoreHistory.of(restore));
              // Last, so that data which lists this restore is whole.
              pages.accept(
                  List.of(
                      new StoredKey(
                          RestoreHistory.KEY, ByteString.copyFromUtf8(history.text()), 0)));
            },
            pace);
    // A later restore of an older archive must rise above this one.
    if (pki != Pki.New) {
      revisions.observe(tenant);
    }
    return goal.reachesWatchers() && data.revision() >= goal.revision();
  }

  /** The annotations for a tenant whose watchers will not follow the new data by themselves. */
  Map<String, String> expiryFor(TenantRestore restore) {
    return WatchExpiry.request(
        "restore " + restore.getMetadata().getUid(),
        restore.getSpec().acceptWatcherRestart() || !settings.canExpireWatches());
  }

  private RestoreWriter refill(Checked archive, TenantData target, RevisionGoal goal) {
    return new RestoreWriter(
        target,
        goal.revision(),
        settings.canExpireWatches() || archive.plan().restore().getSpec().acceptWatcherRestart());
  }
}
