package io.kamaji.it.capi;

import static io.kamaji.it.capi.TestControlPlane.READY;
import static io.kamaji.it.capi.TestControlPlane.SECRETS;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.backup.BackupFixture;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.value.SecretData;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A KamajiControlPlane with a real tenant: its keys, a pause, a move and its end. */
class ControlPlaneLifecycleIT {
  @Order(1)
  @RegisterExtension
  static final Sandbox SANDBOX = Sandbox.withClusterApi();

  @Order(2)
  @RegisterExtension
  static final BackupFixture BACKUPS = new BackupFixture(SANDBOX);

  private static final Etcd ETCD = Etcd.shared(Etcd.CURRENT);

  private final TestControlPlane plane = TestControlPlane.in(SANDBOX);

  @Test
  void theKubeconfigFollowsARotation() {
    TestTenant tenant = settled(plane);
    plane.awaitAuthority(tenant);
    plane.awaitKubeconfig(tenant, "admin.conf");
    SecretData old = plane.secret("kubeconfig");

    SANDBOX.secrets.patch(
        plane.name() + "-admin-kubeconfig",
        "{metadata: {annotations: {certs.kamaji.clastix.io/rotate: ''}}}");

    eventually(() -> assertThat(plane.secret("kubeconfig")).isNotEqualTo(old));
    plane.awaitKubeconfig(tenant, "admin.conf");
  }

  @Test
  void withOneNameTheAuthorityStaysTheTenantsOwn() {
    TestControlPlane shared = plane.withOneName();
    TestTenant tenant = settled(shared);

    shared.awaitAuthority(tenant);
    JsonNode secret =
        SANDBOX.secrets.awaitHolding(
            shared.name() + "-ca",
            """
            type: Opaque
            metadata:
              labels:
                cluster.x-k8s.io/cluster-name: %1$s
                kamaji.clastix.io/name: %1$s
                kamaji.clastix.io/component: ca
                kamaji.clastix.io/secret: null
            """
                .formatted(shared.name()));
    assertThat(secret.at("/metadata/ownerReferences").findValuesAsText("kind"))
        .containsExactly("TenantControlPlane");

    // Neither controller undoes the other's work.
    awaitBothControllers();
    List<String> writes = writesTo(shared.name() + "-ca");
    shared.patch("{spec: {replicas: 2}}");
    SANDBOX.deployments.awaitHolding(shared.name(), "{spec: {replicas: 2}}");
    awaitBothControllers();
    assertThat(writesTo(shared.name() + "-ca")).isEqualTo(writes);

    SANDBOX.secrets.patch(shared.name() + "-ca", "{data: {tls.crt: null, tls.key: null}}");
    shared.awaitAuthority(tenant);
  }

