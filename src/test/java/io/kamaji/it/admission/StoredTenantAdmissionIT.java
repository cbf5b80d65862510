package io.kamaji.it.admission;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.Webhooks;
import io.kamaji.it.support.tenant.TestTenant;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes to tenants that exist, and tenants that admission never saw. */
class StoredTenantAdmissionIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final String HAS_RUN = "has-run";

  @BeforeAll
  static void createATenantThatHasRun() {
    SANDBOX
        .create(
            Manifests.merged(
                Manifests.tenant(HAS_RUN),
                "{metadata: {annotations: {kamaji.clastix.io/highest-started-version: v1.33.4}}}"))
        .awaitSettled();
  }

  @Test
  void refusesADowngradeInKamajisWords() {
    assertThat(change(HAS_RUN, "{kubernetes: {version: v1.32.7}}").refusal())
        .isEqualTo(
            "admission webhook \"vtenantcontrolplane.kb.io\" denied the request: unable to"
                + " downgrade a TenantControlPlane from 1.33.4 to 1.32.7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1.33.0", "1.33.4", "v1.34.3"})
  void acceptsAnyPatchReleaseAndTheNextMinor(String version) {
    change(HAS_RUN, "{kubernetes: {version: " + version + "}}").accepted();
  }

  @Test
  void aVersionThatNeverRanCanBeTakenBack() {
    SANDBOX.settledTenant("mistyped");

    change("mistyped", "{kubernetes: {version: v1.31.0}}").accepted();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          spec.kubernetes.version           | {kubernetes: {version: v1.35.0}}
          spec.dataStore                    | {dataStore: other}
          spec.dataStoreSchema              | {dataStoreSchema: other}
          spec.networkProfile.podCidr       | {networkProfile: {podCidr: 10.9.0.0/16}}
          spec.networkProfile.dnsServiceIPs | {networkProfile: {dnsServiceIPs: [192.0.2.10]}}
          spec.controlPlane.deployment      | {controlPlane: {deployment: {additionalContainers: [{name: Bad_Name, image: busybox}]}}}
          spec.controlPlane.deployment      | {controlPlane: {deployment: {additionalInitContainers: [{name: no-image}]}}}
          """)
  void namesTheFieldAtFault(String field, String spec) {
    assertThat(change(HAS_RUN, spec).refusal()).contains("denied the request: " + field + ": ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          spec.kubernetes.version | {spec: {kubernetes: {version: latest}}}
          spec: is missing        | {spec: null}
          targetPort              | {spec: {controlPlane: {service: {additionalPorts: [{name: more, port: 80, targetPort: 99999999999}]}}}}
          """)
  void anOddTenantSaysSoAndStopsNoOther(String words, String oddity) {
    String name = TestHost.uniqueName("odd");
    TestTenant odd =
        SANDBOX.create(
            Manifests.merged(Manifests.merged(Manifests.tenant(name), oddity), Webhooks.UNCHECKED));

    assertThat(odd.awaitWaiting("InvalidSpec")).contains(words);
    SANDBOX.settledTenant(TestHost.uniqueName("ordinary"));
    assertThat(SANDBOX.operator().metrics()).contains("tcp_name=\"" + name + "\"");

    // From here on the webhooks see it, and must not stand in the way of getting rid of it.
    odd.patch("{metadata: {labels: {unchecked: null}}}");
    SANDBOX.tenants.delete(name);
    SANDBOX.tenants.awaitGone(name);
  }

  private static Http.Answer change(String tenant, String spec) {
    return SANDBOX.tenants.tryPatch(tenant, Manifests.yaml("{spec: " + spec + "}"));
  }
}
