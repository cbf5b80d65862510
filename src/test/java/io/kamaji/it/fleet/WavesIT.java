package io.kamaji.it.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The test plays the canary's Deployment controller. The other tenant has no pods. */
class WavesIT {
  private static final String POOL =
      "{spec: {template: {controlPlane: {deployment: {nodeSelector: {pool: %s}}}}}}";
  private static final String HAS_POOL = "{spec: {template: {spec: {nodeSelector: {pool: %s}}}}}";

  @Order(1)
  @RegisterExtension
  static final Sandbox SANDBOX = Sandbox.withOperator();

  @Order(2)
  @RegisterExtension
  static final ServedTenant CANARY = new ServedTenant(SANDBOX);

  @Test
  void aBadChangeHaltsAtTheCanaryAndAGoodOneGoesOnAcrossARestart() {
    SANDBOX.classes.create(
        Manifests.merged(
            Manifests.tenantClass(
                "gold",
                "{rollout: {afterStage: 1h, timeout: 2s, stages: [{name: canary, tenantSelector:"
                    + " {matchLabels: {ring: canary}}}]}}"),
            POOL.formatted("old")));
    CANARY.tenant.patch("{metadata: {labels: {ring: canary}}, spec: {className: gold}}");
    SANDBOX.create(
        Manifests.tenant("rest", "{className: gold, controlPlane: {deployment: {replicas: 0}}}"));
    awaitPools("old", "old");
    CANARY.finishRollouts();

    SANDBOX.classes.patch("gold", POOL.formatted("bad"));
    assertThat(SANDBOX.plugin("rollout", "status", "gold", "--watch").refusal())
        .contains("has halted");
    assertThat(awaitWave("Halted")).contains(ServedTenant.NAME);
    awaitPools("bad", "old");

    SANDBOX.plugin("rollout", "undo", "gold").text();
    awaitPools("old", "old");
    CANARY.finishRollouts();
    awaitWave("RolledOut");

    SANDBOX.plugin("rollout", "pause", "gold").text();
    SANDBOX.classes.patch(
        "gold",
        Manifests.merged(
            Manifests.yaml(POOL.formatted("new")), "{spec: {rollout: {timeout: 1h}}}"));
    awaitWave("Paused");
    awaitPools("old", "old");
    SANDBOX.plugin("rollout", "resume", "gold").text();
    awaitPools("new", "old");
    SANDBOX.restartOperator(() -> {});
    CANARY.finishRollouts();
    awaitWave("BetweenStages");
    awaitPools("new", "old");
    assertThat(SANDBOX.plugin("rollout", "status", "gold").text())
        .containsPattern("canary +1 +1\\s+rest +1 +0");

    SANDBOX.classes.patch("gold", "{spec: {rollout: {afterStage: 0s}}}");
    awaitWave("RolledOut");
    awaitPools("new", "new");
    assertThat(SANDBOX.operator().metrics())
        .containsPattern("kamaji_tenant_class_condition\\{class=\"gold\".*reason=\"RolledOut\"");
  }

  private static String awaitWave(String reason) {
    return SANDBOX.classes.awaitCondition("gold", "RolledOut", reason).path("message").asText();
  }

  private static void awaitPools(String canary, String rest) {
    SANDBOX.deployments.awaitHolding(ServedTenant.NAME, HAS_POOL.formatted(canary));
    SANDBOX.deployments.awaitHolding("rest", HAS_POOL.formatted(rest));
  }
}
