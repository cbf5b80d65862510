package io.kamaji.controller.shared.store;

import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.datastore.InvalidDataStoreException;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.connection.SiblingStores;
import io.kamaji.datastore.connection.StoreConnections;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Conditions;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds the DataStores that accept the same client certificates as a given one. */
@Singleton
public record SiblingLookup(Caches caches, StoreConnections connections) {
  /** Compares the stores' CAs as configured, and calls none of them. */
  public SiblingStores of(String name, StoreConnection own) {
    List<SiblingStores.Sibling> siblings = new ArrayList<>();
    List<String> unreadable = new ArrayList<>();
    for (DataStore other : othersThan(name)) {
      String otherName = other.getMetadata().getName();
      Optional<StoreConnection> connection = connect(other);
      if (connection.isEmpty() && isEtcdInUse(other)) {
        unreadable.add(otherName);
      }
      connection
          .filter(found -> found.access().sharesAuthorityWith(own.access()))
          .ifPresent(
              found -> siblings.add(new SiblingStores.Sibling(otherName, found, answers(other))));
    }
    return new SiblingStores(own, siblings, unreadable);
  }

  private List<DataStore> othersThan(String name) {
    return caches
        .dataStores
        .values()
        .filter(other -> !other.getMetadata().getName().equals(name))
        .sorted(Comparator.comparing(other -> other.getMetadata().getName()))
        .toList();
  }

  private Optional<StoreConnection> connect(DataStore store) {
    try {
      return Optional.of(connections.connect(store));
    } catch (InvalidDataStoreException e) {
      return connections.lastValid(store.getMetadata().getName());
    }
  }

  private static boolean isEtcdInUse(DataStore store) {
    return (store.getSpec() == null
            || store.getSpec().driver().capabilities().authenticatesByCertificate())
        && store.getStatus() != null
        && !store.getStatus().usedBy().isEmpty();
  }

  private static boolean answers(DataStore store) {
    return !Conditions.isFalse(store.conditions(), DataStoreStatus.REACHABLE);
  }
}
