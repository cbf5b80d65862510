package io.kamaji.it.storage;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.it.backup.BackupFixture;
import io.kamaji.it.backup.RestoreFixture;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.StoredData;
import io.kamaji.it.support.tenant.ClusterBackup;
import io.kamaji.it.support.tenant.KamajiBackup;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.value.SecretData;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A tenant whose store has lost its data says so, and never serves an empty cluster unasked. */
class LostDataIT {
  private static final Etcd ETCD = Etcd.shared(Etcd.CURRENT);

  @Order(1)
  @RegisterExtension
  static final Sandbox SANDBOX = Sandbox.withOperator("--leader-elect=false");

  @Order(2)
  @RegisterExtension
  static final BackupFixture BACKUP_FIXTURE = new BackupFixture(SANDBOX);

  private static TestTenant neighbour;
  private static String neighboursEntries;

  @BeforeAll
  static void createNeighbour() {
    neighbour = SANDBOX.settledTenant("neighbour");
    neighboursEntries = dataOf(neighbour).start("the neighbour's").entries();
  }

  @AfterEach
  void theNeighbourIsUnchanged() {
    assertThat(dataOf(neighbour).entries()).isEqualTo(neighboursEntries);
    neighbour.awaitSettled();
  }

  @Test
  void afterEtcdHasLostItsVolumesEachTenantSaysSoAndIsRestored() {
    Etcd lost = new Etcd(Etcd.CURRENT);
    lost.enableAuth();
    SANDBOX.addDataStore("fragile", lost.spec());
    TestTenant running = SANDBOX.create(Manifests.tenant("running", "{dataStore: fragile}"));
    TestTenant asleep = SANDBOX.create(Manifests.tenant("asleep", "{dataStore: fragile}"));
    List<TestTenant> tenants = List.of(running, asleep);
    tenants.forEach(TestTenant::awaitSettled);
    sleep(asleep);
    List<String> backups =
        tenants.stream()
            .map(
                tenant -> {
                  new StoredData(lost, tenant.schema()).start(tenant.name());
                  return Manifests.nameOf(BACKUP_FIXTURE.backUp(tenant.name()));
                })
            .toList();

    try (Etcd empty = lost.replacedByEmptyOne()) {
      // Auth is off, so the API server that still runs can write.
      StoredData ofRunning = new StoredData(empty, running.schema()).start("written since");
      empty.enableAuth();

      for (TestTenant tenant : tenants) {
        assertThat(tenant.awaitWaiting("DataMissing")).contains("TenantRestore");
        awaitPods(tenant, 0);
      }
      assertThat(empty.users()).containsExactly("root");

      sleep(running, "DataMissing");
      for (int i = 0; i < tenants.size(); i++) {
        TestTenant tenant = tenants.get(i);
        JsonNode status = BACKUP_FIXTURE.restore(tenant.name(), "backup: " + backups.get(i));
        assertThat(status.path("phase").asText()).as("%s", status).isEqualTo("Completed");
        StoredData data = new StoredData(empty, tenant.schema());
        assertThat(data.marker()).isEqualTo(tenant.name());
        assertThat(data.claim().path("uid").asText()).isEqualTo(tenant.uid());
        data.write("configmaps/default/afterwards", "written");
      }
      wake(running).awaitSettled();
      awaitPods(running, 1);
      assertThat(ofRunning.marker()).isEqualTo("running");
    }
  }

  @Test
  void keysThatAreGoneFromUnderTheClaimAreMissedAndStartEmptyCountsOnce() {
    TestTenant tenant = SANDBOX.settledTenant("emptied");
    StoredData data = dataOf(tenant);
    data.write(StoredData.MARKER, "first");
    sleep(tenant);

    data.deleteKeys();
    assertThat(wake(tenant).awaitWaiting("DataMissing")).contains(Annotations.START_EMPTY);
    awaitPods(tenant, 0);

    tenant.patch("{metadata: {annotations: {kamaji.clastix.io/start-empty: 'true'}}}");
    tenant.awaitSettled();
    data.write(StoredData.MARKER, "second");
    sleep(tenant);

    data.deleteKeys();
    assertThat(wake(tenant).awaitWaiting("DataMissing")).contains("start-empty-used");
    tenant.patch("{metadata: {annotations: {kamaji.clastix.io/start-empty-used: null}}}");
    tenant.awaitSettled();
  }

