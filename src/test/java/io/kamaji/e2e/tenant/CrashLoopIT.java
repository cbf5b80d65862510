package io.kamaji.e2e.tenant;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Plugin;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A controller manager that passes its probes, and exits whenever it gets the lease. */
@Tag("slow")
class CrashLoopIT {
  private static final String STATE = "/status/kubernetesResources/version/status";
  private static final String MANAGER = "kube-controller-manager";
  private static final String CAUSE = "/missing.crt";

  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @Test
  void theTenantIsNotReadyUntilTheCauseThatItQuotesIsGone() {
    Kubectl host = namespace.kubectl();
    // The API server would crash too, if the read-only root left no room for this file.
    Tenant tenant =
        namespace
            .tenant("looping")
            .with("audit: {}")
            .with("controlPlane: {deployment: {extraArgs: {apiServer: [--audit-log-path=/log/a]}}}")
            .create()
            .awaitReady();

    tenant.patch(managerFlags("[--cluster-signing-cert-file=" + CAUSE + "]"));

    tenant.awaitFalse("Ready", "ContainerFailing");
    List<String> states = new ArrayList<>();
    eventually("it has crashed twice and passes its probes again")
        .until(
            () -> {
              states.add(tenant.field(STATE));
              return managers(tenant).stream()
                  .anyMatch(manager -> manager.getRestartCount() >= 2 && manager.getReady());
            });
    assertThat(states).containsOnly("NotReady");
    assertThat(host.run("get", "tcp", "looping")).contains(" NotReady ");
    assertThat(Plugin.in(namespace).run("status", "looping"))
        .contains("Blocked by ContainerFailing", MANAGER, CAUSE);
    eventually("the command in the message shows the cause")
        .untilAsserted(
            () -> {
              String message = tenant.awaitFalse("Ready", "ContainerFailing");
              String[] command = message.split("See: kubectl ", 2)[1].split(" ", -1);
              assertThat(Plugin.kubectl().run(command)).contains(CAUSE);
            });

    tenant.patch(managerFlags("[]"));

    assertThat(tenant.awaitReady().field(STATE)).isEqualTo("Ready");
  }

  private static String managerFlags(String flags) {
    return "spec: {controlPlane: {deployment: {extraArgs: {controllerManager: " + flags + "}}}}";
  }

  private static List<ContainerStatus> managers(Tenant tenant) {
    return tenant.pods().stream()
        .flatMap(pod -> pod.getStatus().getContainerStatuses().stream())
        .filter(container -> container.getName().equals(MANAGER))
        .toList();
  }
}
