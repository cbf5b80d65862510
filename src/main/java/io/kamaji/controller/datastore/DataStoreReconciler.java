package io.kamaji.controller.datastore;

import static java.util.Objects.requireNonNull;

import io.kamaji.api.Annotations;
import io.kamaji.api.Finalizers;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.shared.store.StoreCredentialCopies;
import io.kamaji.datastore.InvalidDataStoreException;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.connection.StoreConnections;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.cache.WatchedSecrets;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.datastore.StoreVerdicts;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.runtime.Background;
import io.kamaji.runtime.KindReconciler;
import io.kamaji.runtime.Requeue;
import io.kamaji.runtime.UnreadableObjects;
import io.kamaji.runtime.Wakeups;
import io.kamaji.value.StoreHealth;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Validates and probes each DataStore, and holds its deletion while tenants use it. */
@Singleton
public final class DataStoreReconciler extends KindReconciler<DataStore> {

  private static final Duration PROBE_INTERVAL = Duration.ofSeconds(15);

  private final Background<String, StoreHealth> probes =
      new Background<>(PROBE_INTERVAL, this::wake);
  private final Map<String, Instant> failingSince = new ConcurrentHashMap<>();
  private final Executor probing = Threads.unbounded("datastore-probe");
  private final Caches caches;
  private final StoreConnections connections;
  private final StoreCredentialCopies credentialCopies;
  private final ResourceWriter writer;
  private final WatchedSecrets secrets;
  private final UnreadableObjects unreadable;
  private final Clock clock;

  DataStoreReconciler(
      Caches caches,
      StoreConnections connections,
      WatchedSecrets secrets,
      StoreCredentialCopies credentialCopies,
      ResourceWriter writer,
      UnreadableObjects unreadable,
      Clock clock) {
    super("datastore", DataStore.class, new Wakeups<>(caches.dataStores));
    this.caches = caches;
    this.connections = connections;
    this.credentialCopies = credentialCopies;
    this.writer = writer;
    this.secrets = secrets;
    this.unreadable = unreadable;
    this.clock = clock;
  }

  @Override
  protected void watch() {
    secrets.onChange(wakeups::wakeAll);
    caches.tenants.onChange(this::wakeStoresJoinedOrLeft);
  }

  @Override
  protected Requeue reconcile(DataStore store) {
    connections.keepOnly(caches.dataStores);
    if (!Annotations.isPaused(store) && !unreadable.setAside(store)) {
      converge(store);
    }
    return Requeue.NONE;
  }

  @Override
  protected void deleted(DataStore store) {
    connections.keepOnly(caches.dataStores);
    probes.forget(store.getMetadata().getName());
    failingSince.remove(store.getMetadata().getName());
  }

  private void converge(DataStore found) {
    String name = found.getMetadata().getName();
    List<String> usedBy =
        caches
            .tenants
            .values()
            .filter(tenant -> new TenantStorageState(tenant).requiredStores().contains(name))
            .map(caches.tenants::getKey)
            .sorted()
            .toList();
    DataStore store =
        found.isMarkedForDeletion()
            ? found
            : writer.mark(found, Finalizers.DATASTORE, Map.of(), caches.dataStores);

    Map<String, Verdict> verdicts = new LinkedHashMap<>(validateAndProbe(store));
    if (store.isMarkedForDeletion()) {
      verdicts.put(DataStoreStatus.ALLOWED_DELETION, StoreVerdicts.deletion(usedBy));
    }
    Conditions conditions =
        new Conditions(store.conditions(), store.getMetadata().getGeneration(), clock.instant());
    DataStoreStatus status =
        new DataStoreStatus(
            store.getMetadata().getGeneration(),
            StoreVerdicts.isReady(store, verdicts),
            usedBy,
            verdicts.entrySet().stream()
                .map(entry -> conditions.of(entry.getKey(), entry.getValue()))
                .toList());
    DataStore written = writer.status(store, status, new DataStore(), caches.dataStores);
    recordEvents(store, verdicts);
    boolean deletable = store.isMarkedForDeletion() && usedBy.isEmpty();
    boolean valid = requireNonNull(verdicts.get(DataStoreStatus.VALIDATION)).holds();
    credentialCopies.keep(store, valid, deletable ? Set.of() : namespacesWithDataIn(name));
    if (deletable) {
      writer.release(written, Finalizers.DATASTORE);
    }
  }

  private Map<String, Verdict> validateAndProbe(DataStore store) {
    StoreConnection connection;
    try {
      connection = connections.connect(store);
    } catch (InvalidDataStoreException e) {
      return StoreVerdicts.invalid(e.reason(), String.valueOf(e.getMessage()));
    }
    String name = store.getMetadata().getName();
    try {
      Optional<StoreHealth> health =
          probes
              .poll(name, connection, probing, connection.driver()::probe)
              .map(Background.Attempt::get);
      failingSince.remove(name);
      return health.map(StoreVerdicts::answering).orElseGet(() -> StoreVerdicts.beingProbed(store));
    } catch (StoreException e) {
      Instant now = clock.instant();
      Instant since = failingSince.computeIfAbsent(name, unused -> now);
      return StoreVerdicts.failing(
          store, e.failure(), String.valueOf(e.getMessage()), Duration.between(since, now));
    }
  }

  /** Records one Event for each new reason, however many conditions share it. */
  private void recordEvents(DataStore before, Map<String, Verdict> verdicts) {
    verdicts.entrySet().stream()
        .filter(
            entry ->
                Conditions.find(before.conditions(), entry.getKey())
                    .filter(old -> old.getReason().equals(entry.getValue().reason()))
                    .isEmpty())
        .map(Map.Entry::getValue)
        .filter(verdict -> !verdict.status().equals("Unknown") && !verdict.message().isEmpty())
        .distinct()
        .forEach(
            verdict -> writer.event(before, !verdict.holds(), verdict.reason(), verdict.message()));
  }

  private Set<String> namespacesWithDataIn(String store) {
    return caches
        .tenants
        .values()
        .filter(tenant -> storesOf(tenant).contains(store))
        .map(tenant -> tenant.getMetadata().getNamespace())
        .collect(Collectors.toSet());
  }

  /**
   * The stores that the tenant uses, followed by those that only hold data of its. Both parts are
   * in one list so that a store which moves from the first to the second changes it.
   */
  private static List<String> storesOf(TenantControlPlane tenant) {
    TenantStorageState storage = new TenantStorageState(tenant);
    return Stream.concat(storage.requiredStores().stream(), storage.otherClaimedStores().stream())
        .toList();
  }

  private void wakeStoresJoinedOrLeft(Cache.Change<TenantControlPlane> change) {
    List<String> before = change.before().map(DataStoreReconciler::storesOf).orElse(List.of());
    List<String> after = change.after().map(DataStoreReconciler::storesOf).orElse(List.of());
    if (!before.equals(after)) {
      Stream.concat(before.stream(), after.stream()).distinct().forEach(this::wake);
    }
  }

  private void wake(String store) {
    wakeups.wake(null, store);
  }
}
