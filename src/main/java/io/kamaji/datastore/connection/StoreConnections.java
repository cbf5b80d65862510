package io.kamaji.datastore.connection;

import static java.util.Objects.requireNonNull;

import io.kamaji.api.datastore.DataStore;
import io.kamaji.datastore.InvalidDataStoreException;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.WatchedSecrets;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Keeps one connection for each DataStore, and replaces it when its spec or a Secret changes. */
@Singleton
public final class StoreConnections {
  private final WatchedSecrets secrets;
  private final Map<String, StoreConnection> open = new HashMap<>();
  private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();

  StoreConnections(WatchedSecrets secrets) {
    this.secrets = secrets;
  }

  /** The listener gets the name of a DataStore whose connection is new. */
  public void onConnected(Consumer<String> listener) {
    listeners.add(listener);
  }

  /** Makes no request. Throws {@link InvalidDataStoreException}, and then keeps the last one. */
  public StoreConnection connect(DataStore store) {
    return connect(store, secrets::read);
  }

  /** Like {@link #connect(DataStore)}, but reads the DataStore's Secrets from {@code source}. */
  public synchronized StoreConnection connect(
      DataStore store, Function<WatchedSecrets.Name, Optional<SecretData>> source) {
    String name = store.getMetadata().getName();
    Optional<String> fault = Unreadable.in(store);
    if (fault.isPresent()) {
      throw new InvalidDataStoreException("Unreadable", "it cannot be read", fault.get());
    }
    StoreAccess access = new AccessReader(source).read(store.getSpec());
    StoreConnection known = open.get(name);
    if (known != null && known.access().equals(access)) {
      return known;
    }
    StoreConnection made =
        new StoreConnection(
            access,
            Drivers.open(access),
            known == null ? Threads.pool("datastore-" + name, 1) : known.lane());
    open.put(name, made);
    if (known != null) {
      known.close();
    }
    listeners.forEach(listener -> listener.accept(name));
    return made;
  }

  /** The last valid connection, to clean up tenants whose store has lost its Secrets. */
  public synchronized Optional<StoreConnection> lastValid(String name) {
    return Optional.ofNullable(open.get(name));
  }

  /** Closes the connections of deleted DataStores. It lists under the lock, to miss no new one. */
  public synchronized void keepOnly(Cache<DataStore> cache) {
    List<DataStore> stores = cache.values().toList();
    Set<String> names =
        stores.stream().map(store -> store.getMetadata().getName()).collect(Collectors.toSet());
    for (String name : Set.copyOf(open.keySet())) {
      if (!names.contains(name)) {
        requireNonNull(open.remove(name)).close();
      }
    }
    secrets.keepOnly(stores.stream().flatMap(AccessReader::references).collect(Collectors.toSet()));
  }
}
