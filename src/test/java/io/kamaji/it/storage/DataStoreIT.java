package io.kamaji.it.storage;

import static io.kamaji.it.support.Eventually.eventually;
import static io.kamaji.it.support.Resources.DATASTORES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.value.HostPort;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a valid DataStore reports of its store and its tenants. */
class DataStoreIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private final String name = TestHost.uniqueName("store");
  private final Etcd etcd = Etcd.shared(Etcd.CURRENT);

  @Test
  void aCurrentEtcdWithAuthIsolatesTenants() {
    SANDBOX.addDataStore(name, List.of(etcd.address));

    await(DataStoreStatus.AUTH_ENABLED, "True", "AuthEnabled");
    await(DataStoreStatus.ISOLATES_TENANTS, "True", "VersionIsSafe");
  }

  @Test
  void aStoreOutOfReachHoldsItsTenantsUntilItAnswers() {
    HostPort dead = TestHost.freeAddress();
    SANDBOX.addDataStore(name, List.of(dead));
    TestTenant tenant = tenantOnIt("held");

    assertThat(await(DataStoreStatus.REACHABLE, "False", "Unreachable")).contains(dead.toString());
    assertThat(DATASTORES.get(name).at("/status/ready").asBoolean()).isFalse();
    eventually(
        () ->
            assertThat(tenant.awaitWaiting("DataStoreUnreachable"))
                .contains(name, dead.toString()));

    DATASTORES.patch(name, "{spec: {endpoints: ['%s', '%s']}}".formatted(dead, etcd.address));

    assertThat(await(DataStoreStatus.REACHABLE, "True", "SomeEndpointsDown"))
        .contains(dead.toString());
    tenant.awaitSettled();
  }

  @Test
  void saysThatAuthIsOff() {
    try (Etcd open = new Etcd(Etcd.CURRENT)) {
      SANDBOX.addDataStore(name, List.of(open.address));

      assertThat(await(DataStoreStatus.AUTH_ENABLED, "False", "AuthDisabled"))
          .contains("auth enable");
      await(DataStoreStatus.ISOLATES_TENANTS, "False", "AuthDisabled");
    }
  }

  @Test
  void warnsOfAnOldEtcdAndStillUsesIt() {
    SANDBOX.addDataStore(name, List.of(Etcd.shared(Etcd.OLD).address));

    assertThat(await(DataStoreStatus.ISOLATES_TENANTS, "False", "EtcdTooOld"))
        .contains("etcd 3.4.");
    await(DataStoreStatus.AUTH_ENABLED, "True", "AuthEnabled");
    tenantOnIt("on-old").awaitSettled();
  }

  @Test
  void listsItsTenantsAndOutlastsThem() {
    SANDBOX.addDataStore(name, List.of(etcd.address));
    tenantOnIt("user-b").awaitSettled();
    tenantOnIt("user-a").awaitSettled();
    awaitUsedBy("user-a", "user-b");

    DATASTORES.delete(name);

    await(DataStoreStatus.ALLOWED_DELETION, "False", "DataStoreStillUsed");
    assertThat(tenantOnIt("too-late").awaitWaiting("DataStoreTerminating")).contains(name);
    SANDBOX.tenants.delete("user-a");
    awaitUsedBy("user-b");
    SANDBOX.tenants.delete("user-b");
    DATASTORES.awaitGone(name);
  }

  @Test
  void aStoreThatHangsDelaysNoTenantOnAnother() {
    try (Etcd hanging = new Etcd(Etcd.CURRENT)) {
      // A call gives each endpoint its full deadline, so with this many it outlasts any wait here.
      SANDBOX.addDataStore(name, Collections.nCopies(30, hanging.address));
      await(DataStoreStatus.REACHABLE, "True", "Reachable");
      hanging.daemon.signal("STOP");
      TestTenant stuck = tenantOnIt("stuck");
      stuck.awaitWaiting("Provisioning");

      SANDBOX.settledTenant("elsewhere");

      assertThat(Manifests.condition(stuck.get(), "Ready").path("reason").asText())
          .isEqualTo("Provisioning");
      hanging.daemon.signal("CONT");
      stuck.awaitSettled();
    }
  }

  private TestTenant tenantOnIt(String tenant) {
    return SANDBOX.create(Manifests.tenant(tenant, "{dataStore: " + name + "}"));
  }

  private String await(String type, String status, String reason) {
    JsonNode condition = DATASTORES.awaitCondition(name, type, reason);
    assertThat(condition.path("status").asText()).isEqualTo(status);
    return condition.path("message").asText();
  }

  private void awaitUsedBy(String... tenants) {
    List<String> expected =
        Stream.of(tenants).map(tenant -> SANDBOX.namespace + "/" + tenant).toList();
    eventually(
        () ->
            assertThat(Manifests.texts(DATASTORES.get(name).at("/status/usedBy")))
                .isEqualTo(expected));
  }
}
