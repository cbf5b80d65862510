package io.kamaji.e2e.backup;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.support.LocalCluster.SYSTEM;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.OperatorPod;
import io.kamaji.e2e.support.Plugin;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import io.kamaji.it.support.store.Seaweed;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Two tenants, one with a worker, meet each loss of the runbook in turn. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RecoveryIT {
  private static final String LOCATION = "offsite";

  @Order(1)
  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @Order(2)
  @RegisterExtension
  static final Worker worker = new Worker();

  private static Seaweed s3;
  private static Runbook runbook;
  private static Tenant busy;
  private static Tenant idle;
  private static Kubectl insideBusy;
  private static Kubectl insideIdle;

  @BeforeAll
  static void backUpTwoTenants(@TempDir Path folder) throws IOException {
    busy = namespace.tenant("busy").atNodePort(30043).withAddons().create();
    idle = namespace.tenant("idle").atNodePort(30044).create();
    s3 = new Seaweed(LocalCluster.NODE_ADDRESS);
    SYSTEM.run(
        "create",
        "secret",
        "generic",
        "s3",
        "--from-literal=AWS_ACCESS_KEY_ID=" + Seaweed.ACCESS_KEY,
        "--from-literal=AWS_SECRET_ACCESS_KEY=" + Seaweed.SECRET_KEY);
    ObjectNode location = s3.location(LOCATION, namespace.name());
    location.withObject("/spec/s3/credentialsSecret").put("namespace", "kamaji-system");
    MANAGEMENT.create(location).output();
    String key = Plugin.archiveKey(namespace);

    insideBusy = busy.awaitReady().inside();
    insideIdle = idle.awaitReady().inside();
    worker.join(busy);
    insideBusy.run("create", "configmap", "marker", "--from-literal=of=busy");
    insideIdle.run("create", "configmap", "marker", "--from-literal=of=idle");
    for (String tenant : List.of("busy", "idle")) {
      namespace
          .kubectl()
          .apply(
              """
              apiVersion: kamaji.clastix.io/v1alpha1
              kind: TenantBackupSchedule
              metadata: {name: %s}
              spec: {tenant: %1$s, schedule: "0 0 29 2 *", location: %s, keySecret: {name: key}}
              """
                  .formatted(tenant, LOCATION));
      Plugin.in(namespace).run("backup", tenant, key, "--location", LOCATION);
    }
    runbook = new Runbook(folder, namespace.name(), "busy", LOCATION, "key");
    runbook.follow("docs/tasks/prepare-for-recovery.md");
  }

  @AfterAll
  static void removeLocation() {
    MANAGEMENT.run("delete", "backuplocation", LOCATION, "--ignore-not-found");
    SYSTEM.run("delete", "secret", "s3", "--ignore-not-found");
    s3.close();
  }

  @Test
  @Order(1)
  void afterEtcdHasLostItsVolumesBothTenantsComeBackAndTheWorkerStartsAPod() throws IOException {
    String operator = OperatorPod.get().getMetadata().getUid();

    SYSTEM.run("delete", "pvc", "--all", "--wait=false");
    SYSTEM.run("delete", "pods", "kamaji-etcd-0", "kamaji-etcd-1", "kamaji-etcd-2", "--now");
    runbook.follow("docs/runbooks/lost-datastore.md");

    assertMarker(insideBusy, "busy");
    assertMarker(insideIdle, "idle");
    Worker.runPod(insideBusy, "after-the-store");
    assertThat(OperatorPod.get().getMetadata().getUid()).isEqualTo(operator);
    assertThat(OperatorPod.get().getStatus().getContainerStatuses().get(0).getRestartCount())
        .isZero();
  }

  @Test
  @Order(2)
  void lostKeysComeBackAndLaterWritesStay() throws IOException {
    insideBusy.run("create", "configmap", "later");
    String ca = namespace.kubectl().secretValue("busy-ca", "ca.crt");

    namespace.kubectl().run("delete", "secrets", "busy-ca", "busy-sa-certificate");
    busy.awaitFalse("Ready", "KeyMissing");
    runbook.follow("docs/runbooks/lost-keys.md");

    assertThat(namespace.kubectl().secretValue("busy-ca", "ca.crt")).isEqualTo(ca);
    assertThat(insideBusy.names("configmap", "later")).hasSize(1);
  }

  @Test
  @Order(3)
  void aTenantComesBackAfterItsNamespaceHasGoneWithTheBackupKey() throws IOException {
    MANAGEMENT.run("delete", "namespace", namespace.name(), "--timeout=5m");

    runbook.follow("docs/runbooks/lost-tenant.md");

    assertMarker(insideBusy, "busy");
    Worker.runPod(insideBusy, "after-the-namespace");
  }

  /** Everything that the release and its users had in the cluster goes, CRDs and volumes too. */
  @Test
  @Order(4)
  void everyTenantComesBackInAClusterThatHasOnlyTheSavedFiles() throws IOException {
    worker.remove();
    MANAGEMENT.run("delete", "namespace", namespace.name(), "--timeout=5m");
    LocalCluster.eraseRelease();
    LocalCluster.script("deploy").run();

    runbook.follow("docs/runbooks/lost-management-cluster.md");

    assertThat(
            namespace
                .kubectl()
                .run(
                    "get",
                    "tenantrestores",
                    "--output=jsonpath={.items[*].status.clients.watchersNeedRestart}"))
        .isEqualTo("true true");
    assertMarker(insideBusy, "busy");
    assertMarker(insideIdle, "idle");
  }

  private static void assertMarker(Kubectl oldKubeconfig, String owner) {
    eventually("the old kubeconfig of " + owner + " works")
        .untilAsserted(
            () -> assertThat(oldKubeconfig.configValue("marker", "of")).isEqualTo(owner));
  }
}
