package io.kamaji.it.admission;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.Webhooks;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.StoreServer;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Edits that would hide a tenant's objects, or drop a protection by leaving it out. */
class ProtectedEditsIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final Etcd OWN = Etcd.shared(Etcd.CURRENT);
  private static final Etcd SECOND = Etcd.shared(Etcd.OLD);
  private static final String CONFIG_MAPS =
      "{dataStoreOverrides: [{resource: /configmaps, dataStore: %s}]}";
  private static final String FLAGS =
      "{controlPlane: {deployment: {extraArgs: {apiServer: [%s]}}}}";

  private static TestTenant neighbour;
  private static String neighboursPods;

  private final String name = TestHost.uniqueName("tenant");

  @BeforeAll
  static void addStoresAndANeighbour() {
    SANDBOX.addDataStore("second", SECOND.spec());
    neighbour = SANDBOX.settledTenant("neighbour");
    neighboursPods = pods(neighbour);
  }

  @AfterEach
  void theNeighbourIsUnchanged() {
    assertThat(pods(neighbour)).isEqualTo(neighboursPods);
  }

  @Test
  void aNewOverrideIsRefusedByAdmissionAndByThePass() {
    TestTenant tenant = withMarker(OWN, "{}");
    String before = pods(tenant);

    assertThat(refusalOf(CONFIG_MAPS.formatted("second")))
        .contains("spec.dataStoreOverrides", "/configmaps");

    tenant.patch(Webhooks.UNCHECKED);
    tenant.patch("{spec: " + CONFIG_MAPS.formatted("second") + "}");
    eventually(() -> assertThat(isCurrent(tenant)).isTrue());
    assertThat(pods(tenant)).isEqualTo(before);
    assertThat(tenant.awaitWaiting("InvalidSpec")).contains("/configmaps");
    assertThat(SECOND.users()).doesNotContain(tenant.schema());
    assertThat(OWN.keys(marker(tenant))).hasSize(1);

    tenant.patch("{metadata: {labels: {unchecked: null}}}");
    tenant.patch("{spec: {dataStoreOverrides: null}}");
    tenant.awaitSettled();
    assertThat(pods(tenant)).isEqualTo(before);
  }

  @Test
  void anOverrideIsNeitherDroppedNorSentElsewhereWithoutConsentToThatVeryChange() {
    try (Etcd third = new Etcd(Etcd.CURRENT)) {
      SANDBOX.addDataStore(name, third.spec());
      TestTenant tenant = withMarker(SECOND, CONFIG_MAPS.formatted("second"));

      assertThat(refusalOf(CONFIG_MAPS.formatted(name))).contains("/configmaps");
      String consent =
          Pattern.compile("kamaji.clastix.io/accept-hidden-objects=[a-z0-9-]+")
              .matcher(refusalOf("{dataStoreOverrides: null}"))
              .results()
              .map(MatchResult::group)
              .findFirst()
              .orElseThrow();
      ApiServer.kubectl("", "annotate", "-n", SANDBOX.namespace, "tcp", name, consent).text();

      assertThat(refusalOf(CONFIG_MAPS.formatted(name))).contains("/configmaps");
      tenant.patch("{spec: {dataStoreOverrides: null}}");
      tenant.awaitSettled();
      assertThat(pods(tenant)).doesNotContain("--etcd-servers-overrides");
      assertThat(SECOND.keys(marker(tenant))).hasSize(1);
    }
  }

  @Test
  void eventsAndLeasesMayMove() {
    TestTenant tenant = withMarker(OWN, "{}");

    tenant.patch(
        "{spec: {dataStoreOverrides: [{resource: /events, dataStore: second},"
            + " {resource: coordination.k8s.io/leases, dataStore: second}]}}");

    tenant.awaitSettled();
    assertThat(pods(tenant)).contains("/events#", "coordination.k8s.io/leases#");
  }

  @Test
  void theFlagsThatHideObjectsAreRefusedToo() {
    withMarker(OWN, FLAGS.formatted("--encryption-provider-config=/own.yaml"));

    assertThat(refusalOf(FLAGS.formatted("--v=2"))).contains("--encryption-provider-config");
    assertThat(
            refusalOf(
                FLAGS.formatted(
                    "--encryption-provider-config=/own.yaml,"
                        + " '--etcd_servers_overrides=/pods#https://localhost:1'")))
        .contains("--etcd-servers-overrides", "/pods");
  }

  @Test
  void soIsAnotherPrefixOnKine() {
    try (Postgres server = new Postgres(StoreServer.Security.PLAIN)) {
      SANDBOX.addDataStore("sql", server.spec());
      SANDBOX.create(Manifests.tenant(name, "{dataStore: sql}")).awaitSettled();

      assertThat(refusalOf(FLAGS.formatted("--etcd-prefix=/other"))).contains("--etcd-prefix");
      SANDBOX.tenants.erase(name);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "encryption | {enabled: true} | null",
        "encryption | {enabled: true} | {enabled: null}",
        "dataStoreDeletionPolicy | Retain | null",
        "networkPolicy | {enabled: true} | null",
        "audit | {level: Metadata} | null"
      })
  void aProtectionCannotBeLeftOutEvenWithNoWebhook(String field, String on, String omitted) {
    SANDBOX.create(
        Manifests.merged(
            Manifests.merged(
                Manifests.tenant(name, "{%s: %s}".formatted(field, on)), TestTenant.PAUSE),
            Webhooks.UNCHECKED));

    assertThat(refusalOf("{%s: %s}".formatted(field, omitted))).contains(field);
    assertThat(SANDBOX.tenants.tryPatch(name, Manifests.yaml("{spec: null}")).refusal())
        .contains("spec cannot be removed");
  }

  @Test
  void aTenantThatIsCreatedAgainWithoutTheSectionStaysEncrypted() {
    TestTenant tenant = withMarker(OWN, "{encryption: {enabled: true}}");
    String key = goal(tenant);

    SANDBOX.create(
        loseAllButSecrets(
            tenant,
            "{metadata: {annotations: {kamaji.clastix.io/encrypted: null}}, spec: {encryption:"
                + " null}}"));

    tenant.awaitSettled();

    assertThat(pods(tenant)).contains("--encryption-provider-config");
    assertThat(goal(tenant)).isEqualTo(key);
    assertThat(OWN.keys(marker(tenant))).hasSize(1);

    tenant.patch("{spec: {encryption: {}}}");
    tenant.awaitSettled();
    assertThat(goal(tenant)).isEqualTo(key);
    tenant.patch("{spec: {encryption: {enabled: false}}}");
    eventually(() -> assertThat(goal(tenant)).isEmpty());
  }

  @Test
  void aTenantThatIsCreatedAgainWithoutItsOverrideGetsNoPods() {
    TestTenant tenant = withMarker(SECOND, CONFIG_MAPS.formatted("second"));
    OWN.run("put", "/" + tenant.schema() + "/namespaces/default", "kept");
    eventually(() -> assertThat(tenant.secret("datastore-claim").has("layout")).isTrue());

    JsonNode older = loseAllButSecrets(tenant, "{spec: {dataStoreOverrides: null}}");

    SANDBOX.create(older);

    assertThat(tenant.awaitWaiting("InvalidSpec")).contains("/configmaps");
    assertThat(SANDBOX.deployments.exists(name)).isFalse();
    assertThat(refusalOf("{kubernetes: {version: v1.33.5}}")).contains("/configmaps");
    tenant.patch("{spec: " + CONFIG_MAPS.formatted("second") + "}");
    tenant.awaitSettled();
    assertThat(SECOND.keys(marker(tenant))).hasSize(1);
  }

  @Test
  void norDoesOneThatIsCreatedAgainWithAnOverrideThatItNeverHad() {
    TestTenant tenant = withMarker(OWN, "{}");
    SANDBOX.awaitEarlierPasses();
    JsonNode newer = loseAllButSecrets(tenant, "{spec: " + CONFIG_MAPS.formatted("second") + "}");

    SANDBOX.create(Manifests.merged(newer, Webhooks.UNCHECKED));

    assertThat(tenant.awaitWaiting("InvalidSpec")).contains("/configmaps");
    assertThat(SANDBOX.deployments.exists(name)).isFalse();
    assertThat(OWN.keys(marker(tenant))).hasSize(1);
  }

  @Test
  void podsAreNeverGivenTheEndpointOfASecondEtcd() {
    SANDBOX.addDataStore(name, OWN.spec());
    TestTenant tenant = withMarker(OWN, "{dataStore: " + name + "}");
    String before = pods(tenant);
    JsonNode generation = SANDBOX.deployments.get(name).at("/metadata/generation");
    String endpoints = "{spec: {endpoints: [%s]}}";

    try (Etcd empty = new Etcd(Etcd.CURRENT)) {
      Resources.DATASTORES.patch(
          name, endpoints.formatted("'%s', '%s'".formatted(empty.address, OWN.address)));

      assertThat(
              Resources.DATASTORES
                  .awaitCondition(name, DataStoreStatus.REACHABLE, "Unreachable")
                  .path("message")
                  .asText())
          .contains("different etcd clusters", empty.address.toString(), OWN.address.toString());
      tenant.awaitWaiting("DataStoreUnreachable");
      assertThat(empty.keys("")).isEmpty();
      assertThat(empty.users()).isEmpty();
    }

    Resources.DATASTORES.patch(name, endpoints.formatted("'" + OWN.address + "'"));
    tenant.awaitSettled();
    assertThat(pods(tenant)).isEqualTo(before);
    assertThat(SANDBOX.deployments.get(name).at("/metadata/generation")).isEqualTo(generation);
    assertThat(OWN.keys(marker(tenant))).hasSize(1);
  }

  private TestTenant withMarker(Etcd store, String spec) {
    TestTenant tenant = SANDBOX.create(Manifests.tenant(name, spec));
    tenant.awaitSettled();
    store.run("put", marker(tenant), "kept");
    return tenant;
  }

  /** Gives an older manifest of the tenant, which differs as the patch says. */
  private JsonNode loseAllButSecrets(TestTenant tenant, String difference) {
    JsonNode older = Manifests.merged(Manifests.backupOf(tenant.get()), difference);
    tenant.patch(TestTenant.PAUSE);
    SANDBOX.tenants.erase(name);
    SANDBOX.deployments.erase(name);
    SANDBOX.services.erase(name);
    SANDBOX.networkPolicies.erase(name);
    SANDBOX.configMaps.deleteLabelled("kamaji.clastix.io/name=" + name);
    tenant
        .secrets()
        .forEach(
            secret ->
                SANDBOX.secrets.patch(
                    Manifests.nameOf(secret), "{metadata: {ownerReferences: null}}"));

    return older;
  }

  private String refusalOf(String spec) {
    return SANDBOX.tenants.tryPatch(name, Manifests.yaml("{spec: " + spec + "}")).refusal();
  }

  private static boolean isCurrent(TestTenant tenant) {
    JsonNode object = tenant.get();
    return Manifests.condition(object, "Ready")
        .path("observedGeneration")
        .equals(object.at("/metadata/generation"));
  }

  private static String marker(TestTenant tenant) {
    return "/" + tenant.schema() + "/configmaps/default/marker";
  }

  private static String goal(TestTenant tenant) {
    return Json.parse(tenant.secret("encryption-config").text("state")).path("goal").asText();
  }

  private static String pods(TestTenant tenant) {
    return SANDBOX.deployments.get(tenant.name()).at("/spec/template").toString();
  }
}
