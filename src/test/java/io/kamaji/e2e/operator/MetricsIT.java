package io.kamaji.e2e.operator;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.e2e.support.BundledEtcd;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.OperatorPod;
import io.kamaji.e2e.support.Plugin;
import io.kamaji.e2e.support.Prometheus;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.it.support.store.Seaweed;
import io.kamaji.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MetricsIT {
  private static final Path MONITORING = Path.of("deploy", "monitoring");
  @RegisterExtension static final TenantNamespace namespace = new TenantNamespace();

  @Test
  void promtoolAcceptsOurOwnMetrics() {
    namespace.tenant("linted").asleep().create().awaitTrue("CertificatesReady");

    // The JVM's and the HTTP server's metrics are named by their libraries.
    String own =
        OperatorPod.metrics()
            .lines()
            .filter(line -> line.matches("(# (HELP|TYPE) )?(kamaji|controller_runtime)_.*"))
            .collect(Collectors.joining("\n", "", "\n"));

    assertThat(own)
        .contains(
            "kamaji_build_info{",
            "kamaji_tenant_control_plane_info{",
            "kamaji_tenant_control_plane_status{",
            "kamaji_tenant_control_planes_current{",
            "kamaji_datastore_info{",
            "kamaji_datastore_status{",
            "kamaji_datastores_current{",
            "kamaji_certificates_current{",
            "kamaji_handler_time_seconds_bucket{",
            "controller_runtime_reconcile_total{",
            "controller_runtime_reconcile_time_seconds_bucket{",
            "controller_runtime_webhook_requests_total{",
            "controller_runtime_webhook_latency_seconds_bucket{");
    Command.Result check = LocalCluster.tool("promtool").with("check", "metrics").feed(own);
    assertThat(check.status()).as(check.stderr()).isZero();
  }

  @Test
  void prometheusSeesATenantComeAndGo() throws IOException {
    Tenant tenant = namespace.tenant("scraped").asleep().create();
    String status =
        "kamaji_tenant_control_plane_status{tcp_namespace='%s',tcp_name='scraped'}"
            .formatted(namespace.name());
    try (Prometheus prometheus = scraping(OperatorPod.metricsAddress())) {
      eventually("Prometheus has the tenant")
          .untilAsserted(
              () ->
                  assertThat(prometheus.query(status))
                      .extracting(series -> series.at("/metric/status").asText())
                      .containsExactly("Sleeping"));
      assertThat(prometheus.query("process_resident_memory_bytes > 0")).hasSize(1);
      assertThat(prometheus.query("process_cpu_seconds_total > 0")).hasSize(1);

      tenant.delete();

      eventually("the series is gone from a scrape that succeeds")
          .untilAsserted(
              () -> assertThat(prometheus.query("up == 1 unless on() " + status)).hasSize(1));
    }
  }

  @Test
  void everyAlertFiresInItsTest() {
    LocalCluster.tool("promtool")
        .run("test", "rules", MONITORING.resolve("alerts_test.yaml").toString());

    assertThat(read("alerts_test.yaml").findValuesAsText("name"))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of("alerts.yaml", "etcd-alerts.yaml")
                .flatMap(file -> read(file).findValuesAsText("alert").stream())
                .toList());
  }

  @Test
  void theChartShipsTheSameRulesDashboardAndMonitor() {
    Map<String, JsonNode> rendered =
        Stream.of(
                LocalCluster.tool("helm")
                    .run(
                        "template",
                        "kamaji",
                        "deploy/helm/kamaji",
                        "--namespace=kamaji-system",
                        "--show-only=templates/monitoring.yaml",
                        "--show-only=templates/metrics.yaml",
                        "--set=serviceMonitor.enabled=true,prometheusRule.enabled=true,grafanaDashboard.enabled=true,prometheusRule.labels.release=stack")
                    .split("(?m)^---$", -1))
            .filter(document -> document.contains("kind:"))
            .map(Kubectl::parse)
            .collect(Collectors.toMap(object -> object.path("kind").asText(), object -> object));

    assertThat(rendered.get("PrometheusRule").path("spec")).isEqualTo(read("alerts.yaml"));
    assertThat(rendered.get("PrometheusRule").at("/metadata/labels/release").asText())
        .isEqualTo("stack");
    assertThat(Kubectl.parse(rendered.get("ConfigMap").at("/data/kamaji.json").asText()))
        .isEqualTo(read("dashboard.json"));
    assertThat(rendered.get("ServiceMonitor").path("spec"))
        .isEqualTo(read("servicemonitor.yaml").path("spec"));
    assertThat(rendered.get("Service").at("/metadata/labels").properties())
        .containsAll(read("servicemonitor.yaml").at("/spec/selector/matchLabels").properties());
  }

  @Test
  void everyQueryOfTheDashboardAndEveryMetricOfAnAlertHasData() throws IOException {
    Tenant tenant =
        namespace
            .tenant("watched")
            .asleep()
            .with("dataStoreQuota: {size: 1Gi, keys: 1000}")
            .create();
    namespace
        .kubectl()
        .apply(
            "{apiVersion: kamaji.clastix.io/v1alpha1, kind: TenantBackupSchedule, metadata: {name:"
                + " yearly}, spec: {tenant: watched, schedule: '@yearly', location: "
                + namespace.name()
                + ", keySecret: {name: key}}}");
    tenant.awaitFalse("Ready", "Sleeping");
    BundledEtcd.asTenant(namespace.kubectl(), "watched")
        .etcdctl()
        .run(
            "put", "/" + tenant.field("/status/storage/setup/schema") + "/something", "to back up");
    Plugin.archiveKey(namespace);
    namespace
        .kubectl()
        .run(
            "create",
            "secret",
            "generic",
            "s3",
            "--from-literal=AWS_ACCESS_KEY_ID=" + Seaweed.ACCESS_KEY,
            "--from-literal=AWS_SECRET_ACCESS_KEY=" + Seaweed.SECRET_KEY);
    List<String> queries =
        Stream.concat(
                read("dashboard.json").findValuesAsText("expr").stream()
                    // ProductionTenantIT has those of the tenants' own metrics.
                    .filter(query -> !query.contains("apiserver_"))
                    .map(query -> query.replace("$__rate_interval", "1m")),
                Pattern.compile("(kamaji|controller_runtime)_\\w+")
                    .matcher(String.join(" ", read("alerts.yaml").findValuesAsText("expr")))
                    .results()
                    .map(match -> match.group()))
            .distinct()
            .toList();
    String waker =
        LocalCluster.SYSTEM.pods("app.kubernetes.io/component=waker").get(0).getStatus().getPodIP();
    try (Prometheus prometheus = scraping(OperatorPod.metricsAddress(), waker + ":8080");
        Seaweed s3 = new Seaweed(LocalCluster.NODE_ADDRESS)) {
      LocalCluster.MANAGEMENT.create(s3.location(namespace.name(), namespace.name())).output();
      namespace
          .object("tenantbackupschedule/yearly")
          .patchStatus("{lastScheduled: '2001-01-01T00:00:00Z'}");

      LocalCluster.MANAGEMENT.apply(
          "{apiVersion: kamaji.clastix.io/v1alpha1, kind: TenantClass, metadata: {name: %s}, spec: {namespaceSelector: {}}}"
              .formatted(namespace.name()));

      // The rate of wakings needs two.
      namespace.tenant("dozing").with("sleep: {startAsleep: true}").create().awaitTrue("Asleep");
      for (String order : List.of("wake", "sleep", "wake", "sleep")) {
        Plugin.in(namespace).run(order, "dozing", "--timeout=3m");
      }
      assertThat(queries).hasSizeGreaterThan(15);
      for (String query : queries) {
        eventually(query)
            .untilAsserted(
                () -> {
                  // Rates need passes and admissions.
                  tenant.patch(
                      "spec: {dataStoreQuota: {keys: %d}}"
                          .formatted(1000 + tenant.read().at("/metadata/generation").asInt()));
                  assertThat(prometheus.query(query))
                      .anyMatch(series -> !series.at("/value/1").asText().equals("NaN"));
                });
      }
    } finally {
      LocalCluster.MANAGEMENT.run(
          "delete", "backuplocation,tenantclass", namespace.name(), "--ignore-not-found");
    }
  }

  private static JsonNode read(String file) {
    try {
      return Kubectl.parse(Files.readString(MONITORING.resolve(file)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Prometheus scraping(String... targets) throws IOException {
    return new Prometheus(
        List.of(
            Json.tree(
                Map.of(
                    "job_name", "kamaji", "static_configs", List.of(Map.of("targets", targets))))));
  }
}
