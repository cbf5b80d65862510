package io.kamaji.it.tenant;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.StandInCrds;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.Webhooks;
import io.kamaji.it.support.tenant.TestTenant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Ingress, Gateway API and load balancer names, with the test in the place of their controllers.
 */
class RoutesIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final String GROUP = "gateway.networking.k8s.io";
  private static final Resources INGRESSES = SANDBOX.in("/apis/networking.k8s.io/v1", "ingresses");
  private static final Resources ROUTES = SANDBOX.in("/apis/" + GROUP + "/v1", "tlsroutes");
  private static final Resources GATEWAYS = SANDBOX.in("/apis/" + GROUP + "/v1", "gateways");

  private final String name = TestHost.uniqueName("tenant") + "x";

  @AfterEach
  void removeGatewayApi() {
    StandInCrds.removeGatewayApi();
  }

  @Test
  void anIngressFollowsTheSpecAndItsHostnameReachesTheKeys() {
    TestTenant tenant =
        SANDBOX.create(
            Manifests.tenant(
                name,
                "{controlPlane: {ingress: {hostname: 'a.example:443', ingressClassName: nginx,"
                    + " additionalMetadata: {annotations: {passthrough: 'true'}}}}}"));
    tenant.awaitSettled();
    assertThat(INGRESSES.get(name).path("spec"))
        .isEqualTo(
            Manifests.yaml(
                """
                ingressClassName: nginx
                rules:
                  - host: a.example
                    http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: %s, port: {number: 6443}}}}]}
                """
                    .formatted(name)));
    assertPublishedAt(tenant, "a.example", 443);

    INGRESSES.patch(name + "/status", "{status: {loadBalancer: {ingress: [{ip: 192.0.2.7}]}}}");
    eventually(
        () ->
            assertThat(
                    tenant
                        .get()
                        .at("/status/kubernetesResources/ingress/loadBalancer/ingress/0/ip")
                        .asText())
                .isEqualTo("192.0.2.7"));

    tenant.patch(
        "{spec: {controlPlane: {ingress: {hostname: b.example, ingressClassName: null,"
            + " additionalMetadata: null}}}}");
    tenant.awaitSettled();
    assertPublishedAt(tenant, "b.example", 6443);
    assertThat(INGRESSES.get(name).path("spec").toString())
        .contains("b.example")
        .doesNotContain("a.example", "nginx");
    assertThat(INGRESSES.get(name).at("/metadata/annotations").has("passthrough")).isFalse();

    INGRESSES.delete(name);
    eventually(() -> assertThat(INGRESSES.exists(name)).isTrue());

    tenant.patch("{spec: {controlPlane: {ingress: null}}}");
    tenant.awaitSettled();
    assertThat(INGRESSES.exists(name)).isFalse();
    assertThat(tenant.get().at("/status/kubernetesResources").has("ingress")).isFalse();
  }

  @Test
  void aRefusedIngressStopsNothingElse() {
    INGRESSES.create(
        Manifests.yaml(
            "{metadata: {name: %s}, spec: {rules: [{host: other.example}]}}".formatted(name)));

    TestTenant tenant =
        SANDBOX.create(Manifests.tenant(name, "{controlPlane: {ingress: {hostname: a.example}}}"));

    assertThat(tenant.awaitWaiting("NameTaken")).contains("Ingress " + name);
    assertThat(SANDBOX.deployments.exists(name)).isTrue();
    INGRESSES.delete(name);
    tenant.awaitSettled();
  }

  @Test
  void routesAppearWithTheGatewayApiAndGoWithIt() {
    TestTenant tenant =
        SANDBOX.create(
            Manifests.merged(
                Manifests.tenant(
                    name,
                    "{addons: {konnectivity: {}}, controlPlane: {gateway: {hostname: a.example,"
                        + " parentRefs: [{name: one, sectionName: api}, {name: two}]}}}"),
                Webhooks.UNCHECKED));
    tenant.awaitWaiting("GatewayApiMissing");
    assertThat(SANDBOX.deployments.exists(name)).isTrue();
    assertPublishedAt(tenant, "a.example", 6443);

    StandInCrds.installGatewayApi("tlsroutes", "TLSRoute");
    assertThat(tenant.awaitWaiting("RouteNotAccepted")).contains("none has answered");
    String tunnel = name + "-konnectivity";
    assertThat(ROUTES.get(name).at("/spec/parentRefs").findValuesAsText("name"))
        .containsExactly("one", "two");
    assertThat(ROUTES.get(tunnel).at("/spec/parentRefs").findValuesAsText("sectionName"))
        .containsExactly("konnectivity-server", "konnectivity-server");
    assertThat(ROUTES.get(tunnel).at("/spec/rules"))
        .isEqualTo(Manifests.yaml("[{backendRefs: [{name: " + name + ", port: 8132}]}]"));
    SANDBOX
        .tenants
        .tryCreate(Manifests.tenant("admitted", "{controlPlane: {gateway: {hostname: b.example}}}"))
        .accepted();

    answer(name, "False", "NotAllowedByListeners");
    eventually(
        () ->
            assertThat(tenant.awaitWaiting("RouteNotAccepted"))
                .contains("one says NotAllowedByListeners"));
    answer(name, "True", "Accepted");
    answer(tunnel, "True", "Accepted");
    tenant.awaitSettled();

    StandInCrds.installGatewayApi("gateways", "Gateway");
    GATEWAYS.create(
        Manifests.yaml(
            """
            apiVersion: gateway.networking.k8s.io/v1
            kind: Gateway
            metadata: {name: one}
            spec: {listeners: [{name: api, port: 443, protocol: TLS}, {name: other, port: 444, protocol: TLS}]}
            status: {conditions: [{type: Programmed, status: "True"}]}
            """));
    eventually(
        () ->
            assertThat(tenant.get().at("/status/kubernetesResources/gateway/accessPoints"))
                .isEqualTo(
                    Manifests.yaml(
                        "[{type: Hostname, value: 'https://a.example:443', port: 443}]")));

    tenant.patch("{spec: {addons: {konnectivity: null}}}");
    ROUTES.awaitGone(tunnel);

    removeGatewayApi();
    tenant.awaitWaiting("GatewayApiMissing");
    StandInCrds.installGatewayApi("tlsroutes", "TLSRoute");
    tenant.awaitWaiting("RouteNotAccepted");
    tenant.patch("{spec: {controlPlane: {gateway: null}}}");
    tenant.awaitSettled();
    assertThat(ROUTES.names()).isEmpty();
  }

  @Test
  void routesAreOfTheVersionThatTheClusterServesAndOutliveItsUpgrade() {
    Resources alphaRoutes = SANDBOX.in("/apis/" + GROUP + "/v1alpha2", "tlsroutes");
    String gateway = "{controlPlane: {gateway: {hostname: %s, parentRefs: [{name: one}]}}}";
    StandInCrds.installGatewayApi("tlsroutes", "TLSRoute", "v1alpha2");
    JsonNode manifest = Manifests.tenant(name, gateway.formatted("a.example"));
    // Admission asks discovery, which follows the CRD.
    eventually(() -> SANDBOX.tenants.tryCreate(manifest).accepted());
    TestTenant tenant = SANDBOX.create(manifest);
    tenant.awaitWaiting("RouteNotAccepted");
    alphaRoutes.delete(name);
    eventually(() -> assertThat(alphaRoutes.exists(name)).isTrue());
    JsonNode uid = alphaRoutes.get(name).at("/metadata/uid");

    StandInCrds.installGatewayApi("tlsroutes", "TLSRoute", "v1", "v1alpha2");
    answer(name, "True", "Accepted");
    tenant.awaitSettled();
    serve(1, false);
    tenant.patch("{spec: " + gateway.formatted("b.example") + "}");
    ROUTES.awaitHolding(
        name, "{metadata: {uid: %s}, spec: {hostnames: [b.example]}}".formatted(uid));

    serve(1, true);
    serve(0, false);
    tenant.patch("{spec: " + gateway.formatted("c.example") + "}");
    eventually(alphaRoutes::list);
    alphaRoutes.awaitHolding(name, "{spec: {hostnames: [c.example]}}");
    tenant.patch("{spec: {controlPlane: {gateway: null}}}");
    alphaRoutes.awaitGone(name);
  }

  private static void serve(int version, boolean served) {
    Resources.CRDS.patch(
        "tlsroutes." + GROUP,
        Manifests.yaml(
            "[{op: replace, path: /spec/versions/%d/served, value: %s}]"
                .formatted(version, served)));
  }

  @Test
  void aLoadBalancerWithOnlyAHostnameIsPublishedByItWhetherOrNotItResolves() {
    TestTenant tenant =
        SANDBOX.create(
            Manifests.tenant(name, "{controlPlane: {service: {serviceType: LoadBalancer}}}"));
    tenant.awaitWaiting("WaitingForLoadBalancer");

    // The operator's hosts file, which stands in for DNS, knows only localhost.
    SANDBOX.services.patch(
        name + "/status", "{status: {loadBalancer: {ingress: [{hostname: lb.invalid}]}}}");
    assertThat(tenant.awaitWaiting("LoadBalancerNotResolved"))
        .contains("lb.invalid", "advertiseAddress");
    assertPublishedAt(tenant, "lb.invalid", 6443);
    assertThat(SANDBOX.deployments.get(name).toString()).contains("--external-hostname=lb.invalid");

    SANDBOX.services.patch(
        name + "/status", "{status: {loadBalancer: {ingress: [{hostname: localhost}]}}}");
    tenant.awaitSettled();
    assertPublishedAt(tenant, "localhost", 6443);
    assertThat(tenant.get().at("/status/controlPlaneEndpoint").asText())
        .isEqualTo("localhost:6443");
    assertThat(SANDBOX.deployments.get(name).toString()).contains("--external-hostname=localhost");

    SANDBOX.services.patch(
        name + "/status", "{status: {loadBalancer: {ingress: [{hostname: lb.invalid}]}}}");
    eventually(() -> assertPublishedAt(tenant, "lb.invalid", 6443));
    tenant.patch("{spec: {controlPlane: {deployment: {replicas: 3}}}}");
    SANDBOX.deployments.awaitHolding(name, "{spec: {replicas: 3}}");
  }

  private static void assertPublishedAt(TestTenant tenant, String host, int port) {
    assertThat(
            Certificates.hosts(
                Certificates.in(tenant.secret("api-server-certificate"), "apiserver")))
        .contains(host);
    assertThat(List.of("admin.conf", "super-admin.conf"))
        .allSatisfy(
            key ->
                assertThat(tenant.secret("admin-kubeconfig").text(key))
                    .contains("https://" + host + ":" + port));
  }

  private static void answer(String route, String status, String reason) {
    ROUTES.patch(
        route,
        """
        status:
          parents:
            - parentRef: {group: gateway.networking.k8s.io, kind: Gateway, name: one, sectionName: api}
              controllerName: example.com/test
              conditions: [{type: Accepted, status: "%s", reason: %s, message: "", lastTransitionTime: "2030-01-01T00:00:00Z"}]
        """
            .formatted(status, reason));
  }
}
