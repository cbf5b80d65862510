package io.kamaji.it.backup;

import static io.kamaji.it.backup.RestoreFixture.ETCD;
import static io.kamaji.it.backup.RestoreFixture.MARKER;
import static io.kamaji.it.backup.RestoreFixture.assertRefused;
import static io.kamaji.it.backup.RestoreFixture.completed;
import static io.kamaji.it.backup.RestoreFixture.key;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.Egress;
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
import io.kamaji.value.SecretData;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a restore finds out before it touches a tenant, and what it gives back besides the data. */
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
  void theLeasesOfTheOriginalsApiServersAreLeftOut() {
    MovingTenant original = restoreFixture.tenant();
    List<String> kept = List.of(MARKER, "leases/kube-node-lease/apiserver-1");
    Stream.concat(
            kept.stream(),
            Stream.of(
                "masterleases/192.0.2.1",
                "peerserverleases/apiserver-abc",
                "leases/kube-system/apiserver-abc"))
        .forEach(name -> original.write(ETCD, name).text());
    TestTenant copy = new TestTenant(sandbox, TestHost.uniqueName("copy"));

    restoreFixture.restore(copy, restoreFixture.backUp(original.tenant()));

    assertThat(new MovingTenant(copy, copy.schema()).keysIn(ETCD))
        .containsExactly(MARKER, "kept", "leases/kube-node-lease/apiserver-1");
  }

  @Test
  void aDualStackTenantGetsThePrimaryFamilyOfTheArchivesData() {
    TestTenant tenant =
        sandbox.create(
            Manifests.tenant(
                "dual",
                """
                {controlPlane: {deployment: {replicas: 0}},
                 networkProfile: {serviceCidrs: ['fd00:96::/112', 10.96.0.0/16]}}
                """));
    // The management cluster has IPv4 alone.
    tenant.awaitWaiting("AddressFamilyMismatch");
    MovingTenant data = new MovingTenant(tenant, tenant.schema());
    data.write(ETCD, "namespaces/kube-system").text();
    data.annotate(Annotations.HIGHEST_STARTED_VERSION, "v1.33.4");
    sandbox.awaitEarlierPasses();
    JsonNode backup = backupFixture.backUp(tenant.name());
    String unrecorded =
        restoreFixture.archiveWith(
            backup,
            "{annotations: {kamaji.clastix.io/service-ip-family: null}}",
            List.of(RestoreFixture.key("namespaces/kube-system", 10)));

    restoreFixture.restore(tenant, unrecorded + ", overwrite: true");
    assertThat(sandbox.deployments.get(tenant.name()).toString())
        .contains("--service-cluster-ip-range=10.96.0.0/16,fd00:96::/112");

    restoreFixture.restore(tenant, "backup: " + Manifests.nameOf(backup) + ", overwrite: true");
    assertThat(sandbox.deployments.get(tenant.name()).toString())
        .contains("--service-cluster-ip-range=fd00:96::/112,10.96.0.0/16");
  }

  @Test
  void aTenantComesBackWithItsGuardsAndWithoutItsOrders() {
    MovingTenant tenant = restoreFixture.tenant();
    tenant.write(ETCD, "namespaces/kube-system").text();
    tenant.annotate(Annotations.OLDEST_KUBELET, "v1.31");
    tenant.annotate(Annotations.HIGHEST_STARTED_VERSION, "v1.33.4");
    tenant.annotate(Annotations.KUBECONFIG_SECRET_KEY, "admin.svc");
    tenant.annotate(Annotations.ABANDON_DATA, "false");
    tenant.annotate("helm.sh/resource-policy", "keep");
    String backup = restoreFixture.backUp(tenant.tenant());
    restoreFixture.destroy(tenant.tenant());

    restoreFixture.restore(tenant.tenant(), backup);

    JsonNode annotations = tenant.tenant().get().at("/metadata/annotations");
    assertThat(annotations.path(Annotations.HIGHEST_STARTED_VERSION).asText()).isEqualTo("v1.33.4");
    assertThat(annotations.path(Annotations.KUBECONFIG_SECRET_KEY).asText()).isEqualTo("admin.svc");
    assertThat(annotations.path(Annotations.OLDEST_KUBELET).asText()).isEqualTo("v1.31");
    assertThat(annotations.path("helm.sh/resource-policy").asText()).isEqualTo("keep");
    assertThat(annotations.path(Egress.ANNOTATION).asText()).isEqualTo("true");
    assertThat(annotations.has(Annotations.ABANDON_DATA)).isFalse();
    assertThat(
            sandbox
                .tenants
                .tryPatch(
                    tenant.tenant().name(),
                    Manifests.yaml("{spec: {kubernetes: {version: v1.32.0}}}"))
                .body())
        .contains("unable to downgrade");
  }

  @Test
  void aTenantGetsItsOldClusterIpOrSaysThatItHasAnother() {
    TestTenant tenant = restoreFixture.tenant().tenant();
    String address = endpoint(tenant);
    String backup = restoreFixture.backUp(tenant);
    restoreFixture.destroy(tenant);

    restoreFixture.restore(tenant, backup);
    assertThat(endpoint(tenant)).isEqualTo(address);

    restoreFixture.destroy(tenant);
    sandbox.services.create(
        Manifests.yaml(
            "{metadata: {name: squatter}, spec: {clusterIP: %s, ports: [{port: 80}]}}"
                .formatted(address.replace(":6443", ""))));
    assertThat(restoreFixture.restore(tenant, backup).path("message").asText())
        .contains(address, endpoint(tenant), "Workers");
  }

  @Test
  void aTenantAsksItsLoadBalancerForItsOldAddress() {
    TestTenant tenant =
        sandbox.create(
            Manifests.tenant(
                "balanced",
                "{controlPlane: {deployment: {replicas: 0}, service: {serviceType:"
                    + " LoadBalancer}}}"));
    String assigned = "{status: {loadBalancer: {ingress: [{ip: 198.51.100.7}]}}}";
    tenant.awaitWaiting("WaitingForLoadBalancer");
    sandbox.services.patch("balanced/status", assigned);
    sandbox.tenants.awaitCondition("balanced", "Ready", "Sleeping");
    new MovingTenant(tenant, tenant.schema()).write(ETCD, MARKER).text();
    String backup = restoreFixture.backUp(tenant);
    restoreFixture.destroy(tenant);

    String restore =
        backupFixture.order(
            backupFixture.restores, "TenantRestore", "{tenant: balanced, %s}".formatted(backup));

    sandbox.services.awaitHolding("balanced", "{spec: {loadBalancerIP: 198.51.100.7}}");
    sandbox.services.patch("balanced/status", assigned);
    assertThat(completed(backupFixture.finish("balanced", restore)).path("message").asText())
        .doesNotContain("198.51.100.7");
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

  @Test
  void restoredEncryptionKeysAreBackedUpBeforeTheTenantHasAnAddress() {
    TestTenant original = restoreFixture.tenant().tenant();
    RestoreFixture.encrypt(original);
    String backup = restoreFixture.backUp(original);
    TestTenant target =
        sandbox.create(
            Manifests.tenant(
                "unaddressed", "{controlPlane: {service: {serviceType: LoadBalancer}}}"));
    target.awaitWaiting("WaitingForLoadBalancer");

    String restore =
        backupFixture.order(
            backupFixture.restores,
            "TenantRestore",
            "{tenant: unaddressed, overwrite: true, %s}".formatted(backup));

    backupFixture.restores.awaitHolding(restore, "{status: {phase: Starting}}");
    target.awaitWaiting("WaitingForLoadBalancer");
    byte[] archive =
        backupFixture.s3.read(
            sandbox.namespace, BackupFixture.archive(backupFixture.backUp(target.name())));
    assertThat(RestoreFixture.summaryOf(archive).manifest().secret("encryption-config").encoded())
        .isNotEmpty();
  }

  @Test
  void ofTwoRestoresOfOneArchiveOnlyOneTakesItsCa() {
    TestTenant lost = restoreFixture.tenant().tenant();
    SecretData ca = lost.secret("ca");
    String backup = restoreFixture.backUp(lost);
    restoreFixture.destroy(lost);
    List<String> names = List.of("twin-a", "twin-b");

    List<String> restores =
        names.stream()
            .map(
                name ->
                    backupFixture.order(
                        backupFixture.restores,
                        "TenantRestore",
                        "{tenant: %s, %s}".formatted(name, backup)))
            .toList();

    IntStream.range(0, 2)
        .forEach(i -> completed(backupFixture.finish(names.get(i), restores.get(i))));
    assertThat(names)
        .filteredOn(name -> sandbox.secret(name + "-ca").text("ca.key").equals(ca.text("ca.key")))
        .hasSize(1);
  }

  private static String endpoint(TestTenant tenant) {
    return tenant.get().at("/status/controlPlaneEndpoint").asText();
  }
}
