package io.kamaji.controller.tenant.storage;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.datastore.Claim;
import io.kamaji.datastore.Driver;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.claim.ClaimedSchema;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Text;
import io.kamaji.model.datastore.Drain;
import io.kamaji.model.operation.Migration;
import io.kamaji.model.status.Finding;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.runtime.Background;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Removes the copies that a tenant's migrations have left, when a drain or its user orders that.
 */
@Singleton
public final class CopyRemoval {

  private static final Duration RECHECK = Duration.ofMinutes(1);

  private record Key(ResourceID tenant, String store) {}

  /** The migration is part of the input, since each may leave a new copy in the same store. */
  private record Order(
      StoreConnection former,
      StoreConnection live,
      Claim claim,
      Optional<MigrationStatus> migration,
      boolean byUser) {}

  private final Background<Key, Boolean> removals;
  private final StoreLookup stores;
  private final StorageStep storage;
  private final Caches caches;
  private final Clock clock;

  CopyRemoval(
      TenantWakeups wakeups, StoreLookup stores, StorageStep storage, Caches caches, Clock clock) {
    this.removals = new Background<>(RECHECK, key -> wakeups.wake(key.tenant()));
    this.stores = stores;
    this.storage = storage;
    this.caches = caches;
    this.clock = clock;
  }

  /** The value is the time until the next copy is due, if one is. */
  public Result<Optional<Duration>> run(
      CurrentTenant current, Tenant tenant, StorageStep.MainStore main) {
    TenantStorageState state = new TenantStorageState(current.resource());
    // Only a pass that has just seen the live data may destroy a copy of it.
    if (main.claim().isEmpty() || !isAtRest(state)) {
      return Result.done(current, Optional.empty());
    }
    Instant now = clock.instant();
    List<String> removed = new ArrayList<>();
    List<Duration> waits = new ArrayList<>();
    for (DataStore store :
        state.formerStores().stream().flatMap(name -> caches.dataStore(name).stream()).toList()) {
      boolean byUser = isRequested(current.resource(), store);
      Optional<Instant> due =
          byUser ? Optional.of(now) : Drain.removalTime(store, current.resource());
      if (due.isPresent() && due.get().isAfter(now)) {
        waits.add(Duration.between(now, due.get()));
      } else if (due.isPresent() && remove(tenant, store, main, byUser)) {
        removed.add(store.getMetadata().getName());
      }
    }
    Result<Optional<Duration>> done = Result.done(current, waits.stream().min(Duration::compareTo));
    if (removed.isEmpty()) {
      return done;
    }
    List<String> left =
        state.otherClaimedStores().stream().filter(name -> !removed.contains(name)).toList();
    String message = "Removed the copy from DataStore " + String.join(", ", removed) + ".";
    return done.thenWrite(
            same -> same.annotate(Annotations.OTHER_DATASTORES, Text.given(String.join(",", left))))
        .report(new Finding.CopiesRemoved(removed))
        .thenAccept(unused -> current.event(false, "CopyRemoved", message));
  }

  public void forget(ResourceID tenant) {
    removals.forgetAll(key -> key.tenant().equals(tenant));
  }

  /** Returns whether the copy is gone. */
  private boolean remove(
      Tenant tenant, DataStore store, StorageStep.MainStore main, boolean byUser) {
    if (StoreLookup.outage(store).isPresent() || Annotations.isPaused(store)) {
      return false;
    }
    Key key = new Key(ResourceID.fromResource(tenant.resource()), store.getMetadata().getName());
    try {
      Order order =
          new Order(
              stores.connect(store),
              main.place().connection(),
              storage.ownership(tenant).claim(),
              tenant.storageState().migration(),
              byUser);
      return removals
          .poll(key, order, order.former().lane(), () -> carryOut(order, key.store()))
          .map(Background.Attempt::get)
          .orElse(false);
    } catch (Blocked | StoreException e) {
      // The store's own conditions report an outage, and the removal is tried again.
      return false;
    }
  }

  private boolean carryOut(Order order, String store) {
    Claim claim = order.claim();
    // While this call was queued, the tenant may have begun to move back.
    boolean stillFormer =
        caches
            .tenants
            .find(claim.namespace(), claim.name())
            .filter(tenant -> tenant.getMetadata().getUid().equals(claim.uid()))
            .map(TenantStorageState::new)
            .filter(state -> isAtRest(state) && state.formerStores().contains(store))
            .isPresent();
    Driver live = order.live().driver();
    return stillFormer
        && live.holdsLiveData(claim.names(), claim.uid())
        && live.claimOn(claim.names())
            .filter(
                held ->
                    new ClaimedSchema(order.former().driver(), claim, "")
                        .removeCopy(held, order.byUser()))
            .isPresent();
  }

  private static boolean isAtRest(TenantStorageState state) {
    return state.migrationStores().isEmpty()
        && state.restore().isEmpty()
        && Migration.wantedTarget(state.resource()).isEmpty();
  }

  private static boolean isRequested(TenantControlPlane tenant, DataStore store) {
    return Annotations.on(tenant, StoreAnnotations.REMOVE_COPIES).stream()
        .flatMap(names -> Stream.of(names.split(",")))
        .map(String::strip)
        .anyMatch(store.getMetadata().getName()::equals);
  }
}
