package io.kamaji.bench;

import io.kamaji.e2e.shared.ClientPod;
import io.kamaji.e2e.shared.Traefik;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.Worker;
import java.util.ArrayList;
import java.util.List;

/**
 * Requests from a pod through the shared address, beside the same to the tenant's load balancer.
 */
record TunnelBenchmark(ClientPod pod, String balancer) {
  private static final int SMALL_REQUESTS = 1000;
  private static final int LARGE_OBJECTS = 50;

  static void measure(int rounds) {
    Traefik.install();
    Worker worker = new Worker();
    try (ClusterFixture cluster = new ClusterFixture()) {
      Tenant tenant =
          new Tenant(cluster.kubectl, "both")
              .withAddons()
              .with("controlPlane: {service: {serviceType: LoadBalancer}, sharedAddress: {}}")
              .create()
              .awaitReady();
      worker.join(tenant);
      Kubectl inside = Traefik.inside(tenant);
      for (int index = 0; index < LARGE_OBJECTS; index++) {
        inside
            .create(
                "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: large-%d}\ndata: {text: %s}"
                    .formatted(index, "x".repeat(1_000_000)))
            .output();
      }
      new TunnelBenchmark(ClientPod.start(inside), tenant.field("/status/controlPlaneEndpoint"))
          .compare(rounds);

      System.out.printf(
          "beside the API server: %s%n", ProcessMemory.of(tenant.pods().get(0), "tunnel"));
      Command onWorker = LocalCluster.script("enter").with(Worker.NAME);
      System.out.printf(
          "the agent: %s%n",
          ProcessMemory.parse(onWorker.run("sh", "-c", "cat /proc/$(pgrep -x haproxy)/status")));
    } finally {
      worker.remove();
      Traefik.remove();
    }
  }

  private void compare(int rounds) {
    String direct = "--connect-to ::" + balancer;
    for (String path :
        List.of("/version?[1-" + SMALL_REQUESTS + "]", "/api/v1/namespaces/default/configmaps")) {
      List<Double> tunnelled = new ArrayList<>();
      List<Double> straight = new ArrayList<>();
      for (int round = 0; round < rounds; round++) {
        tunnelled.addAll(millis("", path));
        straight.addAll(millis(direct, path));
      }
      double shared = Timing.median(tunnelled);
      double baseline = Timing.median(straight);
      System.out.printf(
          "%s: %.2f ms through the shared address, %.2f ms directly: %.2f ms more, %.2f times%n",
          path, shared, baseline, shared - baseline, shared / baseline);
    }
  }

  /** One run of curl, which makes all its requests on one connection. */
  private List<Double> millis(String route, String path) {
    return pod.shell(
            "%s -f %s %s -o /dev/null -w '%%{time_total}\\n' 'https://kubernetes.default%s'"
                .formatted(ClientPod.CURL, ClientPod.TOKEN, route, path))
        .lines()
        .map(seconds -> Double.parseDouble(seconds) * 1000)
        .toList();
  }
}
