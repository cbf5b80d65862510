package io.kamaji.controller.tenant.storage;

import io.kamaji.api.Annotations;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.config.Settings;
import io.kamaji.controller.shared.store.StoreCredentialCopies;
import io.kamaji.datastore.InvalidDataStoreException;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.connection.StoreConnections;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.TenantStorageState;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds a tenant's DataStore and its connection, or says why the tenant must wait for it. */
@Singleton
public record StoreLookup(
    Caches caches,
    StoreConnections connections,
    StoreCredentialCopies credentialCopies,
    Settings settings) {
  /** A tenant with a selector never gets the operator's default. */
  public Optional<String> nameOf(TenantStorageState state) {
    return state
        .boundOrRequestedStore()
        .or(() -> state.selector().isEmpty() ? settings.defaultDataStore() : Optional.empty());
  }

  DataStore find(TenantStorageState state) {
    Optional<String> name = nameOf(state);
    if (name.isEmpty()) {
      throw new Blocked(
          "NoDataStore",
          "spec.dataStore is empty and the operator has no default. Name a DataStore there.");
    }
    return find(name.get());
  }

  public DataStore find(String name) {
    String missing = "DataStore " + name + " does not exist. The tenant goes on once it does.";
    return caches.dataStore(name).orElseThrow(() -> new Blocked("DataStoreNotFound", missing));
  }

  public StoreConnection connect(DataStore store) {
    try {
      return connections.connect(store);
    } catch (InvalidDataStoreException e) {
      throw new Blocked(
          "DataStoreInvalid",
          "DataStore " + store.getMetadata().getName() + " must be corrected: " + e.getMessage());
    }
  }

  /**
   * Falls back on the last credentials that worked, because the store's Secrets are often deleted
   * together with its tenants.
   */
  public StoreConnection connectOrLastValid(DataStore store) {
    try {
      return connect(store);
    } catch (Blocked invalid) {
      return credentialCopies
          .connect(store)
          .or(() -> connections.lastValid(store.getMetadata().getName()))
          .orElseThrow(() -> invalid);
    }
  }

  /** The outage that the DataStore's controller has reported, which saves each tenant a timeout. */
  public static Optional<Verdict> outage(DataStore store) {
    Verdict reachable =
        Conditions.find(store.conditions(), DataStoreStatus.REACHABLE)
            .map(Verdict::of)
            .orElse(Verdict.unknown("", "it has not answered yet"));
    return reachable.holds()
        ? Optional.empty()
        : Optional.of(unreachable(store, reachable.message()));
  }

  /** Whether the first probe since an edit or a takeover of the DataStore has yet to end. */
  static boolean isBeingProbed(DataStore store) {
    return !Annotations.isPaused(store)
        && !Conditions.isFalse(store.conditions(), DataStoreStatus.REACHABLE)
        && outage(store).isPresent();
  }

  public static Verdict unreachable(DataStore store, @Nullable String cause) {
    return Verdict.no(
        "DataStoreUnreachable",
        "Waiting for DataStore " + store.getMetadata().getName() + ": " + cause);
  }
}
