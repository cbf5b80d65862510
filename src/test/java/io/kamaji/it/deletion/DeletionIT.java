package io.kamaji.it.deletion;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.StoreServer;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import io.kamaji.value.SecretData;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Deletion that ends: with the data kept, with the store away, and with the Secrets gone first. */
class DeletionIT {
  private static final String ABANDON =
      "{metadata: {annotations: {kamaji.clastix.io/abandon-data: 'true'}}}";

  @RegisterExtension static final Sandbox sandbox = Sandbox.withOperator();

  private final Etcd etcd = Etcd.shared(Etcd.CURRENT);

  @Test
  void retainedDataComesBackFromTheRecordEvenIfTheSecretsWentFirst() {
    TestTenant tenant =
        sandbox.create(Manifests.tenant("retained", "{dataStoreDeletionPolicy: Retain}"));
    tenant.awaitSettled();
    String schema = tenant.schema();
    String record = recordOf(tenant);
    SecretData ca = tenant.secret("ca");
    write(schema).text();

    List<JsonNode> secrets = tenant.secrets();
    sandbox.secrets.erase("retained-ca");
    tenant.awaitWaiting("KeyMissing");
    sandbox.tenants.delete(tenant.name());
    sandbox.tenants.awaitGone(tenant.name());

    assertThat(etcd.keys("/" + schema + "/")).containsExactly("/" + schema + "/kept");
    write(schema).refusal();
    JsonNode report = sandbox.configMaps.get(record).path("data");
    assertThat(report.path("schema").asText()).isEqualTo(schema);
    assertThat(report.path("dataStores").asText()).contains("default", "Retained");

    // This API server has no garbage collector.
    secrets.forEach(secret -> sandbox.secrets.erase(Manifests.nameOf(secret)));
    sandbox.services.erase(tenant.name());
    sandbox.networkPolicies.erase(tenant.name());
    sandbox.configMaps.names().stream()
        .filter(name -> name.startsWith("retained-"))
        .forEach(sandbox.configMaps::erase);
    SecretData kept = sandbox.secret(record);
    kept.encoded().keySet().stream()
        .filter(key -> key.startsWith("secret."))
        .forEach(key -> sandbox.secrets.create(Json.parse(kept.text(key))));
    TestTenant restored = sandbox.create(Json.parse(kept.text("tenant.json")));
    restored.awaitSettled();

    assertThat(restored.schema()).isEqualTo(schema);
    assertThat(restored.secret("ca")).isEqualTo(ca);
    assertThat(etcd.asUser(schema, "get", "/" + schema + "/kept").text()).contains("data");
  }

  @Test
  void goingBackToDeleteLeavesNoKeysBehind() {
    TestTenant tenant =
        sandbox.create(Manifests.tenant("undecided", "{dataStoreDeletionPolicy: Retain}"));
    tenant.awaitSettled();
    String schema = tenant.schema();
    String record = recordOf(tenant);
    assertThat(sandbox.secrets.exists(record)).isTrue();
    write(schema).text();

    tenant.patch("{spec: {dataStoreDeletionPolicy: Delete}}");
    sandbox.tenants.delete(tenant.name());
    sandbox.tenants.awaitGone(tenant.name());

    assertThat(etcd.keys("/" + schema + "/")).isEmpty();
    assertThat(sandbox.secrets.exists(record)).isFalse();
    assertThat(sandbox.configMaps.exists(record)).isFalse();
  }

  @Test
  void aStoreThatIsAwayHoldsOnlyItsOwnUntilItIsBackOrTheDataIsAbandoned() {
    try (Postgres server = new Postgres(StoreServer.Security.PLAIN)) {
      sandbox.addDataStore("away", server.spec());
      TestTenant patient = sandbox.create(Manifests.tenant("patient", "{dataStore: away}"));
      TestTenant hasty = sandbox.create(Manifests.tenant("hasty", "{dataStore: away}"));
      patient.awaitSettled();
      hasty.awaitSettled();
      String removed = patient.schema();
      String left = hasty.schema();
      String record = recordOf(hasty);

      server.stop();
      for (TestTenant tenant : List.of(patient, hasty)) {
        sandbox.tenants.delete(tenant.name());
        assertThat(tenant.awaitWaiting("DataStoreUnreachable"))
            .contains("kamaji.clastix.io/abandon-data=true", "away");
      }
      TestTenant other = sandbox.settledTenant("other");
      sandbox.tenants.delete(other.name());
      sandbox.tenants.awaitGone(other.name());

      hasty.patch(ABANDON);
      sandbox.tenants.awaitGone(hasty.name());
      JsonNode report = sandbox.configMaps.get(record).path("data");
      assertThat(report.path("tenant").asText()).isEqualTo(sandbox.namespace + "/hasty");
      assertThat(report.path("schema").asText()).isEqualTo(left);
      assertThat(report.path("dataStores").asText())
          .contains("away", server.address().toString(), "Abandoned");
      assertThat(sandbox.tenants.exists(patient.name())).isTrue();

      server.start();
      sandbox.tenants.awaitGone(patient.name());
      assertThat(server.query("", "SELECT datname FROM pg_database"))
          .contains(left)
          .doesNotContain(removed);
    }
  }

  @Test
  void theAnnotationAbandonsNothingThatCanBeRemoved() {
    TestTenant tenant = sandbox.settledTenant("careful");
    String schema = tenant.schema();
    String record = recordOf(tenant);
    write(schema).text();

    tenant.patch(ABANDON);
    sandbox.tenants.delete(tenant.name());
    sandbox.tenants.awaitGone(tenant.name());

    assertThat(etcd.keys("/" + schema + "/")).isEmpty();
    assertThat(sandbox.configMaps.exists(record)).isFalse();
  }

  @Test
  void aNamespaceMayLoseItsStoresKeysFirstEvenWhileNoOperatorRuns() {
    String team = TestHost.uniqueName("team");
    Resources.NAMESPACES.create(Manifests.yaml("{metadata: {name: " + team + "}}"));
    Resources secrets = new Resources("/api/v1/namespaces/" + team + "/secrets");
    Resources tenants =
        new Resources(
            "/apis/kamaji.clastix.io/v1alpha1/namespaces/" + team + "/tenantcontrolplanes");
    secrets.create(Manifests.secret("keys", Manifests.storeKeys()));
    JsonNode store =
        Resources.DATASTORES.create(Manifests.dataStore(team, team, "keys", List.of(etcd.address)));
    String spare = "datastore-keys-" + store.at("/metadata/uid").asText();
    String schema =
        tenants
            .create(Manifests.tenant("own", "{dataStore: " + team + "}"))
            .at("/metadata/uid")
            .asText();
    tenants.awaitCondition("own", "Ready", "Starting");
    sandbox.secrets.awaitHolding(spare, "{}");
    write(schema).text();

    sandbox.restartOperator(
        () -> {
          secrets.eraseAll();
          tenants.delete("own");
        });

    tenants.awaitGone("own");
    assertThat(etcd.keys("/" + schema + "/")).isEmpty();
    assertThat(etcd.users()).doesNotContain(schema);
    sandbox.secrets.awaitGone(spare);
  }

  private CommandResult write(String schema) {
    return etcd.asUser(schema, "put", "/" + schema + "/kept", "data");
  }

  private static String recordOf(TestTenant tenant) {
    return "left-data-" + tenant.get().at("/metadata/uid").asText();
  }
}
