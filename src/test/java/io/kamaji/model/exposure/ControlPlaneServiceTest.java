package io.kamaji.model.exposure;

import static io.kamaji.model.Manifests.spec;
import static io.kamaji.model.Manifests.tenant;
import static io.kamaji.model.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.HostPort;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControlPlaneServiceTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {serviceType: NodePort} | {address: 192.0.2.1, port: 30443} | /ports/0/nodePort | 30443
          {serviceType: ClusterIP} | {address: 192.0.2.1, allowAddressAsExternalIP: true} | /externalIPs | [192.0.2.1]
          {serviceType: LoadBalancer} | {loadBalancerClass: c} | /loadBalancerClass | c
          {serviceType: LoadBalancer} | {loadBalancerSourceRanges: [192.0.2.0/24]} | /loadBalancerSourceRanges | [192.0.2.0/24]
          {serviceType: LoadBalancer, allocateLoadBalancerNodePorts: false} | {} | /ports/0/nodePort | 0
          {additionalPorts: [{name: m, port: 1, targetPort: m}]} | {} | /ports/1 | {name: m, port: 1, protocol: TCP, targetPort: m}
          """)
  void eachSettingReachesTheService(
      String service, String network, String pointer, String expected) {
    assertThat(
            Json.tree(
                    ControlPlaneService.of(
                            tenant(
                                spec("controlPlane.service", service),
                                spec("networkProfile", network)))
                        .getSpec())
                .at(pointer))
        .isEqualTo(yaml(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                                                                 | false
          {status: {sleep: {phase: Waking}}}                                                 | false
          {status: {sleep: {phase: Awake}}}                                                  | true
          {status: {sleep: {phase: Asleep}, kubeadmPhase: {bootstrapToken: {checksum: a}}}}  | true
          {metadata: {annotations: {kamaji.clastix.io/configured: 'true'}}}                  | true
          {metadata: {annotations: {EXPIRING: a}}}                                           | true
          """)
  void itLeadsToThePodsOfATenantBornAsleepOnlyOnceThatIsConfigured(String edit, boolean leads) {
    Tenant tenant =
        tenant(
            "spec: {sleep: {startAsleep: true}}",
            edit.replace("EXPIRING", StoreAnnotations.EXPIRING_WATCHES));
    Service service = ControlPlaneService.of(tenant);
    service.getSpec().setClusterIP("10.96.0.7");
    Pod pod =
        Json.read(
            yaml(
                "{metadata: {}, status: {podIP: 10.244.0.7, conditions: [{type: Ready, status:"
                    + " 'True'}]}}"),
            Pod.class);

    assertThat(HostObjects.selector(tenant).equals(service.getSpec().getSelector()))
        .isEqualTo(leads);
    assertThat(ControlPlaneService.ips(service, List.of(pod)))
        .containsExactly(leads ? "10.96.0.7" : "10.244.0.7");
  }

  private static Endpoint endpoint(String network, String ingress) {
    return Endpoint.of(
        tenant(spec("networkProfile", network)),
        Manifests.object(
            "{apiVersion: v1, kind: Service, metadata: {name: alpha}, spec: {type: LoadBalancer,"
                + " clusterIP: 10.0.0.1}, status: {loadBalancer: {ingress: "
                + ingress
                + "}}}",
            Service.class));
  }

  @Test
  void theEndpointIsTheAddressElseTheLoadBalancersIpElseItsHostname() {
    assertThat(endpoint("{}", "[{hostname: h}, {ip: '2001:db8::1'}]").address())
        .hasToString("[2001:db8::1]:6443");
    HostPort advertised = new HostPort("192.0.2.2", 6443);
    assertThat(endpoint("{address: 192.0.2.1, advertiseAddress: 192.0.2.2}", "[]"))
        .isEqualTo(new Endpoint(new HostPort("192.0.2.1", 6443), advertised, advertised));
    assertThatThrownBy(() -> endpoint("{}", "[]"))
        .hasMessageContaining("no load balancer address yet");
    assertThat(endpoint("{}", "[{hostname: h}]").published()).hasToString("h:6443");
  }

  @Test
  void ofTwoFamiliesTheFirstServiceRangeChooses() {
    String both = "[{ip: '2001:db8::1'}, {ip: 192.0.2.1}]";
    assertThat(endpoint("{}", both).address().host()).isEqualTo("192.0.2.1");
    assertThat(endpoint("{serviceCidr: 'fd00::/108'}", both).address().host())
        .isEqualTo("2001:db8::1");
  }
}
