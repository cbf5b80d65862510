package io.kamaji.controller.datastore;

import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.shared.store.StoreSelectors;
import io.kamaji.controller.shared.tenant.TenantModes;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.datastore.Drain;
import io.kamaji.model.datastore.DrainTargets;
import io.kamaji.model.datastore.StoreCapacity;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.tenant.Redirect;
import io.kamaji.model.tenant.TenantStorageState;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Starts the moves of a drain, by an annotation on each tenant, whose own controller does the rest.
 */
@Singleton
record DrainStep(
    Caches caches,
    TenantModes modes,
    StoreSelectors selectors,
    ResourceWriter writer,
    Clock clock) {

  /** Bounds the work of one pass, and the length of the condition's message. */
  private static final int MOST_TRIED = 50;

  /** Empty if the store is not being drained. */
  Optional<Drain.Progress> advance(DataStore store) {
    if (store.drain().isEmpty()) {
      if (store.statusOrEmpty().drain() != null) {
        callBack(store.getMetadata().getName());
      }
      return Optional.empty();
    }
    Drain drain = drainOf(store);
    List<String> obstacles = new ArrayList<>();
    // The first pass only records the drain in status, so that its end is noticed however soon.
    List<TenantControlPlane> queue =
        store.statusOrEmpty().drain() == null ? List.of() : drain.queue();
    for (TenantControlPlane tenant : queue) {
      if (!drain.hasFreeSlot() || obstacles.size() == MOST_TRIED) {
        break;
      }
      try {
        // The cache's stream may give only an outline, which cannot be written.
        TenantControlPlane whole = caches.tenants.findNamesake(tenant).orElse(tenant);
        send(whole, target(drain, whole));
        drain = drainOf(store);
      } catch (Blocked | InvalidField e) {
        obstacles.add(
            "Tenant %s: %s."
                .formatted(
                    caches.tenants.getKey(tenant),
                    String.valueOf(e.getMessage()).replaceFirst("\\.$", "")));
      }
    }
    return Optional.of(drain.progress(obstacles));
  }

  private String target(Drain drain, TenantControlPlane tenant) {
    TenantStorageState state = new TenantStorageState(tenant);
    String source = drain.store().getMetadata().getName();
    if (state.requestedOverrideStores().contains(source)) {
      throw new Blocked("Override", "its spec.dataStoreOverrides name this store, and cannot move");
    }
    if (!StoreCapacity.isProvisionedIn(tenant, source)) {
      throw new Blocked("NotProvisioned", "waiting for it to be provisioned");
    }
    Optional<String> objection = modes.of(tenant).objectionTo(Operation.MIGRATE);
    if (objection.isPresent()) {
      throw new Blocked("Busy", objection.get());
    }
    return new DrainTargets(
            drain.store(),
            caches.dataStores.values().toList(),
            drain.tenants(),
            selectors::objection)
        .choose(tenant);
  }

  /** Gives up the moves that have not switched stores yet. */
  private void callBack(String store) {
    tenants().stream()
        .filter(tenant -> isLeaving(tenant, store))
        .flatMap(tenant -> caches.tenants.findNamesake(tenant).stream())
        .filter(tenant -> isLeaving(tenant, store))
        .forEach(tenant -> send(tenant, store));
  }

  private static boolean isLeaving(TenantControlPlane tenant, String store) {
    TenantStorageState state = new TenantStorageState(tenant);
    return state.redirect().isPresent() && state.boundStore().equals(Optional.of(store));
  }

  private void send(TenantControlPlane tenant, String store) {
    writer.annotate(
        tenant, StoreAnnotations.DRAINED, Redirect.annotation(tenant, store), caches.tenants);
  }

  private Drain drainOf(DataStore store) {
    return new Drain(store, tenants(), clock.instant());
  }

  private List<TenantControlPlane> tenants() {
    return caches.tenants.values().toList();
  }
}
