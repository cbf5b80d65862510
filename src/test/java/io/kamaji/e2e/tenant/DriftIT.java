package io.kamaji.e2e.tenant;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Service;
import io.kamaji.e2e.support.Firewall;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.OperatorPod;
import io.kamaji.e2e.support.Snapshot;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever is done to the operator's objects is undone. hack/bench measures how soon. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class DriftIT {
  private static final String KUBELET_CONFIG = "configmap/kubelet-config";
  private static final String BOOTSTRAP_BINDING = "clusterrolebinding/kubeadm:kubelet-bootstrap";

  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @RegisterExtension static final Worker worker = new Worker();
  private static Tenant tenant;
  private static Tenant neighbour;
  private static Kubectl inside;
  private static Kubectl nextDoor;

  @BeforeAll
  static void createTenants() {
    tenant = namespace.tenant("drift").withAddons().atNodePort(30044).create();
    neighbour = namespace.tenant("neighbour").withAddons().create();
    inside = tenant.awaitReady().inside().in("kube-system");
    nextDoor = neighbour.awaitReady().inside().in("kube-system");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"deployment/coredns", KUBELET_CONFIG, BOOTSTRAP_BINDING, "service/kube-dns"})
  @Order(1)
  void aDeletedObjectComesBack(String object) {
    Snapshot.assertComesBackWhenDeleted(inside, object);
  }

  static Stream<Arguments> edits() {
    return Stream.of(
        arguments("configmap/kube-proxy", "[{op: replace, path: /data/config.conf, value: x}]"),
        arguments("service/kube-dns", "[{op: replace, path: /spec/ports/0/port, value: 54}]"),
        arguments(
            BOOTSTRAP_BINDING, "[{op: add, path: /subjects/-, value: {kind: User, name: extra}}]"));
  }

  @ParameterizedTest
  @MethodSource("edits")
  @Order(2)
  void anEditIsUndone(String object, String patch) {
    Snapshot before = Snapshot.of(inside, object);

    before.edit(patch);

    before.awaitRepair();
  }

  @Test
  @Order(3)
  void clusterInfoKeepsItsSignaturesThroughARepair() {
    Kubectl kubePublic = inside.in("kube-public");
    String token =
        LocalCluster.tool("kubeadm").run("token", "create", "--kubeconfig=" + tenant.kubeconfig());
    String signature = "jws-kubeconfig-" + token.substring(0, token.indexOf('.'));
    JsonNode signed =
        eventually("cluster-info is signed")
            .until(
                () -> kubePublic.get(JsonNode.class, "configmap/cluster-info"),
                map -> map.path("data").has(signature));
    Snapshot before = Snapshot.of(kubePublic, "configmap/cluster-info");

    before.edit("[{op: replace, path: /data/kubeconfig, value: x}]");

    before.awaitRepair();
    // The tenant's signer puts a lost signature back, so only the history can show a loss.
    String history =
        inside.run(
            "get",
            "--raw=/api/v1/namespaces/kube-public/configmaps?watch=true&timeoutSeconds=2"
                + "&fieldSelector=metadata.name=cluster-info&resourceVersion="
                + signed.at("/metadata/resourceVersion").asText());
    assertThat(history.lines().map(Kubectl::parse))
        .hasSizeGreaterThanOrEqualTo(2)
        .allMatch(event -> event.at("/object/data").has(signature));
  }

  @Test
  @Order(4)
  void theTenantsOwnServiceComesBackAndRepairGoesOn() {
    Kubectl host = namespace.kubectl();
    Service before = host.get(Service.class, "service/drift");

    host.run("delete", "service/drift", "--wait=false");

    eventually("a new Service leads to the tenant")
        .untilAsserted(
            () -> {
              Service now = host.get(Service.class, "service/drift");
              assertThat(now.getMetadata().getUid()).isNotEqualTo(before.getMetadata().getUid());
              assertThat(now.getSpec().getPorts()).isEqualTo(before.getSpec().getPorts());
              tenant.insideByClusterIp("kubernetes").run("get", "--raw=/readyz");
            });
    Snapshot.assertComesBackWhenDeleted(inside, KUBELET_CONFIG);
  }

  @Test
  @Order(5)
  void repairGoesOnAfterThePodsWereReplaced() {
    Kubectl host = namespace.kubectl();

    host.run("delete", "pods", "--selector=kamaji.clastix.io/name=drift", "--grace-period=1");
    eventually("a new pod serves").untilAsserted(() -> inside.run("get", "--raw=/readyz"));
    tenant.awaitReady();

    // The first could be the work of the pass that greets the new pod; the second needs a watch.
    Snapshot.assertComesBackWhenDeleted(inside, KUBELET_CONFIG);
    Snapshot.assertComesBackWhenDeleted(inside, BOOTSTRAP_BINDING);
  }

  @Test
  @Order(6)
  void allThatTakesOneConnectionToEachTenant() {
    for (Tenant each : List.of(tenant, neighbour)) {
      String address = each.clusterIp();
      eventually("the operator has one connection to " + address)
          .untilAsserted(() -> assertThat(OperatorPod.connectionsTo(address)).hasSize(1));
    }
  }

  @Test
  @Order(7)
  void aPausedTenantIsRepairedOnlyWhenResumedEvenIfABindingHasAnotherRole() {
    Snapshot config = Snapshot.of(inside, KUBELET_CONFIG);
    Snapshot binding = Snapshot.of(inside, BOOTSTRAP_BINDING);
    namespace.kubectl().run("annotate", "tcp/drift", "kamaji.clastix.io/paused=");
    // Tenants share one watch, so an operator that has seen this edit has seen the pause.
    neighbour.patch("spec: {addons: {coreDNS: {imageTag: v1.12.0}}}").awaitReady();

    config.delete();
    binding.delete();
    inside.run(
        "create",
        "clusterrolebinding",
        "kubeadm:kubelet-bootstrap",
        "--clusterrole=view",
        "--group=system:bootstrappers:kubeadm:default-node-token");

    Snapshot.assertComesBackWhenDeleted(nextDoor, KUBELET_CONFIG);
    eventually("the paused tenant stays damaged")
        .during(Duration.ofSeconds(2))
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(() -> assertThat(inside.names(KUBELET_CONFIG)).isEmpty());

    namespace.kubectl().run("annotate", "tcp/drift", "kamaji.clastix.io/paused-");

    config.awaitRepair();
    binding.awaitRepair();
  }

  @Test
  @Order(8)
  void aTenantThatDoesNotAnswerHoldsUpNoOtherAndCatchesUpLater() {
    Snapshot neglected = Snapshot.of(nextDoor, KUBELET_CONFIG);

    try (Firewall firewall = Firewall.dropping(OperatorPod.get(), neighbour.pods().get(0))) {
      neglected.delete();
      neighbour.patch("spec: {addons: {coreDNS: {imageTag: v1.12.1}}}");
      eventually("the operator calls in vain").until(() -> firewall.packetsStopped() > 0);

      Snapshot.assertComesBackWhenDeleted(inside, "deployment/coredns");

      assertThat(nextDoor.names(KUBELET_CONFIG)).isEmpty();
    }

    neglected.awaitRepair();
    neighbour.awaitReady();
  }

  @Test
  @Order(9)
  void aWorkerJoinsWithTheRepairedObjects() {
    worker.join(tenant);

    // CoreDNS is ready only once it reaches the API server, through kube-proxy.
    inside.run("rollout", "status", "deployment/coredns", "--timeout=3m");
    assertThat(inside.names("nodes")).containsExactly("node/" + Worker.NAME);
  }
}
