package io.kamaji.it.chart;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Helm;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.TestHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the chart renders for the upkeep and the monitoring of its etcd. */
class EtcdValuesIT {

  @ParameterizedTest
  @CsvSource({
    "replicas=3, --quota-backend-bytes=3435973836",
    "persistentVolumeClaim.size=1.5Gi, --quota-backend-bytes=644245094",
    "persistentVolumeClaim.size=1Ti, --quota-backend-bytes=8589934592",
    "quotaBackendBytes=8589934592, --quota-backend-bytes=8589934592",
    "replicas=3, --feature-gates=InitialCorruptCheck=true",
    "replicas=3, --watch-progress-notify-interval=5s",
    "image.tag=v3.5.33, --experimental-initial-corrupt-check=true"
  })
  void etcdGetsItsFlag(String value, String flag) {
    assertThat(Manifests.texts(etcd(render(value)).path("args"))).contains(flag);
  }

  @Test
  void theValuesOfTheLastReleaseGetASafeQuotaAndAPatientProbe() throws IOException {
    // After --reuse-values, Helm renders with the earlier chart's values.yaml.
    Path chart = Helm.fetched(Helm.CHART);
    JsonNode earlier =
        Manifests.merged(
            Manifests.yaml(Files.readString(chart.resolve("values.yaml"))),
            "{kamaji-etcd: {alerts: null, serviceMonitor: null, quotaBackendBytes: '8589934592',"
                + " livenessProbe: {failureThreshold: 3}}}");
    Files.writeString(chart.resolve("values.yaml"), earlier.toString());

    JsonNode etcd = etcd(Helm.template(chart, "--set=kamaji-etcd.alerts.enabled=true"));

    assertThat(Manifests.texts(etcd.path("args"))).contains("--quota-backend-bytes=3435973836");
    assertThat(etcd.at("/livenessProbe/failureThreshold").asInt()).isEqualTo(60);
  }

  @Test
  void moreMembersRestartNoneThatRuns() {
    assertThat(etcd(render("replicas=5"))).isEqualTo(etcd(render("replicas=3")));
  }

  @Test
  void theMonitorSelectsTheServiceWhoseJobTheAlertsName() {
    CommandResult render =
        render(
            "fullnameOverride=store",
            "serviceMonitor.enabled=true",
            "serviceMonitor.namespace=monitoring",
            "alerts.enabled=true");
    JsonNode monitor = Helm.objects(render, "ServiceMonitor").get(0);
    JsonNode selector = monitor.at("/spec/selector/matchLabels");
    String port = monitor.at("/spec/endpoints/0/port").asText();

    assertThat(Helm.objects(render, "Service"))
        .filteredOn(
            service -> Manifests.partOf(service.at("/metadata/labels"), selector).equals(selector))
        .filteredOn(service -> service.at("/spec/ports").findValuesAsText("name").contains(port))
        .map(Manifests::nameOf)
        .containsExactly("store-client");
    assertThat(monitor.at("/spec/namespaceSelector/matchNames/0").asText()).isEqualTo("default");
    assertThat(Helm.objects(render, "PrometheusRule").get(0).findValuesAsText("expr"))
        .isNotEmpty()
        .allMatch(expression -> expression.contains("job=\"store-client\""));
  }

  @Test
  void theChartShipsTheRulesThatAreTested() {
    assertThat(Helm.objects(render("alerts.enabled=true"), "PrometheusRule").get(0).path("spec"))
        .isEqualTo(Manifests.yaml(TestHost.read(Path.of("deploy/monitoring/etcd-alerts.yaml"))));
  }

  @Test
  void rulesOfOnesOwnReplaceTheCharts() {
    CommandResult render =
        render("alerts.enabled=true", "alerts.rules[0].alert=Mine", "alerts.rules[0].expr=up");

    assertThat(Helm.objects(render, "PrometheusRule").get(0).findValuesAsText("alert"))
        .containsExactly("Mine");
  }

  private static JsonNode etcd(CommandResult render) {
    return Helm.objects(render, "StatefulSet").get(0).at("/spec/template/spec/containers/0");
  }

  private static CommandResult render(String... values) {
    return Helm.template(
        Helm.CHART,
        Stream.of(values).map(value -> "--set=kamaji-etcd." + value).toArray(String[]::new));
  }
}
