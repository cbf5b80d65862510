package io.kamaji.model.network;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import io.kamaji.api.tenant.AdditionalMetadata;
import io.kamaji.model.exposure.ControlPlaneService;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.workload.ControlPlaneDeployment;
import java.util.List;
import java.util.Optional;

/** A tenant's NetworkPolicy. Other tenants' pods can reach only its published ports. */
public final class TenantNetworkPolicy {
  private TenantNetworkPolicy() {}

  public static Optional<NetworkPolicy> of(Tenant tenant, Optional<EgressRules> egress) {
    if (!new TenantIsolation(tenant).hasPolicy()) {
      return Optional.empty();
    }
    LabelSelector own = ControlPlaneDeployment.selector(tenant);
    NetworkPolicyIngressRule fromPods =
        new NetworkPolicyIngressRule(
            List.of(new NetworkPolicyPeer(null, null, own), Peers.podsOfNoTenant()), List.of());
    ObjectMetaBuilder metadata =
        HostObjects.metadata(tenant, tenant.name(), "network-policy", AdditionalMetadata.NONE);
    egress.ifPresent(
        rules -> metadata.addToAnnotations(EgressRules.STORE_RULES, rules.storeRules()));

    return Optional.of(
        new NetworkPolicyBuilder()
            .withMetadata(metadata.build())
            .withNewSpec()
            .withPodSelector(own)
            .withPolicyTypes(egress.isPresent() ? List.of("Ingress", "Egress") : List.of("Ingress"))
            .withIngress(fromPods, toPublishedPorts(tenant))
            .withEgress(egress.map(EgressRules::all).orElse(List.of()))
            .endSpec()
            .build());
  }

  /**
   * Opens the Service's ports. A node port or a load balancer may forward a connection from a
   * node's address, which no range matches on Cilium, so ranges are named only if the user excludes
   * some.
   */
  private static NetworkPolicyIngressRule toPublishedPorts(Tenant tenant) {
    List<String> pods = new TenantIsolation(tenant).managementPods();
    return new NetworkPolicyIngressRule(
        pods.isEmpty()
            ? Peers.ANYONE
            : Peers.ALL_ADDRESSES.stream()
                .map(all -> Peers.range(all, Peers.blocks(pods)))
                .toList(),
        ControlPlaneService.of(tenant).getSpec().getPorts().stream()
            .map(port -> new NetworkPolicyPort(null, port.getTargetPort(), port.getProtocol()))
            .toList());
  }
}
