package io.kamaji.it.process;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatObject;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.Webhooks;
import io.kamaji.json.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Two processes against one cluster. */
class ReplicasIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final String TENANT_GAUGE = "kamaji_tenant_control_plane_info{";

  @Test
  void bothAnswerOneLeadsAndACleanStopHandsOver() {
    OperatorProcess first = SANDBOX.operator();
    String firstIdentity = leader();
    int term = lease().path("leaseDurationSeconds").asInt();
    OperatorProcess second = SANDBOX.start("--datastore=" + Sandbox.DEFAULT_STORE);
    SANDBOX.settledTenant("before");

    for (OperatorProcess operator : List.of(first, second)) {
      assertThat(operator.probe("/healthz")).isEqualTo(200);
      assertThat(
              allows(
                  operator,
                  Webhooks.VALIDATE,
                  SANDBOX.tenants.tryCreate(Manifests.tenant("good")).accepted()))
          .isTrue();
      assertThat(allows(operator, Webhooks.VALIDATE, Webhooks.invalidTenant())).isFalse();
      assertThat(allows(operator, "/telemetry", Webhooks.invalidTenant())).isTrue();
      eventually(
          () ->
              assertThat(operator.metrics())
                  .contains(
                      "controller_runtime_webhook_requests_total{code=\"200\",webhook=\"/telemetry\",}"
                          + " 1.0",
                      "controller_runtime_webhook_latency_seconds_count{webhook=\"/telemetry\",}"
                          + " 1.0"));
    }
    assertThat(leader()).isEqualTo(firstIdentity);
    assertThat(first.metrics()).contains(TENANT_GAUGE, "tcp_name=\"before\"");
    assertThat(second.metrics()).contains("kamaji_build_info").doesNotContain(TENANT_GAUGE);
    assertThat(second.daemon.log()).doesNotContain("before");

    first.daemon.stop();

    // Given up, not left to run out: it has another holder, or none, or its term is cut short.
    assertThatObject(lease())
        .satisfiesAnyOf(
            lease -> assertThat(lease.path("holderIdentity").asText()).isNotEqualTo(firstIdentity),
            lease -> assertThat(lease.path("leaseDurationSeconds").asInt()).isLessThan(term));
    Webhooks.remove(SANDBOX.tenants);
    Webhooks.register(second, SANDBOX.tenants);
    SANDBOX.settledTenant("after");
    assertThat(leader()).isNotEqualTo(firstIdentity);
    assertThat(second.metrics())
        .contains(TENANT_GAUGE, "tcp_name=\"before\"", "tcp_name=\"after\"");
    assertThat(first.daemon.log()).doesNotContain("ERROR");
  }

  private static JsonNode lease() {
    return SANDBOX.leases.get("kamaji.clastix.io").path("spec");
  }

  private static String leader() {
    return lease().path("holderIdentity").asText();
  }

  /** Calls one replica as the API server would, trusting only the published CA. */
  private static boolean allows(OperatorProcess operator, String path, JsonNode tenant) {
    JsonNode review =
        Json.tree(
            Map.of(
                "apiVersion",
                "admission.k8s.io/v1",
                "kind",
                "AdmissionReview",
                "request",
                Map.of("uid", "1", "object", tenant)));
    return Http.secure(operator.webhook, Webhooks.authorities().get(0), Map.of())
        .send("POST", path, "application/json", review.toString())
        .accepted()
        .requiredAt("/response/allowed")
        .asBoolean();
  }
}
