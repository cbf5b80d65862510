package io.kamaji.e2e.capi;

import static io.kamaji.e2e.capi.ClusterApi.manifest;
import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.e2e.support.ApiObject;
import io.kamaji.e2e.support.AuditLog;
import io.kamaji.e2e.support.BundledEtcd;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.WatchHistory;
import io.kamaji.e2e.support.Worker;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One Cluster's life under Cluster API's real managers, from its manifests to its deletion. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterApiIT {
  @RegisterExtension
  @Order(1)
  static final TenantNamespace namespace = new TenantNamespace();

  @RegisterExtension static final ClusterApi clusterApi = new ClusterApi();
  @RegisterExtension static final Worker worker = new Worker();

  private static final String INITIALIZED = "/status/initialization/controlPlaneInitialized";
  private static final List<String> SECRETS = List.of("farm-kubeconfig", "farm-ca");
  private static AuditLog requests;

  private final Kubectl host = namespace.kubectl();
  private final StandInProxmox proxmox = new StandInProxmox(namespace);
  private final ApiObject cluster = namespace.object("cluster/farm");
  private final ApiObject controlPlane = namespace.object("ktcp/farm-api");
  private final Tenant tenant = namespace.tenant("farm-api");

  @BeforeAll
  static void install() throws IOException {
    requests = AuditLog.fromNow();
    clusterApi.install();
  }

  @Test
  @Order(1)
  void itIsNotReadyBeforeBothSecretsExist() throws IOException {
    try (WatchHistory states = WatchHistory.ofControlPlanes(namespace);
        WatchHistory secrets = WatchHistory.of(namespace, "/api/v1", "secrets")) {
      ApiObject squatter = occupySecret("farm-kubeconfig");
      host.apply(manifest("workers-common") + "---\n" + manifest("workers-v1beta2"));

      namespace.object("tcp/farm-api").awaitField("/metadata/uid");
      tenant.awaitReady();
      controlPlane.awaitField("/status/readyReplicas", "1");
      assertThat(controlPlane.awaitFalse("KubeadmResourcesCreated", "NameConflict"))
          .contains("farm-kubeconfig");
      assertThat(controlPlane.field("/status/ready")).isEqualTo("false");

      squatter.delete();

      controlPlane.awaitTrue("Available");
      long announced = states.awaitFirst(ClusterApiIT::claimsToBeUsable);
      for (String name : SECRETS) {
        assertThat(secrets.awaitFirst(secret -> isOurs(secret, name))).isLessThan(announced);
      }
    }
  }

  @Test
  @Order(2)
  void theCoreManagerReportsItAvailable() {
    proxmox.provisionCluster();

    cluster.awaitTrue("ControlPlaneAvailable");
    cluster.awaitTrue("RemoteConnectionProbe");
    cluster.awaitField("/status/phase", "Provisioned");
    assertThat(cluster.field("/spec/controlPlaneEndpoint/host"))
        .isEqualTo(namespace.object("service/farm-api").field("/status/loadBalancer/ingress/0/ip"));
    assertThat(host.run("get", "ktcp"))
        .matches("NAME +VERSION +INITIALIZED +READY +AGE\nfarm-api +v1.34.3 +true +true +\\w+\n");
  }

  @Test
  @Order(3)
  void aWorkerJoinsByItsBootstrapDataAndItsMachineGetsItsNode() {
    proxmox.bootMachine(worker);

    namespace.object("machinedeployment/farm").awaitTrue("Available");
    cluster.awaitTrue("Available");
  }

  @Test
  @Order(4)
  @Tag("slow")
  void anOutageShowsOnTheClusterToo() {
    MANAGEMENT.run("cordon", "mgmt");
    try {
      host.run("delete", "pods", "--selector=kamaji.clastix.io/name=farm-api", "--wait=false");

      controlPlane.awaitField("/status/ready", "false");
      String why = controlPlane.awaitFalse("Available", "NotAvailable");
      assertThat(why).isNotBlank();
      cluster.awaitFalse("ControlPlaneAvailable", "NotAvailable");
      assertThat(controlPlane.field(INITIALIZED)).isEqualTo("true");
      assertThat(controlPlane.field("/status/version")).isEqualTo("v1.34.3");
    } finally {
      MANAGEMENT.run("uncordon", "mgmt");
    }

    controlPlane.awaitField("/status/ready", "true");
    cluster.awaitTrue("ControlPlaneAvailable");
  }

  @Test
  @Order(5)
  @Tag("slow")
  void kubectlScaleTakesEffectOnceTheClusterIsNoLongerPaused() {
    cluster.patch("spec: {paused: true}");
    controlPlane.awaitTrue("Paused");

    host.run("scale", "ktcp/farm-api", "--replicas=2");

    controlPlane.awaitTrue("Paused");
    assertThat(tenant.field("/spec/controlPlane/deployment/replicas")).isEqualTo("1");

    cluster.patch("spec: {paused: false}");

    cluster.awaitField("/status/controlPlane/availableReplicas", "2");
    JsonNode scale = host.get(JsonNode.class, "ktcp/farm-api", "--subresource=scale");
    assertThat(scale.at("/status/replicas").asInt()).isEqualTo(2);
    eventually("the selector finds the two pods")
        .untilAsserted(
            () -> assertThat(host.pods(scale.at("/status/selector").asText())).hasSize(2));
  }

  @Test
  @Order(6)
  @Tag("slow")
  void aHealthCheckReplacesADeadWorkerAndItsNodeGoes() {
    ApiObject dead = proxmox.awaitOnly("machines");
    host.apply(manifest("health-check"));

    worker.remove();

    eventually("the Machine is gone").until(() -> !dead.exists());
    assertThat(tenant.inside().names("nodes")).isEmpty();
    namespace.object("machinehealthcheck/farm").delete();
    proxmox.bootMachine(worker);
  }

  @Test
  @Order(7)
  void deletingTheClusterLeavesNothingBehind() {
    String prefix = "/" + tenant.field("/status/storage/setup/schema") + "/";
    assertThat(BundledEtcd.asRoot().contents(prefix)).isNotEmpty();

    cluster.delete();

    eventually("everything of the control plane is gone")
        .untilAsserted(
            () -> assertThat(host.names("ktcp,tcp,machines,secrets,services,pods")).isEmpty());
    assertThat(BundledEtcd.asRoot().contents(prefix)).isEmpty();
  }

  @Test
  @Order(8)
  void theOperatorsRoleAllowedEverything() throws IOException {
    assertThat(requests.requests())
        .anyMatch(request -> request.isWrite() && request.resource().equals("proxmoxclusters"))
        .noneMatch(request -> request.status() == 403);
  }

  /** A Secret that another object controls, so that ours cannot be written. */
  private ApiObject occupySecret(String name) {
    host.run("create", "configmap", "squatter");
    ApiObject owner = namespace.object("configmap/squatter");
    host.run("create", "secret", "generic", name);
    namespace
        .object("secret/" + name)
        .patch(
            """
            metadata:
              ownerReferences:
              - {apiVersion: v1, kind: ConfigMap, name: squatter, uid: %s, controller: true}
            """
                .formatted(owner.field("/metadata/uid")));
    return owner;
  }

  private static boolean claimsToBeUsable(JsonNode controlPlane) {
    return controlPlane.at("/status/ready").asBoolean()
        || controlPlane.at("/status/initialized").asBoolean()
        || controlPlane.at(INITIALIZED).asBoolean();
  }

  private static boolean isOurs(JsonNode secret, String name) {
    return secret.at("/metadata/name").asText().equals(name)
        && secret.path("type").asText().equals("cluster.x-k8s.io/secret");
  }
}
