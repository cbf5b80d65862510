package io.kamaji.e2e.operator;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.OperatorPod;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What works while no operator runs, and what the next one finds to do. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OperatorAbsentIT {
  private static final List<String> CRDS =
      List.of(
          "tenantcontrolplanes.kamaji.clastix.io",
          "datastores.kamaji.clastix.io",
          "kubeconfiggenerators.kamaji.clastix.io");

  @RegisterExtension static final TenantNamespace namespace = new TenantNamespace();

  private static Tenant tenant;

  @BeforeAll
  static void stopOperator() {
    tenant = namespace.tenant("orphan").asleep().create();
    tenant.awaitTrue("DataStoreReady");
    OperatorPod.stop();
  }

  @AfterAll
  static void startOperator() {
    OperatorPod.start();
  }

  @Test
  @Order(1)
  void theWebhookGuardsSpecsButBlocksNoRemoval() {
    Kubectl host = namespace.kubectl();
    assertThat(tenant.attemptPatch("spec: {kubernetes: {version: v1.33.4}}").refusal())
        .contains("failed calling webhook");
    host.run("label", "tcp/orphan", "edited=true");
    host.run("delete", "tcp/orphan", "--wait=false");
    assertThat(tenant.read().at("/metadata/finalizers")).isNotEmpty();

    tenant.attemptPatch("metadata: {finalizers: null}").output();

    assertThat(host.names("tcp")).isEmpty();
    host.run(
        "patch",
        "secret/orphan-datastore-config",
        "--type=merge",
        "-p=metadata: {finalizers: null}");
    eventually("its objects are collected")
        .untilAsserted(() -> assertThat(host.names("secrets,services,deployments")).isEmpty());
  }

  /**
   * Helm never upgrades CRDs, so the operator must, with only the rights that the chart gives it.
   */
  @Test
  @Order(2)
  void anOlderCrdIsBroughtUpToDateAtTheFirstAttempt() {
    List<String> current = CRDS.stream().map(OperatorAbsentIT::columns).toList();
    for (String crd : CRDS) {
      MANAGEMENT.run(
          "patch",
          "crd",
          crd,
          "--type=json",
          "--patch=[{op: remove, path: /spec/versions/0/additionalPrinterColumns/0}]");
    }

    OperatorPod.start();

    List<String> whenReady = CRDS.stream().map(OperatorAbsentIT::columns).toList();
    assertThat(whenReady.subList(0, 2)).isEqualTo(current.subList(0, 2));
    eventually("the generators' CRD, which readiness does not wait for, is up to date too")
        .untilAsserted(
            () -> assertThat(CRDS.stream().map(OperatorAbsentIT::columns)).isEqualTo(current));
    assertThat(OperatorPod.get().getStatus().getContainerStatuses().get(0).getRestartCount())
        .isZero();
  }

  private static String columns(String crd) {
    return MANAGEMENT.run(
        "get",
        "crd",
        crd,
        "--output=jsonpath={.spec.versions[0].additionalPrinterColumns[*].name}");
  }
}
