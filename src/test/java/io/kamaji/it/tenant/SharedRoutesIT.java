package io.kamaji.it.tenant;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.StandInCrds;
import io.kamaji.it.support.tenant.TestTenant;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A shared address on a real API server, with the test in the place of the Gateway. */
class SharedRoutesIT {
  private static final String GATEWAY = "--shared-gateway=edge/front";

  @RegisterExtension
  static final Sandbox SANDBOX = Sandbox.withOperator("--shared-domain=k8s.example", GATEWAY);

  private static final Resources ROUTES =
      SANDBOX.in("/apis/gateway.networking.k8s.io/v1", "tlsroutes");

  @AfterAll
  static void removeGatewayApi() {
    StandInCrds.removeGatewayApi();
  }

  @Test
  void aTenantWithNoExposureSettingsGetsANameAndKeepsIt() {
    StandInCrds.installGatewayApi("tlsroutes", "TLSRoute");
    JsonNode manifest = Manifests.tenant("lean", "{}");
    ((ObjectNode) manifest.path("spec")).remove("controlPlane");
    eventually(() -> SANDBOX.tenants.tryCreate(manifest).accepted());
    String host = "lean." + SANDBOX.namespace + ".k8s.example";

    TestTenant tenant = SANDBOX.create(manifest);

    tenant.awaitWaiting("RouteNotAccepted");
    assertThat(tenant.get().at("/status/controlPlaneEndpoint").asText()).isEqualTo(host + ":443");
    assertThat(ROUTES.names()).containsExactlyInAnyOrder("lean", "lean.tunnel");
    assertThat(tenant.secret("admin-kubeconfig").text("admin.conf"))
        .contains("https://" + host + ":443");
    assertThat(
            Certificates.hosts(Certificates.in(tenant.secret("api-server-certificate"), "tunnel")))
        .containsExactly("kamaji-tunnel.invalid");

    SANDBOX.restartOperator(() -> {}, "--shared-domain=other.example", GATEWAY);

    assertThat(tenant.awaitWaiting("SharedAddressChanged")).contains(host);
    assertThat(ROUTES.get("lean").at("/spec/hostnames/0").asText()).isEqualTo(host);

    tenant.patch(
        "{metadata: {annotations: {kamaji.clastix.io/shared-address: 'lean.%s.other.example:443'}}}"
            .formatted(SANDBOX.namespace));
    ROUTES.awaitHolding(
        "lean", "{spec: {hostnames: [lean.%s.other.example]}}".formatted(SANDBOX.namespace));

    tenant.patch("{spec: {controlPlane: {sharedAddress: null}}}");
    tenant.awaitSettled();
    assertThat(ROUTES.names()).isEmpty();
    assertThat(tenant.secret("api-server-certificate").has("tunnel.key")).isFalse();
  }
}
