package io.kamaji.it.support.tenant;

import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.TestHost;
import java.util.List;
import java.util.Map;

/** A real controller manager that only collects garbage and empties deleted namespaces. */
public final class GarbageCollector {
  private GarbageCollector() {}

  /** It looks for new kinds only every 30 seconds, so install the CRDs first. */
  public static Daemon start(ApiServer.Running server) {
    return new Daemon(
        "kube-controller-manager",
        List.of(
            TestHost.tool("kube-controller-manager"),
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
