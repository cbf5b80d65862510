package io.kamaji.e2e.capi;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.ApiObject;
import io.kamaji.e2e.support.AuditLog;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.WatchHistory;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A control plane that Cluster API makes from a template, and shares with the operator. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class ClusterClassIT {
  @RegisterExtension
  @Order(1)
  static final TenantNamespace namespace = new TenantNamespace();

  @RegisterExtension static final ClusterApi clusterApi = new ClusterApi();

  private final StandInProxmox proxmox = new StandInProxmox(namespace);
  private final ApiObject cluster = namespace.object("cluster/classy");
  private final ApiObject controlPlane = proxmox.awaitOnly("ktcp");
  private final ApiObject workers = proxmox.awaitOnly("machinedeployments");

  @BeforeAll
  static void createCluster() {
    clusterApi.install();
    namespace.kubectl().apply(ClusterApi.manifest("topology"));
  }

  @Test
  @Order(1)
  void theTemplateGivesAnAvailableControlPlane() {
    proxmox.provisionCluster();

    cluster.awaitTrue("ControlPlaneAvailable");
    proxmox.awaitOnly("machines").awaitField("/spec/bootstrap/dataSecretName");
    assertThat(proxmox.awaitOnly("tcp").field("/metadata/labels/tier")).isEqualTo("gold");
    controlPlane.awaitField("/status/version", "v1.33.4");
  }

  @Test
  @Order(2)
  void aTopologyUpgradeReachesTheWorkersOnlyAfterTheRollout() throws IOException {
    try (WatchHistory pools =
            WatchHistory.of(namespace, "/apis/cluster.x-k8s.io/v1beta2", "machinedeployments");
        WatchHistory states = WatchHistory.ofControlPlanes(namespace)) {
      UpgradeContract.assertOrderly(
          namespace,
          "v1.33.4",
          "v1.34.3",
          () -> cluster.patch("spec: {topology: {version: v1.34.3}}"));

      assertThat(
              pools.awaitFirst(
                  pool -> pool.at("/spec/template/spec/version").asText().equals("v1.34.3")))
          .isGreaterThan(
              states.awaitFirst(state -> state.at("/status/version").asText().equals("v1.34.3")));
    }
    Kubectl inside = Kubectl.of(namespace.kubectl().secretFile("classy-kubeconfig", "value"));
    assertThat(inside.run("get", "--raw=/version")).contains("v1.34.3");
    assertThat(controlPlane.attemptPatch("spec: {version: v1.33.4}").refusal())
        .contains("1.34.3", "1.33.4");
  }

  @Test
  @Order(3)
  void nothingIsRewrittenAtRest() throws IOException {
    proxmox.awaitOnly("pods");
    AtomicReference<String> settled = new AtomicReference<>("");
    eventually("the upgrade's last writes have ended")
        .during(Duration.ofSeconds(5))
        .until(() -> settled.getAndSet(revisions()).equals(settled.get()));
    AuditLog log = AuditLog.fromNow();

    // An edit that concerns only the workers makes the topology controller compare everything.
    cluster.patch(
        """
        spec:
          topology:
            workers:
              machineDeployments:
              - {class: worker, name: pool, replicas: 1, metadata: {labels: {seen: again}}}
        """);
    workers.awaitField("/metadata/labels/seen", "again");

    eventually("nothing is written")
        .during(Duration.ofSeconds(15))
        .atMost(Duration.ofSeconds(45))
        .untilAsserted(() -> assertThat(revisions()).isEqualTo(settled.get()));
    assertThat(log.writesBesidesTheLease()).isEmpty();
    // Its creation, our endpoint and the upgrade: neither side ever undid the other's fields.
    assertThat(controlPlane.field("/metadata/generation")).isEqualTo("3");
  }

  private String revisions() {
    String columns =
        "--output=custom-columns=KIND:.kind,NAME:.metadata.name,AT:.metadata.resourceVersion";
    Kubectl host = namespace.kubectl();
    return host.run("get", "ktcp,tcp,proxmoxclusters,deployments,services", columns)
        + host.run("get", "secret/classy-kubeconfig", "secret/classy-ca", columns);
  }
}
