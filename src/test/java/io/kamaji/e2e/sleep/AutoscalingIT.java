package io.kamaji.e2e.sleep;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The sample's HorizontalPodAutoscaler, with a real metrics-server and konnectivity. */
@Tag("slow")
class AutoscalingIT {
  private static final String METRICS_SERVER =
      "--filename=src/test/resources/e2e/metrics-server.yaml";

  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @RegisterExtension static final Worker worker = new Worker();

  private final Kubectl host = namespace.kubectl();
  private final Tenant tenant = namespace.tenant("elastic");

  @AfterAll
  static void removeMetricsServer() {
    MANAGEMENT.run("delete", METRICS_SERVER, "--ignore-not-found");
  }

  @Test
  void loadTakesItToThreeReplicasAndBackAndTheFirstPodStays() {
    MANAGEMENT.run("apply", METRICS_SERVER);
    host.run("apply", "--filename=kubernetes/samples/autoscaled-tenant.yaml");
    // Kubernetes would wait five minutes before it scales down.
    namespace
        .object("hpa/elastic")
        .patch("spec: {behavior: {scaleDown: {stabilizationWindowSeconds: 30}}}");
    worker.join(tenant.awaitReady());
    Kubectl inside = tenant.inside();
    inside.run(
        "run", "talker", "--image=localhost/busybox:local", "--", "sh", "-c", "echo hi; sleep 1d");
    awaitPods(1);
    String first = tenant.pods().get(0).getMetadata().getUid();

    // A machine that runs other tests too cannot give the pod the CPU that the sample waits for.
    host.run(
        "patch",
        "hpa/elastic",
        "--type=json",
        "--patch=[{op: replace, path: /spec/metrics/0/containerResource/target/averageUtilization,"
            + " value: 25}]");
    whileUnderLoad(
        inside,
        () -> {
          awaitPods(3);
          awaitLogsThroughEachPod(inside);
        });
    host.run("apply", "--filename=kubernetes/samples/autoscaled-tenant.yaml");
    awaitPods(1);

    assertThat(tenant.pods()).extracting(pod -> pod.getMetadata().getUid()).containsExactly(first);
    assertThat(host.names("replicasets")).hasSize(1);
  }

  /**
   * The agent must have found the new servers, or their API servers could not reach the kubelet.
   */
  private void awaitLogsThroughEachPod(Kubectl inside) {
    for (Pod pod : tenant.pods()) {
      String server = "--server=https://" + pod.getStatus().getPodIP() + ":6443";
      eventually("logs come through each pod")
          .untilAsserted(
              () ->
                  assertThat(inside.run("logs", "talker", server, "--tls-server-name=kubernetes"))
                      .isEqualTo("hi\n"));
    }
  }

  private void awaitPods(int count) {
    eventually(count + " pods are ready")
        .atMost(Duration.ofMinutes(8))
        .untilAsserted(
            () -> {
              assertThat(tenant.field("/spec/controlPlane/deployment/replicas"))
                  .isEqualTo(String.valueOf(count));
              assertThat(tenant.field("/status/kubernetesResources/deployment/readyReplicas"))
                  .isEqualTo(String.valueOf(count));
              assertThat(tenant.pods()).hasSize(count);
            });
  }

  /** Rendering its metrics is the cheapest request for the client that keeps an API server busy. */
  private static void whileUnderLoad(Kubectl inside, Runnable work) {
    ScheduledExecutorService clients = Executors.newScheduledThreadPool(4);
    try {
      for (int client = 0; client < 4; client++) {
        var unused =
            clients.scheduleWithFixedDelay(
                () -> inside.command().attempt("get", "--raw=/metrics"),
                0,
                1,
                TimeUnit.MILLISECONDS);
      }
      work.run();
    } finally {
      clients.shutdown();
    }
  }
}
