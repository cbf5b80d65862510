package io.kamaji.it.admission;

import static io.kamaji.it.admission.RightsFixture.CONTROL_PLANE_WITH_DISK;
import static io.kamaji.it.admission.RightsFixture.TENANT_WITH_DISK;
import static io.kamaji.it.admission.RightsFixture.components;
import static io.kamaji.it.admission.RightsFixture.controlPlane;
import static io.kamaji.it.admission.RightsFixture.template;
import static io.kamaji.it.admission.RightsFixture.toCreate;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Helm;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Requester;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A KamajiControlPlane or its template needs the rights that its tenant would. */
class ControlPlaneRightsIT {
  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withClusterApi();

  @Order(2)
  @RegisterExtension
  static final RightsFixture rights = new RightsFixture(sandbox);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          apps | deployments | registry | {registry: a.example}
          apps | deployments | deployment.serviceAccountName | {deployment: {serviceAccountName: admin}}
          ''   | services | network.serviceAnnotations | {network: {serviceAnnotations: {a: b}}}
          gateway.networking.k8s.io | tlsroutes | network.gateway | {network: {gateway: {hostname: bank.example, name: a, namespace: b}}}
          """)
  void aControlPlanesOrATemplatesFieldNeedsTheSameRight(
      String group, String resource, String field, String spec) {
    Requester entitled = rights.requester(toCreate(group, resource));
    Resources oldVersion =
        sandbox.in("/apis/controlplane.cluster.x-k8s.io/v1alpha1", "kamajicontrolplanes");

    assertThat(rights.user.on(sandbox.controlPlanes).tryCreate(controlPlane(spec)).refusal())
        .contains("spec." + field, "create " + resource);
    assertThat(
            rights
                .user
                .on(oldVersion)
                .tryCreate(Manifests.controlPlane("v1alpha1", "a", spec))
                .refusal())
        .contains("spec." + field);
    assertThat(rights.user.on(rights.templates).tryCreate(template(spec)).refusal())
        .contains("spec.template.spec." + field);
    entitled.on(sandbox.controlPlanes).tryCreate(controlPlane(spec)).accepted();
    entitled.on(rights.templates).tryCreate(template(spec)).accepted();
  }

  @Test
  void anotherClustersKubeconfigIsForThoseWhoMayReadIt() {
    String remote =
        "{deployment: {externalClusterReference: {kubeconfigSecretName: hosting,"
            + " kubeconfigSecretKey: value, deploymentNamespace: a, %s}}}";
    JsonNode here = controlPlane(remote.formatted(""));
    JsonNode elsewhere = controlPlane(remote.formatted("kubeconfigSecretNamespace: kube-system"));
    Requester reader =
        rights.requester(
            "{apiGroups: [''], resources: [secrets], resourceNames: [hosting], verbs: [get]}");

    assertThat(rights.user.on(sandbox.controlPlanes).tryCreate(here).refusal())
        .contains("externalClusterReference", "Secret");
    assertThat(rights.user.on(rights.templates).tryCreate(template(remote.formatted(""))).refusal())
        .contains("externalClusterReference");
    assertThat(reader.on(sandbox.controlPlanes).tryCreate(elsewhere).refusal())
        .contains("externalClusterReference");
    String name = Manifests.nameOf(reader.on(sandbox.controlPlanes).create(here));
    rights.user.on(sandbox.controlPlanes).patch(name, "{spec: {version: v1.33.5}}");
    assertThat(
            rights
                .deployer
                .on(sandbox.controlPlanes)
                .tryPatch(name, Manifests.yaml("{spec: " + CONTROL_PLANE_WITH_DISK + "}"))
                .refusal())
        .contains("extraContainers", "Secret");
  }

  @Test
  void theProviderAndClusterApisManagerAreExempt() {
    Requester provider = Requester.with(sandbox, rulesOf(components(), "kamaji-provider-role"));
    provider.on(sandbox.tenants).tryCreate(Manifests.tenant("a", TENANT_WITH_DISK)).accepted();

    for (String install :
        List.of(components(), Helm.template(Helm.CHART, "--set=clusterApi.enabled=false").text())) {
      String[] aggregated =
          roles(install)
              .filter(
                  role -> role.at("/metadata/labels").has("cluster.x-k8s.io/aggregate-to-manager"))
              .flatMap(role -> role.path("rules").valueStream())
              .map(JsonNode::toString)
              .toArray(String[]::new);
      rights
          .requester(aggregated)
          .on(sandbox.controlPlanes)
          .tryCreate(controlPlane(CONTROL_PLANE_WITH_DISK))
          .accepted();
    }
  }

  private static Stream<JsonNode> roles(String manifests) {
    return Stream.of(manifests.split("(?m)^---$", -1))
        .filter(document -> document.contains("\nkind: ClusterRole\n"))
        .map(Manifests::yaml);
  }

  private static String rulesOf(String manifests, String name) {
    return roles(manifests)
        .filter(role -> Manifests.nameOf(role).equals(name))
        .findFirst()
        .orElseThrow()
        .path("rules")
        .toString();
  }
}
