package io.kamaji.model.datastore;

import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.api.datastore.SpaceStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.value.Sizes;
import io.kamaji.value.StoreUsage;
import java.util.Optional;
import java.util.stream.Stream;

/** The columns of {@code kubectl get datastores} that a JSON path cannot compute. */
public final class StoreSummary {
  private StoreSummary() {}

  public static DataStoreStatus.Summary of(
      String store, int tenants, Optional<SpaceStatus> space, Stream<TenantControlPlane> all) {
    return new DataStoreStatus.Summary(
        tenants,
        space.map(StoreSummary::ofEtcd).orElseGet(() -> Sizes.mebibytes(liveBytes(store, all))));
  }

  private static String ofEtcd(SpaceStatus space) {
    Long quota = space.quota();
    return Sizes.mebibytes(space.size()) + (quota == null ? "" : " of " + Sizes.mebibytes(quota));
  }

  private static long liveBytes(String store, Stream<TenantControlPlane> all) {
    return all.flatMap(tenant -> Stream.ofNullable(tenant.statusOrEmpty().storage()))
        .filter(storage -> store.equals(storage.dataStoreName()))
        .flatMap(storage -> Stream.ofNullable(storage.usage()))
        .mapToLong(StoreUsage::bytes)
        .sum();
  }
}
