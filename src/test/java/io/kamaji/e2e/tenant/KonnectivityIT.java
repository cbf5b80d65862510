package io.kamaji.e2e.tenant;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.kamaji.e2e.support.Firewall;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A worker whose kubelet refuses the control plane, with the real server and agent. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class KonnectivityIT {
  private static final int KUBELET_PORT = 10250;
  private static final String AGENT = "k8s-app=konnectivity-agent";

  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @RegisterExtension static final Worker worker = new Worker();
  private static Tenant tenant;
  private static Kubectl inside;
  private static Firewall firewall;

  @BeforeAll
  static void joinWorkerBehindAFirewall() {
    tenant =
        namespace
            .tenant("tunnel")
            .with("controlPlane: {service: {serviceType: LoadBalancer}}")
            .with("addons: {konnectivity: {}}")
            .create()
            .awaitReady();
    inside = tenant.inside();
    worker.join(tenant);
    firewall = Firewall.closing(Worker.NAME, KUBELET_PORT);
    inside.run(
        "run", "talker", "--image=localhost/busybox:local", "--", "sh", "-c", "echo hi; sleep 1d");
    inside.run("wait", "pod/talker", "--for=condition=Ready", "--timeout=3m");
  }

  @Test
  @Order(1)
  void logsAndExecGoThroughTheTunnel() {
    awaitLogsAndExec();

    assertThat(firewall.packetsStopped()).isZero();
  }

  @Test
  @Order(2)
  void theServerCameWithTheFirstPod() {
    assertThat(namespace.kubectl().names("replicasets")).hasSize(1);
    assertThat(tenant.pods().get(0).getSpec().getContainers())
        .extracting(Container::getName)
        .contains("konnectivity-server");
  }

  @Test
  @Order(3)
  void anotherModeReplacesTheAgent() {
    Kubectl system = inside.in("kube-system");
    assertThat(system.names("daemonsets,deployments"))
        .containsExactly("daemonset.apps/konnectivity-agent");

    tenant.patch("spec: {addons: {konnectivity: {agent: {mode: Deployment, replicas: 1}}}}");
    tenant.awaitReady();

    assertThat(system.names("daemonsets,deployments"))
        .containsExactly("deployment.apps/konnectivity-agent");
    assertThat(tenant.field("/status/addons/konnectivity/agent/mode")).isEqualTo("Deployment");
    eventually("only the Deployment's agent is left")
        .untilAsserted(
            () -> {
              hurryStoppingAgents();
              assertThat(system.pods(AGENT))
                  .extracting(pod -> pod.getMetadata().getOwnerReferences().get(0).getKind())
                  .containsExactly("ReplicaSet");
            });
    awaitLogsAndExec();
  }

  @Test
  @Order(4)
  void turningItOffLeavesNoTrace() {
    assertThat(String.join("\n", traces()))
        .contains(
            "\"name\": \"konnectivity-server\"",
            "--egress-selector-config-file",
            "konnectivity-uds",
            "\"port\": 8132",
            "secret/tunnel-konnectivity-certificate",
            "secret/tunnel-konnectivity-kubeconfig",
            "configmap/tunnel-konnectivity-egress-selector-configuration",
            "deployment.apps/konnectivity-agent",
            "serviceaccount/konnectivity-agent",
            "/system:konnectivity-server");
    assertThat(tenant.field("/status/addons/konnectivity/enabled")).isEqualTo("true");

    tenant.patch("spec: {addons: {konnectivity: null}}").awaitReady();

    eventually("every trace is gone")
        .untilAsserted(
            () -> {
              hurryStoppingAgents();
              assertThat(traces()).isEmpty();
            });
    JsonNode status = tenant.read().at("/status/addons/konnectivity");
    assertThat(status.toString()).isIn("", "{}", "{\"enabled\":false}");
  }

  @Test
  @Order(5)
  void withoutItTheFirewallKeepsTheControlPlaneOut() {
    // The pod that had the tunnel may still be answering.
    eventually("the kubelet is dialled directly")
        .untilAsserted(
            () ->
                assertThat(inside.command().attempt("logs", "talker").refusal())
                    .contains(KUBELET_PORT + ": connect: connection refused"));
    assertThat(firewall.packetsStopped()).isPositive();

    firewall.close();

    awaitLogsAndExec();
  }

  /** An agent that is told to stop drains for its whole grace period. */
  private static void hurryStoppingAgents() {
    Kubectl system = inside.in("kube-system");
    for (Pod pod : system.pods(AGENT)) {
      if (pod.isMarkedForDeletion()) {
        system.run("delete", "pod", pod.getMetadata().getName(), "--now", "--ignore-not-found");
      }
    }
  }

  /** The agent connects in its own time. */
  private static void awaitLogsAndExec() {
    eventually("logs and exec work")
        .untilAsserted(
            () -> {
              assertThat(inside.run("logs", "talker")).isEqualTo("hi\n");
              assertThat(inside.run("exec", "talker", "--", "hostname")).isEqualTo("talker\n");
            });
  }

  /** Each line, in either cluster, that speaks of konnectivity. */
  private static List<String> traces() {
    Kubectl host = namespace.kubectl();
    return Stream.of(
            host.run("get", "deployments,services", "--output=json"),
            host.run("get", "secrets,configmaps", "--output=name"),
            inside.run(
                "get",
                "daemonsets,deployments,replicasets,pods,serviceaccounts,clusterrolebindings",
                "--all-namespaces",
                "--output=name"))
        .flatMap(String::lines)
        .filter(Pattern.compile("konnectivity|egress|: 8132\\b").asPredicate())
        .toList();
  }
}
