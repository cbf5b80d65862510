package io.kamaji.e2e.operator;

import static io.kamaji.e2e.support.LocalCluster.SYSTEM;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class ReinstallIT {
  @RegisterExtension static final TenantNamespace namespace = new TenantNamespace();

  @Test
  void uninstallingAndInstallingAgainKeepsATenantsData() {
    Tenant tenant = namespace.tenant("survivor").create().awaitReady();
    Kubectl inside = tenant.inside();
    inside.run("create", "configmap", "keepsake", "--from-literal=kept=yes");

    try {
      LocalCluster.onNode("helm").run("uninstall", "kamaji", "--namespace=kamaji-system");
      eventually("the operator and etcd are gone")
          .untilAsserted(() -> assertThat(SYSTEM.names("pods")).isEmpty());
      // A new API server has no cache, so what it serves comes from the store.
      namespace.kubectl().run("delete", "pods", "--all", "--grace-period=1");
    } finally {
      LocalCluster.script("deploy").run();
    }

    eventually("the tenant serves its data")
        .untilAsserted(
            () ->
                assertThat(inside.get(ConfigMap.class, "configmap", "keepsake").getData())
                    .containsEntry("kept", "yes"));
    tenant.awaitReady();
    inside.run("create", "configmap", "written-afterwards");
  }
}
