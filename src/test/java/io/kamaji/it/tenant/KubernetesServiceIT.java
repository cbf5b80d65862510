package io.kamaji.it.tenant;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.DeployedApiServer;
import io.kamaji.it.support.tenant.TenantApiServer;
import io.kamaji.it.support.tenant.TestTenant;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Where the Service {@code default/kubernetes} leads, in tenants with a real API server. */
class KubernetesServiceIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final String NAME = "kubernetes";

  @Test
  void theEndpointsAreWrittenBeforeReadyAndOutliveAServer() {
    TestTenant tenant =
        create(
            "kept",
            """
            kubernetes: {version: v1.34.3}
            controlPlane: {deployment: {extraArgs: {apiServer: ['--feature-gates=kube:WatchList=false']}}}
            networkProfile: {advertiseAddress: 192.0.2.10}
            """);
    String version;
    try (DeployedApiServer api = new DeployedApiServer(tenant)) {
      becomeReady(tenant);

      assertLeadsTo(api, tenant, "192.0.2.10");
      assertThat(endpoints(api).get(NAME).at("/metadata/labels").toString())
          .contains("\"endpointslice.kubernetes.io/skip-mirror\":\"true\"");
      assertThat(api.http.get("/metrics").body().lines())
          .contains(
              "kubernetes_feature_enabled{name=\"ListFromCacheSnapshot\",stage=\"BETA\"} 0",
              "kubernetes_feature_enabled{name=\"WatchList\",stage=\"BETA\"} 0");

      slices(api).patch(NAME, "[{op: add, path: /endpoints/-, value: {addresses: [192.0.2.99]}}]");
      endpoints(api).delete(NAME);
      eventually(() -> assertLeadsTo(api, tenant, "192.0.2.10"));

      tenant.patch("{spec: {writePermissions: {blockCreation: true, blockUpdate: true}}}");
      SANDBOX.tenants.awaitCondition(tenant.name(), "Ready", "Ready");
      slices(api).delete(NAME);
      eventually(() -> assertLeadsTo(api, tenant, "192.0.2.10"));

      version = slices(api).get(NAME).at("/metadata/resourceVersion").asText();
      tenant.patch(TestTenant.PAUSE);
      SANDBOX.awaitEarlierPasses();
      api.daemon.stop();
    }
    try (DeployedApiServer next = new DeployedApiServer(tenant)) {
      assertThat(slices(next).get(NAME).at("/metadata/resourceVersion").asText())
          .isEqualTo(version);
    }
  }

  /** In IPv6, where a stopping server also changes the slice's immutable address type. */
  @Test
  @Tag("slow")
  void aServerWithItsOwnReconcilerCannotEmptyTheServiceAsItStops() {
    TestTenant tenant =
        create(
            "switching",
            """
            networkProfile:
              advertiseAddress: "2001:db8::10"
              serviceCidrs: ["fd00:96::/112", 10.96.0.0/16]
              podCidrs: ["fd00:244::/56", 10.244.0.0/16]
            """);
    SANDBOX.in("/api/v1", "serviceaccounts").create(Manifests.yaml("{metadata: {name: default}}"));
    Resources pods = SANDBOX.in("/api/v1", "pods");
    ObjectNode pod =
        Manifests.merged(
            SANDBOX.deployments.get(tenant.name()).at("/spec/template"),
            "{metadata: {name: switching-old, annotations: null}}");
    pods.create(pod);

    try (DeployedApiServer api = new DeployedApiServer(tenant);
        DeployedApiServer old =
            new DeployedApiServer(
                tenant,
                "--endpoint-reconciler-type=lease",
                "--secure-port=" + TestHost.freeAddress().port())) {
      becomeReady(tenant);
      assertThat(slices(api).names()).hasSize(2);
      String spare = slices(api).names().get(1);
      JsonNode before = slices(api).get(spare);
      assertThat(before.at("/endpoints/0/addresses/0").asText()).isEqualTo("2001:db8::10");
      assertThat(before.at("/metadata/labels/kubernetes.io~1service-name").asText())
          .isEqualTo(NAME);

      old.daemon.stop();

      assertThat(old.daemon.log()).contains("master service \"kubernetes\" to []");
      assertThat(slices(api).get(spare)).isEqualTo(before);
      pods.erase("switching-old");
      eventually(() -> assertLeadsTo(api, tenant, "2001:db8::10"));
      assertThat(slices(api).get(NAME).path("addressType").asText()).isEqualTo("IPv6");
    }
  }

  @Test
  @Tag("slow")
  void aLoadBalancersNewAddressesNeedNoRollout() throws IOException {
    TestTenant tenant =
        SANDBOX.create(
            Manifests.tenant(
                "named",
                "{controlPlane: {service: {serviceType: LoadBalancer}}, networkProfile: {port: %d}}"
                    .formatted(TestHost.freeAddress().port())));
    tenant.awaitWaiting("WaitingForLoadBalancer");
    String hosts = TestHost.read(OperatorProcess.HOSTS);
    // The name also leads to loopback, where the operator finds the API server.
    Files.writeString(
        OperatorProcess.HOSTS, hosts + "192.0.2.22 localhost\n192.0.2.21 localhost\n");
    try {
      SANDBOX.restartOperator(
          () ->
              SANDBOX.services.patch(
                  "named/status", "{status: {loadBalancer: {ingress: [{hostname: localhost}]}}}"));
      tenant.awaitSettled();
      JsonNode template = SANDBOX.deployments.get("named").at("/spec/template");
      try (DeployedApiServer api = new DeployedApiServer(tenant)) {
        becomeReady(tenant);
        assertLeadsTo(api, tenant, "192.0.2.21", "192.0.2.22");
        assertThat(api.http.get("/.well-known/openid-configuration").body())
            .contains("https://localhost:");

        Files.writeString(OperatorProcess.HOSTS, hosts + "192.0.2.23 localhost\n");
        SANDBOX.restartOperator(() -> {});

        eventually(() -> assertLeadsTo(api, tenant, "192.0.2.23"));
        assertThat(SANDBOX.deployments.get("named").at("/spec/template")).isEqualTo(template);
      }
    } finally {
      Files.writeString(OperatorProcess.HOSTS, hosts);
    }
  }

  private static TestTenant create(String name, String spec) {
    ObjectNode manifest = Manifests.tenant(name, "{" + TenantApiServer.networkProfile() + "}");
    manifest.set("spec", Manifests.merged(manifest.get("spec"), spec));
    TestTenant tenant = SANDBOX.create(manifest);
    tenant.awaitSettled();
    return tenant;
  }

  private static void becomeReady(TestTenant tenant) {
    tenant.finishRollout();
    SANDBOX.tenants.awaitCondition(tenant.name(), "Ready", "Ready");
  }

  private static void assertLeadsTo(DeployedApiServer api, TestTenant tenant, String... ips) {
    JsonNode ports =
        Manifests.yaml(
            "[{name: https, port: %s, protocol: TCP}]"
                .formatted(tenant.get().at("/spec/networkProfile/port")));
    JsonNode subsets = endpoints(api).get(NAME).path("subsets");
    assertThat(subsets.findValuesAsText("ip")).containsExactly(ips);
    assertThat(subsets.findValues("ports")).isEqualTo(List.of(ports));

    assertThat(slices(api).names()).containsExactly(NAME);
    JsonNode slice = slices(api).get(NAME);
    assertThat(slice.path("endpoints").valueStream())
        .allMatch(endpoint -> endpoint.at("/conditions/ready").asBoolean())
        .extracting(endpoint -> endpoint.at("/addresses/0").asText())
        .containsExactly(ips);
    assertThat(slice.path("ports")).isEqualTo(ports);
    assertThat(slice.at("/metadata/labels/kubernetes.io~1service-name").asText()).isEqualTo(NAME);
  }

  private static Resources endpoints(DeployedApiServer api) {
    return new Resources(api.http, "/api/v1/namespaces/default/endpoints");
  }

  private static Resources slices(DeployedApiServer api) {
    return new Resources(api.http, "/apis/discovery.k8s.io/v1/namespaces/default/endpointslices");
  }
}
