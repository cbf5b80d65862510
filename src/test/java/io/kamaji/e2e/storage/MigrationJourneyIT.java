package io.kamaji.e2e.storage;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.datastore.Driver;
import io.kamaji.datastore.connection.Drivers;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.OperatorPod;
import io.kamaji.e2e.support.Stores;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.StoreServer;
import io.kamaji.value.StoreNames;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * One tenant with a worker goes through five moves. Each target but the last is new, and so a
 * million revisions behind its source.
 */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MigrationJourneyIT {
  private static final long AHEAD = 1_000_000;
  private static final String HELLO = "hack/cluster/hello.yaml";

  @RegisterExtension
  @Order(1)
  static final Stores stores = new Stores();

  @RegisterExtension
  @Order(2)
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @RegisterExtension
  @Order(3)
  static final Worker worker = new Worker();

  private static Tenant tenant;
  private static Kubectl inside;
  private static String secondEtcd;

  @BeforeAll
  static void joinWorker() {
    Stores.Store<Postgres> first = postgres();
    tenant =
        namespace
            .tenant("traveller")
            .asleep()
            .withAddons()
            .with("dataStore: " + first.name())
            .with("controlPlane: {deployment: {extraArgs: {apiServer: [--event-ttl=150s]}}}")
            .with("controlPlane: {service: {serviceType: LoadBalancer}}")
            .create();
    tenant.awaitFalse("Ready", "Sleeping");
    try (Driver driver = Drivers.open(first.server().access())) {
      driver
          .data(
              new StoreNames(
                  tenant.field("/status/storage/setup/schema"),
                  tenant.field("/status/storage/setup/user")))
          .raiseRevision(AHEAD);
    }
    tenant.patch("spec: {controlPlane: {deployment: {replicas: 1}}}").awaitReady();
    inside = tenant.inside();
    worker.join(tenant);
    assertThat(MigrationUnderLoad.revisionOf(tenant)).isGreaterThan(AHEAD);
  }

  @AfterAll
  static void replaceTheKilledOperator() {
    OperatorPod.replace();
  }

  @Test
  @Order(1)
  void postgresToPostgres() throws InterruptedException {
    move(postgres().name(), () -> {});
  }

  @Test
  @Order(2)
  void postgresToEtcd() throws InterruptedException {
    move(stores.etcd(Etcd.CURRENT).name(), () -> {});
  }

  @Test
  @Order(3)
  void etcdToEtcdWithTheOperatorKilledInTheFreeze() throws InterruptedException {
    secondEtcd = stores.etcd(Etcd.CURRENT).name();
    move(secondEtcd, MigrationJourneyIT::killOperatorInTheFreeze);
  }

  @Test
  @Order(4)
  void etcdToPostgresWithTheOperatorKilledInTheFreeze() throws InterruptedException {
    move(postgres().name(), MigrationJourneyIT::killOperatorInTheFreeze);
  }

  @Test
  @Order(5)
  void andBackToTheEtcdThatKeptACopy() throws InterruptedException {
    inside.run("delete", "configmap", "--selector=example.com/busy", "--wait=false");

    move(secondEtcd, () -> {});

    assertThat(
            inside.names("configmaps", "--selector=example.com/busy").stream()
                .map(name -> name.replaceFirst("-\\d+$", ""))
                .distinct())
        .hasSize(1);
  }

  /** An event that lost its expiry in any of the moves would still be there. */
  @Test
  @Order(6)
  void theEventsThatWereMovedExpire() {
    assertThat(inside.names("events")).anyMatch(name -> name.startsWith("event/busy-"));

    eventually("the events have expired")
        .atMost(Duration.ofMinutes(5))
        .untilAsserted(
            () ->
                assertThat(inside.names("events"))
                    .noneMatch(name -> name.startsWith("event/busy-")));
  }

  private static void move(String store, Runnable meanwhile) throws InterruptedException {
    MigrationUnderLoad.to(store, tenant, meanwhile);

    // Only a kubelet whose watch has recovered ends one pod and starts another.
    inside.run("delete", "pod", "hello", "--ignore-not-found", "--timeout=3m");
    inside.run("apply", "-f", HELLO);
    inside.run("wait", "pod/hello", "--for=condition=Ready", "--timeout=3m");
  }

  private static void killOperatorInTheFreeze() {
    Command kill = OperatorPod.killer();
    eventually("writes are refused")
        .atMost(Duration.ofMinutes(15))
        .pollInterval(Duration.ofMillis(200))
        .until(() -> List.of("Copying", "Stopping").contains(phase()));
    kill.run();
    assertThat(phase()).isIn("Copying", "Stopping", "Starting");
  }

  private static String phase() {
    return tenant.field("/status/storage/migration/phase");
  }

  private static Stores.Store<Postgres> postgres() {
    return stores.start(host -> new Postgres(StoreServer.Security.TLS, host));
  }
}