  @Test
  void nothingIsMadeForAClusterThatStartsPaused() {
    plane.create("{}", "{paused: true}").awaitStatus("Paused", "True");
    TestControlPlane.awaitEarlierPasses(SANDBOX);
    assertThat(SANDBOX.tenants.exists(plane.name())).isFalse();

    plane.patchCluster("{paused: false}");

    plane.awaitStatus("Paused", "False");
    plane.tenant().awaitSettled();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Cluster", "annotation"})
  void aPauseHoldsTheTenantToo(String means) {
    TestTenant tenant = settled(plane);
    pause(means, true);
    awaitBothControllers();
    JsonNode paused = tenant.get();

    plane.patch("{spec: {replicas: 3}}");
    SANDBOX.secrets.delete(plane.cluster() + "-kubeconfig");
    SANDBOX.deployments.delete(plane.name());
    awaitBothControllers();

    assertThat(tenant.get()).isEqualTo(paused);
    assertThat(paused.at("/metadata/annotations").has("kamaji.clastix.io/paused")).isFalse();
    assertThat(SANDBOX.secrets.exists(plane.cluster() + "-kubeconfig")).isFalse();
    assertThat(SANDBOX.deployments.exists(plane.name())).isFalse();

    pause(means, false);
    SANDBOX.deployments.awaitHolding(plane.name(), "{spec: {replicas: 3}}");
    plane.awaitKubeconfig(tenant, "admin.conf");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Cluster", "annotation"})
  void theTenantResumesThoughNothingOfItsOwnChanged(String means) {
    settled(plane);
    pause(means, true);
    SANDBOX.deployments.delete(plane.name());
    SANDBOX.awaitEarlierPasses();
    assertThat(SANDBOX.deployments.exists(plane.name())).isFalse();

    pause(means, false);

    SANDBOX.deployments.awaitHolding(plane.name(), "{spec: {replicas: 1}}");
  }

  @Test
  void aTenantDeletedForAMoveKeepsItsData() {
    TestTenant tenant = settled(plane);
    String schema = store(tenant);

    tenant.patch(TestControlPlane.FOR_MOVE);
    SANDBOX.controlPlanes.delete(plane.name());
    SANDBOX.tenants.delete(plane.name());

    SANDBOX.tenants.awaitGone(plane.name());
    assertKept(schema);
  }

  @Test
  void aMoveLeavesNoCopyOfTheKeysBehind() {
    TestTenant tenant = settled(plane);
    String record = "left-data-" + tenant.uid();
    pause("Cluster", true);
    SANDBOX.secrets.awaitHolding(record, "{}");

    tenant.patch(TestControlPlane.FOR_MOVE);
    SANDBOX.tenants.erase(plane.name());

    SANDBOX.secrets.awaitGone(record);
  }

  @Test
  void soDoesOneDeletedTheMomentItsClusterIsPaused() {
    String schema = store(settled(plane));

    plane.patchCluster("{paused: true}");
    SANDBOX.tenants.delete(plane.name());
    SANDBOX.awaitEarlierPasses();
    assertKept(schema);

    SANDBOX.tenants.erase(plane.name());
    awaitBothControllers();
    assertKept(schema);
    assertThat(SANDBOX.tenants.exists(plane.name())).isFalse();
  }

  @Test
  void andOneWhoseControlPlaneWentFirstEvenOnceTheClusterResumes() {
    String schema = store(settled(plane));
    pause("Cluster", true);

    SANDBOX.controlPlanes.delete(plane.name());
    SANDBOX.tenants.delete(plane.name());
    awaitBothControllers();
    assertKept(schema);

    plane.patchCluster("{paused: false}");
    SANDBOX.tenants.awaitGone(plane.name());
    assertThat(ETCD.keys("/" + schema + "/")).containsExactly("/" + schema + "/key");
    assertThat(ETCD.users()).doesNotContain(schema);
  }

  @Test
  void anOrdinaryDeletionRemovesIt() {
    String schema = store(settled(plane));

    SANDBOX.clusters.delete(plane.cluster());
    SANDBOX.controlPlanes.delete(plane.name());

    SANDBOX.tenants.awaitGone(plane.name());
    assertThat(ETCD.keys("/" + schema + "/")).isEmpty();
    assertThat(ETCD.users()).doesNotContain(schema);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRestoreBringsItsDeletedTenantBack(boolean newKeys) {
    TestTenant tenant = plane.create("{replicas: 0}").tenant();
    SANDBOX.tenants.awaitCondition(plane.name(), "Ready", "Sleeping");
    store(tenant);
    String backup = Manifests.nameOf(BACKUPS.backUp(plane.name()));
    SANDBOX.controlPlanes.patch(plane.name() + "/status", "{status: {initialized: true}}");
    plane.await("{status: {initialization: {controlPlaneInitialized: true}}}");
    SANDBOX.tenants.delete(plane.name());
    plane.awaitWaiting(TestControlPlane.CREATED, "TenantMissing");
    tenant.collectGarbage();

    JsonNode status =
        BACKUPS.restore(plane.name(), "backup: %s, newPKI: %s".formatted(backup, newKeys));

    assertThat(status.path("phase").asText()).as("%s", status).isEqualTo("Completed");
    plane.awaitSucceeded(TestControlPlane.CREATED);
    plane.awaitAuthority(tenant);
    assertThat(tenant.get().at("/metadata/ownerReferences/0/uid"))
        .isEqualTo(plane.get().at("/metadata/uid"));
    String key = "/" + tenant.schema() + "/key";
    assertThat(ETCD.asUser(tenant.schema(), "get", key).text()).contains("data");
  }

  private void pause(String means, boolean on) {
    if (means.equals("Cluster")) {
      plane.patchCluster("{paused: " + on + "}");
    } else {
      plane.patch(
          "{metadata: {annotations: {cluster.x-k8s.io/paused: " + (on ? "''" : "null") + "}}}");
    }
    plane.awaitStatus("Paused", on ? "True" : "False");
  }

  private static TestTenant settled(TestControlPlane created) {
    created.create("{}").awaitSucceeded(SECRETS);
    created.awaitWaiting(READY, "Starting");
    created.tenant().awaitSettled();
    return created.tenant();
  }

  private static String store(TestTenant tenant) {
    ETCD.run("put", "/" + tenant.schema() + "/key", "data");
    return tenant.schema();
  }

  private static void assertKept(String schema) {
    assertThat(ETCD.keys("/" + schema + "/")).containsExactly("/" + schema + "/key");
    assertThat(ETCD.users()).contains(schema);
  }

  private static void awaitBothControllers() {
    TestControlPlane.awaitEarlierPasses(SANDBOX);
    SANDBOX.awaitEarlierPasses();
  }

  private static List<String> writesTo(String secret) {
    return ApiServer.operatorWrites().stream()
        .filter(path -> path.contains("/secrets/" + secret))
        .toList();
  }
}
