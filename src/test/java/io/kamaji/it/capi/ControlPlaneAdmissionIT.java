package io.kamaji.it.capi;

import static io.kamaji.it.capi.TestControlPlane.CREATED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.Webhooks;
import io.kamaji.it.support.tenant.FakeTenantStatus;
import java.util.Collections;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad KamajiControlPlanes: refused in the user's terminal, or held back if they got in. */
class ControlPlaneAdmissionIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withProvider();

  private static final TestControlPlane HAS_RUN = TestControlPlane.in(SANDBOX);

  private final TestControlPlane plane = TestControlPlane.in(SANDBOX);

  @BeforeAll
  static void createOneThatHasRun() {
    ControlPlaneWebhook.registerProvider(SANDBOX.operator(), SANDBOX);
    run(HAS_RUN.create("{dataStoreName: gold, dataStoreSchema: one}"));
  }

  @ParameterizedTest
  @CsvSource({"v1alpha1, v1.32.7", "v1alpha2, 1.32.7", "v1alpha2, v1.35.0"})
  void kubectlCannotApplyALowerOrSkippedMinor(String apiVersion, String version) {
    assertThat(apply(apiVersion, HAS_RUN, version).refusal())
        .contains("denied the request", "1.33", version.replace("v", ""));

    HAS_RUN.await("{spec: {version: v1.33.4}}");
  }

  @Test
  void kubectlCanRaiseTheVersionAndTakeItBackUntilItHasStarted() {
    FakeTenantStatus tenant = run(plane.create("{}"));

    apply("v1alpha1", plane, "v1.34.3").text();
    assertThat(apply("v1alpha1", plane, "v1.35.0").refusal()).contains("denied the request");
    apply("v1alpha1", plane, "v1.33.1").text();
    apply("v1alpha1", plane, "1.34.3").text();
    plane.awaitTenant("{spec: {kubernetes: {version: v1.34.3}}}");

    tenant.report("{kubernetesResources: {version: {highestStarted: v1.34.3}}}");
    plane.await("{status: {highestStartedVersion: v1.34.3, version: v1.33.4}}");
    assertThat(apply("v1alpha1", plane, "v1.33.4").refusal()).contains("denied the request");
  }

  @Test
  void aVersionThatNeverRanCanBeCorrected() {
    plane.create("{}").awaitSucceeded(CREATED);

    apply("v1alpha2", plane, "v1.31.0").text();

    plane.awaitTenant("{spec: {kubernetes: {version: v1.31.0}}}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          spec.version                   | {version: latest}
          spec.network.certSANs          | {network: {certSANs: ['api.example.com:6443']}}
          spec.network: set either       | {network: {ingress: {hostname: a.example.com}, gateway: {hostname: a.example.com, name: a, namespace: a}}}
          spec.network.ingress.hostname  | {network: {ingress: {hostname: 'not a name'}}}
          spec.network.serviceAddress    | {network: {serviceType: NodePort}}
          spec.network.advertiseAddress  | {network: {advertiseAddress: api.example.com}}
          spec.network.loadBalancerConfig | {network: {serviceType: LoadBalancer, loadBalancerConfig: {loadBalancerSourceRanges: [192.0.2.1]}}}
          spec.network.dnsServiceIPs     | {network: {dnsServiceIPs: [ten]}}
          spec.addons.coreDNS            | {addons: {coreDNS: {additionalDirectives: '} other.example {'}}}
          spec.deployment.podAdditional  | {deployment: {podAdditionalMetadata: {labels: {kamaji.clastix.io/name: other}}}}
          spec.dataStoreOverrides        | {dataStoreOverrides: [{resource: events, dataStore: other}]}
          """)
  void aNewOneIsRefusedByItsOwnField(String field, String spec) {
    assertThat(SANDBOX.controlPlanes.tryCreate(plane.manifest(spec)).refusal())
        .contains("denied the request", field);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{network: {certSANs: ['2001:db8::1', 192.0.2.1, '*.example.com']}}",
        "{network: {ingress: {hostname: 'api.example.com:65535'}}}",
        "{controlPlaneEndpoint: {host: '', port: 0}}",
        // The Cluster, which need not exist yet, brings the range and the port.
        "{network: {dnsServiceIPs: [172.31.0.53]}}",
        "{network: {serviceType: NodePort, serviceAddress: 192.0.2.1}}",
        "{deployment: {externalClusterReference: {kubeconfigSecretName: a, kubeconfigSecretKey: a,"
            + " deploymentNamespace: a}}}"
      })
  void aGoodOneNeedsNoClusterAndNoGate(String spec) {
    JsonNode admitted = SANDBOX.controlPlanes.tryCreate(plane.manifest(spec)).accepted();

    assertThat(Manifests.partOf(admitted.path("spec"), Manifests.yaml(spec)))
        .isEqualTo(Manifests.yaml(spec));
  }

  @Test
  void oneThatAsksForTooMuchIsRefusedByItsOwnField() {
    String spec = "{apiServer: {extraArgs: %s}}".formatted(Collections.nCopies(501, "--v=1"));

    assertThat(SANDBOX.controlPlanes.tryCreate(plane.manifest(spec)).refusal())
        .contains("spec.apiServer.extraArgs: has 501 entries");
  }

  @Test
  void itsDataCanMoveToAnotherStoreButKeepsItsSchema() {
    SANDBOX
        .controlPlanes
        .tryPatch(HAS_RUN.name(), Manifests.yaml("{spec: {dataStoreName: other}}"))
        .accepted();

    assertThat(
            SANDBOX
                .controlPlanes
                .tryPatch(HAS_RUN.name(), Manifests.yaml("{spec: {dataStoreSchema: other}}"))
                .refusal())
        .contains("denied the request", "spec.dataStoreSchema");
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1.32.7", "v1.35.0"})
  void aBadVersionThatGotInIsHeldBackAndTheRestApplied(String version) {
    run(createUnchecked("{}"));

    plane.patch("{spec: {version: " + version + ", replicas: 3}}");

    assertThat(plane.awaitWaiting(CREATED, "VersionRefused")).contains(version.substring(1));
    plane.awaitTenant(
        "{spec: {kubernetes: {version: v1.33.4}, controlPlane: {deployment: {replicas: 3}}}}");
    plane.await("{spec: {version: " + version + "}, status: {ready: true, version: v1.33.4}}");

    // From here on admission sees it, and stands in the way of neither other edits nor the repair.
    plane.patch("{metadata: {labels: {unchecked: null}}, spec: {replicas: 2}}");
    plane.patch("{spec: {version: v1.33.4}}");
    plane.awaitSucceeded(CREATED);
  }

  @Test
  void aBadSpecThatGotInSaysSo() {
    createUnchecked("{network: {certSANs: ['api.example.com:6443']}}");

    assertThat(plane.awaitWaiting(CREATED, "InvalidSpec")).contains("spec.network.certSANs");
    assertThat(SANDBOX.tenants.exists(plane.name())).isFalse();
  }

  @Test
  void soDoesOneThatOnlyTheTenantsCrdRefuses() {
    createUnchecked("{}").awaitSucceeded(CREATED);

    plane.patch("{spec: {network: {advertiseAddress: api.example.com}}}");

    assertThat(plane.awaitWaiting(CREATED, "TenantRefused")).contains("advertiseAddress");
    plane.await("{spec: {controlPlaneEndpoint: null}}");
  }

  @Test
  void aClustersNewDomainIsReportedAndStallsNoOtherEdit() {
    run(plane.create("{}", "{clusterNetwork: {serviceDomain: one.local}}"));

    plane.patchCluster("{clusterNetwork: {serviceDomain: two.local}}");
    plane.patch("{spec: {replicas: 3}}");

    assertThat(plane.awaitWaiting(CREATED, "FieldImmutable")).contains("Domain");
    plane.awaitTenant(
        "{spec: {networkProfile: {clusterDomain: one.local}, controlPlane: {deployment: {replicas:"
            + " 3}}}}");
  }

  private TestControlPlane createUnchecked(String spec) {
    return plane.create(Manifests.merged(plane.manifest(spec), Webhooks.UNCHECKED), "{}");
  }

  private static FakeTenantStatus run(TestControlPlane created) {
    FakeTenantStatus tenant = created.tenantStatus().run();
    created.await("{status: {ready: true, highestStartedVersion: v1.33.4}}");
    return tenant;
  }

  private static CommandResult apply(String apiVersion, TestControlPlane target, String version) {
    return ApiServer.kubectl(
        Manifests.controlPlane(apiVersion, target.name(), "{version: " + version + "}").toString(),
        "apply",
        "--filename=-",
        "--namespace=" + SANDBOX.namespace);
  }
}
