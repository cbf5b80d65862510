package io.kamaji.model.network;

import inet.ipaddr.IPAddress;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.networking.v1.IPBlock;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyEgressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import io.kamaji.api.Labels;
import io.kamaji.model.tenant.Selectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Builders for the peers and ports of a NetworkPolicy's rules. */
final class Peers {
  static final List<String> ALL_ADDRESSES = List.of("0.0.0.0/0", "::/0");

  /** In a rule, no peers means every peer. It is the only way to name the nodes on Cilium. */
  static final List<NetworkPolicyPeer> ANYONE = List.of();

  private static final String NAMESPACE_LABEL = "kubernetes.io/metadata.name";

  private Peers() {}

  static NetworkPolicyPeer pods(String namespace, Map<String, String> labels) {
    return new NetworkPolicyPeer(
        null,
        Selectors.matching(Map.of(NAMESPACE_LABEL, namespace)),
        labels.isEmpty() ? null : Selectors.matching(labels));
  }

  static NetworkPolicyPeer podsOfNoTenant() {
    // Selects every namespace. An empty selector would too, but is dropped on serialisation.
    return new NetworkPolicyPeer(
        null,
        Selectors.having(NAMESPACE_LABEL, "Exists"),
        Selectors.having(Labels.NAME, "DoesNotExist"));
  }

  /** The range minus those excluded blocks that lie inside it; the API server refuses others. */
  static NetworkPolicyPeer range(String cidr, List<IPAddress> excluded) {
    IPAddress whole = ManagementRanges.block(cidr).orElseThrow();
    return new NetworkPolicyPeer(
        new IPBlock(
            whole.toCanonicalString(),
            excluded.stream()
                .filter(block -> whole.contains(block) && !whole.equals(block))
                .map(IPAddress::toCanonicalString)
                .distinct()
                .toList()),
        null,
        null);
  }

  static List<IPAddress> blocks(List<String> cidrs) {
    return cidrs.stream().map(cidr -> ManagementRanges.block(cidr).orElseThrow()).toList();
  }

  static NetworkPolicyEgressRule tcp(List<NetworkPolicyPeer> to, IntOrString port) {
    return new NetworkPolicyEgressRule(List.of(new NetworkPolicyPort(null, port, "TCP")), to);
  }

  static List<NetworkPolicyPort> ports(List<Integer> numbers, String... protocols) {
    List<NetworkPolicyPort> ports = new ArrayList<>();
    for (int number : numbers) {
      for (String protocol : protocols) {
        ports.add(new NetworkPolicyPort(null, new IntOrString(number), protocol));
      }
    }
    return ports;
  }
}
