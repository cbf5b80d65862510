package io.kamaji.model.host;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.IPBlock;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import io.kamaji.api.AdditionalMetadata;
import io.kamaji.api.Labels;
import io.kamaji.api.TenantSpec;
import io.kamaji.model.Networks;
import io.kamaji.model.Tenant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Who may connect to a tenant's pods: everyone but the pods of other tenants. */
public final class TenantNetworkPolicy {
  private TenantNetworkPolicy() {}

  public static Optional<NetworkPolicy> of(Tenant tenant) {
    return Optional.ofNullable(tenant.spec().networkPolicy())
        .filter(isolation -> Boolean.TRUE.equals(isolation.enabled()))
        .map(
            isolation ->
                new NetworkPolicyBuilder()
                    .withMetadata(
                        HostObjects.metadata(
                                tenant, tenant.name(), "network-policy", AdditionalMetadata.NONE)
                            .build())
                    .withNewSpec()
                    .withPodSelector(ControlPlaneDeployment.selector(tenant))
                    .withPolicyTypes("Ingress")
                    .withIngress(fromPods(tenant), fromOutside(tenant, isolation))
                    .endSpec()
                    .build());
  }

  private static NetworkPolicyIngressRule fromPods(Tenant tenant) {
    LabelSelector noTenant =
        new LabelSelectorBuilder()
            .addNewMatchExpression()
            .withKey(Labels.NAME)
            .withOperator("DoesNotExist")
            .endMatchExpression()
            .build();
    // Every namespace has this label. An empty selector says the same, but is lost as empty.
    LabelSelector anyNamespace =
        new LabelSelectorBuilder()
            .addNewMatchExpression()
            .withKey("kubernetes.io/metadata.name")
            .withOperator("Exists")
            .endMatchExpression()
            .build();
    return new NetworkPolicyIngressRule(
        List.of(
            new NetworkPolicyPeer(null, null, ControlPlaneDeployment.selector(tenant)),
            new NetworkPolicyPeer(null, anyNamespace, noTenant)),
        List.of());
  }

  private static NetworkPolicyIngressRule fromOutside(
      Tenant tenant, TenantSpec.Isolation isolation) {
    List<String> pods = Networks.managementPods(isolation);
    return new NetworkPolicyIngressRule(
        Stream.of("0.0.0.0/0", "::/0")
            .map(
                all ->
                    new IPBlock(
                        all,
                        pods.stream()
                            .filter(range -> range.contains(":") == all.contains(":"))
                            .toList()))
            .map(block -> new NetworkPolicyPeer(block, null, null))
            .toList(),
        ControlPlaneService.of(tenant).getSpec().getPorts().stream()
            .map(port -> new NetworkPolicyPort(null, port.getTargetPort(), port.getProtocol()))
            .toList());
  }
}
