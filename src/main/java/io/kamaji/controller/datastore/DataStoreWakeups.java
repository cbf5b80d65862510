package io.kamaji.controller.datastore;

import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.runtime.Wakeups;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.stream.Stream;

/** Asks for a pass over a DataStore. */
@Singleton
final class DataStoreWakeups extends Wakeups<DataStore> {

  DataStoreWakeups(Caches caches) {
    super(caches.dataStores);
  }

  void wake(String store) {
    wake(null, store);
  }

  void wakeStoresJoinedOrLeft(Cache.Change<TenantControlPlane> change) {
    List<List<String>> before = change.before().map(DataStoreWakeups::storesOf).orElse(List.of());
    List<List<String>> after = change.after().map(DataStoreWakeups::storesOf).orElse(List.of());
    if (!before.equals(after)) {
      Stream.concat(before.stream(), after.stream())
          .flatMap(List::stream)
          .distinct()
          .forEach(this::wake);
    }
  }

  private static List<List<String>> storesOf(TenantControlPlane tenant) {
    TenantStorageState storage = new TenantStorageState(tenant);
    return List.of(
        storage.requiredStores(), storage.storesUsedByPods(), storage.otherClaimedStores());
  }
}
