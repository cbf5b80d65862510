package io.kamaji.model.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.model.Manifests;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.tenant.Tenant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OfflineAdmissionTest {
  @Test
  void aManifestGetsTheDefaultsOfTheCrdAndTheWebhook() {
    Tenant tenant =
        OfflineAdmission.tenant(
            Manifests.yaml(
                "{metadata: {name: a}, spec: {addons: null, controlPlane: {deployment: null,"
                    + " service: {serviceType: ClusterIP}}, kubernetes: {version: 1.34.3}}}"),
            "team",
            List.of());

    assertThat(tenant.namespace()).isEqualTo("team");
    assertThat(tenant.port()).isEqualTo(6443);
    assertThat(tenant.network().dnsServiceIPs()).containsExactly("10.96.0.10");
  }

  @Test
  void aTenantWithNoServiceIsPutBehindTheSharedAddress() {
    Tenant tenant =
        OfflineAdmission.tenant(
            Manifests.tree("spec: {controlPlane: {service: null}}"), "team", List.of());

    assertThat(tenant.gateway().orElseThrow().hostname()).isEqualTo("alpha.team.shared.invalid");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {kubernetes: null}                                | spec.kubernetes
          {controlPlane: {service: 3}}                      | controlPlane.service
          {controlPlane: {deployment: {replica: 1}}}        | spec.controlPlane.deployment.replica
          {controlPlane: {deployment: {replicas: many}}}    | controlPlane.deployment.replicas
          {networkProfile: {podCidr: 10.1.0.0/28}}          | spec.networkProfile.podCidrs
          {kubernetes: {version: latest}}                   | spec.kubernetes.version
          """)
  void aFaultNamesItsField(String edit, String field) {
    assertThatThrownBy(
            () ->
                OfflineAdmission.tenant(Manifests.tree("{spec: " + edit + "}"), "team", List.of()))
        .isInstanceOf(InvalidField.class)
        .hasMessageContaining(field);
  }
}
