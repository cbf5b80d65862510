package io.kamaji.it.tenant;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.NetworkPolicyEvaluator;
import io.kamaji.it.support.tenant.NetworkPolicyEvaluator.Party;
import io.kamaji.it.support.tenant.NetworkPolicyEvaluator.Plugin;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import io.kamaji.value.HostPort;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a tenant's API server can be made to dial, under the policy that the operator writes. */
class TenantNetworkIT {
  private static final String RANGES = "--management-cidrs=10.9.0.0/16";

  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator(RANGES);

  private static final String EGRESS = "EgressRestricted";
  private static final Resources NODES = new Resources("/api/v1/nodes");
  private static final Resources POLICIES = SANDBOX.networkPolicies;
  private static final Resources PODS = SANDBOX.in("/api/v1", "pods");

  /** The stores of these tests listen at this node's address. */
  private static final Party NODE = Party.node(TestHost.LOOPBACK);

  private static final Party OTHER_POD = Party.pod("10.244.0.9", "other", Map.of());
  private static final Party WORKER = Party.outside("198.51.100.7");

  @BeforeAll
  static void addNode() {
    addNode("first", TestHost.LOOPBACK, "10.244.0.0/24");
  }

  @AfterAll
  static void cleanUp() {
    List.of(NODES, PODS).forEach(Resources::eraseAll);
  }

  @Test
  void aNewTenantReachesItsStoreAndItsWorkersButNotTheManagementCluster() {
    TestTenant tenant = SANDBOX.settledTenant("new");

    for (Plugin plugin : Plugin.values()) {
      NetworkPolicyEvaluator traffic = traffic(plugin);
      Party pod = podOf(tenant);
      assertThat(traffic.allows(pod, OTHER_POD, 8080)).isFalse();
      assertThat(traffic.allows(pod, NODE, 10250)).isFalse();
      assertThat(traffic.allows(pod, Party.outside("169.254.169.254"), 80)).isFalse();
      assertThat(traffic.allows(pod, Party.outside("10.9.1.1"), 443)).as("the flag's").isFalse();
      assertThat(traffic.allows(pod, Party.outside("192.0.2.77"), 443)).as("Services").isFalse();
      assertThat(traffic.allows(pod, NODE, Etcd.shared(Etcd.CURRENT).address.port())).isTrue();
      assertThat(traffic.allows(pod, WORKER, 10250)).isTrue();
    }
    SANDBOX.tenants.awaitCondition(tenant.name(), EGRESS, "Restricted");
  }

  @Test
  void aNewTenantWhosePolicyIsRefusedGetsNoPods() {
    POLICIES.create(
        Manifests.yaml("{metadata: {name: taken}, spec: {podSelector: {matchLabels: {a: b}}}}"));
    TestTenant tenant = SANDBOX.create(Manifests.tenant("taken"));

    assertThat(tenant.awaitWaiting("NameTaken")).contains("NetworkPolicy");
    assertThat(SANDBOX.deployments.exists(tenant.name())).isFalse();

    POLICIES.delete("taken");
    tenant.patch("{spec: {controlPlane: {deployment: {replicas: 2}}}}");
    tenant.awaitSettled();
    assertThat(allows(tenant, OTHER_POD, 8080)).isFalse();
  }

  @Test
  void theRulesFollowTheNodesAndAreRepaired() {
    TestTenant tenant = SANDBOX.settledTenant("following");
    Party later = Party.node("10.1.0.2");
    assertThat(allows(tenant, later, 10250)).isTrue();

    addNode("later", later.address(), "10.244.1.0/24");
    eventually(() -> assertThat(allows(tenant, later, 10250)).isFalse());

    eventually(() -> POLICIES.patch(tenant.name(), "[{op: add, path: /spec/egress/-, value: {}}]"));
    eventually(() -> assertThat(allows(tenant, later, 10250)).isFalse());

    tenant.patch("{metadata: {annotations: {kamaji.clastix.io/egress-restricted: null}}}");
    SANDBOX.tenants.awaitHolding(
        tenant.name(), "{metadata: {annotations: {kamaji.clastix.io/egress-restricted: 'true'}}}");
  }

