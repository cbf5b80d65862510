package io.kamaji.controller.datastore;

import static java.util.Objects.requireNonNull;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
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
import io.kamaji.kube.Leadership;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.cache.WatchedSecrets;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.metrics.ControllerMetrics;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.datastore.StoreVerdicts;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.runtime.Background;
import io.kamaji.runtime.Passes;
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
import java.util.stream.Stream;

/** Validates and probes each DataStore, and holds its deletion while tenants use it. */
@Singleton
@ControllerConfiguration(name = DataStoreReconciler.NAME)
public final class DataStoreReconciler implements Reconciler<DataStore> {
  static final String NAME = "datastore";

  private static final Duration PROBE_INTERVAL = Duration.ofSeconds(15);

  private final SimpleInboundEventSource<DataStore> wakeups =
      new SimpleInboundEventSource<>(NAME + "-wakeups");
  private final Background<String, StoreHealth> probes =
      new Background<>(PROBE_INTERVAL, this::wake);
  private final Map<String, Instant> failingSince = new ConcurrentHashMap<>();
  private final Executor probing = Threads.unbounded("datastore-probe");
  private final Caches caches;
  private final StoreConnections connections;
  private final StoreCredentialCopies spareKeys;
  private final ResourceWriter writer;
  private final Leadership leadership;
  private final ControllerMetrics metrics;
  private final UnreadableObjects unreadable;
  private final Clock clock;

  DataStoreReconciler(
      Caches caches,
      StoreConnections connections,
      WatchedSecrets secrets,
      StoreCredentialCopies spareKeys,
      ResourceWriter writer,
      Leadership leadership,
      ControllerMetrics metrics,
      UnreadableObjects unreadable,
      Clock clock) {
    this.caches = caches;
    this.connections = connections;
    this.spareKeys = spareKeys;
    this.writer = writer;
    this.leadership = leadership;
    this.metrics = metrics;
    this.unreadable = unreadable;
    this.clock = clock;
    metrics.declare(NAME);
    leadership.onAcquired(this::wakeAll);
    secrets.onChange(this::wakeAll);
    caches.tenants.onChange(
        change -> {
          List<String> before =
              change.before().map(DataStoreReconciler::storesOf).orElse(List.of());
          List<String> after = change.after().map(DataStoreReconciler::storesOf).orElse(List.of());
          if (!before.equals(after)) {
            Stream.concat(before.stream(), after.stream()).distinct().forEach(this::wake);
          }
        });
  }

  @Override
  public List<EventSource<?, DataStore>> prepareEventSources(
      EventSourceContext<DataStore> context) {
    return List.of(wakeups);
  }

  @Override
  public UpdateControl<DataStore> reconcile(DataStore trigger, Context<DataStore> context) {
    if (!leadership.isHeld()) {
      return UpdateControl.noUpdate();
    }
    String name = trigger.getMetadata().getName();
    return Passes.run(
        NAME,
        metrics,
        context,
        () -> {
          connections.keepOnly(caches.dataStores);
          caches.dataStores.find(null, name).ifPresentOrElse(this::converge, () -> forget(name));
          return Optional.empty();
        });
  }

  private void converge(DataStore found) {
    if (Annotations.isPaused(found) || unreadable.setAside(found)) {
      return;
    }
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

    Map<String, Verdict> verdicts = new LinkedHashMap<>(judge(store));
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
    announce(store, verdicts);
    boolean free = store.isMarkedForDeletion() && usedBy.isEmpty();
    boolean valid = requireNonNull(verdicts.get(DataStoreStatus.VALIDATION)).holds();
    spareKeys.keep(store, valid, free ? Set.of() : namespacesWithDataIn(name));
    if (free) {
      writer.release(written, Finalizers.DATASTORE);
    }
  }

  private Map<String, Verdict> judge(DataStore store) {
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

  /** One Event for each new finding, however many conditions repeat it. */
  private void announce(DataStore before, Map<String, Verdict> verdicts) {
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

  private void forget(String name) {
    probes.forget(name);
    failingSince.remove(name);
  }

  private Set<String> namespacesWithDataIn(String store) {
    return caches
        .tenants
        .values()
        .filter(tenant -> storesOf(tenant).contains(store))
        .map(tenant -> tenant.getMetadata().getNamespace())
        .collect(Collectors.toSet());
  }

  /** Those in use, then those with any data; one that passes from the first to the second shows. */
  private static List<String> storesOf(TenantControlPlane tenant) {
    TenantStorageState identity = new TenantStorageState(tenant);
    return Stream.concat(identity.requiredStores().stream(), identity.otherClaimedStores().stream())
        .toList();
  }

  private void wakeAll() {
    caches.dataStores.keySet().forEach(this::wake);
  }

  private void wake(String name) {
    wakeups.propagateEvent(new ResourceID(name));
  }
}
