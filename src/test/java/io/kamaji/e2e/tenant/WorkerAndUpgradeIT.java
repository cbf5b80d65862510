package io.kamaji.e2e.tenant;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One tenant's life: a worker joins at 1.33 and stays through version mistakes and an upgrade. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class WorkerAndUpgradeIT {
  private static final String HELLO = "hack/cluster/hello.yaml";
  private static final String HIGHEST_STARTED =
      "/metadata/annotations/kamaji.clastix.io~1highest-started-version";
  private static final String OWN_DNS =
      """
      addons:
        coreDNS:
          replicas: 1
          additionalDirectives: |
            hosts {
              192.0.2.21 printer.office.test
              fallthrough
            }
          additionalServers: |
            lab.test:53 {
              hosts {
                192.0.2.22 scope.lab.test
              }
            }
      """;

  @RegisterExtension static final TenantNamespace namespace = new TenantNamespace();
  private static Tenant tenant;
  private static Kubectl inside;

  @BeforeAll
  static void joinWorker() {
    tenant =
        namespace
            .tenant("journey")
            .withAddons()
            .with(OWN_DNS)
            .with("kubernetes: {version: v1.33.4}")
            .with("controlPlane: {service: {serviceType: LoadBalancer}}")
            .create()
            .awaitReady();
    inside = tenant.inside();
    // No wait and no retry: Ready promises that a worker can join.
    LocalCluster.script("worker").run(tenant.kubeconfig().toString(), "9");
  }

  @AfterAll
  static void removeWorker() {
    LocalCluster.script("down").run("worker9");
  }

  @Test
  @Order(1)
  void aPodResolvesTheApiServerAndServesLogsAndExec() {
    runHello();

    assertThat(inside.run("logs", "hello")).contains("kubernetes.default is 10.97.0.1");
    assertThat(inside.run("exec", "hello", "--", "hostname")).isEqualTo("hello\n");
  }

  @Test
  @Order(2)
  void kubeProxyKnowsThePodRangeAndHasItsPatch() {
    ConfigMap map = inside.in("kube-system").get(ConfigMap.class, "configmap", "kube-proxy");
    JsonNode configuration = Kubectl.parse(map.getData().get("config.conf"));

    assertThat(configuration.path("clusterCIDR").asText()).isEqualTo("10.245.0.0/16");
    assertThat(configuration.at("/conntrack/maxPerCore").asText()).isEqualTo("0");
  }

  @Test
  @Order(2)
  void coreDnsHasTheUsersReplicasAndServesTheirNames() {
    assertThat(inside.in("kube-system").pods("k8s-app=kube-dns")).hasSize(1);
    assertThat(lookUp("printer.office.test.")).contains("192.0.2.21");
    assertThat(lookUp("scope.lab.test.")).contains("192.0.2.22");
  }

  @Test
  @Order(3)
  void aSkippedMinorIsRefused() {
    assertThat(setVersion("v1.35.0").refusal()).contains("one minor version at a time");
  }

  @Test
  @Order(4)
  void aMistypedVersionIsNoSteppingStoneAndCanBeTakenBack() {
    setVersion("v1.34.99").output();
    assertThat(setVersion("v1.35.0").refusal()).contains("one minor version at a time");

    assertThat(tenant.awaitFalse("Ready", "ImageUnavailable")).contains("v1.34.99");
    assertThat(tenant.field(HIGHEST_STARTED)).contains("1.33");
    assertThat(serverVersion()).isEqualTo("v1.33.4");
    assertThat(kubeProxyImage()).endsWith(":v1.33.4");

    setVersion("v1.33.4").output();
    tenant.awaitReady();
  }

  @Test
  @Order(5)
  void anUpgradeKeepsTheDataAndTheWorker() {
    inside.run("create", "configmap", "keepsake", "--from-literal=since=1.33");
    String pod = inside.get(Pod.class, "pod", "hello").getMetadata().getUid();

    setVersion("v1.34.3").output();
    tenant.awaitReady();

    assertThat(tenant.field("/status/kubernetesResources/version/version")).isEqualTo("v1.34.3");
    assertThat(tenant.field(HIGHEST_STARTED)).contains("1.34");
    // A stopping pod serves on until kube-proxy has taken it out of the Service.
    eventually("the old pod has gone").until(() -> tenant.pods().size() == 1);
    assertThat(serverVersion()).isEqualTo("v1.34.3");
    assertThat(inside.get(ConfigMap.class, "configmap", "keepsake").getData())
        .containsEntry("since", "1.33");
    assertThat(inside.get(Pod.class, "pod", "hello").getMetadata().getUid()).isEqualTo(pod);
    eventually("kube-proxy follows")
        .untilAsserted(() -> assertThat(kubeProxyImage()).endsWith(":v1.34.3"));
    inside.in("kube-system").run("rollout", "status", "daemonset/kube-proxy", "--timeout=3m");

    // A node's Ready condition can be stale; only a live kubelet starts a new pod.
    inside.run("delete", "pod", "hello", "--timeout=3m");
    runHello();
  }

  @Test
  @Order(6)
  void aDowngradeIsRefusedAlsoInTwoEdits() {
    assertThat(setVersion("v1.33.4").refusal())
        .contains("unable to downgrade a TenantControlPlane from 1.34.3 to 1.33.4");

    setVersion("v1.35.0").output();
    assertThat(setVersion("v1.33.4").refusal()).contains("unable to downgrade");

    setVersion("v1.34.3").output();
    tenant.awaitReady();
  }

  private static Command.Result setVersion(String version) {
    return tenant.attemptPatch("spec: {kubernetes: {version: " + version + "}}");
  }

  private static String lookUp(String name) {
    return inside.run("exec", "hello", "--", "nslookup", "-type=a", name);
  }

  private static void runHello() {
    inside.run("apply", "-f", HELLO);
    inside.run("wait", "pod/hello", "--for=condition=Ready", "--timeout=3m");
  }

  private static String serverVersion() {
    return Kubectl.parse(inside.run("get", "--raw=/version")).path("gitVersion").asText();
  }

  private static String kubeProxyImage() {
    DaemonSet proxy = inside.in("kube-system").get(DaemonSet.class, "daemonset", "kube-proxy");
    return proxy.getSpec().getTemplate().getSpec().getContainers().get(0).getImage();
  }
}