  @Test
  void aStartEmptyThatStayedInGitExcusesNoLossAfterTheTenantIsCreatedAgain() {
    TestTenant tenant = SANDBOX.settledTenant("reapplied");
    StoredData data = dataOf(tenant).start("lost");
    wake(sleep(tenant)).awaitSettled();
    ClusterBackup backup = ClusterBackup.of(tenant);
    ClusterBackup.lose(tenant);
    data.deleteKeys();

    backup.secrets().forEach(SANDBOX.secrets::create);
    SANDBOX.create(
        Manifests.merged(
            Manifests.tenant(tenant.name()),
            "{metadata: {annotations: {kamaji.clastix.io/start-empty: 'true'}}}"));

    assertThat(tenant.awaitWaiting("DataMissing")).contains("start-empty-used");
    assertThat(SANDBOX.deployments.exists(tenant.name())).isFalse();
    tenant.patch("{metadata: {annotations: {kamaji.clastix.io/start-empty-used: null}}}");
    tenant.awaitSettled();
  }

  @Test
  void aBareManifestWithItsSecretsMissesAStoreThatWasLostWithTheCluster() {
    Etcd lost = new Etcd(Etcd.CURRENT);
    SANDBOX.addDataStore("alongside", lost.spec());
    JsonNode manifest = Manifests.tenant("bare", "{dataStore: alongside}");
    TestTenant tenant = SANDBOX.create(manifest);
    tenant.awaitSettled();
    new StoredData(lost, tenant.schema()).start("kept");
    String archive = Manifests.nameOf(BACKUP_FIXTURE.backUp(tenant.name()));
    ClusterBackup backup = ClusterBackup.of(tenant);
    ClusterBackup.lose(tenant);

    try (Etcd empty = lost.replacedByEmptyOne()) {
      backup.secrets().forEach(SANDBOX.secrets::create);
      SANDBOX.create(manifest).awaitWaiting("DataMissing");

      assertThat(SANDBOX.deployments.exists(tenant.name())).isFalse();
      sleep(tenant, "DataMissing");
      RestoreFixture.completed(BACKUP_FIXTURE.restore(tenant.name(), "backup: " + archive));
      assertThat(new StoredData(empty, tenant.schema()).marker()).isEqualTo("kept");
    }
  }

  @Test
  void aRunningServerThatRefillsAnEmptiedSchemaIsStoppedUntilTheKeysAreBack() {
    TestTenant tenant = SANDBOX.settledTenant("refilled");
    StoredData data = dataOf(tenant);
    String original = StoredData.newSystemNamespace();
    data.write("namespaces/kube-system", original);
    wake(sleep(tenant)).awaitSettled();

    data.deleteKeys();
    data.write("namespaces/kube-system", StoredData.newSystemNamespace());
    tenant.awaitWaiting("DataMissing");
    awaitPods(tenant, 0);

    data.write("namespaces/kube-system", original);
    tenant.awaitSettled();
    awaitPods(tenant, 1);
  }

  @Test
  void aLostOverrideIsMissedUnlessItHeldOnlyEvents() {
    Etcd lost = new Etcd(Etcd.CURRENT);
    SANDBOX.addDataStore("side", lost.spec());
    String spec = "{dataStoreOverrides: [{resource: /%s, dataStore: side}]}";
    TestTenant events = SANDBOX.create(Manifests.tenant("events", spec.formatted("events")));
    TestTenant pods = SANDBOX.create(Manifests.tenant("pods", spec.formatted("pods")));
    List.of(events, pods).forEach(TestTenant::awaitSettled);
    dataOf(pods).start("kept");

    try (Etcd empty = lost.replacedByEmptyOne()) {
      for (TestTenant tenant : List.of(events, pods)) {
        new StoredData(empty, tenant.schema()).write(tenant.name() + "/default/a", "written since");
      }

      assertThat(pods.awaitWaiting("DataMissing")).contains("DataStore side");
      awaitPods(pods, 0);
      eventually(() -> assertThat(empty.users()).containsExactly(events.schema()));
      events.awaitSettled();

      pods.patch("{metadata: {annotations: {kamaji.clastix.io/start-empty: 'true'}}}");
      pods.awaitSettled();
      awaitPods(pods, 1);
      assertThat(empty.users()).contains(pods.schema());
      assertThat(dataOf(pods).marker()).isEqualTo("kept");
    }
  }

