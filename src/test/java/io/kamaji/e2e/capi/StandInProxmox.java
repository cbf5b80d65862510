package io.kamaji.e2e.capi;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.ApiObject;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import java.nio.file.Path;

/** Does an infrastructure provider's part for the only Cluster of a namespace, when told to. */
record StandInProxmox(TenantNamespace namespace) {

  /** Like the real one, it is ready only once someone has given it the endpoint. */
  void provisionCluster() {
    ApiObject infrastructure = awaitOnly("proxmoxclusters");
    infrastructure.awaitField("/spec/controlPlaneEndpoint/host");
    infrastructure.patchStatus("{ready: true}");
  }

  /** Boots the only Machine from its bootstrap data, and returns it once it has its Node. */
  ApiObject bootMachine(Worker worker) {
    ApiObject machine = awaitOnly("machines");
    Kubectl host = namespace.kubectl();
    Path data = host.secretFile(machine.awaitField("/spec/bootstrap/dataSecretName"), "value");

    worker.boot(host.secretFile(machine.field("/spec/clusterName") + "-kubeconfig", "value"), data);

    ApiObject virtualMachine = awaitOnly("proxmoxmachines");
    virtualMachine.patch("spec: {providerID: 'proxmox://worker'}");
    virtualMachine.patchStatus("{ready: true}");
    machine.awaitField("/status/nodeRef/name", Worker.NAME);
    machine.awaitField("/status/phase", "Running");
    return machine;
  }

  ApiObject awaitOnly(String kind) {
    eventually("there is one of " + kind)
        .untilAsserted(() -> assertThat(namespace.kubectl().names(kind)).hasSize(1));
    return namespace.object(namespace.kubectl().names(kind).get(0));
  }
}
