package io.kamaji.model.capi;

import static io.kamaji.model.capi.ControlPlanes.controlPlane;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.model.condition.InvalidField;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ControlPlaneRulesTest {
  private static final KamajiControlPlane RUNNING =
      controlPlane(
          "spec: {version: 1.33.4, dataStoreSchema: a}",
          "status: {initialized: true, version: v1.33.4, highestStartedVersion: v1.33.4}");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{version: latest}|spec.version: ",
        "{network: {certSANs: ['a.example:443']}}|spec.network.certSANs: ",
        "{network: {serviceType: NodePort}}|spec.network.serviceAddress: ",
        "{network: {ingress: {hostname: 'https://a.example'}}}|spec.network.ingress.hostname: ",
        "{network: {ingress: {hostname: a}, gateway: {hostname: a, name: a, namespace:"
            + " a}}}|spec.network: ",
        "{network: {dnsServiceIPs: [dns]}}|spec.network.dnsServiceIPs: ",
        "{controlPlaneEndpoint: {host: 'https://a'}}|spec.controlPlaneEndpoint.host: ",
        "{dataStoreSchema: a/b}|spec.dataStoreSchema: ",
        "{version: v1.33.4, apiServer: {extraArgs:"
            + " [--cloud-provider=external]}}|spec.apiServer.extraArgs: ",
        "{admissionControllers: [PodSecurityPolicy]}|spec.admissionControllers: ",
        "{kubelet: {configurationJSONPatches: [{op: add, path: /port, value:"
            + " a}]}}|spec.kubelet.conf",
        "{network: {serviceLabels: {a: b c}}}|spec.network.serviceLabels: ",
        "{scheduler: {resources: {limits: {cpu: -1}}}}|spec.scheduler.resources.limits.cpu: ",
        "{replicas: -1}|spec.replicas: "
      })
  void aFaultIsNamedByTheControlPlanesField(String spec, String start) {
    assertThatThrownBy(
            () -> ControlPlaneRules.check(Optional.empty(), controlPlane("spec: " + spec)))
        .isInstanceOf(InvalidField.class)
        .hasMessageStartingWith(start);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{serviceAddress: '2001:db8::1', certSANs: ['2001:db8::2'], dnsServiceIPs: ['fd00::10',"
            + " 172.31.0.10]}",
        "{serviceAddress: 192.0.2.1, dnsServiceIPs: [172.31.0.10, 'fd00::10']}"
      })
  void whatOnlyTheClusterCouldContradictPasses(String network) {
    assertThat(
            ControlPlaneRules.check(
                Optional.empty(),
                controlPlane(
                    "spec: {admissionControllers: [NodeRestriction], network: " + network + "}")))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{version: 1.32.9}|spec.version: cannot downgrade from 1.33.4 to 1.32.9",
        "{version: 1.35.0}|spec.version: cannot go from 1.33.4 to 1.35.0",
        "{version: 1.33.4, network: {headless: true}}|spec.network.headless: cannot be changed",
        "{version: 1.33.4, dataStoreSchema: b}|spec.dataStoreSchema: "
      })
  void aChangeThatCannotBeFollowedIsRefused(String spec, String start) {
    assertThatThrownBy(
            () -> ControlPlaneRules.check(Optional.of(RUNNING), controlPlane("spec: " + spec)))
        .hasMessageStartingWith(start);
  }

  @ParameterizedTest
  @CsvSource({
    "1.33.4, v1.33.4",
    "1.33.4, 1.33.1",
    "1.33.4, 1.34.0",
    "1.34.0, 1.33.4",
    "1.30.0, 1.30.0"
  })
  void aVersionIsJudgedByWhatHasStarted(String typed, String wanted) {
    KamajiControlPlane old =
        controlPlane("spec: {version: " + typed + "}", "status: {highestStartedVersion: v1.33.4}");

    assertThat(
            ControlPlaneRules.check(
                Optional.of(old),
                controlPlane(
                    "spec: {admissionControllers: [NodeRestriction], version: " + wanted + "}")))
        .isEmpty();
  }

  @Test
  void aStoredFaultIsOnlyAWarning() {
    String fault = "spec: {network: {certSANs: ['a:1']}}";

    assertThat(
            ControlPlaneRules.check(
                Optional.of(controlPlane(fault)), controlPlane(fault, "spec: {replicas: 1}")))
        .singleElement()
        .asString()
        .startsWith("spec.network.certSANs: ");
  }

  @Test
  void aDroppedFlagStopsAnUpgradeButNoOtherEditAndNoMove() {
    String flag = "spec: {apiServer: {extraArgs: [--cloud-provider=external]}}";
    KamajiControlPlane old = controlPlane(flag, "spec: {version: v1.32.3}");
    KamajiControlPlane upgraded = controlPlane(flag, "spec: {version: v1.33.4}");
    KamajiControlPlane scaled = controlPlane(flag, "spec: {version: v1.33.4, replicas: 3}");
    KamajiControlPlane moved =
        controlPlane(
            flag,
            "spec: {version: v1.33.4}",
            "metadata: {annotations: {kamaji.clastix.io/served: 'true'}}");

    assertThatThrownBy(() -> ControlPlaneRules.check(Optional.of(old), upgraded))
        .hasMessageContaining("--cloud-provider was removed in Kubernetes 1.33");
    assertThat(ControlPlaneRules.check(Optional.of(upgraded), scaled)).hasSize(1);
    assertThat(ControlPlaneRules.check(Optional.empty(), moved)).hasSize(1);
  }
}
