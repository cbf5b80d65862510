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
 * Gives out the room in DataStores, to one pass at a time. The tenant list says who is where; a
 * seat is remembered here only until the pass that took it has written that down.
 */
@Singleton
public final class StoreReservations {
  private final Caches caches;
  private final StoreSelectors selectors;
  private final Map<ResourceID, Set<String>> promised = new HashMap<>();

  StoreReservations(Caches caches, StoreSelectors selectors) {
    this.selectors = selectors;
    this.caches = caches;
  }

  /** Takes a seat, or says why the store has none for a tenant that is new to it. */
  public Optional<Verdict> take(TenantControlPlane tenant, DataStore store) {
    String name = store.getMetadata().getName();
    if (StoreCapacity.isAdmitted(tenant, name)) {
      return Optional.empty();
    }
    Optional<Verdict> excluded = selectors.objection(store, tenant.getMetadata().getNamespace());
    if (excluded.isPresent()) {
      return excluded.map(found -> Verdict.no(found.reason(), found.message() + "."));
    }
    synchronized (this) {
      if (isPromised(tenant, name)) {
        return Optional.empty();
      }
      Optional<Verdict> objection =
          StoreCapacity.objection(
              store,
              () ->
                  count(othersThan(tenant), name, other -> StoreCapacity.isAdmitted(other, name)));
      if (objection.isEmpty()) {
        promise(tenant, name);
      }
      return objection.map(
          found ->
              Verdict.no(
                  found.reason(), found.message() + ". Make room there, or choose another."));
    }
  }

  /** Takes a seat in the best match, or throws {@link Blocked}. */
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
    promise(tenant, name);
    return name;
  }

  public synchronized void release(ResourceID tenant) {
    promised.remove(tenant);
  }

  private void promise(TenantControlPlane tenant, String store) {
    promised.computeIfAbsent(ResourceID.fromResource(tenant), unused -> new HashSet<>()).add(store);
  }

  private boolean isPromised(TenantControlPlane tenant, String store) {
    return promised.getOrDefault(ResourceID.fromResource(tenant), Set.of()).contains(store);
  }

  private long count(
      List<TenantControlPlane> tenants, String store, Predicate<TenantControlPlane> counts) {
    return tenants.stream().filter(other -> counts.test(other) || isPromised(other, store)).count();
  }

  /** Each is looked up by name, which also shows our writes whose events are still to come. */
  private List<TenantControlPlane> othersThan(TenantControlPlane tenant) {
    return caches
        .tenants
        .values()
        .filter(other -> !caches.tenants.getKey(other).equals(caches.tenants.getKey(tenant)))
        .flatMap(
            other ->
                caches
                    .tenants
                    .find(other.getMetadata().getNamespace(), other.getMetadata().getName())
                    .stream())
        .toList();
  }
}
