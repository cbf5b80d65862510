package io.kamaji.it.storage;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.it.support.Eventually;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.StoredData;
import io.kamaji.it.support.tenant.ClusterBackup;
import io.kamaji.it.support.tenant.KamajiBackup;
import io.kamaji.it.support.tenant.TestTenant;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Two management clusters share a store, and a tenant of the first is restored in the second. */
class TrialCopyIT {
  private static final Etcd ETCD = Etcd.shared(Etcd.CURRENT);
  private static final String TAKE_OVER =
      "{metadata: {annotations: {kamaji.clastix.io/take-over: '%s'}}}";

  @Order(1)
  @RegisterExtension
  static final Sandbox PRODUCTION = Sandbox.withOperator("--leader-elect=false");

  @Order(2)
  @RegisterExtension
  static final Sandbox TRIAL = Sandbox.elsewhereBeside(PRODUCTION);

  private static StoredData neighbour;
  private static String neighboursEntries;

  private final TestTenant original = PRODUCTION.settledTenant(TestHost.uniqueName("shop") + "x");
  private final StoredData data = new StoredData(ETCD, original.schema()).start("production");

  @BeforeAll
  static void createNeighbour() {
    neighbour = new StoredData(ETCD, PRODUCTION.settledTenant("other").schema()).start("theirs");
    neighboursEntries = neighbour.entries();
  }

  @AfterEach
  void theNeighbourIsUnchanged() {
    assertThat(neighbour.entries()).isEqualTo(neighboursEntries);
  }

  @Test
  void aCopyWaitsWhileTheOriginalRenewsItsLeaseAndStartsByItselfAfterwards() {
    TestTenant dead = PRODUCTION.settledTenant("dead");
    StoredData ofDead = new StoredData(ETCD, dead.schema()).start("of the dead");
    renew(ofDead);
    renew(data);
    ClusterBackup backup = ClusterBackup.of(dead);
    JsonNode deployment = Manifests.backupOf(PRODUCTION.deployments.get(original.name()));
    ClusterBackup.lose(dead);

    TRIAL.deployments.create(deployment);
    TestTenant copy = ClusterBackup.of(original).restoreInto(TRIAL);
    assertThat(copy.awaitWaiting("WaitingForOriginal")).contains("take-over");
    TRIAL.deployments.awaitHolding(copy.name(), "{spec: {replicas: 0}}");
    // It begins to wait later, so it shows when the first would have given up.
    TestTenant restored = backup.restoreInto(TRIAL);
    Eventually.patiently()
        .pollInterval(Duration.ofSeconds(2))
        .untilAsserted(
            () -> {
              renew(data);
              assertThat(ofDead.claim().path("uid").asText()).isEqualTo(restored.uid());
            });

    restored.awaitSettled();
    assertThat(ofDead.marker()).isEqualTo("of the dead");
    copy.awaitWaiting("WaitingForOriginal");
    delete(copy);
    assertOriginalIsWhole();
  }

  @Test
  void deletingTheCopyOfASleepingTenantGivesTheDataBack() {
    TestTenant copy = ClusterBackup.of(original).restoreInto(TRIAL);
    copy.awaitSettled();
    String record = "left-data-" + copy.uid();
    // As when its namespace is deleted.
    TRIAL.secrets.delete(copy.name() + "-ca");

    delete(copy);

    assertOriginalIsWhole();
    assertThat(TRIAL.configMaps.get(record).at("/data/dataStores").asText())
        .contains("Retained", "take-over");
    assertThat(TRIAL.secret(record).has("secret." + copy.name() + "-ca.json")).isTrue();
    delete(original);
    assertThat(data.marker()).isEmpty();
  }

  @Test
  void theAnnotationTakesARunningTenantsDataOnceAndForGood() {
    renew(data);
    TestTenant copy = ClusterBackup.of(original).restoreInto(TRIAL);
    copy.awaitWaiting("WaitingForOriginal");

    copy.patch(TAKE_OVER.formatted(copy.uid()));
    copy.awaitSettled();

    // A manifest in Git has the annotation too, and no record of its use.
    ClusterBackup.lose(original);
    ClusterBackup backup = ClusterBackup.of(copy);
    JsonNode inGit =
        Manifests.merged(
            backup.tenant(), "{metadata: {annotations: {kamaji.clastix.io/take-over-used: null}}}");
    TestTenant second = new ClusterBackup(inGit, backup.secrets()).restoreInto(PRODUCTION);
    assertThat(second.awaitWaiting("WaitingForOriginal")).contains("take-over=" + second.uid());
    delete(second);
    assertThat(data.marker()).isEqualTo("production");

    delete(copy);
    assertThat(data.marker()).isEmpty();
  }

  @Test
  void afterClusterctlMoveTheTenantStartsAtOnceAndOwnsItsData() {
    renew(data);
    ClusterBackup backup = ClusterBackup.of(original);
    original.patch(TestTenant.PAUSE);
    original.patch("{metadata: {annotations: {%s: ''}}}".formatted(ClusterApi.DELETE_FOR_MOVE));
    PRODUCTION.tenants.erase(original.name());
    eventually(() -> assertThat(data.claim().path("released").asBoolean()).isTrue());

    TestTenant moved = backup.restoreInto(TRIAL);
    moved.awaitSettled();

    assertThat(moved.events())
        .noneMatch(event -> event.path("reason").asText().equals("WaitingForOriginal"));
    assertThat(data.marker()).isEqualTo("production");
    delete(moved);
    assertThat(data.marker()).isEmpty();
  }

  @Test
  void aCopyOfATenantThatKamajiRunsWaitsAndNeverDestroysItsData() {
    String schema = TestHost.uniqueName("kamajis");
    KamajiBackup backup = new KamajiBackup(TRIAL, "theirs", schema);
    backup.restoreAllButTheCertificate();
    backup.restoreCertificate(Etcd.CA, schema);
    StoredData kamajis = new StoredData(ETCD, schema).start("under Kamaji");
    renew(kamajis);

    TestTenant copy = TRIAL.create(Manifests.tenant("theirs"));
    copy.awaitWaiting("WaitingForOriginal");
    delete(copy);
    assertThat(kamajis.marker()).isEqualTo("under Kamaji");

    ETCD.run("del", "/" + schema + "/" + StoredData.API_SERVER_LEASE);
    // The second finds the claim that the first has handed back.
    for (int trial = 0; trial < 2; trial++) {
      ClusterBackup.clearAfter(copy);
      backup.restoreSecrets();
      backup.restoreCertificate(Etcd.CA, schema);
      delete(TRIAL.settledTenant("theirs"));
      assertThat(kamajis.marker()).isEqualTo("under Kamaji");
      kamajis.write("configmaps/default/afterwards", "written");
    }
  }

  private void assertOriginalIsWhole() {
    assertThat(data.marker()).isEqualTo("production");
    assertThat(data.claim().path("uid").asText()).isEqualTo(original.uid());
    data.write("configmaps/default/afterwards", "written");
    original.awaitSettled();
  }

  private static void renew(StoredData running) {
    running.write(StoredData.API_SERVER_LEASE, UUID.randomUUID().toString());
  }

  private static void delete(TestTenant tenant) {
    tenant.sandbox().tenants.delete(tenant.name());
    tenant.sandbox().tenants.awaitGone(tenant.name());
  }
}
