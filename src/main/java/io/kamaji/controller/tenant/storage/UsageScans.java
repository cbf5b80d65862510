package io.kamaji.controller.tenant.storage;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.TenantData;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Caches;
import io.kamaji.metrics.StorageMeasurements;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.operation.Migration;
import io.kamaji.model.storage.Quota;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.runtime.PeriodicTask;
import io.kamaji.value.StoreUsage;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/**
 * Measures how much each tenant stores. Every store has its own thread for this, so a slow scan
 * delays neither the scans of other stores nor the provisioning in its own.
 */
@Singleton
public final class UsageScans {
  private static final Logger LOG = Logger.getLogger(UsageScans.class);

  private static final Duration MIN_PAUSE = Duration.ofMillis(100);

  /** A tenant with a quota is scanned this many times as often as one without. */
  private static final int QUOTA_SCAN_FACTOR = 5;

  private final Map<String, Executor> lanes = new ConcurrentHashMap<>();
  private final Set<StorageMeasurements.TenantInStore> queued = ConcurrentHashMap.newKeySet();
  private final Map<StorageMeasurements.TenantInStore, Instant> failures =
      new ConcurrentHashMap<>();
  private final StorageMeasurements measurements;
  private final StoreLookup stores;
  private final TenantWakeups wakeups;
  private final Caches caches;
  private final Leadership leadership;
  private final Duration interval;
  private final Clock clock;

  UsageScans(
      StorageMeasurements measurements,
      StoreLookup stores,
      TenantWakeups wakeups,
      Caches caches,
      Leadership leadership,
      Settings settings,
      Clock clock) {
    this.measurements = measurements;
    this.stores = stores;
    this.wakeups = wakeups;
    this.caches = caches;
    this.leadership = leadership;
    this.interval = settings.usageScanInterval();
    this.clock = clock;
  }

  public void watch() {
    PeriodicTask rounds =
        new PeriodicTask("usage scans", interval.dividedBy(4 * QUOTA_SCAN_FACTOR), this::round);
    leadership.onAcquired(rounds::nudge);
    caches.tenants.onChange(change -> change.after().ifPresent(this::queueIfDue));
  }

  private void round() {
    List<TenantControlPlane> tenants = caches.tenants.values().toList();
    Set<StorageMeasurements.TenantInStore> stores =
        tenants.stream()
            .flatMap(tenant -> StorageMeasurements.storesOf(tenant).stream())
            .collect(Collectors.toSet());
    measurements.keepOnly(stores);
    failures.keySet().retainAll(stores);
    lanes.keySet().removeIf(store -> caches.dataStore(store).isEmpty());
    tenants.forEach(this::queueIfDue);
  }

  private void queueIfDue(TenantControlPlane tenant) {
    for (StorageMeasurements.TenantInStore inStore : StorageMeasurements.storesOf(tenant)) {
      if (isDue(tenant, inStore) && queued.add(inStore)) {
        lanes
            .computeIfAbsent(inStore.store(), store -> Threads.pool("usage-" + store, 1))
            .execute(() -> run(tenant.getMetadata(), inStore));
      }
    }
  }

  private boolean isDue(TenantControlPlane tenant, StorageMeasurements.TenantInStore inStore) {
    Optional<DataStore> store =
        caches.dataStore(inStore.store()).filter(found -> StoreLookup.outage(found).isEmpty());
    // A tenant that a migration has fenced cannot grow, and a scan would slow its copy down.
    if (!leadership.isHeld()
        || store.isEmpty()
        || Migration.of(tenant).filter(Migration::isFenced).isPresent()) {
      return false;
    }
    // A paused tenant's pods run on, so a pause must not be a way around the store's ceiling.
    if (Annotations.isPaused(tenant)
        ? store.get().tenantCeiling().isEmpty()
        : tenant.isMarkedForDeletion()) {
      return false;
    }
    Instant now = clock.instant();
    Duration often = interval.dividedBy(QUOTA_SCAN_FACTOR);
    // A fence is lifted only once the tenant's size is known.
    Optional<Instant> fencedAt =
        store.get().fenceOn(tenant).map(fence -> Instant.parse(fence.since()).plusSeconds(1));
    Instant stale =
        now.minus(Quota.of(tenant, caches::dataStore).needsCloseWatch() ? often : interval);
    return failures.getOrDefault(inStore, Instant.EPOCH).isBefore(now.minus(often))
        && measurements
            .find(inStore)
            .map(
                last ->
                    last.time().isBefore(stale)
                        || fencedAt.filter(last.time()::isBefore).isPresent()
                        || (!last.started() && hasStarted(tenant)))
            .orElse(true);
  }

  private void run(ObjectMeta asQueued, StorageMeasurements.TenantInStore inStore) {
    try {
      stillDue(asQueued, inStore).ifPresent(tenant -> scan(tenant, inStore));
    } catch (CancellationException e) {
      LOG.debugf("the scan of %s is no longer wanted", inStore);
    } catch (RuntimeException e) {
      if (failures.put(inStore, clock.instant()) == null) {
        boolean expected = e instanceof StoreException || e instanceof Blocked;
        LOG.warnf(
            expected ? null : e,
            "TenantControlPlane %s/%s: cannot measure its usage in DataStore %s: %s",
            asQueued.getNamespace(),
            asQueued.getName(),
            inStore.store(),
            e.getMessage());
      }
    } finally {
      queued.remove(inStore);
    }
  }

  private Optional<TenantControlPlane> stillDue(
      ObjectMeta asQueued, StorageMeasurements.TenantInStore inStore) {
    return find(asQueued)
        .filter(
            tenant ->
                StorageMeasurements.storesOf(tenant).contains(inStore) && isDue(tenant, inStore));
  }

  private void scan(TenantControlPlane tenant, StorageMeasurements.TenantInStore inStore) {
    Throttle throttle = new Throttle(() -> stillDue(tenant.getMetadata(), inStore).isPresent());
    TenantData data =
        stores
            .connect(stores.find(inStore.store()))
            .driver()
            .data(new TenantStorageState(tenant).provisionedNames().orElseThrow());
    data.removeExpired(throttle);
    StoreUsage usage = data.usage(throttle);
    measurements.put(
        inStore, new StorageMeasurements.Measurement(usage, clock.instant(), hasStarted(tenant)));
    failures.remove(inStore);
    // The tenant is read again, because its status may have changed during the scan.
    if (find(tenant.getMetadata()).flatMap(measurements::usageToReport).isPresent()) {
      wakeups.wake(ResourceID.fromResource(tenant));
    }
  }

  private Optional<TenantControlPlane> find(ObjectMeta tenant) {
    return caches.tenants.find(tenant.getNamespace(), tenant.getName());
  }

  private static boolean hasStarted(TenantControlPlane tenant) {
    return tenant.wasConfigured();
  }

  /** Pauses before each request for as long as the last one took, to spare a busy store. */
  private static final class Throttle implements Runnable {
    private final BooleanSupplier isWanted;
    private long lastPause = System.nanoTime();

    Throttle(BooleanSupplier isWanted) {
      this.isWanted = isWanted;
    }

    @Override
    public void run() {
      try {
        TimeUnit.NANOSECONDS.sleep(Math.max(MIN_PAUSE.toNanos(), System.nanoTime() - lastPause));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new StoreException("the operator is stopping");
      }
      if (!isWanted.getAsBoolean()) {
        throw new CancellationException();
      }
      lastPause = System.nanoTime();
    }
  }
}
