package io.kamaji.controller.tenant.sleep;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.sleep.PortOwners;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Gives each tenant that may sleep a port of the wakers. Status is the only record of them. */
@Singleton
public final class WakerPorts {
  /** Ports that have been handed out, and may not be in their tenants' status yet. */
  private final Map<ResourceID, Integer> promised = new HashMap<>();

  private final Caches caches;

  WakerPorts(Caches caches) {
    this.caches = caches;
  }

  /** Empty if every port is taken. */
  synchronized Optional<Integer> portOf(TenantControlPlane tenant) {
    ResourceID id = ResourceID.fromResource(tenant);
    Optional<Integer> stored = PortOwners.claimedBy(tenant);
    if (stored.isPresent() && stored.get().equals(promised.get(id))) {
      return stored;
    }
    Map<Integer, TenantControlPlane> owners = PortOwners.among(caches.tenants.values());
    Predicate<Integer> isFree =
        port ->
            owners.containsKey(port)
                ? ResourceID.fromResource(owners.get(port)).equals(id)
                : port.equals(promised.get(id)) || !promised.containsValue(port);
    Optional<Integer> port =
        Stream.of(stored.stream(), Optional.ofNullable(promised.get(id)).stream())
            .flatMap(preferred -> preferred)
            .filter(isFree)
            .findFirst()
            .or(() -> PortOwners.all().filter(isFree).findFirst());
    port.ifPresent(found -> promised.put(id, found));
    return port;
  }

  synchronized void forget(ResourceID tenant) {
    promised.remove(tenant);
  }
}
