package io.kamaji.it.storage;

import static io.kamaji.it.support.Eventually.eventually;
import static io.kamaji.it.support.Resources.DATASTORES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.MariaDb;
import io.kamaji.it.support.store.Nats;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.StoreServer;
import io.kamaji.it.support.store.StoreServer.Security;
import io.kamaji.it.support.store.TenantSession;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import io.kamaji.value.SecretData;
import io.nats.client.api.StreamConfiguration;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tenants on stores that are set up as managed services are, with kine as the operator runs it. */
class ManagedStoreTenantsIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  @RegisterExtension final TemporaryStore store = new TemporaryStore(SANDBOX);

  @Test
  void onCloudSqlTheCertificateIsNotForTheEndpointsName() {
    try (Postgres server = new Postgres(Security.MUTUAL_TLS)) {
      create(
          Manifests.merged(
              server.spec(), "{endpoints: ['localhost:%d']}".formatted(server.address().port())));
      assertThat(awaitUnreachable()).containsIgnoringCase("hostname");

      DATASTORES.patch(store.name, "{spec: {tlsConfig: {sslMode: verify-ca}}}");

      TestTenant tenant = store.settledTenant();
      assertThat(kine(tenant).toString()).contains("sslmode=verify-ca");
      assertKineServes(tenant);

      ObjectNode otherCa = Json.object();
      StoreServer.inline(
          otherCa, "/spec/tlsConfig/certificateAuthority/certificate", Etcd.CA.certificatePem());
      DATASTORES.patch(store.name, otherCa);
      assertThat(awaitUnreachable()).contains("SSL");
    }
  }

  @Test
  @Tag("slow")
  void aPasswordPolicyTakesNewPasswordsAndAnOldOneCanBeRotated() {
    try (MariaDb server = new MariaDb(MariaDb.ORACLE, Security.PLAIN, TestHost.LOOPBACK)) {
      server.query(
          "",
          """
          INSTALL COMPONENT 'file://component_validate_password';
          SET GLOBAL validate_password.policy = STRONG, GLOBAL validate_password.mixed_case_count = 2;
          """);
      store.add(server.spec());
      assertKineServes(store.settledTenant());

      TestTenant tenant =
          SANDBOX.create(
              Manifests.tenant(
                  "older",
                  "{dataStoreUsername: older, controlPlane: {deployment: {replicas: 0}}}"));
      tenant.awaitWaiting("Sleeping");
      SecretData earlier =
          tenant.secret("datastore-config").with("DB_PASSWORD", UUID.randomUUID().toString());
      SANDBOX.secrets.patch(tenant.name() + "-datastore-config", Manifests.dataPatch(earlier));
      tenant.patch("{spec: {dataStore: " + store.name + "}}");
      eventually(
          () ->
              assertThat(tenant.awaitWaiting("MigrationWaiting"))
                  .contains("policy", "certs.kamaji.clastix.io/rotate"));
      assertThat(tenant.secret("datastore-config")).isEqualTo(earlier);

      tenant.rotate("datastore-config");

      eventually(
          () -> {
            tenant.finishRollout();
            assertThat(tenant.get().at("/status/storage/migration/phase").asText())
                .isEqualTo("Completed");
          });
    }
  }

  @Test
  @Tag("slow")
  void aUserThatIsTooLongForMySqlIsNamedAsWhatStopsAMove() {
    try (MariaDb server = new MariaDb(MariaDb.ORACLE, Security.PLAIN, TestHost.LOOPBACK)) {
      store.add(server.spec());
      TestTenant tenant =
          SANDBOX.create(Manifests.tenant("long", "{controlPlane: {deployment: {replicas: 0}}}"));
      tenant.awaitWaiting("Sleeping");

      tenant.patch("{spec: {dataStore: " + store.name + "}}");

      eventually(
          () -> assertThat(tenant.awaitWaiting("MigrationWaiting")).contains("32 characters"));
      assertThat(tenant.awaitWaiting("MigrationWaiting"))
          .doesNotContain("annotate")
          .contains("has 36", "restore a backup");
    }
  }

  @Test
  @Tag("slow")
  void mySql57TakesNoTenant() {
    try (MariaDb server = new MariaDb(MariaDb.OLD_ORACLE, Security.PLAIN, TestHost.LOOPBACK)) {
      create(server.spec());
      DATASTORES.awaitCondition(store.name, DataStoreStatus.REACHABLE, "Reachable");

      assertThat(DATASTORES.get(store.name).at("/status/ready").asBoolean()).isFalse();
      eventually(
          () ->
              assertThat(SANDBOX.tenants.tryCreate(store.tenant()).refusal())
                  .contains("MySQL 5.7", "8.0"));
    }
  }

  @Test
  @Tag("slow")
  void kineStartsAgainAfterAnEditOfItsNatsStream() {
    List<Nats> cluster = Nats.cluster();
    try {
      Nats nats = cluster.get(0);
      store.add(nats.spec());
      TestTenant tenant = store.settledTenant();
      assertThat(kine(tenant).toString()).doesNotContain("replicas");

      editStream(
          nats,
          tenant,
          settings -> settings.replicas(3).maxBytes(1 << 30).maxAge(Duration.ofDays(1)));

      eventually(() -> assertThat(kine(tenant).toString()).contains("&replicas=3"));
      assertKineServes(tenant);

      JsonNode before = kine(tenant);
      SANDBOX.restartOperator(() -> cluster.forEach(Nats::close));
      tenant.awaitWaiting("DataStoreUnreachable");
      assertThat(kine(tenant)).isEqualTo(before);
    } finally {
      cluster.forEach(Nats::close);
    }
  }

  private static void editStream(
      Nats nats, TestTenant tenant, UnaryOperator<StreamConfiguration.Builder> edit) {
    nats.asAdmin(
        connection -> {
          var streams = connection.jetStreamManagement();
          StreamConfiguration present =
              streams.getStreamInfo("KV_" + tenant.schema()).getConfiguration();
          return streams.updateStream(edit.apply(StreamConfiguration.builder(present)).build());
        });
  }

  private static void assertKineServes(TestTenant tenant) {
    try (TenantSession session = TenantSession.throughKineOf(tenant, kine(tenant))) {
      session.put("pods/a", "value");
      assertThat(session.get("pods/a")).isEqualTo("value");
    }
  }

  private static JsonNode kine(TestTenant tenant) {
    return SANDBOX.deployments.get(tenant.name()).at("/spec/template/spec/initContainers/0");
  }

  private void create(JsonNode spec) {
    DATASTORES.create(
        Manifests.dataStore(store.name, SANDBOX.namespace, store.name, List.of())
            .set("spec", spec));
  }

  private String awaitUnreachable() {
    return DATASTORES
        .awaitCondition(store.name, DataStoreStatus.REACHABLE, "Unreachable")
        .path("message")
        .asText();
  }
}
