package io.kamaji.it.chart;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Helm;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.TestHost;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The chart under values as people write them. */
class ChartValuesIT {
  @Test
  void aParentChartTurnsItOnAndOff() {
    Path parent = Helm.fetched(Path.of("src/test/resources/faults/parent-chart"));
    Helm.run("package", Helm.CHART.toString(), "--destination=" + parent.resolve("charts")).text();

    assertThat(Helm.objects(Helm.template(parent, "--set=global.region=north"), "Deployment"))
        .extracting(Manifests::nameOf)
        .containsExactly("kamaji", "kamaji-waker");
    assertThat(Helm.template(parent, "--set=kamaji.enabled=false").text()).isBlank();
    assertThat(Helm.template(parent, "--set=kamaji.replicas=2,kamaji.webhook=on").refusal())
        .contains("replicas is not a value", "webhook must be a map");
  }

  @Test
  void everyProblemIsReportedInOneRun() {
    String refusal =
        render(
                "replicas=2,colour=red,image.repository=clastix/kamaji",
                "resources.limits.memory=100Mi,clusterApi.featureGates=on,serviceMonitor=true",
                "kamaji-etcd.size=1,kamaji-etcd.datastore.sharedByTrustedParties=maybe")
            .refusal();

    assertThat(refusal)
        .contains("replicas is not", "colour is not", "Go operator", "100Mi is too little")
        .contains("clusterApi.featureGates must be a map", "serviceMonitor must be a map")
        .contains("kamaji-etcd.size is not", "sharedByTrustedParties must be true or false")
        .doesNotContain("%!");
  }

  @ParameterizedTest
  @CsvSource({
    "etcd.deploy=false, kamaji-etcd.deploy=false",
    "kamaji-etcd.enabled=false, kamaji-etcd.deploy=false",
    "etcd.persistence.size=20Gi, under kamaji-etcd",
    "datastore.driver=PostgreSQL, defaultDatastoreName",
    "resources.limits.memory=0.1Gi, too little",
    "resources.limits.memory=134217728, too little",
    "resources.limits.memory=500m, too little",
    "webhook.port=443, webhook.port",
    "webhook.port=https, webhook.port",
    "webhook.port=8080, metricsBindAddress",
    "webhook.prot=10250, webhook.prot is not",
    "'hostNetwork=true,webhook.port=10250', kubelet",
    "hostNetwork=yes, hostNetwork must be true or false",
    "extraArgs=--zap-devel, extraArgs must be a list",
    "kamaji-etcd=false, kamaji-etcd must be a map",
    "sharedAddress=on, sharedAddress must be a map",
    "sharedAddress.host=k8s.example.com, sharedAddress.host is not",
    "sharedAddress.domain=*.k8s.example.com, without a wildcard",
    "sharedAddress.domain=k8s.example.com, needs a name and a namespace"
  })
  void theAdviceSaysWhatToSet(String values, String advice) {
    assertThat(render(values).refusal()).contains(advice).doesNotContain("%!", "nil pointer");
  }

  @Test
  void aSharedAddressReachesTheOperatorWithItsTextUnchanged() {
    CommandResult chart =
        render(
            "sharedAddress.domain=k8s.example.com",
            "sharedAddress.gateway.namespace=edge,sharedAddress.gateway.name=front",
            "sharedAddress.routeAnnotations.note=a: b # c");

    assertThat(Helm.objects(chart, "Deployment").get(0).at("/spec/template/spec/containers/0/args"))
        .extracting(JsonNode::asText)
        .contains(
            "--shared-domain=k8s.example.com",
            "--shared-gateway=edge/front",
            "--shared-port=443",
            "--shared-route-annotation=note=a: b # c");
  }

  @Test
  void theAdviceOnEtcdLeavesItOut() {
    assertThat(render("etcd.deploy=false,kamaji-etcd.deploy=false").text()).doesNotContain("etcd");
  }

  @ParameterizedTest
  @ValueSource(strings = {"250Mi", "200M", "0.5Gi", "2G", "268435456", "3e8"})
  void aLimitThatTheOperatorRunsUnderIsTaken(String limit) {
    assertThat(render("resources.limits.memory=" + limit).text()).contains(limit);
  }

  @Test
  void everyServiceMonitorFindsTheMetricsServiceByKamajisLabel() {
    CommandResult chart = render("serviceMonitor.enabled=true");
    JsonNode plain =
        Manifests.yaml(TestHost.read(Path.of("deploy/monitoring/servicemonitor.yaml")));

    for (JsonNode monitor : List.of(Helm.objects(chart, "ServiceMonitor").get(0), plain)) {
      JsonNode selector = monitor.at("/spec/selector/matchLabels");
      assertThat(selector.path("app.kubernetes.io/component").asText()).isEqualTo("metrics");
      assertThat(Helm.objects(chart, "Service"))
          .filteredOn(
              service ->
                  Manifests.partOf(service.at("/metadata/labels"), selector).equals(selector))
          .extracting(Manifests::nameOf)
          .containsExactly("kamaji-metrics-service");
    }
  }

  private static CommandResult render(String... values) {
    return Helm.template(Helm.CHART, "--set=" + String.join(",", values));
  }
}
