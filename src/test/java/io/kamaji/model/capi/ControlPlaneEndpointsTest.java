package io.kamaji.model.capi;

import static io.kamaji.model.capi.ControlPlanes.CLUSTER;
import static io.kamaji.model.capi.ControlPlanes.cluster;
import static io.kamaji.model.capi.ControlPlanes.controlPlane;
import static io.kamaji.model.capi.ControlPlanes.made;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.validation.SpecRules;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControlPlaneEndpointsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{}|192.0.2.9:40443",
        "{serviceAddress: 192.0.2.1}|192.0.2.1:40443",
        "{serviceAddress: 192.0.2.1, advertiseAddress: 192.0.2.2}|192.0.2.2:40443",
        "{ingress: {hostname: A.example}}|a.example:443",
        "{ingress: {hostname: 'a.example:8443'}}|a.example:8443",
        "{gateway: {name: g, namespace: n, hostname: a.example}}|a.example:443",
        "{gateway: {name: g, namespace: n, hostname: a.example, port: 9443}}|a.example:9443"
      })
  void theControlPlaneAndItsKubeconfigsHaveOneEndpoint(String network, String expected) {
    ControlPlaneEndpoints exposure =
        new ControlPlaneEndpoints(
            controlPlane("spec: {network: " + network + "}"),
            cluster("{clusterNetwork: {apiServerPort: 40443}}"),
            Optional.of(made(controlPlane(), "status: {controlPlaneEndpoint: '192.0.2.9:40443'}")));
    Service service =
        new ServiceBuilder().withNewSpec().withClusterIPs("192.0.2.9").endSpec().build();

    assertThat(exposure.own().orElseThrow()).hasToString(expected);
    assertThat(
            Endpoint.of(SpecRules.validate(TenantPlan.of(exposure).wanted()), service).published())
        .hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{host: 192.0.2.30, port: 6443}|{}|192.0.2.30|192.0.2.30",
        "{host: 192.0.2.30}|{}|192.0.2.30|192.0.2.30",
        "{host: 192.0.2.30, port: 443}|{}|192.0.2.30|",
        "{host: a.example, port: 6443}|{}|a.example|",
        "{host: '', port: 0}|{host: 192.0.2.31, port: 6443}|192.0.2.31|",
        "{host: 192.0.2.9, port: 6443}|{host: 192.0.2.9, port: 6443}||",
        "{host: 192.0.2.8, port: 6443}|{}||"
      })
  void aFrontAddressIsInTheCertificateAndAdvertisedIfItCanBe(
      String ours, String clusters, String name, String advertised) {
    ControlPlaneEndpoints exposure =
        new ControlPlaneEndpoints(
            controlPlane(
                "spec: {controlPlaneEndpoint: " + ours + "}",
                "metadata: {annotations: {kamaji.clastix.io/filled-endpoint: '192.0.2.8:6443'}}"),
            cluster("{controlPlaneEndpoint: " + clusters + "}"),
            Optional.of(made(controlPlane(), "status: {controlPlaneEndpoint: '192.0.2.9:6443'}")));

    assertThat(exposure.certificateNames()).isEqualTo(Stream.ofNullable(name).toList());
    assertThat(exposure.advertised()).isEqualTo(Optional.ofNullable(advertised));
  }

  @Test
  void anotherAddressFromTheLoadBalancerIsAWarningThatStopsNothing() {
    KamajiControlPlane controlPlane = controlPlane("spec: {network: {serviceAddress: 192.0.2.1}}");
    TenantControlPlane tenant =
        made(
            controlPlane,
            "status: {controlPlaneEndpoint: '192.0.2.1:6443', kubernetesResources: {service:"
                + " {loadBalancer: {ingress: [{ip: 192.0.2.2}]}}}}");

    Verdict verdict =
        new ControlPlaneEndpoints(controlPlane, CLUSTER, Optional.of(tenant)).addressVerdict();

    assertThat(verdict.holds()).isTrue();
    assertThat(verdict.reason()).isEqualTo("AddressMismatch");
    assertThat(verdict.message()).contains("192.0.2.1", "192.0.2.2");
  }
}