  @Test
  void aRunningTenantGetsEgressRulesOnRequestAndSaysThatItLacksThem() {
    TestTenant tenant =
        SANDBOX.create(Manifests.tenant("running", "{networkPolicy: {enabled: false}}"));
    tenant.awaitSettled();
    JsonNode pods = SANDBOX.deployments.get(tenant.name()).path("spec");
    assertThat(POLICIES.exists(tenant.name())).isFalse();

    tenant.patch("{spec: {networkPolicy: null}}");
    JsonNode lacking = SANDBOX.tenants.awaitCondition(tenant.name(), EGRESS, "NotRequested");
    assertThat(lacking.path("message").asText()).contains("networkPolicy.egress.enabled");
    assertThat(allows(tenant, OTHER_POD, 5556)).isTrue();
    NetworkPolicyEvaluator ingress = traffic(Plugin.CILIUM);
    assertThat(ingress.allows(NODE, podOf(tenant), 6443)).isTrue();
    assertThat(ingress.allows(Party.tenant("10.244.0.8", "other", "b"), podOf(tenant), 10257))
        .isFalse();

    tenant.patch("{spec: {networkPolicy: {egress: {peers: [{namespace: other, ports: [5556]}]}}}}");
    SANDBOX.tenants.awaitCondition(tenant.name(), EGRESS, "Restricted");
    assertThat(allows(tenant, OTHER_POD, 5556)).isTrue();
    assertThat(allows(tenant, OTHER_POD, 8080)).isFalse();
    assertThat(SANDBOX.deployments.get(tenant.name()).path("spec")).isEqualTo(pods);

    tenant.patch("{spec: {networkPolicy: {egress: {enabled: false, peers: null}}}}");
    eventually(() -> assertThat(allows(tenant, OTHER_POD, 8080)).isTrue());
  }

  /** Its annotations are all that clusterctl or a backup tool brings along. */
  @Test
  void aTenantThatRanElsewhereKeepsWhatItHad() {
    String ran = "kamaji.clastix.io/highest-started-version: v1.33.4";
    Map<String, String> reasons =
        Map.of(
            ran,
            "NotRequested",
            ran + ", kamaji.clastix.io/egress-restricted: 'true'",
            "Restricted");

    reasons.forEach(
        (annotations, reason) -> {
          TestTenant tenant =
              SANDBOX.create(
                  Manifests.merged(
                      Manifests.tenant(TestHost.uniqueName("moved")),
                      "{metadata: {annotations: {" + annotations + "}}}"));
          SANDBOX.tenants.awaitCondition(tenant.name(), EGRESS, reason);
        });
  }

  @Test
  void aStoreBehindAServiceIsReachedAtItsPodsAndAnEarlierOneUntilThePodsHaveLeftIt() {
    HostPort running = Etcd.shared(Etcd.CURRENT).address;
    Resources services = new Resources("/api/v1/namespaces/kube-public/services");
    services.create(
        Manifests.yaml(
            "{metadata: {name: db}, spec: {selector: {app: db}, ports: [{port: 2379, targetPort:"
                + " 12379}]}}"));
    Party member = Party.pod("10.244.0.5", "kube-public", Map.of("app", "db"));
    try {
      SANDBOX.addDataStore("named", List.of(running, new HostPort("db.kube-public.svc", 2379)));
      TestTenant tenant = SANDBOX.create(Manifests.tenant("stored", "{dataStore: named}"));
      tenant.awaitSettled();

      assertThat(traffic(Plugin.CILIUM).allows(podOf(tenant), member, 12379)).isTrue();
      assertThat(allows(tenant, Party.pod("10.244.0.6", "kube-public", Map.of()), 12379))
          .as("a standby that the Service does not select yet")
          .isTrue();
      assertThat(allows(tenant, member, 8080)).isFalse();
      assertThat(allows(tenant, OTHER_POD, 12379)).isFalse();

      Resources.DATASTORES.patch("named", "{spec: {endpoints: ['" + running + "']}}");
      eventually(
          () ->
              assertThat(SANDBOX.deployments.get(tenant.name()).path("spec").toString())
                  .doesNotContain("db.kube-public"));
      assertThat(allows(tenant, member, 12379)).isTrue();

      tenant.finishRollout();
      eventually(() -> assertThat(allows(tenant, member, 12379)).isFalse());
    } finally {
      services.erase("db");
    }
  }

