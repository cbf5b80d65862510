package io.kamaji.e2e.capi;

import static io.kamaji.e2e.capi.ClusterApi.manifest;
import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.e2e.support.ApiObject;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.OperatorPod;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Manifests shaped as the users of Kamaji's provider write them, in the old API versions. */
@Tag("slow")
class ControlPlaneManifestsIT {
  @RegisterExtension
  @Order(1)
  static final TenantNamespace namespace = new TenantNamespace();

  @RegisterExtension static final ClusterApi clusterApi = new ClusterApi();

  private static final String HOST = "/spec/controlPlaneEndpoint/host";

  private final Kubectl host = namespace.kubectl();

  @BeforeAll
  static void install() {
    clusterApi.install();
  }

  @AfterEach
  void deleteClusters() {
    clusterApi.deleteClusters();
    eventually("the tenants are gone").until(() -> host.names("tcp").isEmpty());
  }

  @Test
  void withNoInfrastructureItsOwnEndpointIsAdvertised() {
    host.apply(manifest("no-infrastructure"));

    ApiObject controlPlane = awaitProvisioned("bare", "192.0.2.80");
    assertThat(controlPlane.field(HOST)).isEqualTo("192.0.2.80");
    assertThat(controlPlane.awaitTrue("InfrastructureClusterPatched")).isEqualTo("NotRequired");
    Kubectl inside = namespace.tenant("bare-api").insideByClusterIp("192.0.2.80");
    assertThat(inside.in("kube-public").configValue("cluster-info", "kubeconfig"))
        .contains("https://192.0.2.80:6443");

    assertThat(server("bare")).isEqualTo("https://bare-api." + namespace.name() + ".svc:6443");
    host.run("annotate", "ktcp/bare-api", "kamaji.clastix.io/kubeconfig-secret-key=admin.conf");
    eventually("the kubeconfig is for use from outside")
        .untilAsserted(() -> assertThat(server("bare")).isEqualTo("https://192.0.2.80:6443"));
  }

  @Test
  void theGateThatSkipsTheInfrastructureCausesNoDeadlock() {
    Command deploy = LocalCluster.script("deploy").with("--reset-values");
    deploy.run("--set=clusterApi.featureGates.SkipInfraClusterPatch=true");
    try {
      assertThat(OperatorPod.get().getSpec().getContainers().get(0).getArgs())
          .contains("--feature-gates=SkipInfraClusterPatch=true");
      eventually("the new operator admits it")
          .untilAsserted(() -> host.apply(manifest("no-infrastructure")));

      awaitProvisioned("bare", "192.0.2.80");
    } finally {
      deploy.run();
      OperatorPod.start();
    }
  }

  @Test
  void theClustersEndpointIsKeptAndCertified() {
    host.apply(manifest("cluster-endpoint"));

    ApiObject controlPlane = awaitProvisioned("fronted", "192.0.2.81");
    Tenant tenant = namespace.tenant("fronted-api");
    assertThat(controlPlane.field(HOST)).isEqualTo(tenant.clusterIp());
    assertThat(tenant.insideByClusterIp("192.0.2.81").run("get", "--raw=/readyz")).isEqualTo("ok");
  }

  @Test
  void aPresetAddressAndALaterOneReachTheServiceAndTheEndpoint() {
    ApiObject controlPlane = namespace.object("ktcp/preset");
    ApiObject service = namespace.object("service/preset");
    ApiObject infrastructure = namespace.object("proxmoxcluster/preset");
    Tenant tenant = namespace.tenant("preset");
    host.apply(manifest("static-address"));

    controlPlane.awaitTrue("Available");
    controlPlane.awaitField("/status/version", "v1.33.4");
    controlPlane.awaitField("/status/readyReplicas", "3");
    assertThat(service.field("/spec/loadBalancerIP")).isEqualTo("172.31.0.241");
    assertThat(server("preset")).isEqualTo("https://172.31.0.241:6443");
    assertThat(tenant.inside().run("get", "service/kubernetes")).contains("10.128.0.1");
    Kubectl system = tenant.inside().in("kube-system");
    assertThat(system.configValue("kubelet-config", "kubelet")).contains("10.128.0.10");
    assertThat(system.names("deployments,daemonsets")).isEmpty();
    JsonNode ca = namespace.object("secret/preset-ca").read();
    assertThat(ca.at("/metadata/ownerReferences").findValuesAsText("kind"))
        .containsExactly("TenantControlPlane");
    assertThat(ca.path("data").fieldNames()).toIterable().contains("ca.key", "tls.crt", "tls.key");
    assertThat(controlPlane.awaitTrue("InfrastructureClusterPatched")).isEqualTo("Succeeded");

    controlPlane.patch("spec: {replicas: 1, network: {serviceAddress: 172.31.0.242}}");

    service.awaitField("/spec/loadBalancerIP", "172.31.0.242");
    controlPlane.awaitField(HOST, "172.31.0.242");
    eventually("the Cluster's kubeconfig works at the new address")
        .untilAsserted(
            () -> {
              assertThat(server("preset")).isEqualTo("https://172.31.0.242:6443");
              assertThat(inside("preset").run("get", "--raw=/readyz")).isEqualTo("ok");
            });
    assertThat(controlPlane.awaitFalse("InfrastructureClusterPatched", "EndpointMismatch"))
        .contains("172.31.0.241", "172.31.0.242");
    assertThat(infrastructure.field("/metadata/generation")).isEqualTo("1");
  }

