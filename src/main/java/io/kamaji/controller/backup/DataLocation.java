package io.kamaji.controller.backup;

import io.kamaji.api.StoreNames;
import io.kamaji.api.TenantControlPlane;
import io.kamaji.model.Identity;
import java.util.Optional;

/** Where a tenant's data is. */
record DataLocation(String dataStore, StoreNames names) {
  /** From status, which only an operator writes. */
  static Optional<DataLocation> of(TenantControlPlane tenant) {
    Identity identity = new Identity(tenant);
    return identity
        .boundDataStore()
        .flatMap(store -> identity.provisionedNames().map(names -> new DataLocation(store, names)));
  }
}
