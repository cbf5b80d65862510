package io.kamaji.it.backup;

import static io.kamaji.it.backup.RestoreBed.ETCD;
import static io.kamaji.it.backup.RestoreBed.MARKER;
import static io.kamaji.it.backup.RestoreBed.assertRefused;
import static io.kamaji.it.backup.RestoreBed.completed;
import static io.kamaji.it.backup.RestoreBed.key;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.Egress;
import io.kamaji.datastore.StoredKey;
import io.kamaji.it.support.Machine;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.MariaDb;
import io.kamaji.it.support.store.StoreServer.Security;
import io.kamaji.it.support.store.StoredData;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.Neighbour;
import io.kamaji.it.support.tenant.TestTenant;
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
  static final Backups desk = new Backups(sandbox);

  @Order(3)
  @RegisterExtension
  static final Neighbour neighbour = new Neighbour(sandbox);

  private static final RestoreBed bed = new RestoreBed(sandbox, desk);

  @Test
  void anArchiveThatIsNotItsBackupsIsRefused() {
    MovingTenant tenant = bed.tenant();
    JsonNode backup = desk.backUp(tenant.tenant().name());
    tenant.write(ETCD, MARKER).text();
    desk.s3.write(
        sandbox.namespace,
        Backups.archive(backup),
        bed.rewritten(backup, "{}", List.of(key("other", 1))));

    JsonNode status = desk.restore(tenant.tenant().name(), "backup: " + Manifests.nameOf(backup));

    assertThat(tenant.keysIn(ETCD)).containsExactly(MARKER, "kept");
    assertRefused(status, "is not the one that TenantBackup");
  }

  @ParameterizedTest
  @ValueSource(ints = {1_800_000, 3_000_000})
  void aValueThatEtcdWouldRefuseIsFoundFirst(int bytes) {
    MovingTenant tenant = bed.tenant();
    tenant.write(ETCD, MARKER).text();
    String archive =
        bed.archiveWith(
            desk.backUp(tenant.tenant().name()), "{}", List.of(key("secrets/large", bytes)));

    assertRefused(
        desk.restore(tenant.tenant().name(), archive), "secrets/large", "--max-request-bytes");
    assertThat(tenant.keysIn(ETCD)).containsExactly(MARKER, "kept");
  }

  @ParameterizedTest
  @ValueSource(strings = {Etcd.CURRENT, Etcd.OLD})
  void anEtcdWithoutRoomIsFoundFirst(String binary) {
    try (Etcd small = new Etcd(binary, Machine.LOOPBACK, "--quota-backend-bytes=4000000")) {
      small.enableAuth();
      String store = Machine.uniqueName("small");
      sandbox.addDataStore(store, small.spec());
      TestTenant tenant = bed.tenant("{dataStore: %s}".formatted(store));
      MovingTenant data = new MovingTenant(tenant, tenant.schema());
      data.write(small, MARKER).text();
      JsonNode backup = desk.backUp(tenant.name());
      List<StoredKey> large = IntStream.range(0, 12).mapToObj(i -> key("a/" + i, 500_000)).toList();

      assertRefused(desk.restore(tenant.name(), bed.archiveWith(backup, "{}", large)), "room");
      assertThat(small.run("alarm", "list")).isEmpty();

      eventually(
          () ->
              assertThat(small.as(Etcd.ROOT, "x".repeat(1_000_000), "put", "filler").stderr())
                  .contains("space exceeded"));
      assertRefused(desk.restore(tenant.name(), "backup: " + Manifests.nameOf(backup)), "NOSPACE");
      assertThat(data.keysIn(small)).containsExactly(MARKER);
      sandbox.tenants.erase(tenant.name());
    }
  }

  @Test
  void keysThatCollideOnMySqlAreFoundFirst() {
    try (MariaDb server = new MariaDb(Security.PLAIN)) {
      sandbox.addDataStore("mysql", server.spec());
      JsonNode backup = desk.backUp(neighbour.tenant().name());
      TestTenant tenant = bed.tenant("{dataStore: mysql}");
      bed.restore(tenant, bed.archiveWith(backup, "{}", List.of(key(MARKER, 1))));
      List<StoredKey> colliding = List.of(key("roles/admin", 1), key("roles/Admin", 1));

      assertRefused(
          desk.restore(tenant.name(), bed.archiveWith(backup, "{}", colliding)),
          "roles/admin",
          "roles/Admin");
      assertThat(server.query(tenant.schema(), "SELECT name FROM kine")).contains(MARKER);
      bed.destroy(tenant);
    }
  }

  @Test
  void aStoreThatFillsUpWhileThePodsStopGetsThemBack() {
    try (Etcd small = new Etcd(Etcd.CURRENT, Machine.LOOPBACK, "--quota-backend-bytes=4000000")) {
      small.enableAuth();
      sandbox.addDataStore("filling", small.spec());
      TestTenant tenant = sandbox.create(Manifests.tenant("filling", "{dataStore: filling}"));
      tenant.awaitSettled();
      MovingTenant data = new MovingTenant(tenant, tenant.schema());
      data.write(small, MARKER).text();
      String restore =
          desk.order(
              desk.restores,
              "TenantRestore",
              "{tenant: filling, overwrite: true, %s}".formatted(bed.backUp(tenant)));
      tenant.awaitWaiting("Restoring");
      eventually(
          () ->
              assertThat(small.as(Etcd.ROOT, "x".repeat(1_000_000), "put", "filler").stderr())
                  .contains("space exceeded"));

      assertRefused(desk.finish(tenant.name(), restore), "NOSPACE");
      assertThat(data.keysIn(small)).containsExactly(MARKER);
      sandbox.deployments.awaitHolding(tenant.name(), "{spec: {replicas: 1}}");
      sandbox.tenants.erase(tenant.name());
    }
  }

  @Test
  void theLeasesOfTheOriginalsApiServersAreLeftOut() {
    MovingTenant original = bed.tenant();
    List<String> kept = List.of(MARKER, "leases/kube-node-lease/apiserver-1");
    Stream.concat(
            kept.stream(),
            Stream.of(
                "masterleases/192.0.2.1",
                "peerserverleases/apiserver-abc",
                "leases/kube-system/apiserver-abc"))
        .forEach(name -> original.write(ETCD, name).text());
    TestTenant copy = new TestTenant(sandbox, Machine.uniqueName("copy"));

    bed.restore(copy, bed.backUp(original.tenant()));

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
    JsonNode backup = desk.backUp(tenant.name());
    String unrecorded =
        bed.archiveWith(
            backup,
            "{annotations: {kamaji.clastix.io/service-ip-family: null}}",
            List.of(RestoreBed.key("namespaces/kube-system", 10)));

    bed.restore(tenant, unrecorded + ", overwrite: true");
    assertThat(sandbox.deployments.get(tenant.name()).toString())
        .contains("--service-cluster-ip-range=10.96.0.0/16,fd00:96::/112");

    bed.restore(tenant, "backup: " + Manifests.nameOf(backup) + ", overwrite: true");
    assertThat(sandbox.deployments.get(tenant.name()).toString())
        .contains("--service-cluster-ip-range=fd00:96::/112,10.96.0.0/16");
  }

  @Test
  void aTenantComesBackWithItsGuardsAndWithoutItsOrders() {
    MovingTenant tenant = bed.tenant();
    tenant.write(ETCD, "namespaces/kube-system").text();
    tenant.annotate(Annotations.OLDEST_KUBELET, "v1.31");
    tenant.annotate(Annotations.HIGHEST_STARTED_VERSION, "v1.33.4");
    tenant.annotate(Annotations.KUBECONFIG_SECRET_KEY, "admin.svc");
    tenant.annotate(Annotations.ABANDON_DATA, "false");
    tenant.annotate("helm.sh/resource-policy", "keep");
    String backup = bed.backUp(tenant.tenant());
    bed.destroy(tenant.tenant());

    bed.restore(tenant.tenant(), backup);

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
    TestTenant tenant = bed.tenant().tenant();
    String address = endpoint(tenant);
    String backup = bed.backUp(tenant);
    bed.destroy(tenant);

    bed.restore(tenant, backup);
    assertThat(endpoint(tenant)).isEqualTo(address);

    bed.destroy(tenant);
    sandbox.services.create(
        Manifests.yaml(
            "{metadata: {name: squatter}, spec: {clusterIP: %s, ports: [{port: 80}]}}"
                .formatted(address.replace(":6443", ""))));
    assertThat(bed.restore(tenant, backup).path("message").asText())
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
    String backup = bed.backUp(tenant);
    bed.destroy(tenant);

    String restore =
        desk.order(desk.restores, "TenantRestore", "{tenant: balanced, %s}".formatted(backup));

    sandbox.services.awaitHolding("balanced", "{spec: {loadBalancerIP: 198.51.100.7}}");
    sandbox.services.patch("balanced/status", assigned);
    assertThat(completed(desk.finish("balanced", restore)).path("message").asText())
        .doesNotContain("198.51.100.7");
  }

  @Test
  void dataThatOutlivedItsTenantIsNeitherReplacedUnaskedNorInTheWay() {
    TestTenant tenant = bed.tenant("{dataStoreSchema: outlived, dataStoreUsername: outlived}");
    MovingTenant old = new MovingTenant(tenant, "outlived");
    old.write(ETCD, "kept").text();
    String backup = bed.backUp(tenant);
    old.write(ETCD, MARKER).text();
    tenant.patch(TestTenant.PAUSE);
    sandbox.awaitEarlierPasses();
    sandbox.tenants.erase(tenant.name());
    sandbox.deployments.erase(tenant.name());

    assertRefused(desk.restore(tenant.name(), "overwrite: false, " + backup), "spec.overwrite");

    tenant.secrets().forEach(secret -> sandbox.secrets.erase(Manifests.nameOf(secret)));
    tenant.collectGarbage();
    sandbox.awaitEarlierPasses();
    bed.restore(tenant, "overwrite: false, " + backup);
    assertThat(new MovingTenant(tenant, tenant.schema()).keysIn(ETCD)).containsExactly("kept");
    assertThat(old.keysIn(ETCD)).containsExactly(MARKER, "kept");
  }

  @Test
  void aRestoreThatHoldsItsTenantForHoursWithoutStartingLetsItGo() {
    MovingTenant tenant = MovingTenant.create(sandbox, 1);
    String restore =
        desk.order(
            desk.restores,
            "TenantRestore",
            "{tenant: %s, overwrite: true, %s}"
                .formatted(tenant.tenant().name(), bed.backUp(tenant.tenant())));
    tenant.tenant().awaitWaiting("Restoring");
    tenant.write(ETCD, MARKER).text();

    desk.backdate("tenantrestores", restore);

    assertRefused(Backups.awaitEnd(desk.restores, restore, () -> {}).path("status"), "Given up");
    sandbox.deployments.awaitHolding(tenant.tenant().name(), "{spec: {replicas: 1}}");
    assertThat(tenant.keysIn(ETCD)).containsExactly(MARKER, "kept");
  }

  @Test
  void butNotOneWhoseDataIsMissing() {
    MovingTenant tenant = MovingTenant.create(sandbox, 1);
    String name = tenant.tenant().name();
    StoredData data = new StoredData(ETCD, tenant.schema()).start("lost");
    String backup = bed.backUp(tenant.tenant());
    sandbox.restartOperator(() -> {});
    eventually(() -> assertThat(data.claim().at("/data/clusterId").asText()).isNotEmpty());
    data.deleteKeys();
    data.start("written since");
    tenant.tenant().awaitWaiting("DataMissing");
    String restore =
        desk.order(
            desk.restores,
            "TenantRestore",
            "{tenant: %s, overwrite: true, %s}".formatted(name, backup));
    tenant.tenant().awaitWaiting("Restoring");

    desk.backdate("tenantrestores", restore);

    eventually(
        () -> {
          tenant.tenant().finishRollout();
          assertThat(desk.restores.get(restore).at("/status/phase").asText()).isEqualTo("Starting");
        });
    assertThat(data.marker()).isEqualTo("lost");
  }

  @Test
  void restoredEncryptionKeysAreBackedUpBeforeTheTenantHasAnAddress() {
    TestTenant original = bed.tenant().tenant();
    RestoreBed.encrypt(original);
    String backup = bed.backUp(original);
    TestTenant target =
        sandbox.create(
            Manifests.tenant(
                "unaddressed", "{controlPlane: {service: {serviceType: LoadBalancer}}}"));
    target.awaitWaiting("WaitingForLoadBalancer");

    String restore =
        desk.order(
            desk.restores,
            "TenantRestore",
            "{tenant: unaddressed, overwrite: true, %s}".formatted(backup));

    desk.restores.awaitHolding(restore, "{status: {phase: Starting}}");
    target.awaitWaiting("WaitingForLoadBalancer");
    byte[] archive = desk.s3.read(sandbox.namespace, Backups.archive(desk.backUp(target.name())));
    assertThat(RestoreBed.summaryOf(archive).manifest().secret("encryption-config").encoded())
        .isNotEmpty();
  }

  @Test
  void ofTwoRestoresOfOneArchiveOnlyOneTakesItsCa() {
    TestTenant lost = bed.tenant().tenant();
    SecretData ca = lost.secret("ca");
    String backup = bed.backUp(lost);
    bed.destroy(lost);
    List<String> names = List.of("twin-a", "twin-b");

    List<String> restores =
        names.stream()
            .map(
                name ->
                    desk.order(
                        desk.restores, "TenantRestore", "{tenant: %s, %s}".formatted(name, backup)))
            .toList();

    IntStream.range(0, 2).forEach(i -> completed(desk.finish(names.get(i), restores.get(i))));
    assertThat(names)
        .filteredOn(name -> sandbox.secret(name + "-ca").text("ca.key").equals(ca.text("ca.key")))
        .hasSize(1);
  }

  private static String endpoint(TestTenant tenant) {
    return tenant.get().at("/status/controlPlaneEndpoint").asText();
  }
}
