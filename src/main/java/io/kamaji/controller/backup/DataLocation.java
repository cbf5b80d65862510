package io.kamaji.controller.backup;

import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.value.StoreNames;
import java.util.Optional;

/** Where a tenant's data is. */
public record DataLocation(String dataStore, StoreNames names) {
  /** Read from the tenant's status, which a user cannot point at another tenant's data. */
  public static Optional<DataLocation> of(TenantControlPlane tenant) {
    TenantStorageState storage = new TenantStorageState(tenant);
    return storage
        .boundStore()
        .flatMap(store -> storage.provisionedNames().map(names -> new DataLocation(store, names)));
  }
}
