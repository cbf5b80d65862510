package io.kamaji.e2e.fleet;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.Plugin;
import io.kamaji.e2e.support.Prometheus;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.TestHost;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One tenant, which is a name, a class and a version. */
class ProductionTenantIT {
  private static final String POD_MONITORS = "podmonitors.monitoring.coreos.com";

  @Order(1)
  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace();

  @Order(2)
  @RegisterExtension
  static final ProductionClass production = new ProductionClass(namespace);

  @RegisterExtension static final Worker worker = new Worker();

  private final Tenant tenant = namespace.tenant("shop");
  private final Command plugin = Plugin.in(namespace);

  @BeforeAll
  static void createTheTenant() {
    LocalCluster.MANAGEMENT.apply(
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: podmonitors.monitoring.coreos.com}
        spec:
          group: monitoring.coreos.com
          scope: Namespaced
          names: {kind: PodMonitor, plural: podmonitors}
          versions:
            - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
        """);
    namespace.kubectl().apply(manifest());
    namespace.tenant("shop").awaitReady();
  }

  @AfterAll
  static void removePodMonitors() {
    LocalCluster.MANAGEMENT.run("delete", "customresourcedefinition", POD_MONITORS);
  }

  @Test
  void itIsEncryptedAuditedAndBackedUp() {
    production.assertEncryptedAuditedAndBackedUp("shop");
  }

  @Test
  @Tag("slow")
  void aDeletedTenantIsRestoredWithItsClassAndItsOwnKey() {
    Tenant lost =
        new Tenant(namespace.kubectl(), Kubectl.parse(manifest().replace("shop", "lost")))
            .create()
            .awaitReady();
    production.assertEncryptedAuditedAndBackedUp("lost");
    lost.delete();

    plugin.run(
        "restore",
        "lost",
        "--key-secret=lost-class-backup",
        "--location=" + namespace.name(),
        "--latest",
        "--timeout=5m");

    assertThat(lost.awaitReady().inside().secretValue("login", "password")).isEqualTo("hunter2");
    assertThat(lost.field("/status/tenantClass/name")).isEqualTo(namespace.name());
    assertThat(lost.read().path("spec").has("encryption")).isFalse();
    lost.delete();
  }

  @Test
  @Tag("slow")
  void itsWorkerRunsMetricsServer() {
    worker.join(tenant);

    ProductionClass.awaitNodeMetrics(tenant);
  }

  @Test
  void aCredentialHasItsRoleAndItsNameUntilItIsRevoked() {
    Kubectl viewer = grant("--for=viewer@example.com", "--role=view", "--ttl=8h");
    Kubectl editor = grant("--for=editor", "--role=edit", "--role-namespace=default");

    eventually("the viewer reads")
        .untilAsserted(() -> viewer.run("get", "pods", "--all-namespaces"));
    assertThat(viewer.command().attempt("create", "configmap", "refused").refusal())
        .contains("forbidden");
    assertThat(editor.command().attempt("get", "pods", "--all-namespaces").refusal())
        .contains("forbidden");
    eventually("the viewer is audited")
        .untilAsserted(
            () ->
                assertThat(production.auditLog("shop"))
                    .contains(
                        "\"username\":\"system:serviceaccount:kamaji-access:viewer-example-com-"));
    assertThat(plugin.run("access", "list", "shop"))
        .containsPattern("viewer@example.com +view +<all>")
        .containsPattern("editor +edit +default");

    plugin.run("access", "revoke", "shop", "viewer@example.com");

    // Fifteen seconds are the promise. The API server remembers a token for ten.
    eventually("the viewer is refused")
        .atMost(Duration.ofSeconds(15))
        .until(() -> viewer.command().attempt("get", "pods").status() != 0);
    eventually("the token is void")
        .untilAsserted(
            () ->
                assertThat(viewer.command().attempt("get", "pods").refusal())
                    .contains("Unauthorized"));
    editor.run("create", "configmap", "allowed");
    assertThat(plugin.run("access", "list", "shop")).doesNotContain("viewer");
    assertThat(plugin.attempt("kubeconfig", "shop", "--role=reader").refusal())
        .contains("no ClusterRole");
  }

  @Test
  @Tag("slow")
  void aCredentialEndsAtItsExpiryWhileAnotherGoesOn() {
    Kubectl brief = grant("--for=brief", "--role=view", "--ttl=11m");
    Instant expires =
        Instant.parse(
            Kubectl.parse(plugin.run("access", "list", "shop", "-ojson"))
                .valueStream()
                .filter(grant -> grant.path("person").asText().equals("brief"))
                .findFirst()
                .orElseThrow()
                .path("expires")
                .asText());
    Kubectl lasting = grant("--for=lasting", "--role=view");

    eventually("the token expires")
        .atMost(Duration.ofMinutes(12))
        .pollInterval(Duration.ofSeconds(3))
        .until(() -> brief.command().attempt("get", "pods").stderr().contains("Unauthorized"));

    assertThat(Instant.now()).isBetween(expires, expires.plusSeconds(30));
    lasting.run("get", "pods");
    assertThat(plugin.run("access", "list", "shop")).contains("lasting").doesNotContain("brief");
  }

  @Test
  void prometheusScrapesAllThreeComponentsWithACredentialThatCanDoNothingElse() throws IOException {
    tenant.awaitTrue("MetricsExposed");
    JsonNode monitor = namespace.object(POD_MONITORS + "/shop").read().path("spec");
    Pod pod =
        namespace
            .kubectl()
            .pods(
                monitor
                    .at("/selector/matchLabels")
                    .propertyStream()
                    .map(label -> label.getKey() + "=" + label.getValue().asText())
                    .collect(Collectors.joining(",")))
            .get(0);
    List<String> queries =
        Manifests.yaml(TestHost.read(Path.of("deploy/monitoring/dashboard.json")))
            .findValuesAsText("expr")
            .stream()
            .filter(query -> query.contains("apiserver_"))
            .map(query -> query.replace("$__rate_interval", "1m"))
            .toList();
    Kubectl admin = tenant.inside();

    try (Prometheus prometheus =
        new Prometheus(
            monitor
                .path("podMetricsEndpoints")
                .valueStream()
                .map(endpoint -> job(endpoint, pod))
                .toList())) {
      eventually("all three are up")
          .untilAsserted(() -> assertThat(prometheus.query("up{tcp_name='shop'} == 1")).hasSize(3));
      assertThat(queries)
          .hasSize(3)
          .allSatisfy(
              query ->
                  eventually(query)
                      .untilAsserted(
                          () -> {
                            admin.run("get", "namespace", "default");
                            assertThat(prometheus.query(query))
                                .anyMatch(series -> !series.at("/value/1").asText().equals("NaN"));
                          }));
    }

    JsonNode tls = monitor.at("/podMetricsEndpoints/0/tlsConfig");
    Command scraper =
        LocalCluster.tool("kubectl")
            .with(
                "--kubeconfig=/dev/null",
                "--server=https://" + tenant.field("/status/controlPlaneEndpoint"),
                "--certificate-authority=" + file(tls.at("/ca/secret")),
                "--client-certificate=" + file(tls.at("/cert/secret")),
                "--client-key=" + file(tls.path("keySecret")));
    assertThat(scraper.attempt("get", "--raw=/api/v1/secrets").refusal())
        .contains("User \"kamaji-metrics\" cannot list");
    assertThat(scraper.attempt("get", "--raw=/api/v1/namespaces/default/secrets/login").refusal())
        .contains("User \"kamaji-metrics\" cannot get");
  }

  /** What the Prometheus operator would make of one endpoint of the PodMonitor. */
  private static JsonNode job(JsonNode endpoint, Pod pod) {
    int port =
        pod.getSpec().getContainers().stream()
            .flatMap(container -> container.getPorts().stream())
            .filter(declared -> endpoint.path("port").asText().equals(declared.getName()))
            .findFirst()
            .orElseThrow()
            .getContainerPort();
    JsonNode tls = endpoint.path("tlsConfig");
    return Manifests.yaml(
        """
        job_name: %s
        scheme: %s
        scrape_interval: 5s
        static_configs: [{targets: ["%s:%d"]}]
        tls_config: {server_name: %s, ca_file: %s, cert_file: %s, key_file: %s}
        relabel_configs: %s
        """
            .formatted(
                endpoint.path("port"),
                endpoint.path("scheme"),
                pod.getStatus().getPodIP(),
                port,
                tls.path("serverName"),
                file(tls.at("/ca/secret")),
                file(tls.at("/cert/secret")),
                file(tls.path("keySecret")),
                endpoint.path("relabelings").toString().replace("targetLabel", "target_label")));
  }

  private static String manifest() {
    return TestHost.read(Path.of("kubernetes/samples/tenant-of-a-class.yaml"))
        .replace("className: production", "className: " + namespace.name());
  }

  private static Path file(JsonNode entry) {
    return namespace.kubectl().secretFile(entry.path("name").asText(), entry.path("key").asText());
  }

  private Kubectl grant(String... flags) {
    return Kubectl.of(LocalCluster.scratchFile(plugin.with("kubeconfig", "shop").run(flags)));
  }
}
