package io.kamaji.model.network;

import static io.kamaji.model.Manifests.object;
import static io.kamaji.model.Manifests.spec;
import static io.kamaji.model.Manifests.tenant;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.kamaji.it.support.tenant.NetworkPolicyEvaluator;
import io.kamaji.it.support.tenant.NetworkPolicyEvaluator.Party;
import io.kamaji.it.support.tenant.NetworkPolicyEvaluator.Plugin;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.HostPort;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TenantNetworkPolicyTest {
  private static final ManagementRanges MANAGEMENT =
      ManagementRanges.of(List.of(node(1)), List.of("10.96.0.0/16", "fd00:10::/56", "10.5.0.1"));

  private static final Party OWN = Party.tenant("10.244.1.2", "team", "alpha");
  private static final Party NEIGHBOUR = Party.tenant("10.244.1.3", "other", "beta");
  private static final Party OPERATOR = Party.pod("10.244.1.4", "kamaji-system", Map.of());
  private static final Party DATABASE = Party.pod("10.244.1.5", "db", Map.of("app", "db"));
  private static final Party NODE = Party.node("10.0.0.1");

  @ParameterizedTest
  @EnumSource
  void otherTenantsGetInOnlyOnThePublishedPorts(Plugin plugin) {
    NetworkPolicyEvaluator traffic =
        traffic(plugin, tenant(spec("addons.konnectivity", "{}")), List.of());

    for (Party stranger : List.of(NEIGHBOUR, NODE, Party.outside("198.51.100.1"))) {
      assertThat(List.of(6443, 8132, 8133, 10257))
          .filteredOn(port -> traffic.allows(stranger, OWN, port))
          .containsExactly(6443, 8132);
    }
    assertThat(traffic.allows(OPERATOR, OWN, 10257)).isTrue();
    assertThat(traffic.allows(OWN, OWN, 10257)).isTrue();
  }

  @Test
  void theGivenPodRangesCloseThePublishedPortsToOtherTenants() {
    Tenant tenant = tenant(spec("networkPolicy.managementPodCidrs", "[10.244.0.0/16]"));
    NetworkPolicyEvaluator traffic = traffic(Plugin.BY_ADDRESS, tenant, List.of());

    assertThat(traffic.allows(NEIGHBOUR, OWN, 6443)).isFalse();
    assertThat(traffic.allows(NODE, OWN, 6443)).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void thePodsReachDnsTheWebhookTheirNamespaceAndTheOutside(Plugin plugin) {
    NetworkPolicyEvaluator traffic = traffic(plugin, tenant(), List.of());

    assertThat(traffic.allows(OWN, Party.pod("10.244.1.6", "kube-system", Map.of()), "UDP", 53))
        .isTrue();
    assertThat(traffic.allows(OWN, Party.node("169.254.20.10"), "UDP", 53)).isTrue();
    assertThat(traffic.allows(OWN, OPERATOR, 9443)).isTrue();
    assertThat(traffic.allows(OWN, Party.pod("10.244.1.7", "team", Map.of()), 10250)).isTrue();
    assertThat(traffic.allows(OWN, Party.outside("10.0.0.200"), 10250)).isTrue();
    assertThat(traffic.allows(OWN, Party.outside("2001:db8::1"), 443)).isTrue();

    assertThat(
            List.of(
                OPERATOR,
                NEIGHBOUR,
                DATABASE,
                NODE,
                Party.outside("10.5.0.1"),
                Party.pod("fd00:10::5", "db", Map.of()),
                Party.outside("169.254.169.254"),
                Party.outside("fd00:ec2::254")))
        .noneMatch(party -> traffic.allows(OWN, party, 80));
  }

  @Test
  void peersOpenWhatTheyNameAndNeverTheMetadataAddress() {
    NetworkPolicyEvaluator traffic =
        traffic(
            Plugin.BY_ADDRESS,
            tenant(
                spec(
                    "networkPolicy.egress.peers",
                    "[{cidr: 0.0.0.0/0, ports: [80]}, {namespace: db, podLabels: {app: db}}]")),
            List.of());

    assertThat(traffic.allows(OWN, NODE, 80)).isTrue();
    assertThat(traffic.allows(OWN, NODE, 81)).isFalse();
    assertThat(traffic.allows(OWN, DATABASE, 81)).isTrue();
    assertThat(traffic.allows(OWN, Party.pod("10.244.1.8", "db", Map.of()), 81)).isFalse();
    assertThat(traffic.allows(OWN, Party.outside("169.254.169.254"), 80)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {clusterIP: 10.96.0.9, selector: {app: db}} | 10.244.1.5 | 15432 | false
          {clusterIP: None, selector: {app: db}}      | 10.244.1.5 | 5432  | false
          {clusterIP: 10.96.0.9, selector: {app: db}} | 10.0.0.1   | 15432 | true
          {clusterIP: 10.96.0.9}                      | 10.244.1.5 | 15432 | false
          {clusterIP: 10.96.0.9}                      | 10.0.0.1   | 15432 | true
          """)
  void aStoreIsReachedWhereItsServiceLeads(String spec, String backend, int port, boolean onNode) {
    Service service =
        object("{kind: Service, metadata: {namespace: db}, spec: " + spec + "}", Service.class);
    service
        .getSpec()
        .setPorts(List.of(object("{port: 5432, targetPort: 15432}", ServicePort.class)));
    EndpointSlice slice =
        object(
            "{ports: [{name: '', port: 15432}], endpoints: [{targetRef: {namespace: db}, addresses:"
                + " ["
                + backend
                + "]}]}",
            EndpointSlice.class);

    for (Plugin plugin : Plugin.values()) {
      NetworkPolicyEvaluator traffic =
          traffic(plugin, tenant(), StoreRoute.behind(service, 5432, List.of(slice)));
      assertThat(traffic.allows(OWN, onNode ? NODE : DATABASE, port)).isTrue();
      assertThat(traffic.allows(OWN, NODE, port)).isEqualTo(onNode);
      assertThat(traffic.allows(OWN, DATABASE, 8080)).isFalse();
    }
  }

  @Test
  void aStoreOutsideOpensNothingInside() {
    NetworkPolicyEvaluator traffic =
        traffic(
            Plugin.BY_ADDRESS,
            tenant(spec("networkPolicy.managementPodCidrs", "[198.51.100.0/24]")),
            List.of(new StoreRoute.ToAddress(new HostPort("198.51.100.1", 5432), false)));

    assertThat(traffic.allows(OWN, Party.outside("198.51.100.1"), 5432)).isTrue();
    assertThat(traffic.allows(OWN, DATABASE, 5432)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "10.96.0.9, 5432, 1",
    "192.0.2.9, 5432, 1",
    "10.0.0.1, 30432, 1",
    "10.0.0.1, 5432, 0"
  })
  void aServiceIsKnownByItsAddressesAndItsNodePort(String address, int port, int matches) {
    Service service =
        object(
            """
            spec: {clusterIPs: [10.96.0.9], ports: [{port: 5432, nodePort: 30432}]}
            status: {loadBalancer: {ingress: [{ip: 192.0.2.9}, {hostname: db.example}]}}
            """,
            Service.class);

    assertThat(StoreRoute.portsReached(service, List.of(address), port)).hasSize(matches);
  }

  @ParameterizedTest
  @CsvSource({
    "etcd-0.etcd.db.svc.cluster.local, true",
    "etcd.db.svc, true",
    "etcd.db, false",
    "etcd-0.etcd.db, false",
    "a.b.etcd.db.example.com,",
    "etcd,"
  })
  void aHostMayNameAService(String host, Boolean certain) {
    assertThat(StoreRoute.ServiceName.in(host))
        .isEqualTo(
            Optional.ofNullable(certain).map(is -> new StoreRoute.ServiceName("db", "etcd", is)));
  }

  @Test
  void neighbouringRangesAreListedAsOne() {
    List<Node> nodes = IntStream.range(0, 256).mapToObj(TenantNetworkPolicyTest::node).toList();

    assertThat(ManagementRanges.of(nodes, List.of("10.5.0.1")).blocks())
        .map(block -> block.toCanonicalString())
        .containsExactly("10.0.0.0/24", "10.244.0.0/16", "10.5.0.1/32");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                 | {}                          | false | true  | true
          {}                                 | {}                          | true  | true  | false
          {}                                 | {egress: {enabled: true}}   | true  | true  | true
          {}                                 | {egress: {enabled: false}}  | false | true  | false
          {}                                 | {enabled: false}            | false | false | false
          {K/egress-restricted: 'true'}      | {}                          | true  | true  | true
          {K/highest-started-version: v1.34.3} | {}                        | false | true  | false
          {ADOPTED}                          | {}                          | false | false | false
          {ADOPTED}                          | {egress: {enabled: true}}   | true  | true  | true
          {ADOPTED, K/use-defaults: 'true'}  | {}                          | false | true  | false
          """)
  void onlyANewTenantGetsEgressRulesUnasked(
      String annotations, String section, boolean inUse, boolean policy, boolean egress) {
    String spelledOut =
        annotations
            .replace("ADOPTED", "K/adopted: '2030-01-01T00:00:00Z'")
            .replace("K/", "kamaji.clastix.io/");
    TenantIsolation isolation =
        new TenantIsolation(
            tenant("metadata: {annotations: " + spelledOut + "}", spec("networkPolicy", section)));

    assertThat(isolation.hasPolicy()).isEqualTo(policy);
    assertThat(isolation.hasEgressRules(Optional.empty(), inUse)).isEqualTo(egress);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {egress: {peers: [{}]}}                                  | peers[0]: needs
          {egress: {peers: [{cidr: 10.0.0.1}]}}                    | peers[0].cidr
          {egress: {peers: [{cidr: 10.0.0.0/8, namespace: a}]}}    | peers[0]: has both
          {egress: {peers: [{cidr: '::ffff:10.0.0.0/104'}]}}       | peers[0].cidr
          {egress: {peers: [{namespace: A}]}}                      | peers[0].namespace
          {egress: {peers: [{podLabels: {a: b}}]}}                 | peers[0].podLabels
          {egress: {peers: [{namespace: a, podLabels: {a: 'b c'}}]}} | peers[0].podLabels
          {egress: {peers: [{ports: [0]}]}}                        | peers[0].ports
          {enabled: false, egress: {enabled: true}}                | enabled: cannot
          """)
  void aFaultIsRefusedByItsField(String section, String complaint) {
    assertThatThrownBy(() -> tenant(spec("networkPolicy", section)))
        .isInstanceOf(InvalidField.class)
        .hasMessageContaining("spec.networkPolicy.egress." + complaint);
  }

  @Test
  void aPodRangeThatTheApiServerWouldRefuseIsRefusedFirst() {
    assertThatThrownBy(
            () -> tenant(spec("networkPolicy.managementPodCidrs", "['::ffff:10.0.0.0/104']")))
        .isInstanceOf(InvalidField.class)
        .hasMessageContaining("spec.networkPolicy.managementPodCidrs");
  }

  private static NetworkPolicyEvaluator traffic(
      Plugin plugin, Tenant tenant, List<StoreRoute> routes) {
    EgressRules rules =
        EgressRules.of(
            tenant, MANAGEMENT, new EgressRules.Webhook("kamaji-system", 9443, false), routes);
    return new NetworkPolicyEvaluator(
        TenantNetworkPolicy.of(tenant, Optional.of(rules)).stream().toList(), plugin);
  }

  private static Node node(int number) {
    return object(
        "{spec: {podCIDRs: [10.244.%d.0/24]}, status: {addresses: [{address: 10.0.0.%1$d}, {address: name}]}}"
            .formatted(number),
        Node.class);
  }
}
