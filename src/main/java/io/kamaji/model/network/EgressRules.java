package io.kamaji.model.network;

import com.fasterxml.jackson.databind.JsonNode;
import inet.ipaddr.IPAddress;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodIP;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyEgressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpec;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpecBuilder;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.Egress;
import io.kamaji.json.Json;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Tenant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where a tenant's pods may connect to. This needs limits because a tenant's administrator can make
 * its API server dial any address, through a pod or node proxy or a webhook's URL.
 */
public record EgressRules(
    Tenant tenant,
    ManagementRanges management,
    Webhook webhook,
    List<NetworkPolicyEgressRule> toStores) {

  /** The operator's pods, which a tenant calls for its quota and its write permissions. */
  public record Webhook(String namespace, int port, boolean hostNetwork) {
    NetworkPolicyEgressRule rule() {
      return Peers.tcp(
          hostNetwork ? Peers.ANYONE : List.of(Peers.pods(namespace, Map.of())),
          new IntOrString(port));
    }
  }

  public static final Verdict NOT_REQUESTED =
      Verdict.no(
          "NotRequested",
          "This tenant's API server can be made to connect to anything in the management cluster."
              + " Set spec.networkPolicy.egress.enabled to true, and list in egress.peers any"
              + " workers or OIDC issuer that are inside that cluster.");

  /** The annotation in which the policy records which of its rules lead to stores. */
  static final String STORE_RULES = "kamaji.clastix.io/store-rules";

  /** Cloud metadata services: the link-local ranges, then Alibaba, Azure, AWS and Google. */
  private static final List<IPAddress> METADATA =
      Peers.blocks(
          List.of(
              "169.254.0.0/16",
              "fe80::/10",
              "100.100.100.200/32",
              "168.63.129.16/32",
              "fd00:ec2::/32",
              "fd20:ce::254/128"));

  public static EgressRules of(
      Tenant tenant, ManagementRanges found, Webhook webhook, Collection<StoreRoute> routes) {
    // Stores' rules ignore the ranges in the spec, with which a user could otherwise widen them.
    return new EgressRules(
        tenant,
        found.plus(new TenantIsolation(tenant).managementPods()),
        webhook,
        inOrder(routes.stream().flatMap(route -> route.rule(found).stream())));
  }

  public static boolean areIn(NetworkPolicy policy) {
    return policy.getSpec().getPolicyTypes().contains("Egress");
  }

  /** These rules plus the live policy's stores, which old pods may still use. */
  public EgressRules keepingStoresOf(NetworkPolicy live) {
    List<NetworkPolicyEgressRule> earlier;
    try {
      JsonNode recorded = Json.parse(Annotations.on(live, STORE_RULES).orElse("{}"));
      earlier = Json.read(recorded, NetworkPolicySpec.class).getEgress();
    } catch (IllegalArgumentException edited) {
      return this;
    }
    return new EgressRules(
        tenant, management, webhook, inOrder(Stream.concat(toStores.stream(), earlier.stream())));
  }

  /** The EgressRestricted verdict. The pods' own addresses test whether the ranges are whole. */
  public Verdict verdict(List<Pod> pods) {
    boolean covered =
        pods.stream()
            .flatMap(pod -> pod.getStatus().getPodIPs().stream())
            .map(PodIP::getIp)
            .allMatch(management::contains);
    return covered
        ? Verdict.yes(
            "Restricted",
            "The NetworkPolicy keeps the pods out of the management cluster's network, if the"
                + " network plugin enforces it.")
        : Verdict.no(
            "RangesIncomplete",
            "This tenant's pods have addresses in no Node's pod range, so other pods may count as"
                + " outside the management cluster and be reachable. Put the pod ranges in the"
                + " chart's networkPolicy.managementCidrs.");
  }

  String storeRules() {
    return Json.write(new NetworkPolicySpecBuilder().withEgress(toStores).build());
  }

  List<NetworkPolicyEgressRule> all() {
    List<NetworkPolicyEgressRule> rules = new ArrayList<>();
    // DNS may go to any address, because the resolver may be a node's cache or the cloud's.
    rules.add(new NetworkPolicyEgressRule(Peers.ports(List.of(53), "UDP", "TCP"), Peers.ANYONE));
    List<NetworkPolicyPeer> openShiftDns = List.of(Peers.pods("openshift-dns", Map.of()));
    rules.add(new NetworkPolicyEgressRule(Peers.ports(List.of(5353), "UDP", "TCP"), openShiftDns));
    rules.add(webhook.rule());
    Stream<NetworkPolicyPeer> neighbours = Stream.of(Peers.pods(tenant.namespace(), Map.of()));
    rules.add(
        new NetworkPolicyEgressRule(List.of(), Stream.concat(neighbours, outside()).toList()));
    rules.addAll(toStores);
    new TenantIsolation(tenant).peers().forEach(peer -> rules.add(rule(peer)));
    return rules;
  }

  private Stream<NetworkPolicyPeer> outside() {
    List<IPAddress> excluded =
        Stream.concat(METADATA.stream(), management.blocks().stream()).toList();
    return Peers.ALL_ADDRESSES.stream()
        .filter(all -> !excluded.contains(ManagementRanges.block(all).orElseThrow()))
        .map(all -> Peers.range(all, excluded));
  }

  private static NetworkPolicyEgressRule rule(Egress.Peer peer) {
    Optional<NetworkPolicyPeer> to =
        Text.given(peer.cidr())
            .map(cidr -> Peers.range(cidr, METADATA))
            .or(() -> Text.given(peer.namespace()).map(name -> Peers.pods(name, peer.podLabels())));
    return new NetworkPolicyEgressRule(Peers.ports(peer.ports(), "TCP"), to.stream().toList());
  }

  private static List<NetworkPolicyEgressRule> inOrder(Stream<NetworkPolicyEgressRule> rules) {
    return rules.distinct().sorted(Comparator.comparing(Json::write)).toList();
  }
}
