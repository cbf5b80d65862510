package io.kamaji.it.chart;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Helm;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the chart renders for the rules of GKE and OpenShift, and for a node's network. */
class ChartPlatformsIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.empty();

  private static final String OPENSHIFT = "--api-versions=security.openshift.io/v1";

  /** GKE admits a system priority outside kube-system only under a quota that names it. */
  @Test
  void aQuotaCoversEtcdsPriority() {
    JsonNode quota = only("ResourceQuota");

    SANDBOX.in("/api/v1", "resourcequotas").tryCreate(quota).accepted();
    assertThat(Manifests.texts(quota.at("/spec/scopeSelector/matchExpressions/0/values")))
        .containsExactly(only("StatefulSet").at("/spec/template/spec/priorityClassName").asText());
    assertThat(all("ResourceQuota", "--set=kamaji-etcd.priorityClassName=mine")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "9443, --kube-version=v1.34.1",
    "10250, --kube-version=v1.34.1-gke.1200",
    "10250, --api-versions=networking.gke.io/v1",
    "9443, --api-versions=networking.gke.io/v1 --set=hostNetwork=true",
    "8443, --api-versions=networking.gke.io/v1 --set=webhook.port=8443"
  })
  void theWebhookListensWhereTheApiServerCanReachIt(int port, String flags) {
    JsonNode manager = operator(flags.split(" ")).at("/spec/template/spec/containers/0");

    assertThat(manager.at("/ports/0/containerPort").asInt()).isEqualTo(port);
    assertThat(
            Manifests.texts(manager.path("args")).stream()
                .filter(flag -> flag.startsWith("--webhook-bind-address=")))
        .containsExactlyElementsOf(
            port == 9443 ? List.of() : List.of("--webhook-bind-address=:" + port));
  }

  @Test
  void inANodesNetworkThePodFindsServicesKnowsItsNameAndMakesWayForItsSuccessor() {
    JsonNode spec =
        SANDBOX.deployments.tryCreate(operator("--set=hostNetwork=true")).accepted().path("spec");
    JsonNode pod = spec.at("/template/spec");

    assertThat(pod.path("hostNetwork").asBoolean()).isTrue();
    assertThat(pod.path("dnsPolicy").asText()).isEqualTo("ClusterFirstWithHostNet");
    assertThat(spec.at("/strategy/rollingUpdate"))
        .isEqualTo(Manifests.yaml("{maxSurge: 0, maxUnavailable: 1}"));
    assertThat(Manifests.texts(pod.at("/containers/0/args"))).contains("--host-network");
    assertThat(pod.at("/containers/0/env").valueStream())
        .filteredOn(variable -> variable.path("name").asText().equals("HOSTNAME"))
        .extracting(variable -> variable.at("/valueFrom/fieldRef/fieldPath").asText())
        .containsExactly("metadata.name");
  }

  @Test
  void onOpenShiftNoPodAsksForAnId() {
    List<String> ids = List.of("runAsUser", "runAsGroup", "fsGroup:");

    assertThat(render().text()).contains(ids);
    assertThat(render(OPENSHIFT).text()).doesNotContain(ids).contains("--openshift");
    assertThat(render("--set=openShift=true").text()).isEqualTo(render(OPENSHIFT).text());
    assertThat(render(OPENSHIFT, "--set=openShift=false").text()).isEqualTo(render().text());
    assertThat(render(OPENSHIFT, "--set=kamaji-etcd.podSecurityContext.runAsUser=7").text())
        .contains("runAsUser: 7");
    assertThat(render(OPENSHIFT, "--set=hostNetwork=true").text()).contains("hostnetwork-v2");
  }

  private static JsonNode operator(String... flags) {
    JsonNode deployment =
        all("Deployment", flags).stream()
            .filter(found -> Manifests.nameOf(found).equals("kamaji"))
            .findFirst()
            .orElseThrow();
    return Manifests.merged(deployment, "{metadata: {namespace: null}}");
  }

  private static JsonNode only(String kind, String... flags) {
    List<JsonNode> objects = all(kind, flags);
    assertThat(objects).hasSize(1);
    return Manifests.merged(objects.get(0), "{metadata: {namespace: null}}");
  }

  private static List<JsonNode> all(String kind, String... flags) {
    return Helm.objects(render(flags), kind);
  }

  private static CommandResult render(String... flags) {
    return Helm.template(Helm.CHART, flags);
  }
}