  @Test
  void aServiceThatIsEmptyDuringAFailoverKeepsItsRule() {
    Resources slices = SANDBOX.in("/apis/discovery.k8s.io/v1", "endpointslices");
    Party primary = Party.node("10.9.0.5");
    SANDBOX.services.create(
        Manifests.yaml("{metadata: {name: primary}, spec: {ports: [{port: 2379}]}}"));
    slices.create(
        Manifests.yaml(
            """
            metadata: {name: primary, labels: {kubernetes.io/service-name: primary}}
            addressType: IPv4
            ports: [{name: "", port: 22379}]
            endpoints: [{addresses: [%s]}]
            """
                .formatted(primary.address())));
    SANDBOX.addDataStore(
        "failing-over",
        List.of(
            Etcd.shared(Etcd.CURRENT).address,
            new HostPort("primary." + SANDBOX.namespace + ".svc", 2379)));
    TestTenant tenant = SANDBOX.create(Manifests.tenant("steady", "{dataStore: failing-over}"));
    tenant.awaitSettled();
    assertThat(allows(tenant, primary, 22379)).isTrue();

    // A new process looks the endpoint up at once, and remembers nothing.
    SANDBOX.restartOperator(
        () -> {
          slices.delete("primary");
          tenant.finishRollout();
        },
        RANGES);
    SANDBOX.tenants.awaitCondition(tenant.name(), "ControlPlaneReady", "Available");

    assertThat(allows(tenant, primary, 22379)).isTrue();
  }

  @Test
  void theStoreOfAnOverrideOrAMigrationIsAllowedBeforeAPodUsesIt() {
    Etcd second = new Etcd(Etcd.CURRENT);
    try (Daemon unused = second.daemon) {
      second.enableAuth();
      int port = second.address.port();
      SANDBOX.addDataStore("second", List.of(second.address));
      Resources.DATASTORES.awaitCondition("second", DataStoreStatus.REACHABLE, "Reachable");

      TestTenant split =
          SANDBOX.create(
              Manifests.tenant(
                  "split", "{dataStoreOverrides: [{resource: /events, dataStore: second}]}"));
      split.awaitSettled();
      assertThat(allows(split, NODE, port)).isTrue();

      MovingTenant moving = MovingTenant.create(SANDBOX, 1);
      assertThat(allows(moving.tenant(), NODE, port)).isFalse();
      moving.askFor("second");
      moving.letPodsStop();
      moving.awaitPodsOn(second);
      assertThat(allows(moving.tenant(), NODE, port)).isTrue();
    }
  }

  /** Some network plugins take pods' addresses from ranges that no Node names. */
  @Test
  void aPodOutsideTheKnownRangesIsReported() {
    TestTenant tenant = SANDBOX.settledTenant("astray");
    SANDBOX.in("/api/v1", "serviceaccounts").create(Manifests.yaml("{metadata: {name: default}}"));
    PODS.create(
        Manifests.merged(
            SANDBOX.deployments.get(tenant.name()).at("/spec/template"),
            "{metadata: {name: astray-1}}"));
    PODS.patch("astray-1/status", "{status: {podIP: 10.200.0.4}}");

    JsonNode condition = SANDBOX.tenants.awaitCondition(tenant.name(), EGRESS, "RangesIncomplete");
    assertThat(condition.path("message").asText()).contains("managementCidrs");

    tenant.patch("{spec: {networkPolicy: {managementPodCidrs: [10.200.0.0/16]}}}");
    SANDBOX.tenants.awaitCondition(tenant.name(), EGRESS, "Restricted");
  }

  private static void addNode(String name, String address, String pods) {
    NODES.create(
        Manifests.yaml(
            "{metadata: {name: %s}, spec: {podCIDRs: [%s]}, status: {addresses: [{type: InternalIP, address: %s}]}}"
                .formatted(name, pods, address)));
  }

  private static boolean allows(TestTenant tenant, Party to, int port) {
    return traffic(Plugin.BY_ADDRESS).allows(podOf(tenant), to, port);
  }

  private static Party podOf(TestTenant tenant) {
    return Party.tenant("10.244.0.2", SANDBOX.namespace, tenant.name());
  }

  private static NetworkPolicyEvaluator traffic(Plugin plugin) {
    return new NetworkPolicyEvaluator(
        POLICIES.list().stream().map(policy -> Json.read(policy, NetworkPolicy.class)).toList(),
        plugin);
  }
}
