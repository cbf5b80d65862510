package io.kamaji.it.tenant;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.tenant.TestTenant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The test plays each Deployment's controller. */
class RolloutBudgetIT {
  private static final String ONE_AT_A_TIME = "--max-concurrent-rollouts=1";

  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator(ONE_AT_A_TIME);

  @Test
  void renewalsTakeTurnsEvenAcrossARestartAndUrgentChangesDoNot() {
    List<TestTenant> fleet =
        Stream.of("first", "second", "third", "edited", "rekeyed")
            .map(RolloutBudgetIT::running)
            .toList();
    TestTenant first = fleet.get(0);
    TestTenant second = fleet.get(1);
    TestTenant third = fleet.get(2);
    TestTenant edited = fleet.get(3);
    TestTenant rekeyed = fleet.get(4);

    leaveRolloutWithoutTenant();

    first.rotate("datastore-certificate");
    awaitPods(first, "RollingOut");
    for (TestTenant tenant : fleet.subList(1, fleet.size())) {
      tenant.rotate("datastore-certificate");
      JsonNode condition = awaitPods(tenant, "RolloutQueued");
      assertThat(condition.path("status").asText()).isEqualTo("True");
      assertThat(hasPresentCertificate(tenant)).isFalse();
    }

    edited.patch("{spec: {controlPlane: {deployment: {nodeSelector: {a: b}}}}}");
    rekeyed.rotate("ca");
    for (TestTenant urgent : List.of(edited, rekeyed)) {
      awaitPods(urgent, "RollingOut");
      assertThat(hasPresentCertificate(urgent)).isTrue();
      finish(urgent);
    }
    assertThat(Stream.of(second, third)).noneMatch(RolloutBudgetIT::hasPresentCertificate);

    finish(first);
    awaitPods(second, "RollingOut");
    SANDBOX.restartOperator(() -> {}, ONE_AT_A_TIME);
    SANDBOX.awaitEarlierPasses();
    assertThat(hasPresentCertificate(third)).isFalse();

    finish(second);
    awaitPods(third, "RollingOut");
    assertThat(fleet).allMatch(RolloutBudgetIT::hasPresentCertificate);
  }

  /** As a deletion that orphans does. No pass will ever end its turn. */
  private static void leaveRolloutWithoutTenant() {
    TestTenant gone = running("gone");
    gone.patch(TestTenant.PAUSE);
    SANDBOX.deployments.patch("gone/status", "{status: {replicas: 2}}");
    SANDBOX.awaitEarlierPasses();
    SANDBOX.tenants.erase(gone.name());
    SANDBOX.awaitEarlierPasses();
  }

  private static TestTenant running(String name) {
    // With no kubeconfig to use, the operator does not dial the API server that is not there.
    TestTenant tenant =
        SANDBOX.create(
            Manifests.merged(
                Manifests.tenant(name),
                "{metadata: {annotations: {kamaji.clastix.io/kubeconfig-secret-key: none}}}"));
    tenant.awaitSettled();
    finish(tenant);
    return tenant;
  }

  private static void finish(TestTenant tenant) {
    tenant.finishRollout();
    awaitPods(tenant, "Available");
  }

  private static JsonNode awaitPods(TestTenant tenant, String reason) {
    return SANDBOX.tenants.awaitCondition(tenant.name(), "ControlPlaneReady", reason);
  }

  private static boolean hasPresentCertificate(TestTenant tenant) {
    return SANDBOX
        .deployments
        .get(tenant.name())
        .toString()
        .contains(tenant.secret("datastore-certificate").checksum());
  }
}
