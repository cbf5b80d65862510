package io.kamaji.e2e.support;

import static io.kamaji.e2e.support.LocalCluster.SYSTEM;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import java.util.List;

/** The operator as the chart runs it. */
public final class OperatorPod {
  private static final String SELECTOR = "app.kubernetes.io/component=controller-manager";

  private OperatorPod() {}

  public static Pod get() {
    return eventually("one operator pod runs")
        .until(OperatorPod::all, pods -> pods.size() == 1)
        .get(0);
  }

  public static String metricsAddress() {
    return get().getStatus().getPodIP() + ":8080";
  }

  public static String metrics() {
    return LocalCluster.onNode("curl").run("-fsS", "http://" + metricsAddress() + "/metrics");
  }

  /** Its established TCP connections to an address, as its own network namespace lists them. */
  public static List<String> connectionsTo(String address) {
    return LocalCluster.onNode("nsenter")
        .run("--target", pid(), "--net", "ss", "-Htn", "state", "established", "dst", address)
        .lines()
        .toList();
  }

  /**
   * A command that kills the operator, made beforehand so that it can be run at a chosen moment.
   * The kubelet starts a new process, and counts a restart: other classes expect none, so call
   * {@link #replace} at the end.
   */
  public static Command killer() {
    return LocalCluster.onNode("kill").with("-KILL", pid());
  }

  public static void stop() {
    SYSTEM.run("scale", "deployment/kamaji", "--replicas=0");
    eventually("the operator has stopped").until(() -> all().isEmpty());
  }

  /** Returns once the new pod leads, and the API server reaches its webhook. */
  public static void start() {
    SYSTEM.run("scale", "deployment/kamaji", "--replicas=1");
    SYSTEM.run("rollout", "status", "deployment/kamaji", "--timeout=3m");
    String name = get().getMetadata().getName();
    eventually("the operator leads")
        .untilAsserted(
            () -> {
              Lease lease = SYSTEM.get(Lease.class, "lease", "kamaji.clastix.io");
              assertThat(lease.getSpec().getHolderIdentity()).startsWith(name);
            });
    eventually("the webhook answers")
        .untilAsserted(
            () -> SYSTEM.run("create", "--dry-run=server", "-f", "kubernetes/samples/tenant.yaml"));
  }

  /** Leaves a new pod: one with no restarts, no crash back-off, and no earlier peak of memory. */
  public static void replace() {
    stop();
    start();
  }

  public static String procStatus() {
    return LocalCluster.onNode("cat").run("/proc/" + pid() + "/status");
  }

  public static List<Pod> all() {
    return SYSTEM.pods(SELECTOR);
  }

  private static String pid() {
    return LocalCluster.pidOf(get(), "manager");
  }
}
