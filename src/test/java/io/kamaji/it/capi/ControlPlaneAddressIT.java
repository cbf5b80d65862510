package io.kamaji.it.capi;

import static io.kamaji.it.capi.TestControlPlane.ADDRESS;
import static io.kamaji.it.capi.TestControlPlane.ENDPOINT;
import static io.kamaji.it.capi.TestControlPlane.SECRETS;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.StandInCrds;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.value.Kubeconfig;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One endpoint in the KamajiControlPlane, the Service, the certificate and the kubeconfig. */
class ControlPlaneAddressIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withClusterApi();

  private static final String PRESET =
      "{network: {serviceType: LoadBalancer, serviceAddress: 198.51.100.1}}";

  private final TestControlPlane plane = TestControlPlane.in(SANDBOX);

  @BeforeAll
  static void prepare() {
    StandInCrds.installGatewayApi("tlsroutes", "TLSRoute");
    ControlPlaneWebhook.registerManager(SANDBOX.operator(), SANDBOX);
  }

  @AfterAll
  static void removeGatewayApi() {
    StandInCrds.removeGatewayApi();
  }

  @Test
  void aLoadBalancerCanGoWithoutNodePorts() {
    JsonNode manifest =
        Manifests.yaml(
            TestHost.read(
                Path.of("src/test/resources/faults/control-plane-without-node-ports.yaml")));
    plane.create(plane.manifest("{}").<ObjectNode>set("spec", manifest.path("spec")), "{}");
    awaitService("{type: LoadBalancer, allocateLoadBalancerNodePorts: false}");
    assertThat(SANDBOX.services.get(plane.name()).path("spec").findValues("nodePort")).isEmpty();

    plane.patch("{spec: {network: {allocateLoadBalancerNodePorts: null}}}");

    awaitService("{allocateLoadBalancerNodePorts: true}");
    assertThat(SANDBOX.services.get(plane.name()).path("spec").findValues("nodePort")).hasSize(1);
  }

  @Test
  void theServiceAsksForTheAddressAndEverythingFollowsItsChange() {
    plane.create(PRESET);
    awaitService("{loadBalancerIP: 198.51.100.1, externalIPs: null}");
    awaitPublished("198.51.100.1", 6443);

    plane.patch("{spec: {network: {serviceAddress: 198.51.100.2}}}");

    awaitService("{loadBalancerIP: 198.51.100.2}");
    awaitPublished("198.51.100.2", 6443);
    plane.await(
        "{metadata: {annotations: {kamaji.clastix.io/filled-endpoint: '198.51.100.2:6443'}}}");
    plane.awaitTenant("{spec: {networkProfile: {advertiseAddress: null}}}");

    plane.patch("{spec: {network: {requestServiceAddress: false}}}");
    awaitService("{loadBalancerIP: null}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{serviceAnnotations: {metallb.io/loadBalancerIPs: 198.51.100.1}}",
        "{requestServiceAddress: false}",
        "{serviceType: ClusterIP}"
      })
  void orItDoesNotAsk(String network) {
    plane.create(
        Manifests.merged(plane.manifest(PRESET), "{spec: {network: " + network + "}}"), "{}");

    awaitPublished("198.51.100.1", 6443);
    awaitService("{loadBalancerIP: null, externalIPs: null}");
  }

  @Test
  void anotherAssignedAddressDrawsAWarningAndStopsNothing() {
    plane.create(PRESET).awaitSucceeded(SECRETS);

    assign("198.51.100.9");

    assertThat(plane.awaitCondition(ADDRESS, "True", "AddressMismatch"))
        .contains("198.51.100.1", "198.51.100.9");
    eventually(() -> assertThat(plane.eventReasons()).contains("AddressMismatch"));
    awaitPublished("198.51.100.1", 6443);

    assign("198.51.100.1");
    plane.awaitSucceeded(ADDRESS);
  }

  @Test
  void waitsForALoadBalancerAndFollowsIt() {
    plane.create("{network: {serviceType: LoadBalancer}}");
    assertThat(plane.awaitWaiting(ADDRESS, "WaitingForLoadBalancer")).contains(plane.name());

    assign("198.51.100.3");
    awaitPublished("198.51.100.3", 6443);

    assign("198.51.100.4");
    awaitPublished("198.51.100.4", 6443);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          api.example.com | 443   | {ingress: {hostname: api.example.com}}
          api.example.com | 65535 | {ingress: {hostname: 'api.example.com:65535'}}
          198.51.100.5    | 40443 | {advertiseAddress: 198.51.100.5}
          """)
  void clientsAreSentToThePublicName(String host, int port, String network) {
    plane.create("{network: " + network + "}", "{clusterNetwork: {apiServerPort: 40443}}");

    awaitPublished(host, port);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          443  | {hostname: api.example.com}
          8443 | {hostname: api.example.com, port: 8443}
          9443 | {hostname: 'api.example.com:9443', port: 8443}
          """)
  void orToAGateway(int port, String gateway) {
    plane.create(
        Manifests.merged(
            plane.manifest("{network: {gateway: {name: edge, namespace: default}}}"),
            "{spec: {network: {gateway: " + gateway + "}}}"),
        "{}");

    awaitPublished("api.example.com", port);
  }

  @Test
  void theUsersEndpointIsKeptAndCertifiedUntilItIsCleared() {
    plane.create(
        Manifests.merged(
            plane.manifest(PRESET),
            "{spec: {controlPlaneEndpoint: {host: front.example.com, port: 443}}}"),
        "{}");

    awaitCertified("front.example.com");
    awaitBothShown("front.example.com:443");
    plane.awaitEndpoint("front.example.com", 443);
    plane.awaitKubeconfig(plane.tenant(), "admin.conf");

    plane.patch("{spec: {controlPlaneEndpoint: null}}");
    awaitPublished("198.51.100.1", 6443);
  }

  @Test
  void soIsTheClusters() {
    plane.create(PRESET).awaitSucceeded(SECRETS);

    plane.patchCluster("{controlPlaneEndpoint: {host: 198.51.100.6, port: 6443}}");

    awaitCertified("198.51.100.6");
    awaitBothShown("198.51.100.6:6443");
    awaitPublished("198.51.100.1", 6443);
  }

  @Test
  void anAddressOfTheUsersOnTheSamePortIsAlsoAdvertised() {
    plane.create(PRESET).awaitEndpoint("198.51.100.1", 6443);

    plane.patch("{spec: {controlPlaneEndpoint: {host: 198.51.100.7}}}");

    plane.awaitTenant("{spec: {networkProfile: {advertiseAddress: 198.51.100.7}}}");
    awaitPublished("198.51.100.7", 6443);
    plane.awaitKubeconfig(plane.tenant(), "admin.svc");

    plane.patch("{spec: {controlPlaneEndpoint: {host: '', port: 0}}}");
    awaitPublished("198.51.100.1", 6443);
    plane.awaitKubeconfig(plane.tenant(), "admin.conf");
  }

  private void awaitBothShown(String front) {
    eventually(
        () ->
            assertThat(plane.awaitCondition(ENDPOINT, "True", "Succeeded"))
                .contains(front, "198.51.100.1:6443"));
  }

  private void awaitService(String spec) {
    SANDBOX.services.awaitHolding(plane.name(), "{spec: " + spec + "}");
  }

  private void assign(String address) {
    SANDBOX.services.patch(
        plane.name() + "/status", "{status: {loadBalancer: {ingress: [{ip: " + address + "}]}}}");
  }

  private void awaitPublished(String host, int port) {
    plane.awaitEndpoint(host, port);
    TestTenant tenant = plane.tenant();
    eventually(
        () ->
            assertThat(Kubeconfig.parse(tenant.secret("admin-kubeconfig").text("admin.conf")))
                .map(Kubeconfig::server)
                .hasValue("https://" + host + ":" + port));
    awaitCertified(host);
  }

  private void awaitCertified(String host) {
    TestTenant tenant = plane.tenant();
    eventually(
        () ->
            assertThat(
                    Certificates.hosts(
                        Certificates.in(tenant.secret("api-server-certificate"), "apiserver")))
                .contains(host));
  }
}
