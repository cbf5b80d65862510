package io.kamaji.it.backup;

import static io.kamaji.it.backup.RestoreFixture.ETCD;
import static io.kamaji.it.backup.RestoreFixture.MARKER;
import static io.kamaji.it.backup.RestoreFixture.assertRefused;
import static io.kamaji.it.backup.RestoreFixture.key;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.datastore.StoredKey;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.MariaDb;
import io.kamaji.it.support.store.StoreServer.Security;
import io.kamaji.it.support.store.StoredData;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.it.support.tenant.UnrelatedTenant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a restore finds out before it touches a tenant, and how it lets go of one. */
class RestoreChecksIT {
  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withOperator();

  @Order(2)
  @RegisterExtension
  static final BackupFixture backupFixture = new BackupFixture(sandbox);

  @Order(3)
  @RegisterExtension
  static final UnrelatedTenant neighbour = new UnrelatedTenant(sandbox);

  private static final RestoreFixture restoreFixture = new RestoreFixture(sandbox, backupFixture);

  @Test
  void anArchiveThatIsNotItsBackupsIsRefused() {
    MovingTenant tenant = restoreFixture.tenant();
    JsonNode backup = backupFixture.backUp(tenant.tenant().name());
    tenant.write(ETCD, MARKER).text();
    backupFixture.s3.write(
        sandbox.namespace,
        BackupFixture.archive(backup),
        restoreFixture.rewritten(backup, "{}", List.of(key("other", 1))));

    JsonNode status =
        backupFixture.restore(tenant.tenant().name(), "backup: " + Manifests.nameOf(backup));

    assertThat(tenant.keysIn(ETCD)).containsExactly(MARKER, "kept");
    assertRefused(status, "is not the one that TenantBackup");
  }

  @ParameterizedTest
  @ValueSource(ints = {1_800_000, 3_000_000})
  void aValueThatEtcdWouldRefuseIsFoundFirst(int bytes) {
    MovingTenant tenant = restoreFixture.tenant();
    tenant.write(ETCD, MARKER).text();
    String archive =
        restoreFixture.archiveWith(
            backupFixture.backUp(tenant.tenant().name()),
            "{}",
            List.of(key("secrets/large", bytes)));

    assertRefused(
        backupFixture.restore(tenant.tenant().name(), archive),
        "secrets/large",
        "--max-request-bytes");
    assertThat(tenant.keysIn(ETCD)).containsExactly(MARKER, "kept");
  }

  @ParameterizedTest
  @ValueSource(strings = {Etcd.CURRENT, Etcd.OLD})
  void anEtcdWithoutRoomIsFoundFirst(String binary) {
    try (Etcd small = new Etcd(binary, TestHost.LOOPBACK, "--quota-backend-bytes=4000000")) {
      small.enableAuth();
      String store = TestHost.uniqueName("small");
      sandbox.addDataStore(store, small.spec());
      TestTenant tenant = restoreFixture.tenant("{dataStore: %s}".formatted(store));
      MovingTenant data = new MovingTenant(tenant, tenant.schema());
      data.write(small, MARKER).text();
      JsonNode backup = backupFixture.backUp(tenant.name());
      List<StoredKey> large = IntStream.range(0, 12).mapToObj(i -> key("a/" + i, 500_000)).toList();

      assertRefused(
          backupFixture.restore(tenant.name(), restoreFixture.archiveWith(backup, "{}", large)),
          "room");
      assertThat(small.run("alarm", "list")).isEmpty();

      eventually(
          () ->
              assertThat(small.as(Etcd.ROOT, "x".repeat(1_000_000), "put", "filler").stderr())
                  .contains("space exceeded"));
      assertRefused(
          backupFixture.restore(tenant.name(), "backup: " + Manifests.nameOf(backup)), "NOSPACE");
      assertThat(data.keysIn(small)).containsExactly(MARKER);
      sandbox.tenants.erase(tenant.name());
    }
  }

  @Test
  void keysThatCollideOnMySqlAreFoundFirst() {
    try (MariaDb server = new MariaDb(Security.PLAIN)) {
      sandbox.addDataStore("mysql", server.spec());
      JsonNode backup = backupFixture.backUp(neighbour.tenant().name());
      TestTenant tenant = restoreFixture.tenant("{dataStore: mysql}");
      restoreFixture.restore(
          tenant, restoreFixture.archiveWith(backup, "{}", List.of(key(MARKER, 1))));
      List<StoredKey> colliding = List.of(key("roles/admin", 1), key("roles/Admin", 1));

      assertRefused(
          backupFixture.restore(tenant.name(), restoreFixture.archiveWith(backup, "{}", colliding)),
          "roles/admin",
          "roles/Admin");
      assertThat(server.query(tenant.schema(), "SELECT name FROM kine")).contains(MARKER);
      restoreFixture.destroy(tenant);
    }
  }

