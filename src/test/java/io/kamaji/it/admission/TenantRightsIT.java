package io.kamaji.it.admission;

import static io.kamaji.it.admission.RightsFixture.DEPLOYMENTS;
import static io.kamaji.it.admission.RightsFixture.TENANT_WITH_DISK;
import static io.kamaji.it.admission.RightsFixture.controlPlane;
import static io.kamaji.it.admission.RightsFixture.template;
import static io.kamaji.it.admission.RightsFixture.toCreate;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.Egress;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Requester;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.tenant.TestTenant;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The operator makes nothing for a user that they could not have made, beyond a plain tenant. */
class TenantRightsIT {
  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withClusterApi();

  @Order(2)
  @RegisterExtension
  static final RightsFixture rights = new RightsFixture(sandbox);

  @Test
  void aPlainTenantNeedsNoOtherRight() {
    rights
        .user
        .on(sandbox.tenants)
        .tryCreate(
            Manifests.tenant(
                "plain",
                """
                {controlPlane: {service: {serviceType: NodePort},
                                deployment: {resources: {apiServer: {limits: {memory: 1Gi}}}}},
                 networkProfile: {address: 192.0.2.9, port: 30443, certSANs: [a.example]},
                 addons: {coreDNS: {}, kubeProxy: {}, konnectivity: {}}, audit: {}}
                """))
        .accepted();
    rights
        .user
        .on(sandbox.controlPlanes)
        .tryCreate(
            controlPlane(
                """
                {network: {serviceType: LoadBalancer, serviceAddress: 192.0.2.9},
                 controllerManager: {extraArgs: [--cloud-provider=external]}, addons: {konnectivity: {}}}
                """))
        .accepted();
    rights.user.on(rights.templates).tryCreate(template("{addons: {konnectivity: {}}}")).accepted();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          apps | deployments | controlPlane.deployment.additionalVolumes | {controlPlane: {deployment: {additionalVolumes: [{name: disk, hostPath: {path: /}}]}}}
          apps | deployments | addons.konnectivity.server.image | {addons: {konnectivity: {server: {port: 8132, image: a.example/mine}}}}
          ''   | services | networkProfile.allowAddressAsExternalIP | {networkProfile: {address: 192.0.2.9, allowAddressAsExternalIP: true}}
          networking.k8s.io | ingresses | controlPlane.ingress | {controlPlane: {ingress: {hostname: bank.example}}}
          networking.k8s.io | networkpolicies | networkPolicy.enabled | {networkPolicy: {enabled: false}}
          """)
  void aTenantsFieldNeedsTheRightToCreateItsObject(
      String group, String resource, String field, String spec) {
    JsonNode tenant = Manifests.tenant("wish", spec);

    assertThat(rights.user.on(sandbox.tenants).tryCreate(tenant).refusal())
        .contains("spec." + field, "create " + resource);
    rights.requester(toCreate(group, resource)).on(sandbox.tenants).tryCreate(tenant).accepted();
  }

  @Test
  void aLesserUserEditsScalesAndDeletesWhatAnotherSetUp() {
    Resources own = rights.user.on(sandbox.tenants);
    rights.deployer.on(sandbox.tenants).create(Manifests.tenant("shared", TENANT_WITH_DISK));
    new TestTenant(sandbox, "shared").awaitSettled();
    JsonNode otherImage =
        Manifests.yaml(
            "{spec: %s}".formatted(TENANT_WITH_DISK.replace("busybox", "a.example/mine")));

    own.patch("shared", "{spec: {kubernetes: {version: v1.33.5}}}");
    own.patch("shared/scale", "{spec: {replicas: 0}}");
    assertThat(own.tryPatch("shared", otherImage).refusal()).contains("additionalContainers");

    sandbox.tenants.patch(
        "shared", "[{op: add, path: /metadata/finalizers/-, value: example.com/hold}]");
    own.delete("shared");
    assertThat(own.tryPatch("shared", otherImage).refusal()).contains("additionalContainers");
    own.erase("shared");
    own.awaitGone("shared");
  }

  /** Kamaji's pods run as root. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{annotations: {kamaji.clastix.io/adopted: '2020-01-01T00:00:00Z'}}",
        "{finalizers: [finalizer.kamaji.clastix.io]}"
      })
  void aNewTenantCannotPoseAsOneThatKamajiMade(String metadata) {
    JsonNode tenant = Manifests.merged(Manifests.tenant("old"), "{metadata: " + metadata + "}");

    assertThat(rights.user.on(sandbox.tenants).tryCreate(tenant).refusal())
        .contains(Annotations.USE_DEFAULTS, "create deployments");
    rights.deployer.on(sandbox.tenants).tryCreate(tenant).accepted();
  }

  @Test
  void aRunningTenantCannotPoseAsOneThatKamajiMade() {
    String name = sandbox.settledTenant("running").name();
    JsonNode adopted =
        Manifests.yaml(
            "{metadata: {annotations: {kamaji.clastix.io/adopted: '2020-01-01T00:00:00Z'}}}");

    assertThat(rights.user.on(sandbox.tenants).tryPatch(name, adopted).refusal())
        .contains("create deployments");
    rights.deployer.on(sandbox.tenants).tryPatch(name, adopted).accepted();
  }

  @Test
  void secretsThatLookLikeKamajisBringItsDefaultsOnlyToOneWhoMayDeploy() {
    String createSecrets = toCreate("", "secrets");

    assertThat(podsOverKamajisSecrets("forger", rights.requester(createSecrets)))
        .contains("runAsNonRoot", "NodeRestriction");
    assertThat(podsOverKamajisSecrets("heir", rights.requester(createSecrets, DEPLOYMENTS)))
        .doesNotContain("runAsNonRoot");
  }

  @Test
  void aNewTenantCannotPoseAsOneThatHasRunWithoutEgressRules() {
    String hasRun =
        "{metadata: {annotations: {kamaji.clastix.io/highest-started-version: v1.33.4}}}";
    rights
        .user
        .on(sandbox.tenants)
        .create(
            Manifests.merged(
                Manifests.merged(Manifests.tenant("fenced"), hasRun), TestTenant.PAUSE));
    rights
        .user
        .on(sandbox.tenants)
        .patch(
            "fenced",
            "{metadata: {annotations: {%s: null, %s: null}}}"
                .formatted(Egress.ANNOTATION, Annotations.PAUSED));
    rights
        .requester(toCreate("networking.k8s.io", "networkpolicies"))
        .on(sandbox.tenants)
        .create(Manifests.merged(Manifests.tenant("moved"), hasRun));

    sandbox.networkPolicies.awaitHolding("fenced", "{spec: {policyTypes: [Ingress, Egress]}}");
    sandbox.networkPolicies.awaitHolding("moved", "{spec: {policyTypes: [Ingress]}}");
    assertThat(
            rights
                .user
                .on(sandbox.controlPlanes)
                .tryCreate(controlPlane("{}"))
                .accepted()
                .at("/metadata/annotations")
                .has(Egress.ANNOTATION))
        .isTrue();
  }

  /** The author also tries to remove whatever admission has put on the tenant. */
  private static String podsOverKamajisSecrets(String name, Requester author) {
    author
        .on(sandbox.secrets)
        .create(
            Manifests.yaml(
                """
                metadata:
                  name: %1$s-datastore-config
                  labels: {kamaji.clastix.io/project: kamaji, kamaji.clastix.io/name: %1$s, kamaji.clastix.io/component: datastore-config}
                stringData: {DB_CONNECTION_STRING: a, DB_SCHEMA: %1$s, DB_USER: %1$s}
                """
                    .formatted(name)));
    Resources own = author.on(sandbox.tenants);
    own.create(Manifests.merged(Manifests.tenant(name), TestTenant.PAUSE));
    own.patch(name, "{metadata: {annotations: null}}");
    own.awaitCondition(name, "Ready", "DataMissing");
    own.patch(name, "{metadata: {annotations: {%s: 'true'}}}".formatted(Annotations.START_EMPTY));
    new TestTenant(sandbox, name).awaitSettled();
    return sandbox.deployments.get(name).path("spec").toString();
  }
}
