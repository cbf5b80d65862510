package io.kamaji.it.storage;

import static io.kamaji.it.support.Eventually.eventually;
import static io.kamaji.it.support.Resources.DATASTORES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.datastore.Driver;
import io.kamaji.it.backup.BackupFixture;
import io.kamaji.it.driver.DriverContract;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.Nats;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.StoreServer;
import io.kamaji.it.support.store.StoreServer.Security;
import io.kamaji.it.support.store.TenantSession;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.TenantApiServer;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import io.kamaji.pki.Credential;
import io.kamaji.value.StoreNames;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What kubectl and the plugin show of a store that fails, and of the tenants on it. */
class StoreOutageIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  @RegisterExtension final TemporaryStore store = new TemporaryStore(SANDBOX);

  @Test
  void aServingTenantIsNotReadyUnderAnAlarmButStaysSoWhenOnlyTheOperatorIsLockedOut() {
    try (Etcd etcd = smallEtcd()) {
      TestTenant tenant = settledTenant();
      try (TenantApiServer api = new TenantApiServer(tenant, etcd)) {
        tenant.finishRollout();
        SANDBOX.tenants.awaitCondition(tenant.name(), "Ready", "Ready");

        etcd.fill();

        assertThat(writesTo(api)).isFalse();
        assertOutage(tenant, "AlarmRaised", "NOSPACE");

        etcd.free();
        SANDBOX.tenants.awaitCondition(tenant.name(), "Ready", "Ready");
        assertThat(row("datastore", store.name)).contains("true").doesNotContain("AlarmRaised");

        DATASTORES.patch(store.name, signingInAs(Certificates.client(Etcd.CA, "nobody")));

        awaitStoreNotReady("LoginRefused");
        eventually(() -> assertThat(status(tenant)).containsPattern("DataStoreReady +False.*root"));
        assertThat(writesTo(api)).isTrue();
        assertThat(row("tcp", tenant.name())).contains("Ready");
        assertThat(status(tenant)).doesNotContain("Blocked by");
        assertThat(tenant.events())
            .noneMatch(event -> event.path("reason").asText().equals("DataStoreUnreachable"));
      }
    }
  }

  @Test
  void aWrongPasswordShowsOnTheDataStoreAndHoldsANewTenant() {
    try (Postgres postgres = new Postgres(Security.PLAIN)) {
      store.add(postgres.spec());
      ObjectNode patch = Json.object();
      StoreServer.inline(patch, "/spec/basicAuth/password", "wrong");

      DATASTORES.patch(store.name, patch);

      awaitStoreNotReady("LoginRefused");
      TestTenant tenant =
          SANDBOX.create(Manifests.tenant("held", "{dataStore: " + store.name + "}"));
      tenant.awaitWaiting("DataStoreUnreachable");
      assertThat(row("tcp", tenant.name())).doesNotContain("Ready");
      assertThat(status(tenant)).containsPattern("Blocked by .*password authentication failed");
    }
  }

  @Test
  void anEditOfADataStoreWritesNoTenantsStatus() {
    Etcd etcd = Etcd.shared(Etcd.CURRENT);
    store.add(etcd.spec());
    TestTenant tenant = settledTenant();
    SANDBOX.awaitEarlierPasses();
    JsonNode before = tenant.get();

    DATASTORES.patch(store.name, signingInAs(Certificates.client(Etcd.CA, "root")));

    DATASTORES.awaitCondition(store.name, DataStoreStatus.REACHABLE, "Reachable");
    SANDBOX.awaitEarlierPasses();
    assertThat(tenant.get()).isEqualTo(before);
  }

  @Test
  @Tag("slow")
  void aFullEtcdLetsItsTenantsBeBackedUpMovedAwayAndDeleted() {
    BackupFixture backupFixture = new BackupFixture(SANDBOX);
    backupFixture.beforeAll(null);
    try (Etcd etcd = smallEtcd()) {
      MovingTenant leaving = tenantWithData(etcd);
      MovingTenant doomed = tenantWithData(etcd);
      etcd.fill();
      leaving.tenant().awaitWaiting("DataStoreNotWritable");
      SANDBOX.restartOperator(() -> {});

      assertThat(backupFixture.backUp(leaving.tenant().name()).at("/status/keys").asInt()).isOne();

      leaving.askFor(Sandbox.DEFAULT_STORE);
      leaving.awaitPhase("Stopping");
      leaving.letPodsStop();
      leaving.awaitPodsOn(Etcd.shared(Etcd.CURRENT));
      assertThat(leaving.keysIn(Etcd.shared(Etcd.CURRENT))).containsExactly("kept");
      assertThat(markIn(etcd, leaving)).isEqualTo("Switching");

      SANDBOX.tenants.delete(doomed.tenant().name());
      eventually(
          () -> {
            if (SANDBOX.deployments.exists(doomed.tenant().name())) {
              doomed.tenant().finishRollout();
            }
            assertThat(doomed.keysIn(etcd)).isEmpty();
          });

      etcd.free();
      SANDBOX.tenants.awaitGone(doomed.tenant().name());
      assertThat(leaving.write(etcd, "late").refusal()).contains("permission denied");
      leaving.tenant().patch("{spec: {controlPlane: {deployment: {replicas: 0}}}}");
      leaving.finishMove(Sandbox.DEFAULT_STORE);
      eventually(() -> assertThat(markIn(etcd, leaving)).isEqualTo("Copy"));
      assertThat(etcd.keys("kamaji/claims/user/")).hasSize(1);
    } finally {
      backupFixture.afterAll(null);
    }
  }

  @Test
  @Tag("slow")
  void anEtcdWithoutQuorumIsNamedAsTheCause() {
    try (Etcd etcd = smallEtcd()) {
      TestTenant tenant = settledTenant();
      tenant.finishRollout();

      etcd.run("member", "add", "absent", "--peer-urls=http://" + TestHost.freeAddress());

      assertOutage(tenant, "NoQuorum", "quorum");
    }
  }

  @Test
  @Tag("slow")
  void aReadOnlyPostgresIsNamedAsTheCause() {
    try (Postgres postgres = new Postgres(Security.PLAIN)) {
      store.add(postgres.spec());
      TestTenant tenant = settledTenant();
      tenant.finishRollout();

      postgres.query(
          "", "ALTER SYSTEM SET default_transaction_read_only = on; SELECT pg_reload_conf()");

      assertOutage(tenant, "ReadOnly", "read-only");
    }
  }

  @Test
  @Tag("slow")
  void aFullNatsAccountIsNamedAsTheCause() {
    try (Nats nats = Nats.withAccountOf(200_000)) {
      store.add(nats.spec());
      TestTenant tenant = settledTenant();
      tenant.finishRollout();

      try (TenantSession kine =
          TenantSession.throughKine(nats, nats.kineEndpoint(nats.admin(), tenant.schema()))) {
        eventually(
            () ->
                kine.tryPut(TestHost.uniqueName("pods/"), DriverContract.noise(0, 8000)).refusal());
      }

      assertOutage(tenant, "StorageFull", "200000 bytes");
    }
  }

  private void assertOutage(TestTenant tenant, String storeReason, String cause) {
    awaitStoreNotReady(storeReason);
    assertThat(tenant.awaitWaiting("DataStoreNotWritable")).contains(store.name, cause);
    assertThat(row("tcp", tenant.name())).contains("NotReady");
    assertThat(status(tenant)).containsPattern("Blocked by DataStoreNotWritable: .*" + cause);
  }

  private void awaitStoreNotReady(String reason) {
    DATASTORES.awaitHolding(store.name, "{status: {ready: false}}");
    eventually(() -> assertThat(row("datastore", store.name)).contains("false", reason));
  }

  private Etcd smallEtcd() {
    Etcd etcd = new Etcd(Etcd.CURRENT, TestHost.LOOPBACK, "--quota-backend-bytes=4000000");
    etcd.enableAuth();
    store.add(etcd.spec());
    return etcd;
  }

  private TestTenant settledTenant() {
    return store.settledTenant(TenantApiServer.networkProfile());
  }

  private MovingTenant tenantWithData(Etcd etcd) {
    TestTenant tenant = settledTenant();
    MovingTenant made = new MovingTenant(tenant, tenant.schema());
    made.write(etcd, "kept").text();
    return made;
  }

  private static String markIn(Etcd etcd, MovingTenant tenant) {
    try (Driver driver = Etcd.driver(Etcd.ROOT, etcd.address)) {
      StoreNames names = new StoreNames(tenant.schema(), tenant.schema());
      return driver.claimOn(names).orElseThrow().data().role().name();
    }
  }

  private static JsonNode signingInAs(Credential client) {
    ObjectNode patch = Json.object();
    String field = "/spec/tlsConfig/clientCertificate/";
    StoreServer.inline(patch, field + "certificate", client.certificatePem());
    StoreServer.inline(patch, field + "privateKey", client.keyPem());
    return patch;
  }

  private static boolean writesTo(TenantApiServer api) {
    String body = Manifests.yaml("{metadata: {generateName: trial-}}").toString();
    return api.http.send("POST", "/api/v1/namespaces", "application/json", body).isSuccess();
  }

  private static List<String> row(String kind, String name) {
    return List.of(
        run(
                List.of(TestHost.tool("kubectl"), "--cache-dir=" + TestHost.folder()),
                "get",
                kind,
                name,
                "--no-headers")
            .split("\\s+"));
  }

  private static String status(TestTenant tenant) {
    return run(OperatorProcess.executable(), "status", tenant.name());
  }

  private static String run(List<String> program, String... arguments) {
    List<String> connection =
        List.of(
            "--namespace=" + SANDBOX.namespace,
            "--kubeconfig="
                + ApiServer.kubeconfig(SANDBOX.server.address(), ApiServer.CA, ApiServer.OPERATOR));
    return CommandResult.of(
            Stream.of(program, List.of(arguments), connection).flatMap(List::stream).toList(), "")
        .text();
  }
}
