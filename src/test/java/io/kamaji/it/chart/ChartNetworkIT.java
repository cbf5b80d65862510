package io.kamaji.it.chart;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.kamaji.api.Labels;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Helm;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.tenant.NetworkPolicyEvaluator;
import io.kamaji.it.support.tenant.NetworkPolicyEvaluator.Party;
import io.kamaji.it.support.tenant.NetworkPolicyEvaluator.Plugin;
import io.kamaji.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Who reaches the ports of the operator and of etcd, under the chart's NetworkPolicies. */
class ChartNetworkIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.empty();

  private static final Resources STATEFUL_SETS = SANDBOX.in("/apis/apps/v1", "statefulsets");
  private static final Map<String, String> MEMBER =
      Map.of("app.kubernetes.io/name", "kamaji-etcd", "app.kubernetes.io/instance", "kamaji");

  private static final Party OPERATOR =
      Party.pod(
          "10.244.0.2",
          SANDBOX.namespace,
          Map.of(
              "app.kubernetes.io/name", "kamaji",
              "app.kubernetes.io/instance", "kamaji",
              "app.kubernetes.io/component", "controller-manager"));
  private static final Party ETCD = Party.pod("10.244.0.3", SANDBOX.namespace, MEMBER);
  private static final Party TENANT = Party.tenant("10.244.1.2", "team", "alpha");
  private static final Party PROMETHEUS = Party.pod("10.244.1.3", "monitoring", Map.of());
  private static final Party NODE = Party.node("10.0.0.1");
  private static final Party ELSEWHERE = Party.outside("198.51.100.1");

  @AfterEach
  void cleanUp() {
    STATEFUL_SETS.eraseAll();
    SANDBOX.services.eraseAll();
  }

  @Test
  void aTenantReachesOnlyTheWebhookAndTheClientPort() {
    List<NetworkPolicy> policies = rendered();

    for (Plugin plugin : Plugin.values()) {
      NetworkPolicyEvaluator traffic = new NetworkPolicyEvaluator(policies, plugin);
      assertThat(open(traffic, TENANT, OPERATOR)).containsExactly(9443);
      assertThat(open(traffic, TENANT, ETCD)).containsExactly(2379);
      assertThat(open(traffic, tenantLabelledAsAMember(), ETCD)).containsExactly(2379);

      // The management API server calls the webhook and carries the plugin's files on this port.
      assertThat(open(traffic, NODE, OPERATOR)).containsExactly(9443);
      assertThat(open(traffic, ELSEWHERE, OPERATOR)).containsExactly(9443);
      assertThat(open(traffic, PROMETHEUS, OPERATOR)).containsExactly(8080, 8081, 9443);
      assertThat(open(traffic, PROMETHEUS, ETCD)).containsExactly(2381);
      assertThat(open(traffic, OPERATOR, ETCD)).containsExactly(2379, 2381);
      assertThat(open(traffic, ETCD, ETCD)).containsExactly(2379, 2380, 2381);
      assertThat(open(traffic, ELSEWHERE, ETCD)).isEmpty();
    }
  }

  @Test
  void valuesNameTheScrapersAndFurtherClients() {
    NetworkPolicyEvaluator traffic =
        new NetworkPolicyEvaluator(
            rendered(
                "--set=networkPolicy.metricsFrom[0].ipBlock.cidr=10.0.0.0/24",
                "--set=networkPolicy.etcdClientsFrom[0].ipBlock.cidr=198.51.100.0/24"),
            Plugin.BY_ADDRESS);

    assertThat(open(traffic, NODE, OPERATOR)).containsExactly(8080, 8081, 9443);
    assertThat(open(traffic, PROMETHEUS, OPERATOR)).containsExactly(9443);
    assertThat(open(traffic, ELSEWHERE, ETCD)).containsExactly(2379);
    assertThat(open(traffic, TENANT, ETCD)).containsExactly(2379);
    assertThat(
            Helm.template(Helm.CHART, "--set=networkPolicy.managementCidrs={10.0.0.0/8,fd00::/8}")
                .text())
        .contains("--management-cidrs=10.0.0.0/8,fd00::/8");
    assertThat(rendered("--set=networkPolicy.enabled=false")).isEmpty();
    assertThat(Helm.template(Helm.CHART, "--set=networkPolicy.metrics=x").refusal())
        .contains("networkPolicy.metrics ");
  }

  @Test
  void theWebhooksPortIsOpenWhereverItIs() {
    NetworkPolicyEvaluator traffic =
        new NetworkPolicyEvaluator(rendered("--set=webhook.port=10250"), Plugin.BY_ADDRESS);

    assertThat(traffic.allows(ELSEWHERE, OPERATOR, 10250)).isTrue();
    assertThat(traffic.allows(TENANT, OPERATOR, 10250)).isTrue();
  }

  @ParameterizedTest
  @EnumSource(Plugin.class)
  void anOperatorInItsNodesNetworkReachesEtcd(Plugin plugin) {
    NetworkPolicyEvaluator traffic =
        new NetworkPolicyEvaluator(rendered("--set=hostNetwork=true"), plugin);

    assertThat(open(traffic, NODE, ETCD)).containsExactly(2379);
  }

  /** Tenants that were moved to another management cluster may still keep their data in it. */
  @Test
  void anEtcdThatIsPublishedKeepsItsOutsideClients() {
    SANDBOX.services.create(
        Manifests.yaml(
            "{metadata: {name: public}, spec: {type: NodePort, selector: %s, ports: [{port: 2379}]}}"
                .formatted(Json.write(MEMBER))));

    assertThat(open(new NetworkPolicyEvaluator(rendered(), Plugin.CILIUM), NODE, ETCD))
        .containsExactly(2379);
  }

  @Test
  void soDoesOneWhoseChartIsRenderedWithoutTheCluster() {
    NetworkPolicyEvaluator traffic =
        new NetworkPolicyEvaluator(
            policiesIn(Helm.template(Helm.CHART, "--namespace=" + SANDBOX.namespace)),
            Plugin.CILIUM);

    assertThat(open(traffic, NODE, ETCD)).containsExactly(2379);
    assertThat(open(traffic, ELSEWHERE, ETCD)).containsExactly(2379);
  }

  /** That port trusts the CA of the tenants' certificates, and has no authorization. */
  @Test
  void onlyMembersReachThePeerPortOfAnEtcdFromKamajisChart() {
    STATEFUL_SETS.create(
        Manifests.yaml(
            """
            metadata:
              name: kamaji-etcd
              annotations: {meta.helm.sh/release-name: kamaji, meta.helm.sh/release-namespace: %s}
            spec:
              replicas: 3
              selector: {matchLabels: %2$s}
              template:
                metadata: {labels: %2$s}
                spec:
                  containers:
                    - name: etcd
                      image: etcd:v3.6.17
                      command: [etcd, "--advertise-client-urls=https://member.kamaji-etcd.%1$s.svc.cluster.local:2379"]
                      ports: [{name: client, containerPort: 2379}, {name: peer, containerPort: 2390}]
                  volumes: [{name: certs, secret: {secretName: kamaji-etcd-certs}}]
            """
                .formatted(SANDBOX.namespace, Json.write(MEMBER))));
    Stream.of("kamaji-etcd-certs", "kamaji-etcd-root-client-certs")
        .forEach(name -> SANDBOX.secrets.create(Manifests.secret(name, Manifests.storeKeys())));
    NetworkPolicyEvaluator traffic = new NetworkPolicyEvaluator(rendered(), Plugin.BY_ADDRESS);

    assertThat(Stream.of(ETCD, TENANT, tenantLabelledAsAMember(), OPERATOR, PROMETHEUS, NODE))
        .filteredOn(party -> traffic.allows(party, ETCD, 2390))
        .containsExactly(ETCD);
    assertThat(traffic.allows(TENANT, ETCD, 2379)).isTrue();
  }

  private static Party tenantLabelledAsAMember() {
    Map<String, String> labels = new HashMap<>(MEMBER);
    labels.put(Labels.NAME, "alpha");
    return Party.pod("10.244.1.4", SANDBOX.namespace, labels);
  }

  private static List<Integer> open(NetworkPolicyEvaluator traffic, Party from, Party to) {
    return Stream.of(2379, 2380, 2381, 8080, 8081, 9443)
        .filter(port -> traffic.allows(from, to, port))
        .toList();
  }

  private static List<NetworkPolicy> rendered(String... flags) {
    return policiesIn(Helm.templateIn(SANDBOX.namespace, Helm.CHART, flags));
  }

  /** As the API server would store them. */
  private static List<NetworkPolicy> policiesIn(CommandResult chart) {
    Resources policies = SANDBOX.networkPolicies;
    return Helm.objects(chart, "NetworkPolicy").stream()
        .<JsonNode>map(manifest -> policies.tryCreate(manifest).accepted())
        .map(policy -> Json.read(policy, NetworkPolicy.class))
        .toList();
  }
}
