package io.kamaji.api.tenant;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EffectiveSpecTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {controlPlane: {deployment: {replicas: 3}}} | {} | /controlPlane/deployment/replicas | 3
          {controlPlane: {deployment: {replicas: 3}}} | {controlPlane: {deployment: {replicas: 1}}} | /controlPlane/deployment/replicas | 1
          {controlPlane: {deployment: {replicas: 3}}} | {controlPlane: {deployment: {replicas: 2}}} | /controlPlane/deployment/replicas | 3
          {controlPlane: {deployment: {nodeSelector: {a: b, c: d}}}} | {controlPlane: {deployment: {nodeSelector: {a: e}}}} | /controlPlane/deployment/nodeSelector | {a: e, c: d}
          {controlPlane: {deployment: {tolerations: [{key: a}]}}} | {controlPlane: {deployment: {tolerations: [{key: b}]}}} | /controlPlane/deployment/tolerations | [{key: b}]
          {controlPlane: {deployment: {extraArgs: {apiServer: [--a=1, --b=1]}}}} | {controlPlane: {deployment: {extraArgs: {apiServer: [--b=2]}}}} | /controlPlane/deployment/extraArgs/apiServer | [--a=1, --b=2]
          {controlPlane: {service: {additionalMetadata: {labels: {a: b}}}}} | {controlPlane: {service: {serviceType: LoadBalancer}}} | /controlPlane/service/additionalMetadata/labels/a | b
          {controlPlane: {service: {additionalMetadata: {labels: {a: b}}}}} | {} | /controlPlane/service/additionalMetadata/labels/a | null
          {encryption: {enabled: true}} | {encryption: {}} | /encryption/enabled | true
          {encryption: {enabled: true}} | {encryption: {enabled: false}} | /encryption/enabled | false
          {oidc: {issuerURL: a, clientID: a, groupsClaim: g}} | {oidc: {issuerURL: b, clientID: b}} | /oidc/groupsClaim | null
          {controlPlane: {sharedAddress: {}}} | {controlPlane: {service: null}} | /controlPlane/service/serviceType | ClusterIP
          {} | {controlPlane: {service: null}} | /controlPlane/service/serviceType | LoadBalancer
          {controlPlane: {sharedAddress: {}}} | {} | /controlPlane/sharedAddress | null
          {addons: {manifests: [{name: a, configMap: a}, {name: b, configMap: b}]}} | {addons: {manifests: [{name: b, configMap: own}]}} | /addons/manifests/0/configMap | a
          {addons: {manifests: [{name: a, configMap: a}, {name: b, configMap: b}]}} | {addons: {manifests: [{name: b, configMap: own}]}} | /addons/manifests/1/configMap | own
          {patchReleases: [v1.33.9, v1.34.10]} | {kubernetes: {followPatchRelease: true}} | /kubernetes/version | v1.34.10
          {patchReleases: [v1.34.10]} | {} | /kubernetes/version | v1.34.3
          {patchReleases: [v1.34.1, v1.35.7]} | {kubernetes: {followPatchRelease: true}} | /kubernetes/version | v1.34.3
          """)
  void aTenantsOwnFieldsAreLaidOverItsClass(
      String template, String own, String pointer, String value) {
    JsonNode found = Json.tree(bound(template, own).getSpec()).at(pointer);

    assertThat(found.isMissingNode() ? "null" : found.toString())
        .isEqualTo(Manifests.yaml("[" + value + "]").get(0).toString());
  }

  @Test
  void whatTheClassGivesIsNeverWrittenAsTheSpec() {
    TenantControlPlane tenant =
        bound("{encryption: {enabled: true}}", "{controlPlane: {service: null}}");

    assertThat(tenant.getSpec().encrypts()).isTrue();
    assertThat(Json.tree(tenant).path("spec").toString())
        .doesNotContain("encryption", "serviceType");
  }

  private static TenantControlPlane bound(String template, String own) {
    return Manifests.resource(
        "spec: {className: gold}",
        "spec: " + own,
        "status: {tenantClass: {name: gold, revision: a, base: a, trial: None, since: '', template: %s}}"
            .formatted(template));
  }
}
