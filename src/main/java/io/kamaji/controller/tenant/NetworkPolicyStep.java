package io.kamaji.controller.tenant;

import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.kamaji.kube.PassCaches;
import io.kamaji.model.Feature;
import io.kamaji.model.Tenant;
import io.kamaji.model.Verdict;
import io.kamaji.model.host.TenantNetworkPolicy;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Keeps the NetworkPolicy of a tenant that asks for one. */
@Singleton
final class NetworkPolicyStep {
  private final PassCaches caches;
  private final TenantObjects objects;

  NetworkPolicyStep(PassCaches caches, TenantObjects objects) {
    this.caches = caches;
    this.objects = objects;
  }

  Optional<Verdict> ensure(Tenant tenant) {
    Optional<NetworkPolicy> wanted = TenantNetworkPolicy.of(tenant);
    if (wanted.isEmpty()
        && tenant.spec().networkPolicy() == null
        && Feature.NetworkPolicyApplied.of(tenant.resource()).isEmpty()) {
      return Optional.empty();
    }
    return objects.despiteRefusal(
        () -> {
          caches.fillPolicies();
          return objects
              .applyOrRemove(tenant, tenant.name(), wanted, caches.policies)
              .map(
                  unused ->
                      Verdict.yes(
                          "Applied",
                          "The NetworkPolicy is in place. It has an effect only if the network"
                              + " plugin enforces it."));
        });
  }
}
