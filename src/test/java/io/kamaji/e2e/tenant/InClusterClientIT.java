package io.kamaji.e2e.tenant;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.ApiObject;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.Plugin;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A pod in a tenant with two replicas calls {@code kubernetes.default}, and no call may fail. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class InClusterClientIT {
  @Order(1)
  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @Order(2)
  @RegisterExtension
  static final Worker worker = new Worker();

  private static final Command ON_WORKER = LocalCluster.script("enter").with(Worker.NAME);
  private static final String ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount/";
  private static final String KEY_ROTATED = "ServiceAccountKeyRotated";
  private static final List<String> LEAVES =
      List.of(
          "api-server-certificate",
          "api-server-kubelet-client-certificate",
          "front-proxy-client-certificate",
          "controller-manager-kubeconfig",
          "scheduler-kubeconfig",
          "datastore-certificate");

  private static Tenant tenant;
  private static int checkedCalls;

  @BeforeAll
  static void startCalling() {
    tenant =
        namespace
            .tenant("called")
            .withAddons()
            .with("kubernetes: {version: v1.33.4}")
            .with("controlPlane: {deployment: {replicas: 2}, service: {serviceType: LoadBalancer}}")
            .create()
            .awaitReady();
    worker.join(tenant);
    tenant.inside().run("apply", "-f", "src/test/resources/e2e/api-caller.yaml");
    tenant.inside().run("wait", "pod/caller", "--for=condition=Ready", "--timeout=4m");
  }

  @AfterEach
  void everyCallHasSucceeded() {
    tenant.awaitReady();
    eventually("the old pods have ended").until(() -> tenant.pods().size() == 2);
    int sofar = calls().size();
    List<String> calls =
        eventually("the pod is still calling")
            .until(InClusterClientIT::calls, all -> all.size() > sofar + 50);
    List<String> unchecked = calls.subList(checkedCalls, calls.size());
    checkedCalls = calls.size();

    assertThat(unchecked).filteredOn(call -> !call.strip().endsWith(" 200")).isEmpty();
  }

  @Test
  @Order(1)
  void throughAnUpgrade() {
    tenant.patch("spec: {kubernetes: {version: v1.34.3}}").awaitReady();

    assertThat(tenant.field("/status/kubernetesResources/version/version")).isEqualTo("v1.34.3");
    eventually("kube-proxy follows")
        .until(() -> system().run("get", "daemonset/kube-proxy", "-o=wide").contains(":v1.34.3"));
    awaitAddons();
  }

  @Test
  @Order(2)
  void throughARotationOfTheLeaves() {
    Kubectl host = namespace.kubectl();
    List<String> pods = host.names("pods");

    host.command()
        .with("annotate", "--overwrite", "secret")
        .with(LEAVES.stream().map(leaf -> "called-" + leaf).toArray(String[]::new))
        .run("certs.kamaji.clastix.io/rotate=");

    for (String leaf : LEAVES) {
      ApiObject secret = namespace.object("secret/called-" + leaf);
      eventually(leaf + " is rotated")
          .until(
              () ->
                  !secret.field("/metadata/annotations/certs.kamaji.clastix.io~1rotate").isEmpty());
    }
    eventually("the pods are replaced")
        .untilAsserted(
            () -> assertThat(host.names("pods")).hasSize(2).doesNotContainAnyElementsOf(pods));
  }

  @Test
  @Order(3)
  void throughARotationOfTheServiceAccountKey() {
    String oldKey = namespace.kubectl().secretValue("called-sa-certificate", "sa.pub").strip();
    order("rotate-service-account-key=start");
    tenant.awaitFalse(KEY_ROTATED, "Issuing");
    tenant.awaitFalse(KEY_ROTATED, "WaitingForPods");
    String oldToken = inPod("sha256sum", ACCOUNT + "token");

    // A kubelet that restarts asks for new tokens at once, and not after most of an hour.
    ON_WORKER.run("sh", "-c", killKubelet());
    eventually("the pod has a new token")
        .untilAsserted(
            () -> assertThat(inPod("sha256sum", ACCOUNT + "token")).isNotEqualTo(oldToken));
    order("rotate-service-account-key=force-finish");

    tenant.awaitTrue(KEY_ROTATED);
    assertThat(namespace.kubectl().secretValue("called-sa-certificate", "sa.pub"))
        .doesNotContain(oldKey);
  }

  @Test
  @Order(4)
  void throughARotationOfTheCa() {
    String oldCa = bundle().strip();
    order("rotate-ca=start");
    tenant.awaitFalse("CARotated", "WaitingForWorkers");

    ON_WORKER.run(
        "env",
        "RESTART_KUBELET=" + killKubelet(),
        Path.of("deploy/rotate-worker-ca").toAbsolutePath().toString(),
        LocalCluster.scratchFile(bundle()).toString());
    tenant.awaitFalse("CARotated", "WaitingForConfirmation");
    eventually("the pod trusts both CAs")
        .untilAsserted(
            () ->
                assertThat(inPod("cat", ACCOUNT + "ca.crt")).isEqualToIgnoringWhitespace(bundle()));
    system().run("rollout", "restart", "daemonsets,deployments");
    awaitAddons();
    Plugin.in(namespace).run("rotate", "ca", "called", "--finish");

    tenant.awaitTrue("CARotated");
    assertThat(bundle()).doesNotContain(oldCa);
  }

  private static void order(String annotation) {
    namespace
        .kubectl()
        .run("annotate", "--overwrite", "tcp/called", "kamaji.clastix.io/" + annotation);
  }

  /** A command for the worker, which starts its kubelet again by itself. */
  private static String killKubelet() {
    return "kill " + Long.parseLong(ON_WORKER.run("pidof", "kubelet").strip());
  }

  private static void awaitAddons() {
    system().run("rollout", "status", "daemonsets,deployments", "--timeout=3m");
  }

  private static List<String> calls() {
    return tenant.inside().run("logs", "caller", "--timestamps").lines().toList();
  }

  private static String inPod(String program, String file) {
    return tenant.inside().run("exec", "caller", "--", program, file);
  }

  private static Kubectl system() {
    return tenant.inside().in("kube-system");
  }

  private static String bundle() {
    return namespace.kubectl().secretValue("called-ca", "ca.crt");
  }
}
