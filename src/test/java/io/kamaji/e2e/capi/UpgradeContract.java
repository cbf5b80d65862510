package io.kamaji.e2e.capi;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.WatchHistory;
import java.io.IOException;

/** What Cluster API may rely on while the only control plane of a namespace is upgraded. */
final class UpgradeContract {
  private UpgradeContract() {}

  /** The control plane stays ready, and keeps its old version until no old pod is counted. */
  static void assertOrderly(TenantNamespace namespace, String from, String to, Runnable request)
      throws IOException {
    try (WatchHistory controlPlane = WatchHistory.ofControlPlanes(namespace);
        WatchHistory deployment = WatchHistory.of(namespace, "/apis/apps/v1", "deployments")) {
      request.run();

      long announced = controlPlane.awaitFirst(state -> version(state).equals(to));

      assertThat(announced).isGreaterThan(deployment.awaitFirst(state -> runsOnly(state, to)));
      assertThat(controlPlane.states().stream().map(UpgradeContract::version).distinct())
          .containsExactly(from, to);
      assertThat(controlPlane.states())
          .extracting(state -> state.at("/status/ready").asBoolean())
          .containsOnly(true);
    }
  }

  private static String version(JsonNode controlPlane) {
    return controlPlane.at("/status/version").asText();
  }

  private static boolean runsOnly(JsonNode deployment, String version) {
    JsonNode status = deployment.path("status");
    JsonNode wanted = deployment.at("/spec/replicas");
    return deployment.at("/spec/template/spec/containers/0/image").asText().endsWith(version)
        && status.path("observedGeneration").equals(deployment.at("/metadata/generation"))
        && status.path("replicas").equals(wanted)
        && status.path("updatedReplicas").equals(wanted)
        && status.path("readyReplicas").equals(wanted);
  }
}
