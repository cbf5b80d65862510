package io.kamaji.model.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.api.tenant.ControlPlane.ServiceType;
import io.kamaji.model.Manifests;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.tenant.Tenant;
import java.util.List;
import java.util.Optional;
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

  @Test
  void theNewestDefaultClassIsTakenAndOneThatIsNotCreatedYetIsTheNewest() {
    TenantClass older = defaultClass("z-older", "2029-01-01T00:00:00Z");
    TenantClass newer = defaultClass("newer", "2030-01-01T00:00:00Z");
    JsonNode manifest = Manifests.tree("{}");

    assertThat(
            OfflineAdmission.tenant(manifest, "team", List.of(older, newer)).resource().className())
        .contains("newer");
    assertThat(
            OfflineAdmission.tenant(
                    manifest, "team", List.of(older, defaultClass("draft", null), newer))
                .resource()
                .className())
        .contains("draft");
  }

  @Test
  void aControlPlaneThatNamesNoExposureGetsThatOfTheDefaultClass() {
    Tenant tenant =
        OfflineAdmission.tenantOf(
            Manifests.yaml("{metadata: {name: a}, spec: {version: v1.34.3}}"),
            Optional.empty(),
            "team",
            List.of(defaultClass("fleet", null)));

    assertThat(tenant.spec().controlPlane().service().serviceType())
        .isEqualTo(ServiceType.CLUSTER_IP);
  }

  @Test
  void aClassThatSelectsStoresIsNotOverruledByTheDefaultStore() {
    TenantClass selecting =
        OfflineAdmission.tenantClass(
            Manifests.yaml(
                """
                metadata: {name: gold}
                spec: {namespaceSelector: {}, template: {dataStoreSelector: {matchLabels: {tier: gold}}}}
                """));
    JsonNode manifest = Manifests.tree("spec: {className: gold, dataStore: null}");

    Tenant tenant = OfflineAdmission.tenant(manifest, "team", List.of(selecting));

    assertThat(tenant.spec().dataStore()).isNull();
    assertThat(tenant.spec().dataStoreSelector()).isNotNull();
  }

  @Test
  void aClassThatIsNotAmongTheManifestsIsAskedFor() {
    assertThatThrownBy(
            () ->
                OfflineAdmission.tenant(
                    Manifests.tree("spec: {className: gold}"),
                    "team",
                    List.of(defaultClass("fleet", null))))
        .hasMessageContaining("kubectl get tenantclass gold");
  }

  private static TenantClass defaultClass(String name, String created) {
    return OfflineAdmission.tenantClass(
        Manifests.yaml(
            """
            metadata:
              name: %s
              creationTimestamp: %s
              annotations: {kamaji.clastix.io/is-default-class: "true"}
            spec:
              namespaceSelector: {}
              template: {controlPlane: {service: {serviceType: ClusterIP}}}
            """
                .formatted(name, created)));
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