  @Test
  void openStackGetsTheAddressAndNothingElse() {
    ObjectNode store = (ObjectNode) MANAGEMENT.get(JsonNode.class, "datastore/default");
    store.putPOJO("metadata", Map.of("name", "second"));
    MANAGEMENT.create(store).output();
    try {
      host.apply(manifest("openstack"));

      namespace.object("ktcp/cloudy-api").awaitTrue("Available");
      Tenant tenant = namespace.tenant("cloudy-api").awaitReady();
      assertThat(tenant.field("/status/storage/dataStoreName")).isEqualTo("second");
      assertThat(tenant.field("/status/kubernetesResources/version/version")).isEqualTo("v1.33.4");
      JsonNode infrastructure = namespace.object("openstackcluster/cloudy-network").read();
      String address =
          namespace.object("service/cloudy-api").field("/status/loadBalancer/ingress/0/ip");
      JsonNode written = Kubectl.parse(manifest("openstack").replaceFirst("(?s).*---", ""));
      assertThat(infrastructure.path("spec"))
          .isEqualTo(
              written
                  .withObject("/spec")
                  .put("apiServerFixedIP", address)
                  .put("apiServerPort", 6443));
      assertThat(infrastructure.has("status")).isFalse();
      assertThat(host.names("secret/cloudy-kubeconfig", "secret/cloudy-ca")).hasSize(2);
      assertThat(host.run("get", "ktcp")).containsPattern("cloudy-api +1.33.4 +true +true");
    } finally {
      deleteClusters();
      MANAGEMENT.run("delete", "datastore/second", "--timeout=3m");
    }
  }

  @Test
  void versionsRiseByOneMinorAndNeverFall() throws IOException {
    ApiObject controlPlane = namespace.object("ktcp/stepwise-api");
    applyVersion("1.32.3").output();
    controlPlane.awaitField("/status/version", "v1.32.3");
    controlPlane.awaitTrue("Available");

    assertThat(applyVersion("1.34.3").refusal()).contains("1.32.3", "1.34.3");
    assertThat(controlPlane.field("/spec/version")).isEqualTo("1.32.3");

    UpgradeContract.assertOrderly(
        namespace, "v1.32.3", "v1.33.4", () -> applyVersion("1.33.4").output());
    UpgradeContract.assertOrderly(
        namespace, "v1.33.4", "v1.34.3", () -> applyVersion("1.34.3").output());

    ApiObject deployment = namespace.object("deployment/stepwise-api");
    JsonNode before = deployment.read().path("spec");
    assertThat(applyVersion("1.33.4").refusal()).contains("1.34.3", "1.33.4");
    applyVersion("v1.34.3").output();

    controlPlane.awaitTrue("Available");
    namespace.tenant("stepwise-api").awaitReady();
    assertThat(controlPlane.field("/status/version")).isEqualTo("v1.34.3");
    assertThat(deployment.read().path("spec")).isEqualTo(before);
  }

  /** The providers' own kinds have no schema here, so only the others are judged. */
  @ParameterizedTest
  @ValueSource(strings = {"proxmox", "openstack"})
  void theSamplesAreAdmitted(String sample) {
    String file = "--filename=kubernetes/samples/cluster-" + sample + ".yaml";

    assertThat(host.run("create", "--dry-run=server", "--validate=strict", file))
        .contains("kamajicontrolplane", "cluster.cluster.x-k8s.io/");
  }

  private Command.Result applyVersion(String version) {
    return host.attemptApply(manifest("versions").replace("VERSION", version));
  }

  /** Returns the control plane, once Cluster API's own pod has reached it too. */
  private ApiObject awaitProvisioned(String name, String endpoint) {
    ApiObject cluster = namespace.object("cluster/" + name);
    for (String condition : List.of("ControlPlaneAvailable", "RemoteConnectionProbe")) {
      cluster.awaitTrue(condition);
    }
    cluster.awaitField("/status/phase", "Provisioned");
    assertThat(cluster.field(HOST)).isEqualTo(endpoint);
    assertThat(host.names("secret/" + name + "-kubeconfig", "secret/" + name + "-ca")).hasSize(2);
    return namespace.object("ktcp/" + name + "-api");
  }

  private Kubectl inside(String cluster) {
    return Kubectl.of(host.secretFile(cluster + "-kubeconfig", "value"));
  }

  private String server(String cluster) {
    return inside(cluster).run("config", "view", "--output=jsonpath={.clusters[0].cluster.server}");
  }
}
