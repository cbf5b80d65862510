package io.kamaji.controller.tenant.storage;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.shared.store.StoreSelectors;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.datastore.StoreCapacity;
import io.kamaji.model.datastore.StoreChoice;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Keeps concurrent passes from putting more tenants in a DataStore than it allows. Tenants' status
 * says which store each is in; a reservation lasts only until its pass has written that status.
 */
@Singleton
public final class StoreReservations {
  private final Caches caches;
  private final StoreSelectors selectors;
  private final Map<ResourceID, Set<String>> reserved = new HashMap<>();

  StoreReservations(Caches caches, StoreSelectors selectors) {
    this.selectors = selectors;
    this.caches = caches;
  }

  /** Reserves a place, or returns why the store has none for a tenant that is new to it. */
  public Optional<Verdict> reserve(TenantControlPlane tenant, DataStore store) {
    String name = store.getMetadata().getName();
    if (StoreCapacity.isAdmitted(tenant, name)) {
      return Optional.empty();
    }
    Optional<Verdict> excluded = selectors.objection(store, tenant.getMetadata().getNamespace());
    if (excluded.isPresent()) {
      return excluded.map(found -> Verdict.no(found.reason(), found.message() + "."));
    }
    synchronized (this) {
      if (isReserved(tenant, name)) {
        return Optional.empty();
      }
      Optional<Verdict> objection =
          StoreCapacity.objection(
              store,
              () ->
                  count(othersThan(tenant), name, other -> StoreCapacity.isAdmitted(other, name)));
      if (objection.isEmpty()) {
        add(tenant, name);
      }
      return objection.map(
          found ->
              Verdict.no(
                  found.reason(), found.message() + ". Make room there, or choose another."));
    }
  }

  /** Reserves a place in the best match of the selector, or throws {@link Blocked}. */
  synchronized String choose(
      TenantControlPlane tenant, LabelSelector selector, Map<String, String> refused) {
    release(ResourceID.fromResource(tenant));
    List<TenantControlPlane> others = othersThan(tenant);
    Map<String, Long> loads = new HashMap<>();
    String namespace = tenant.getMetadata().getNamespace();
    String name =
        new StoreChoice(
                selector,
                namespace,
                store -> selectors.objection(store, namespace),
                store ->
                    loads.computeIfAbsent(
                        store.getMetadata().getName(),
                        key -> count(others, key, other -> selectors.takesRoom(other, store))),
                refused)
            .among(caches.dataStores.values().toList())
            .getMetadata()
            .getName();
    add(tenant, name);
    return name;
  }

  public synchronized void release(ResourceID tenant) {
    reserved.remove(tenant);
  }

  private void add(TenantControlPlane tenant, String store) {
    reserved.computeIfAbsent(ResourceID.fromResource(tenant), unused -> new HashSet<>()).add(store);
  }

  private boolean isReserved(TenantControlPlane tenant, String store) {
    return reserved.getOrDefault(ResourceID.fromResource(tenant), Set.of()).contains(store);
  }

  private long count(
      List<TenantControlPlane> tenants, String store, Predicate<TenantControlPlane> counts) {
    return tenants.stream().filter(other -> counts.test(other) || isReserved(other, store)).count();
  }

  /**
   * Each tenant is looked up by name, because the cache's stream may give only an outline of it.
   */
  private List<TenantControlPlane> othersThan(TenantControlPlane tenant) {
    return caches
        .tenants
        .values()
        .filter(other -> !caches.tenants.getKey(other).equals(caches.tenants.getKey(tenant)))
        .flatMap(other -> caches.tenants.findNamesake(other).stream())
        .toList();
  }
}
