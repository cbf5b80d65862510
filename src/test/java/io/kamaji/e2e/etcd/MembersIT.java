package io.kamaji.e2e.etcd;

import static io.kamaji.e2e.support.LocalCluster.SYSTEM;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.kamaji.e2e.support.BundledEtcd;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.OperatorPod;
import io.kamaji.e2e.support.Plugin;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The chart's etcd grows and loses volumes under a tenant, with the operator killed at each step.
 */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MembersIT {

  @RegisterExtension
  @Order(1)
  static final OwnRelease release = new OwnRelease("--set=kamaji-etcd.replicas=1");

  @RegisterExtension
  @Order(3)
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  private static Tenant tenant;

  @BeforeAll
  static void addTenant() {
    tenant = namespace.tenant("neighbour").create().awaitReady();
  }

  /** After a failure it may be stopped, and then nothing could be deleted. */
  @AfterEach
  void startOperator() {
    OperatorPod.start();
  }

  @Test
  @Order(1)
  void oneMemberGrowsToThree() throws InterruptedException {
    try (Writer neighbour = Writer.neighbour(tenant)) {
      neighbour.awaitWrites();
      resize(3);
      assertThat(killOperatorAtEachStep(3)).isGreaterThanOrEqualTo(3);
      tenant.awaitReady();
      neighbour.finish();
    }
  }

  @Test
  @Order(2)
  void twoMembersLoseTheirVolumesInTurn() throws InterruptedException {
    try (Writer neighbour = Writer.neighbour(tenant)) {
      for (int member : List.of(2, 1)) {
        List<JsonNode> before = OwnRelease.members();
        OwnRelease.loseVolume(member);
        assertThat(killOperatorAtEachStep(3)).isGreaterThanOrEqualTo(3);
        assertThat(OwnRelease.members()).filteredOn(found -> !before.contains(found)).hasSize(1);
      }
      neighbour.finish();
    }
  }

  @Test
  @Order(3)
  void withoutAQuorumNothingChangesUntilTheRunbookIsFollowed() throws IOException {
    tenant.inside().run("create", "configmap", "keepsake");
    OperatorPod.stop();
    List.of(1, 2).forEach(OwnRelease::loseVolume);
    OperatorPod.start();
    OwnRelease.STORE.awaitFalse("kamaji.clastix.io/DataStoreReachable", "NoQuorum");
    assertThat(SYSTEM.configValue("kamaji-etcd-formation", "FORMING_CLUSTER")).isEmpty();

    String runbook = Files.readString(Path.of("docs/runbooks/etcd-quorum-lost.md"));
    String commands = runbook.replaceFirst("(?s).*?## Commands.*?```sh\n(.*?)```.*", "$1");
    assertThat(
            Plugin.environment()
                .attempt("bash", "-c", commands.replace("=kamaji-etcd-0", "=kamaji-etcd-1"))
                .refusal())
        .contains("may have data");
    eventually("the other members have found their volumes empty")
        .untilAsserted(
            () ->
                Stream.of(1, 2)
                    .forEach(
                        member ->
                            assertThat(SYSTEM.run("logs", "kamaji-etcd-" + member))
                                .contains("couldn't find local name")));
    Plugin.environment().run("bash", "-c", commands);

    OwnRelease.awaitHealthy(3);
    eventually("the tenant has its data")
        .atMost(Duration.ofMinutes(6))
        .untilAsserted(
            () -> tenant.inside().run("label", "--overwrite", "configmap", "keepsake", "seen=yes"));
  }

  @Test
  @Order(4)
  void threeMembersGrowToFive() throws InterruptedException {
    try (Writer neighbour = Writer.neighbour(tenant)) {
      resize(5);
      OwnRelease.awaitHealthy(5);
      neighbour.finish();
    }
  }

  @Test
  @Order(5)
  void anEtcdThatIsFormedAgainAdmitsNoTenantBeforeAuthIsOn() {
    Command asTenant = BundledEtcd.asTenant(namespace.kubectl(), "neighbour").etcdctl();
    OperatorPod.stop();
    IntStream.range(0, 5).forEach(OwnRelease::loseVolume);
    OperatorPod.start();
    eventually("a cluster is forming")
        .pollInterval(Duration.ofMillis(100))
        .until(() -> !SYSTEM.configValue("kamaji-etcd-formation", "FORMING_CLUSTER").isEmpty());
    OperatorPod.stop();
    SYSTEM.run("rollout", "status", "statefulset/kamaji-etcd", "--timeout=5m");

    // etcd checks the name after the handshake and just hangs up, so only its log gives the reason.
    assertThat(asTenant.attempt("put", "any", "key", "--command-timeout=5s").refusal())
        .contains("context deadline exceeded");
    assertThat(SYSTEM.run("logs", "kamaji-etcd-0"))
        .contains("client certificate authentication failed");

    OperatorPod.start();
    OwnRelease.awaitHealthy(5);
    assertThat(asTenant.attempt("put", "any", "key").refusal()).contains("permission denied");
    tenant.awaitFalse("DataStoreReady", "DataMissing");
  }

  private static void resize(int members) {
    LocalCluster.onNode("helm")
        .run(
            "upgrade",
            "kamaji",
            Path.of("deploy/helm/kamaji").toAbsolutePath().toString(),
            "--namespace=kamaji-system",
            "--reuse-values",
            "--set=kamaji-etcd.replicas=" + members);
    SYSTEM.run("rollout", "status", "deployment/kamaji", "--timeout=3m");
  }

  /** Kills it whenever it has reported a step, until etcd is whole. Returns how often that was. */
  private static int killOperatorAtEachStep(int members) {
    AtomicInteger kills = new AtomicInteger();
    eventually("etcd is whole")
        .atMost(Duration.ofMinutes(15))
        .pollInterval(Duration.ofMillis(200))
        .until(
            () -> {
              boolean whole =
                  OwnRelease.pods().stream().filter(Readiness::isPodReady).count() == members;
              String name = OperatorPod.get().getMetadata().getName();
              if (SYSTEM
                  .command()
                  .attempt("logs", name)
                  .stdout()
                  .matches("(?s).*Member(Removed|Added|Promoted).*")) {
                // A new pod has an empty log, and no delay from earlier crashes.
                OperatorPod.killer().run();
                SYSTEM.run("delete", "pod", name, "--grace-period=1");
                kills.incrementAndGet();
              }
              return whole;
            });
    OwnRelease.awaitHealthy(members);
    OperatorPod.start();
    return kills.get();
  }
}
