package io.kamaji.model.exposure;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.networking.v1.IngressRule;
import io.kamaji.api.gateway.Gateway;
import io.kamaji.api.gateway.TlsRoute;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.certificates.LeafAddresses;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Tenant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerNamesTest {
  private static final List<String> ROUTED =
      List.of(
          "api.example.com", "kamaji-wake.api.example.com", "kamaji-background.api.example.com");
  private static final String GATEWAY =
      "spec: {sleep: {}, controlPlane: {gateway: {hostname: api.example.com, parentRefs: [{name:"
          + " front}]}}}";

  @Test
  void anIngressAndAGatewayRouteEachNameThatAKubeconfigSends() {
    Tenant behindIngress =
        Manifests.tenant("spec: {sleep: {}, controlPlane: {ingress: {hostname: api.example.com}}}");

    assertThat(Routes.ingress(behindIngress).orElseThrow().getSpec().getRules())
        .extracting(IngressRule::getHost)
        .isEqualTo(ROUTED);
    assertThat(Routes.api(Manifests.tenant(GATEWAY)).orElseThrow().getSpec().hostnames())
        .isEqualTo(ROUTED);
    LeafAddresses addresses = LeafAddresses.of(behindIngress, Manifests.endpoint(behindIngress));
    assertThat(addresses.servers().get("admin.conf").name()).isEqualTo(ROUTED.get(1));
    assertThat(addresses.servers().get("background.conf").name()).isEqualTo(ROUTED.get(2));
    assertThat(addresses.hosts())
        .containsAll(ROUTED)
        .contains(
            addresses.servers().get("admin.svc").name(),
            addresses.servers().get("background.svc").name());
  }

  @Test
  void aTenantThatMayNotSleepHasNone() {
    Tenant tenant = Manifests.tenant();
    LeafAddresses addresses = LeafAddresses.of(tenant, Manifests.endpoint(tenant));

    assertThat(addresses.hosts()).noneMatch(host -> host.startsWith("kamaji-"));
    assertThat(addresses.servers())
        .doesNotContainKey("background.conf")
        .allSatisfy((entry, server) -> assertThat(server.name()).isEmpty());
  }

  @Test
  void earlierKubeconfigsKeepWorkingOnceSleepIsRemoved() {
    Tenant tenant =
        Manifests.tenant(
            "metadata: {annotations: {kamaji.clastix.io/server-names: 'true'}}",
            GATEWAY,
            "spec: {sleep: null}");
    LeafAddresses addresses = LeafAddresses.of(tenant, Manifests.endpoint(tenant));

    assertThat(addresses.hosts()).containsAll(ROUTED);
    assertThat(Routes.api(tenant).orElseThrow().getSpec().hostnames()).isEqualTo(ROUTED);
    assertThat(addresses.servers().get("admin.conf").name()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"api.example.com, ListenerTooNarrow", "*.example.com,", "'',"})
  void aListenerThatCannotCarryThemIsReported(String hostname, String reason) {
    ObjectNode route = (ObjectNode) Json.tree(Routes.api(Manifests.tenant(GATEWAY)).orElseThrow());
    route.set(
        "status",
        Manifests.yaml(
            "parents: [{parentRef: {name: front}, controllerName: a, conditions: [{type: Accepted,"
                + " status: 'True'}]}]"));
    Gateway gateway =
        Json.read(
            Manifests.yaml(
                """
                metadata: {name: front, namespace: team}
                spec: {listeners: [{name: a, port: 443, protocol: TLS, hostname: '%s'}]}
                status: {conditions: [{type: Programmed, status: 'True'}]}
                """
                    .formatted(hostname)),
            Gateway.class);

    assertThat(
            new RouteReport(Json.read(route, TlsRoute.class), List.of(gateway))
                .objectionToSleep()
                .map(Verdict::reason))
        .isEqualTo(Optional.ofNullable(reason));
  }
}
