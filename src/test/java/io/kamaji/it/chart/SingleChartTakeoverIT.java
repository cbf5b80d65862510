package io.kamaji.it.chart;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Helm;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Helm upgrades a release of Kamaji's chart 1.0.0, which holds its etcd itself. */
class SingleChartTakeoverIT {
  /** A cluster of its own, since nothing answers the release's webhooks. */
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.emptyElsewhere();

  private static final String KAMAJIS = "src/test/resources/takeover/single-chart";
  private static final String TRUST = "--set=kamaji-etcd.datastore.sharedByTrustedParties=";
  private static final Resources STATEFUL_SETS = SANDBOX.in("/apis/apps/v1", "statefulsets");
  private static final Resources STORES = Resources.DATASTORES.on(SANDBOX.server.http());

  @BeforeAll
  static void doTheWorkOfItsJobs() {
    Stream.of("etcd-certs", "root-client-certs")
        .forEach(name -> SANDBOX.secrets.create(Manifests.secret(name, Manifests.storeKeys())));
  }

  @AfterEach
  void uninstall() {
    Helm.runIn(SANDBOX, "uninstall", "kamaji", "--ignore-not-found").text();
    Stream.of(STATEFUL_SETS, STORES, SANDBOX.services, SANDBOX.networkPolicies)
        .forEach(Resources::eraseAll);
  }

  @Test
  void itsEtcdIsKeptThroughTheTakeoverLaterUpgradesAndAnUninstall() {
    install("--server-side=false", "--set=etcd.image.repository=mirror.example/etcd");
    List<JsonNode> before = etcd();

    upgrade("--reuse-values", TRUST + false).text();

    assertTakenOver(before);
    upgrade("--reuse-values").text();
    assertTakenOver(before);

    upgrade("--reuse-values", "--set=kamaji-etcd.image.tag=v3.5.33").text();
    assertThat(STATEFUL_SETS.get("etcd").at("/spec/template/spec/containers/0/image").asText())
        .isEqualTo("mirror.example/etcd:v3.5.33");

    List<JsonNode> upgraded = etcd();
    Helm.runIn(SANDBOX, "uninstall", "kamaji").text();
    assertThat(etcd()).isEqualTo(upgraded);
    assertThat(SANDBOX.services.names()).containsExactly("etcd");
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"--reset-then-reuse-values", "--reset-values"})
  void itIsKeptWhicheverValuesArePassedAndOnTheWayBack(String values) {
    install("--set=etcd.persistence.size=20Gi,cfssl.image.tag=v1");
    List<JsonNode> before = etcd();

    upgrade(values, TRUST + false).text();

    assertTakenOver(before);
    Helm.runIn(SANDBOX, "rollback", "kamaji", "1").text();
    assertThat(etcd()).isEqualTo(before);
    assertThat(managerFlags()).containsExactly("manager", "--datastore=default");
  }

  /** The DataStore is a hook of that chart, so no release can change it. */
  @Test
  void theAdviceOnTrustLeadsToATakeover() {
    install();

    assertThat(upgrade("--reset-then-reuse-values").refusal())
        .contains("sharedByTrustedParties", "3.5.6")
        .doesNotContain("%!", "fullnameOverride");
    assertThat(upgrade(TRUST + true).refusal())
        .contains(
            "kubectl annotate --overwrite datastore default "
                + StoreAnnotations.SHARED_BY_TRUSTED_PARTIES
                + "=true");
    STORES.patch(
        "default",
        "{metadata: {annotations: {%s: 'true'}}}"
            .formatted(StoreAnnotations.SHARED_BY_TRUSTED_PARTIES));

    upgrade("--dry-run=server", TRUST + true).text();
    upgrade("--dry-run=server").text();
    assertThat(upgrade("--set=kamaji-etcd.deploy=false").refusal())
        .contains("Helm would delete StatefulSet etcd");
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"--reuse-values", "--reset-then-reuse-values"})
  void aReleaseWithAStoreOfItsOwnGetsNoEtcd(String values) {
    install("--set=etcd.deploy=false,datastore.nameOverride=mine");
    JsonNode store = STORES.get("mine");

    upgrade(values).text();
    upgrade("--dry-run=server", values).text();

    assertThat(STATEFUL_SETS.names()).isEmpty();
    assertThat(STORES.list()).containsExactly(store);
    assertThat(managerFlags()).contains("--datastore=mine").noneMatch(arg -> arg.contains("etcd"));
  }

  @Test
  void itsDataStoreIsNeverPointedAtANewEtcd() {
    install("--set=etcd.deploy=false");

    assertThat(upgrade("--reset-values", "--take-ownership").refusal())
        .contains("DataStore default", "kamaji-etcd.deploy=false");
  }

  private static void assertTakenOver(List<JsonNode> before) {
    assertThat(etcd()).isEqualTo(before);
    assertThat(STATEFUL_SETS.names()).containsExactly("etcd");
    assertThat(SANDBOX.deployments.get("kamaji").toString()).doesNotContain("\"command\"");
    assertThat(managerFlags())
        .contains(
            "--datastore=default",
            "--bundled-etcd=etcd",
            "--bundled-etcd-cluster-domain=cluster.local",
            "--bundled-etcd-layout=self-signed",
            "--bundled-etcd-secret=ca=etcd-certs",
            "--bundled-etcd-secret=client=root-client-certs");
    JsonNode policy = SANDBOX.networkPolicies.get("etcd-members").path("spec");
    assertThat(policy.path("podSelector"))
        .isEqualTo(STATEFUL_SETS.get("etcd").at("/spec/selector"));
    assertThat(policy.findValuesAsText("port")).containsExactly("2380", "2381", "2379");
  }

  /** All that the members and the tenants depend on. */
  private static List<JsonNode> etcd() {
    return Stream.of(
            STATEFUL_SETS.get("etcd"),
            SANDBOX.services.get("etcd"),
            STORES.get("default"),
            SANDBOX.secrets.get("etcd-certs"),
            SANDBOX.secrets.get("root-client-certs"))
        .flatMap(
            object ->
                Stream.of(object.at("/metadata/uid"), object.path("spec"), object.path("data")))
        .toList();
  }

  private static List<String> managerFlags() {
    return Manifests.texts(
        SANDBOX.deployments.get("kamaji").at("/spec/template/spec/containers/0/args"));
  }

  private static void install(String... flags) {
    helm(Stream.of("install", "kamaji", KAMAJIS), flags).text();
  }

  private static CommandResult upgrade(String... flags) {
    return helm(
        Stream.of("upgrade", "kamaji", Helm.CHART.toString(), "--set=image.repository=ours"),
        flags);
  }

  private static CommandResult helm(Stream<String> command, String... flags) {
    return Helm.runIn(SANDBOX, Stream.concat(command, Stream.of(flags)).toArray(String[]::new));
  }
}
