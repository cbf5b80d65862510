package io.kamaji.controller.datastore;

import static java.util.Objects.requireNonNull;

import io.kamaji.api.Annotations;
import io.kamaji.api.Finalizers;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.api.datastore.DrainStatus;
import io.kamaji.controller.shared.store.StoreCredentialCopies;
import io.kamaji.datastore.InvalidDataStoreException;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.connection.StoreConnections;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.cache.WatchedSecrets;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.datastore.Drain;
import io.kamaji.model.datastore.StoreSummary;
import io.kamaji.model.datastore.StoreVerdicts;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.runtime.Background;
import io.kamaji.runtime.KindReconciler;
import io.kamaji.runtime.Requeue;
import io.kamaji.runtime.UnreadableObjects;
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

/** Validates, probes, maintains and drains each DataStore, and holds its deletion while in use. */
@Singleton
public final class DataStoreReconciler extends KindReconciler<DataStore> {

  private static final Duration PROBE_INTERVAL = Duration.ofSeconds(15);

  private static final Duration WHILE_DRAINING = Duration.ofSeconds(2);

  private final Background<String, StoreHealth> probes;
  private final DataStoreWakeups stores;
  private final SpaceStep space;
  private final DrainStep drain;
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
      DataStoreWakeups stores,
      SpaceStep space,
      DrainStep drain,
      Caches caches,
      StoreConnections connections,
      WatchedSecrets secrets,
      StoreCredentialCopies credentialCopies,
      ResourceWriter writer,
      UnreadableObjects unreadable,
      Clock clock) {
    super("datastore", DataStore.class, stores);
    this.probes = new Background<>(PROBE_INTERVAL, stores::wake);
    this.stores = stores;
    this.space = space;
    this.drain = drain;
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
    caches.tenants.onChange(stores::wakeStoresJoinedOrLeft);
  }

  @Override
  protected Requeue reconcile(DataStore store) {
    connections.keepOnly(caches.dataStores);
    if (Annotations.isPaused(store) || unreadable.setAside(store)) {
      space.forget(store.getMetadata().getName());
      return Requeue.NONE;
    }
    DrainStatus progress = converge(store).drain();
    return progress != null && progress.remaining() > 0
        ? Requeue.after(WHILE_DRAINING)
        : Requeue.NONE;
  }

  @Override
  protected void deleted(DataStore store) {
    connections.keepOnly(caches.dataStores);
    space.forget(store.getMetadata().getName());
    probes.forget(store.getMetadata().getName());
    failingSince.remove(store.getMetadata().getName());
  }

  private DataStoreStatus converge(DataStore found) {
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
    SpaceStep.Report room = space.follow(store, connections.lastValid(name), usedBy.size());
    verdicts.putAll(room.verdicts());
    Optional<Drain.Progress> drained = drain.advance(store);
    drained.ifPresent(progress -> verdicts.put(DataStoreStatus.DRAINED, progress.verdict()));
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
                .toList(),
            room.space().orElse(null),
            room.ceiling().orElse(null),
            room.restrictions(),
            drained.map(Drain.Progress::status).orElse(null),
            StoreSummary.of(name, usedBy.size(), room.space(), caches.tenants.values()));
    DataStore written = writer.status(store, status, new DataStore(), caches.dataStores);
    recordEvents(store, verdicts);
    boolean deletable = store.isMarkedForDeletion() && usedBy.isEmpty();
    boolean valid = requireNonNull(verdicts.get(DataStoreStatus.VALIDATION)).holds();
    credentialCopies.keep(store, valid, deletable ? Set.of() : namespacesWithDataIn(name));
    if (deletable) {
      writer.release(written, Finalizers.DATASTORE);
    }
    return status;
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
        .map(TenantStorageState::new)
        .filter(
            tenant ->
                tenant.requiredStores().contains(store)
                    || tenant.otherClaimedStores().contains(store))
        .map(tenant -> tenant.resource().getMetadata().getNamespace())
        .collect(Collectors.toSet());
  }
}