  @Test
  void anOutageOfTheStoreStartsNoPodsOnMissingData() {
    try (Etcd etcd = new Etcd(Etcd.CURRENT)) {
      SANDBOX.addDataStore("fleeting", etcd.spec());
      TestTenant tenant = SANDBOX.create(Manifests.tenant("stopped", "{dataStore: fleeting}"));
      tenant.awaitSettled();
      StoredData data = new StoredData(etcd, tenant.schema()).start("kept");
      sleep(tenant);
      data.deleteKeys();
      wake(tenant).awaitWaiting("DataMissing");

      Resources.DATASTORES.patch(
          "fleeting", "{spec: {endpoints: ['%s']}}".formatted(TestHost.freeAddress()));
      Resources.DATASTORES.awaitCondition("fleeting", DataStoreStatus.REACHABLE, "Unreachable");
      SANDBOX.awaitEarlierPasses();

      tenant.awaitWaiting("DataMissing");
      awaitPods(tenant, 0);
    }
  }

  @Test
  void aDataStoreThatIsPointedElsewhereByMistakeStopsNoPods() {
    SANDBOX.addDataStore("mistyped", ETCD.spec());
    TestTenant tenant = SANDBOX.create(Manifests.tenant("misled", "{dataStore: mistyped}"));
    tenant.awaitSettled();
    dataOf(tenant).start("kept");

    Resources.DATASTORES.patch(
        "mistyped", "{spec: {endpoints: ['%s']}}".formatted(Etcd.shared(Etcd.OLD).address));
    tenant.awaitWaiting("DataMissing");
    awaitPods(tenant, 1);

    Resources.DATASTORES.patch("mistyped", "{spec: {endpoints: ['%s']}}".formatted(ETCD.address));
    tenant.awaitSettled();
    assertThat(dataOf(tenant).marker()).isEqualTo("kept");
  }

  @Test
  void aClaimOfFormat1WithNoKeysIsMissedByARestoredTenantThatHasServed() {
    TestTenant tenant = SANDBOX.settledTenant("elder");
    tenant.patch("{metadata: {annotations: {kamaji.clastix.io/highest-started-version: v1.33.4}}}");
    StoredData data = dataOf(tenant);
    ClusterBackup backup = ClusterBackup.of(tenant);
    ClusterBackup.lose(tenant);
    data.rewriteClaimAsFormat1();

    backup.restoreInto(SANDBOX).awaitWaiting("DataMissing");

    assertThat(SANDBOX.deployments.exists(tenant.name())).isFalse();
  }

  @Test
  void aTenantOfKamajisThatIsRestoredBeforeItsSecretsGetsNoNewKeys() {
    String schema = TestHost.uniqueName("kamajis");
    TestTenant tenant =
        SANDBOX.create(
            Manifests.merged(
                Manifests.tenant("early"),
                "{metadata: {finalizers: [finalizer.kamaji.clastix.io]}}"));
    assertThat(tenant.awaitWaiting("SecretMissing")).contains("early-datastore-config");
    assertThat(tenant.secrets()).isEmpty();

    KamajiBackup backup = new KamajiBackup(SANDBOX, tenant.name(), schema);
    backup.restoreAllButTheCertificate();
    SecretData ca = tenant.secret("ca");
    backup.restoreCertificate(Etcd.CA, schema);

    tenant.awaitSettled();
    assertThat(tenant.schema()).isEqualTo(schema);
    assertThat(tenant.secret("ca").text("ca.key")).isEqualTo(ca.text("ca.key"));
    assertThat(ETCD.keys("/" + schema + "/")).containsExactly("/" + schema + "/kept");
  }

  private static StoredData dataOf(TestTenant tenant) {
    return new StoredData(ETCD, tenant.schema());
  }

  private static TestTenant sleep(TestTenant tenant) {
    return sleep(tenant, "Sleeping");
  }

  private static TestTenant sleep(TestTenant tenant, String reason) {
    tenant.patch("{spec: {controlPlane: {deployment: {replicas: 0}}}}");
    SANDBOX.tenants.awaitCondition(tenant.name(), "Ready", reason);
    return tenant;
  }

  private static TestTenant wake(TestTenant tenant) {
    tenant.patch("{spec: {controlPlane: {deployment: {replicas: 1}}}}");
    return tenant;
  }

  private static void awaitPods(TestTenant tenant, int replicas) {
    SANDBOX.deployments.awaitHolding(tenant.name(), "{spec: {replicas: %d}}".formatted(replicas));
  }
}
