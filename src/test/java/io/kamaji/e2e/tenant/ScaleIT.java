package io.kamaji.e2e.tenant;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code kubectl scale}, and the disruption budget that several replicas get. */
@Tag("slow")
class ScaleIT {
  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @Test
  void twoReplicasHaveABudgetAndOneHasNone() {
    Kubectl host = namespace.kubectl();
    Tenant tenant = namespace.tenant("elastic").create().awaitReady();
    assertThat(host.names("poddisruptionbudgets")).isEmpty();

    host.run("scale", "tcp/elastic", "--replicas=2");

    assertThat(tenant.awaitReady().pods()).hasSize(2);
    eventually("the budget covers both pods and spares one")
        .untilAsserted(
            () ->
                assertThat(
                        host.run(
                            "get",
                            "poddisruptionbudget/elastic",
                            "--output=jsonpath={.status.expectedPods}"
                                + " {.status.disruptionsAllowed}"))
                    .isEqualTo("2 1"));

    host.run("scale", "tcp/elastic", "--replicas=1");

    tenant.awaitReady();
    // A budget for a single pod would either block a drain or protect nothing.
    assertThat(host.names("poddisruptionbudgets")).isEmpty();
  }
}
