package io.kamaji.model.validation;

import static io.kamaji.model.Manifests.spec;
import static io.kamaji.model.Manifests.tenant;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Service;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.tenant.Tenant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpecRulesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          kubernetes.version | "1.34" | full version
          kubernetes.version | latest | full version
          kubernetes.version | v2.0.0 | Kubernetes 1.x
          networkProfile.address | api.example.com | not an IP
          networkProfile.address | "10.1" | not an IP
          networkProfile.address | 192.0.2.01 | not an IP
          networkProfile.port | 0 | from 1 to 65535
          networkProfile.port | 10257 | taken
          networkProfile.port | 99999999999 | is too large a number
          networkProfile.certSANs | ["a b"] | "a b"
          networkProfile.certSANs | ["https://a.example"] | not an IP address, a DNS name
          networkProfile.clusterDomain | "a.b {\\n forward . x" | DNS name
          networkProfile.dnsServiceIPs | [10.1.0.10] | outside
          networkProfile.dnsServiceIPs | [dns] | not an IP
          networkProfile.serviceCidr | "" | give a range
          networkProfile.podCidrs | [10.1.0.0/16, 10.2.0.0/16] | one IPv4 and one IPv6
          controlPlane.deployment.replicas | -1 | negative
          controlPlane.deployment.podAdditionalMetadata.labels | {kamaji.clastix.io/name: b} | cannot be changed
          controlPlane.deployment.priorityClassName | High | is not a name
          controlPlane.deployment.imagePullSecrets | [{name: a}, {}] | is not a name
          controlPlane.ingress | {} | hostname: is needed
          controlPlane.ingress.hostname | "https://a.example" | not a DNS name
          controlPlane.ingress.hostname | a.example:0 | not a DNS name
          controlPlane.ingress.hostname | 192.0.2.1 | not a DNS name
          controlPlane.ingress | {hostname: a.example, additionalMetadata: {labels: {kamaji.clastix.io/project: b}}} | cannot be changed
          controlPlane.gateway.hostname | "*.a.example" | not a DNS name
          networkProfile.advertiseAddress | "2001:db8::1" | IP family
          addons.konnectivity.server.port | 6443 | taken
          addons.konnectivity.server.port | 8134 | taken
          addons.konnectivity.server.port | 0 | from 1 to 65535
          addons.coreDNS.additionalDirectives | "} a.example {" | closes no block
          addons.coreDNS.additionalDirectives | '"}" a.example "{"' | closes no block
          addons.coreDNS.additionalDirectives | "hosts { # }" | never closed
          addons.coreDNS.additionalServers | 'a "b' | quote
          dataStoreOverrides | [{resource: events, dataStore: b}] | must be GROUP/PLURAL
          dataStoreOverrides | [{resource: "/a#https://b,/c", dataStore: b}] | must be GROUP/PLURAL
          dataStoreOverrides | [{resource: /events}] | needs a dataStore
          dataStoreOverrides | [{resource: /events, dataStore: b}, {resource: /events, dataStore: c}] | twice
          kubernetes.kubelet.configurationJSONPatches | [{op: test, path: /kind, value: x}] | [0]
          addons.kubeProxy.configurationJSONPatches | [{op: add, path: mode, value: x}] | starts with '/'
          """)
  void aFaultIsNamedByItsField(String field, String value, String cause) {
    assertThatThrownBy(() -> tenant(spec(field, value)))
        .isInstanceOf(InvalidField.class)
        .hasMessageStartingWith("spec." + field)
        .hasMessageContaining(cause);
  }

  @Test
  void aHeadlessServiceNeedsTypeClusterIpAndAnAddress() {
    String headless = spec("controlPlane.service.headless", "true");
    String address = spec("networkProfile.address", "192.0.2.1");

    assertThatThrownBy(() -> tenant(headless))
        .hasMessageStartingWith("spec.networkProfile.address: is needed with a headless");
    assertThatThrownBy(
            () -> tenant(headless, address, spec("controlPlane.service.serviceType", "NodePort")))
        .hasMessage("spec.controlPlane.service.headless: needs serviceType ClusterIP");
    assertThat(ChangeRules.warnings(tenant(headless, address))).isEmpty();
    assertThat(
            ChangeRules.warnings(
                tenant(headless, address, spec("networkProfile.allowAddressAsExternalIP", "true"))))
        .singleElement()
        .asString()
        .startsWith("spec.networkProfile.allowAddressAsExternalIP: is ignored");
  }

  @Test
  void aServiceThatIsHeadlessUnaskedGivesNoAddress() {
    Service found =
        Manifests.object(
            "{apiVersion: v1, kind: Service, metadata: {name: alpha}, spec: {clusterIP: None,"
                + " clusterIPs: [None]}}",
            Service.class);

    assertThatThrownBy(() -> Endpoint.of(tenant(), found))
        .hasMessageContaining("Service alpha has no cluster IP");
  }

  @Test
  void aNodePortNeedsAnAddress() {
    String nodePort = spec("controlPlane.service.serviceType", "NodePort");

    assertThatThrownBy(() -> tenant(nodePort))
        .hasMessageStartingWith("spec.networkProfile.address");
    assertThat(tenant(nodePort, spec("networkProfile.address", "192.0.2.1")).port())
        .isEqualTo(6443);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1a", "a.b", "a-"})
  void theNameMustSuitAService(String name) {
    assertThatThrownBy(() -> tenant("metadata: {name: " + name + "}"))
        .hasMessageStartingWith("metadata.name");
  }

  @Test
  void takesManifestsAsPeopleWriteThem() {
    Tenant tenant =
        tenant(
            spec("kubernetes.version", "' 1.33.4'"),
            spec("writePermissions", "{}"),
            spec(
                "networkProfile",
                "{address: '', certSANs: ['API.Example.com', '*.example.com', '2001:db8::1']}"));

    assertThat(tenant.version().tag()).isEqualTo("v1.33.4");
    assertThat(Manifests.ENDPOINT.certificateNames(tenant))
        .contains("api.example.com", "*.example.com", "2001:db8::1");
  }

  @Test
  void defaultsAndRangesFollowTheOrderOfTheSpec() {
    String dualStack = spec("networkProfile.serviceCidrs", "['fd00:1::/108', 10.95.0.0/16]");

    assertThat(
            Json.tree(
                Defaults.patch(
                    Manifests.resource(dualStack, spec("dataStore", "null")).getSpec(),
                    Optional.of("shared"))))
        .isEqualTo(
            Manifests.yaml(
                """
                - {op: add, path: /spec/dataStore, value: shared}
                - {op: add, path: /spec/networkProfile/podCidrs, value: [10.244.0.0/16]}
                - {op: add, path: /spec/networkProfile/dnsServiceIPs, value: ["fd00:1::10", 10.95.0.10]}
                """));
    assertThat(tenant(dualStack).networks().serviceRanges()).isEqualTo("fd00:1::/108,10.95.0.0/16");
  }
}
