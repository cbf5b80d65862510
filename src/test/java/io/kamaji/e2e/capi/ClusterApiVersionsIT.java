package io.kamaji.e2e.capi;

import static io.kamaji.e2e.capi.ClusterApi.manifest;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The oldest Cluster API, the last of the old contract, and the first whose bootstrap reads us. */
@Tag("slow")
class ClusterApiVersionsIT {
  @RegisterExtension
  @Order(1)
  static final TenantNamespace namespace = new TenantNamespace();

  @RegisterExtension static final ClusterApi clusterApi = new ClusterApi();
  @RegisterExtension static final Worker worker = new Worker();

  @AfterEach
  void makeRoomForTheNextVersion() {
    worker.remove();
    clusterApi.remove();
    LocalCluster.eventually("the tenant is gone")
        .untilAsserted(() -> assertThat(namespace.kubectl().names("tcp,secrets,pods")).isEmpty());
  }

  @ParameterizedTest
  @CsvSource({
    "1.7.9, v1beta1, ControlPlaneReady",
    "1.10.10, v1beta1, ControlPlaneReady",
    "1.14.2, v1beta2, ControlPlaneAvailable"
  })
  void theControlPlaneIsAvailableAndAWorkerJoins(String version, String contract, String mirror) {
    Kubectl host = namespace.kubectl();
    StandInProxmox proxmox = new StandInProxmox(namespace);
    clusterApi.install(version);

    host.apply(manifest("workers-common") + "---\n" + manifest("workers-" + contract));
    proxmox.provisionCluster();

    host.run("wait", "cluster/farm", "--for=condition=" + mirror, "--timeout=3m");
    assertThat(namespace.object("cluster/farm").field("/apiVersion")).endsWith(contract);
    proxmox.bootMachine(worker);
    namespace.object("machinedeployment/farm").awaitField("/status/readyReplicas", "1");
  }
}
