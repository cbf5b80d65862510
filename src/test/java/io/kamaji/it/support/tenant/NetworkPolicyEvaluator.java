package io.kamaji.it.support.tenant;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.networking.v1.IPBlock;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpec;
import io.kamaji.api.Labels;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.model.tenant.Selectors;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Works out which connections a set of NetworkPolicies lets through. It sends no packet. */
public record NetworkPolicyEvaluator(List<NetworkPolicy> policies, Plugin plugin) {
  /** Network plugins differ in what an address range matches. */
  public enum Plugin {
    /** Any address, as in Calico and kube-router. */
    BY_ADDRESS,
    /** Neither pods nor nodes. */
    CILIUM
  }

  /** One end of a connection, after a Service's address has been translated. */
  public record Party(Kind kind, String address, String namespace, Map<String, String> labels) {
    enum Kind {
      POD,
      NODE,
      OUTSIDE
    }

    public static Party pod(String address, String namespace, Map<String, String> labels) {
      return new Party(Kind.POD, address, namespace, labels);
    }

    public static Party tenant(String address, String namespace, String name) {
      return pod(address, namespace, Map.of(Labels.NAME, name, Labels.COMPONENT, "deployment"));
    }

    /** Not the node of the pod at the other end, which no policy keeps out. */
    public static Party node(String address) {
      return new Party(Kind.NODE, address, "", Map.of());
    }

    public static Party outside(String address) {
      return new Party(Kind.OUTSIDE, address, "", Map.of());
    }
  }

  private record Rule(List<NetworkPolicyPeer> peers, List<NetworkPolicyPort> ports) {}

  public boolean allows(Party from, Party to, int port) {
    return allows(from, to, "TCP", port);
  }

  public boolean allows(Party from, Party to, String protocol, int port) {
    Predicate<NetworkPolicyPort> isPort =
        listed ->
            protocol.equals(listed.getProtocol() == null ? "TCP" : listed.getProtocol())
                && Integer.valueOf(port).equals(listed.getPort().getIntVal());
    return passes("Egress", from, to, isPort) && passes("Ingress", to, from, isPort);
  }

  private boolean passes(
      String direction, Party own, Party other, Predicate<NetworkPolicyPort> isPort) {
    List<NetworkPolicySpec> guards =
        policies.stream()
            .filter(policy -> policy.getMetadata().getNamespace().equals(own.namespace()))
            .map(NetworkPolicy::getSpec)
            .filter(spec -> spec.getPolicyTypes().contains(direction))
            .filter(spec -> selects(spec.getPodSelector(), own.labels()))
            .toList();
    return guards.isEmpty()
        || guards.stream()
            .flatMap(spec -> rules(spec, direction))
            .filter(rule -> rule.ports().isEmpty() || rule.ports().stream().anyMatch(isPort))
            .anyMatch(
                rule ->
                    rule.peers().isEmpty()
                        || rule.peers().stream()
                            .anyMatch(peer -> matches(peer, own.namespace(), other)));
  }

  private static Stream<Rule> rules(NetworkPolicySpec spec, String direction) {
    return direction.equals("Egress")
        ? spec.getEgress().stream().map(rule -> new Rule(rule.getTo(), rule.getPorts()))
        : spec.getIngress().stream().map(rule -> new Rule(rule.getFrom(), rule.getPorts()));
  }

  private boolean matches(NetworkPolicyPeer peer, String home, Party other) {
    IPBlock block = peer.getIpBlock();
    if (block != null) {
      return (plugin == Plugin.BY_ADDRESS || other.kind() == Party.Kind.OUTSIDE)
          && holds(block.getCidr(), other)
          && block.getExcept().stream().noneMatch(range -> holds(range, other));
    }
    boolean inNamespace =
        peer.getNamespaceSelector() == null
            ? home.equals(other.namespace())
            : selects(
                peer.getNamespaceSelector(),
                Map.of("kubernetes.io/metadata.name", other.namespace()));
    return other.kind() == Party.Kind.POD
        && inNamespace
        && selects(peer.getPodSelector(), other.labels());
  }

  private static boolean selects(LabelSelector selector, Map<String, String> labels) {
    return selector == null || Selectors.matches(selector, labels);
  }

  private static boolean holds(String range, Party party) {
    return Addresses.cidr(range)
        .orElseThrow()
        .toPrefixBlock()
        .contains(Addresses.ip(party.address()).orElseThrow());
  }
}
