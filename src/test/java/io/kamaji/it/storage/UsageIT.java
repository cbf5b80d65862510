package io.kamaji.it.storage;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.TestTenant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the operator says of a tenant's usage, and of a store that is full. */
class UsageIT {
  private static final String GAUGE = "kamaji_tenant_control_plane_storage_";

  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withOperator("--usage-scan-interval=1s");

  private final Etcd etcd = Etcd.shared(Etcd.CURRENT);

  @Test
  void metricsFollowEveryScanAndStatusOnlyAMoveOfATenth() {
    TestTenant tenant = sandbox.create(Manifests.tenant("counted", "{dataStoreQuota: {size: 5k}}"));
    tenant.awaitSettled();
    put(tenant, "a", 3000);
    awaitUsage(tenant, "{keys: 1, bytes: 3000}");
    String version = tenant.get().at("/metadata/resourceVersion").asText();

    put(tenant, "b", 200);
    eventually(() -> assertThat(gauge("bytes", tenant)).contains(3200.0));
    assertThat(gauge("keys", tenant)).contains(2.0);
    assertThat(gauge("quota_bytes", tenant)).contains(5000.0);
    sandbox.awaitEarlierPasses();
    assertThat(tenant.get().at("/metadata/resourceVersion").asText()).isEqualTo(version);

    put(tenant, "c", 400);
    awaitUsage(tenant, "{keys: 3, bytes: 3600}");

    sandbox.tenants.delete(tenant.name());
    eventually(() -> assertThat(gauge("bytes", tenant)).isEmpty());
  }

  @Test
  void crossingAQuotaIsReportedAtOnceInBothDirections() {
    TestTenant tenant = sandbox.create(Manifests.tenant("limited", "{dataStoreQuota: {size: 5k}}"));
    tenant.awaitSettled();
    put(tenant, "a", 5000);
    awaitUsage(tenant, "{bytes: 5000}");
    sandbox.tenants.awaitCondition(tenant.name(), "WithinQuota", "WithinQuota");

    put(tenant, "b", 1);
    assertThat(
            sandbox
                .tenants
                .awaitCondition(tenant.name(), "WithinQuota", "QuotaExceeded")
                .path("message")
                .asText())
        .contains("spec.dataStoreQuota", "size");

    etcd.run("del", "/" + tenant.schema() + "/b");
    sandbox.tenants.awaitCondition(tenant.name(), "WithinQuota", "WithinQuota");
    eventually(
        () ->
            assertThat(tenant.events())
                .map(event -> event.path("reason").asText())
                .contains("QuotaExceeded", "WithinQuota"));

    tenant.patch("{spec: {dataStoreQuota: null}}");
    tenant.awaitSettled();
    assertThat(Manifests.condition(tenant.get(), "WithinQuota").isMissingNode()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"{size: lots}", "{size: '-1Gi'}", "{keys: -1}"})
  void aQuotaThatMakesNoSenseIsRefused(String quota) {
    assertThat(
            sandbox
                .tenants
                .tryCreate(Manifests.tenant("odd", "{dataStoreQuota: " + quota + "}"))
                .refusal())
        .contains("spec.dataStoreQuota");
  }

  @Test
  void anAlarmOfEtcdsShowsOnItsDataStoreUntilItIsDisarmed() {
    try (Etcd small = new Etcd(Etcd.CURRENT, TestHost.LOOPBACK, "--quota-backend-bytes=1000000")) {
      small.enableAuth();
      assertThat(small.as(Etcd.ROOT, "x".repeat(1_100_000), "put", "large").refusal())
          .contains("database space exceeded");
      sandbox.addDataStore("small", small.spec());
      assertThat(
              Resources.DATASTORES
                  .awaitCondition("small", DataStoreStatus.ALARM_FREE, "AlarmRaised")
                  .path("message")
                  .asText())
          .contains("NOSPACE", "etcdctl alarm disarm");

      small.run("alarm", "disarm");
      Resources.DATASTORES.awaitCondition("small", DataStoreStatus.ALARM_FREE, "NoAlarms");
    }
  }

  private void put(TestTenant tenant, String key, int bytes) {
    etcd.run("put", "/" + tenant.schema() + "/" + key, "x".repeat(bytes));
  }

  private static void awaitUsage(TestTenant tenant, String usage) {
    sandbox.tenants.awaitHolding(tenant.name(), "{status: {storage: {usage: " + usage + "}}}");
  }

  private static Optional<Double> gauge(String name, TestTenant tenant) {
    return sandbox
        .operator()
        .metrics()
        .lines()
        .filter(line -> line.startsWith(GAUGE + name + "{"))
        .filter(line -> line.contains("tcp_name=\"" + tenant.name() + "\""))
        .map(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .findFirst();
  }
}
