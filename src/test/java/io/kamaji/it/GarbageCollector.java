package io.kamaji.it;

import java.util.List;
import java.util.Map;

/** A real controller manager that only collects garbage and empties deleted namespaces. */
final class GarbageCollector {
  private GarbageCollector() {}

  /** It looks for new kinds only every 30 seconds, so install the CRDs first. */
  static Daemon start(ApiServer.Running server) {
    return new Daemon(
        "kube-controller-manager",
        List.of(
            Machine.tool("kube-controller-manager"),
            "--kubeconfig="
                + ApiServer.kubeconfig(
                    server.address(),
                    ApiServer.CA,
                    Certificates.client(ApiServer.CA, "collector", "system:masters")),
            "--controllers=garbagecollector,namespace",
            "--kube-api-qps=200",
            "--leader-elect=false",
            "--secure-port=0"),
        Map.of());
  }
}