  @Test
  void aStoreThatFillsUpWhileThePodsStopGetsThemBack() {
    try (Etcd small = new Etcd(Etcd.CURRENT, TestHost.LOOPBACK, "--quota-backend-bytes=4000000")) {
      small.enableAuth();
      sandbox.addDataStore("filling", small.spec());
      TestTenant tenant = sandbox.create(Manifests.tenant("filling", "{dataStore: filling}"));
      tenant.awaitSettled();
      MovingTenant data = new MovingTenant(tenant, tenant.schema());
      data.write(small, MARKER).text();
      String restore =
          backupFixture.order(
              backupFixture.restores,
              "TenantRestore",
              "{tenant: filling, overwrite: true, %s}".formatted(restoreFixture.backUp(tenant)));
      tenant.awaitWaiting("Restoring");
      eventually(
          () ->
              assertThat(small.as(Etcd.ROOT, "x".repeat(1_000_000), "put", "filler").stderr())
                  .contains("space exceeded"));

      assertRefused(backupFixture.finish(tenant.name(), restore), "NOSPACE");
      assertThat(data.keysIn(small)).containsExactly(MARKER);
      sandbox.deployments.awaitHolding(tenant.name(), "{spec: {replicas: 1}}");
      sandbox.tenants.erase(tenant.name());
    }
  }

  @Test
  void dataThatOutlivedItsTenantIsNeitherReplacedUnaskedNorInTheWay() {
    TestTenant tenant =
        restoreFixture.tenant("{dataStoreSchema: outlived, dataStoreUsername: outlived}");
    MovingTenant old = new MovingTenant(tenant, "outlived");
    old.write(ETCD, "kept").text();
    String backup = restoreFixture.backUp(tenant);
    old.write(ETCD, MARKER).text();
    tenant.patch(TestTenant.PAUSE);
    sandbox.awaitEarlierPasses();
    sandbox.tenants.erase(tenant.name());
    sandbox.deployments.erase(tenant.name());

    assertRefused(
        backupFixture.restore(tenant.name(), "overwrite: false, " + backup), "spec.overwrite");

    tenant.secrets().forEach(secret -> sandbox.secrets.erase(Manifests.nameOf(secret)));
    tenant.collectGarbage();
    sandbox.awaitEarlierPasses();
    restoreFixture.restore(tenant, "overwrite: false, " + backup);
    assertThat(new MovingTenant(tenant, tenant.schema()).keysIn(ETCD)).containsExactly("kept");
    assertThat(old.keysIn(ETCD)).containsExactly(MARKER, "kept");
  }

  @Test
  void aRestoreThatHoldsItsTenantForHoursWithoutStartingLetsItGo() {
    MovingTenant tenant = MovingTenant.create(sandbox, 1);
    String restore =
        backupFixture.order(
            backupFixture.restores,
            "TenantRestore",
            "{tenant: %s, overwrite: true, %s}"
                .formatted(tenant.tenant().name(), restoreFixture.backUp(tenant.tenant())));
    tenant.tenant().awaitWaiting("Restoring");
    tenant.write(ETCD, MARKER).text();

    backupFixture.backdate("tenantrestores", restore);

    assertRefused(
        BackupFixture.awaitEnd(backupFixture.restores, restore, () -> {}).path("status"),
        "Given up");
    sandbox.deployments.awaitHolding(tenant.tenant().name(), "{spec: {replicas: 1}}");
    assertThat(tenant.keysIn(ETCD)).containsExactly(MARKER, "kept");
  }

  @Test
  void butNotOneWhoseDataIsMissing() {
    MovingTenant tenant = MovingTenant.create(sandbox, 1);
    String name = tenant.tenant().name();
    StoredData data = new StoredData(ETCD, tenant.schema()).start("lost");
    String backup = restoreFixture.backUp(tenant.tenant());
    sandbox.restartOperator(() -> {});
    eventually(() -> assertThat(data.claim().at("/data/clusterId").asText()).isNotEmpty());
    data.deleteKeys();
    data.start("written since");
    tenant.tenant().awaitWaiting("DataMissing");
    String restore =
        backupFixture.order(
            backupFixture.restores,
            "TenantRestore",
            "{tenant: %s, overwrite: true, %s}".formatted(name, backup));
    tenant.tenant().awaitWaiting("Restoring");

    backupFixture.backdate("tenantrestores", restore);

    eventually(
        () -> {
          tenant.tenant().finishRollout();
          assertThat(backupFixture.restores.get(restore).at("/status/phase").asText())
              .isEqualTo("Starting");
        });
    assertThat(data.marker()).isEqualTo("lost");
  }
}
