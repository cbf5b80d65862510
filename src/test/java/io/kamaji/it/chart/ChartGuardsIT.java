package io.kamaji.it.chart;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Crds;
import io.kamaji.it.support.Helm;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the charts and the operator do so that an upgrade or a rollback takes nothing away. */
class ChartGuardsIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.empty();

  private static final String SCHEMA = "/spec/versions/0/schema/openAPIV3Schema";
  private static final String LATER_FIELD = SCHEMA + "/properties/spec/properties/laterGuard";

  @AfterEach
  void restore() {
    Crds.install();
  }

  @Test
  void theChartOfCrdsRendersThemAllFromItsOwnFolder() {
    List<JsonNode> rendered =
        Stream.of(Helm.template(Helm.fetched(Helm.CRD_CHART)).text().split("(?m)^---$", -1))
            .filter(document -> document.contains("kind:"))
            .map(Manifests::yaml)
            .toList();

    assertThat(rendered.stream().map(Manifests::nameOf))
        .containsExactlyInAnyOrderElementsOf(
            Crds.all().stream()
                .map(Manifests::nameOf)
                .filter(name -> name.endsWith(".kamaji.clastix.io"))
                .toList());
    assertThat(rendered).allMatch(crd -> crd.equals(Crds.named(Manifests.nameOf(crd))));
  }

  @Test
  void nothingThatIsDeployedIsALink() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("deploy"))) {
      assertThat(files.filter(Files::isSymbolicLink)).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "kamaji-crds, definitions/tenantcontrolplanes.kamaji.clastix.io.yaml",
    "kamaji, monitoring/alerts.yaml",
    "kamaji, monitoring/dashboard.json"
  })
  void aChartThatLacksAFileFailsToRender(String chart, String file) throws IOException {
    Path copy = Helm.fetched(Helm.CHART.resolveSibling(chart));
    Files.deleteIfExists(copy.resolve(file));

    assertThat(
            Helm.template(copy, "--set=prometheusRule.enabled=true,grafanaDashboard.enabled=true")
                .refusal())
        .contains(file);
  }

  @Test
  void neitherTheOperatorNorTheChartReplacesALaterCrd() {
    makeLater(Crds.TENANT);
    SANDBOX.tenants.create(Manifests.merged(Manifests.tenant("guarded"), TestTenant.PAUSE));
    eventually(() -> SANDBOX.tenants.patch("guarded", "{spec: {laterGuard: true}}"));

    SANDBOX.start("--leader-elect=false").close();

    assertThat(Resources.CRDS.get(Crds.TENANT).at(LATER_FIELD).isObject()).isTrue();
    assertThat(SANDBOX.tenants.get("guarded").at("/spec/laterGuard").asBoolean()).isTrue();
    assertThat(Helm.templateIn(SANDBOX.namespace, Helm.CRD_CHART).refusal())
        .contains(Crds.TENANT, "newer");
  }

  /**
   * The first release's CRDs have no revision, and its operator installs them whatever it finds.
   */
  @Test
  void theApiServerRefusesAnEarlierCrdFromAnyone() {
    String guard = Helm.template(Helm.CHART, "--show-only=templates/crd-guard.yaml").text();
    JsonNode firstRelease = Manifests.yaml("[{op: remove, path: " + SCHEMA + "/title}]");
    ApiServer.kubectl(guard, "create", "--filename=-").text();
    try {
      eventually(() -> assertThat(tryPatch(firstRelease).refusal()).contains("installCRDs=false"));
      Resources.CRDS.patch(Crds.DATASTORE, "{metadata: {annotations: {other: edit}}}");
      makeLater(Crds.DATASTORE);

      JsonNode present =
          Json.parse(
              "[{\"op\": \"replace\", \"path\": \"/spec\", \"value\": %s}]"
                  .formatted(Crds.named(Crds.DATASTORE).path("spec")));
      assertThat(tryPatch(present).refusal()).contains("older");
      assertThat(tryPatch(Crds.CONTROL_PLANE, firstRelease).refusal()).contains("older");
      tryPatch(Crds.CONTROL_PLANE, kamajisProvider()).accepted();
      assertThat(guard).contains("helm.sh/resource-policy: keep");
    } finally {
      ApiServer.kubectl(guard, "delete", "--filename=-").text();
      eventually(() -> tryPatch(firstRelease).accepted());
    }
  }

  @Test
  void helmRefusesASmallerSizeOrAnotherNameForARunningEtcd() {
    String one = "--set=kamaji-etcd.replicas=1";
    String namespace = "--namespace=" + SANDBOX.namespace;
    ApiServer.kubectl(
            Helm.template(Helm.CHART, one, namespace, "--show-only=templates/etcd.yaml").text(),
            "create",
            "--filename=-")
        .text();
    SANDBOX
        .in("/apis/apps/v1", "statefulsets")
        .patch(
            "kamaji-etcd",
            "{metadata: {annotations: {meta.helm.sh/release-name: kamaji, meta.helm.sh/release-namespace: %s}}, spec: {replicas: 2}}"
                .formatted(SANDBOX.namespace));

    assertThat(Helm.templateIn(SANDBOX.namespace, Helm.CHART).text()).contains("StatefulSet");
    assertThat(Helm.templateIn(SANDBOX.namespace, Helm.CHART, one).refusal())
        .contains("kamaji-etcd.replicas", "back to 2");
    assertThat(
            Helm.templateIn(
                    SANDBOX.namespace, Helm.CHART, one, "--set=kamaji-etcd.fullnameOverride=other")
                .refusal())
        .contains("kamaji-etcd.fullnameOverride");
  }

  @Test
  void everyAlertFiresInItsTest() {
    CommandResult.of(
            List.of(
                TestHost.tool("promtool"), "test", "rules", "deploy/monitoring/alerts_test.yaml"),
            "")
        .text();
  }

  /** Its CRD has only one of our versions, and no revision. */
  private static JsonNode kamajisProvider() {
    int unstored =
        Crds.named(Crds.CONTROL_PLANE).at("/spec/versions/0/storage").asBoolean() ? 1 : 0;
    return Manifests.yaml(
        "[{op: remove, path: /spec/versions/%d}, {op: remove, path: %s/title}]"
            .formatted(unstored, SCHEMA));
  }

  private static Http.Answer tryPatch(JsonNode patch) {
    return tryPatch(Crds.DATASTORE, patch);
  }

  private static Http.Answer tryPatch(String crd, JsonNode patch) {
    return ApiServer.HTTP.send(
        "PATCH",
        Resources.CRDS.path() + "/" + crd + "?dryRun=All",
        "application/json-patch+json",
        patch.toString());
  }

  private static void makeLater(String crd) {
    Resources.CRDS.patch(
        crd,
        "[{op: add, path: %s/title, value: Revision 100000}, {op: add, path: %s, value: {type: boolean}}]"
            .formatted(SCHEMA, LATER_FIELD));
  }
}
