package io.kamaji.it.tenant;

import static io.kamaji.it.support.Eventually.eventually;
import static io.kamaji.it.support.Resources.DATASTORES;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.Webhooks;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.TestTenant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A tenant that is paused, waits, or is deleted. */
class TenantLifecycleIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private final String name = TestHost.uniqueName("tenant") + "x";
  private final Etcd etcd = Etcd.shared(Etcd.CURRENT);

  @Test
  void nothingIsMadeForATenantThatStartsPaused() {
    TestTenant tenant = SANDBOX.create(Manifests.merged(Manifests.tenant(name), TestTenant.PAUSE));

    SANDBOX.awaitEarlierPasses();

    assertThat(ApiServer.operatorWrites()).noneMatch(path -> path.contains(name));
    assertThat(tenant.secrets()).isEmpty();

    tenant.patch(TestTenant.RESUME);
    tenant.awaitSettled();
    assertThat(ApiServer.operatorWrites()).anyMatch(path -> path.contains(name));
  }

  @Test
  void aPauseHoldsChangesRepairsAndDeletion() {
    TestTenant tenant = SANDBOX.settledTenant(name);
    String schema = tenant.schema();
    tenant.patch(TestTenant.PAUSE);
    SANDBOX.awaitEarlierPasses();

    tenant.patch("{spec: {controlPlane: {deployment: {replicas: 3}}}}");
    SANDBOX.services.delete(name);
    SANDBOX.awaitEarlierPasses();
    SANDBOX.tenants.delete(name);
    SANDBOX.awaitEarlierPasses();

    assertThat(SANDBOX.deployments.get(name).at("/spec/replicas").asInt()).isEqualTo(1);
    assertThat(SANDBOX.services.exists(name)).isFalse();
    assertThat(etcd.users()).contains(schema);

    tenant.patch(TestTenant.RESUME);
    SANDBOX.tenants.awaitGone(name);
    assertThat(etcd.users()).doesNotContain(schema);
  }

  @Test
  void theKeysAreCopiedOnlyForTheLengthOfAPause() {
    TestTenant tenant = SANDBOX.settledTenant(name);
    String copy = "left-data-" + tenant.uid();

    tenant.patch(TestTenant.PAUSE);
    SANDBOX.secrets.awaitHolding(copy, "{}");

    tenant.patch(TestTenant.RESUME);
    SANDBOX.secrets.awaitGone(copy);
  }

  @Test
  void waitsForADataStoreThatAppearsLater() {
    TestTenant tenant =
        SANDBOX.create(
            Manifests.merged(Manifests.tenant(name, "{dataStore: later}"), Webhooks.UNCHECKED));
    assertThat(tenant.awaitWaiting("DataStoreNotFound")).contains("later");

    DATASTORES.create(
        Manifests.dataStore("later", SANDBOX.namespace, "later", List.of(etcd.address)));
    assertThat(tenant.awaitWaiting("DataStoreInvalid")).contains("later does not exist");

    SANDBOX.secrets.create(Manifests.secret("later", Manifests.storeKeys()));
    tenant.awaitSettled();
  }

  @Test
  void waitsForALoadBalancerWithAnAddress() {
    TestTenant tenant =
        SANDBOX.create(
            Manifests.tenant(name, "{controlPlane: {service: {serviceType: LoadBalancer}}}"));
    assertThat(tenant.awaitWaiting("WaitingForLoadBalancer")).contains("Service " + name);

    SANDBOX.services.patch(
        name + "/status", "{status: {loadBalancer: {ingress: [{hostname: lb.example.com}]}}}");
    assertThat(tenant.awaitWaiting("LoadBalancerNotResolved")).contains("advertiseAddress");

    SANDBOX.services.patch(
        name + "/status", "{status: {loadBalancer: {ingress: [{ip: 198.51.100.1}]}}}");
    assertThat(tenant.awaitWaiting("Starting")).contains("kubectl");
    assertThat(tenant.get().at("/status/controlPlaneEndpoint").asText())
        .isEqualTo("198.51.100.1:6443");
  }

  @Test
  void saysThatTheApiServerRefusesItsService() {
    String spec =
        "{controlPlane: {service: {serviceType: NodePort}}, networkProfile: {address:"
            + " 198.51.100.1}}";
    TestTenant tenant = SANDBOX.create(Manifests.tenant(name, spec));
    assertThat(tenant.awaitWaiting("RequestFailed"))
        .contains("nodePort", "6443", "30000-32767", "spec.networkProfile.port");

    tenant.patch("{spec: {networkProfile: {port: 30043}}}");
    tenant.awaitSettled();

    tenant.patch("{spec: {addons: {konnectivity: {}}}}");
    assertThat(tenant.awaitWaiting("RequestFailed"))
        .contains("8132", "30000-32767", "spec.addons.konnectivity.server.port");

    tenant.patch("{spec: {addons: {konnectivity: {server: {port: 30044}}}}}");
    tenant.awaitSettled();
  }

  @Test
  void saysThatItsUserIsTakenAndLeavesThatUserAlone() {
    etcd.run("user", "add", name, "--no-password");
    TestTenant tenant = SANDBOX.create(Manifests.tenant(name, "{dataStoreUsername: " + name + "}"));

    assertThat(tenant.awaitWaiting("NameRefused")).contains(name, "dataStoreUsername");
    assertThat(SANDBOX.secrets.exists(name + "-datastore-certificate")).isFalse();

    SANDBOX.tenants.delete(name);
    SANDBOX.tenants.awaitGone(name);
    assertThat(etcd.users()).contains(name);
  }

  @Test
  void deletionRemovesTheDataAndReleasesEveryFinalizerOfOurs() {
    String inherited =
        "{metadata: {finalizers: [finalizer.kamaji.clastix.io/soot, example.com/other]}}";
    TestTenant tenant = SANDBOX.create(Manifests.merged(Manifests.tenant(name), inherited));
    tenant.awaitSettled();
    String schema = tenant.schema();
    etcd.run("put", "/" + schema + "/key", "data");
    assertThat(finalizersOfSecrets(tenant)).isNotEmpty();

    SANDBOX.tenants.delete(name);

    eventually(
        () ->
            assertThat(Manifests.texts(tenant.get().at("/metadata/finalizers")))
                .containsExactly("example.com/other"));
    assertThat(finalizersOfSecrets(tenant)).isEmpty();
    assertThat(etcd.keys(""))
        .filteredOn(key -> key.contains(schema))
        .containsExactly("kamaji/retired-schemas/" + schema);
    assertThat(etcd.users()).doesNotContain(schema);
    assertThat(etcd.roles()).doesNotContain(schema);
  }

  @Test
  void aTenantThatNeverHadAStoreCanBeDeleted() {
    SANDBOX
        .create(Manifests.merged(Manifests.tenant(name, "{dataStore: never}"), Webhooks.UNCHECKED))
        .awaitWaiting("DataStoreNotFound");

    SANDBOX.tenants.delete(name);

    SANDBOX.tenants.awaitGone(name);
  }

  @Test
  void aTenantTakenAwayByHandLeavesItsDataButNoStuckSecret() {
    TestTenant tenant = SANDBOX.settledTenant(name);
    String schema = tenant.schema();
    tenant.patch(TestTenant.PAUSE);
    SANDBOX.awaitEarlierPasses();

    SANDBOX.tenants.erase(name);
    // As the garbage collector would.
    SANDBOX.secrets.delete(name + "-datastore-config");

    SANDBOX.secrets.awaitGone(name + "-datastore-config");
    assertThat(etcd.users()).contains(schema);
  }

  private static List<String> finalizersOfSecrets(TestTenant tenant) {
    return tenant.secrets().stream()
        .flatMap(secret -> Manifests.texts(secret.at("/metadata/finalizers")).stream())
        .toList();
  }
}
