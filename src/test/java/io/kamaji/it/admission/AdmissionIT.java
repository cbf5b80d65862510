package io.kamaji.it.admission;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.TestTenant;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

/** New tenants, as the API server and the webhooks judge them together. */
class AdmissionIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  @Test
  void fillsInTheDefaults() {
    JsonNode spec = attempt("{}").accepted().path("spec");

    assertThat(spec.path("dataStore").asText()).isEqualTo(Sandbox.DEFAULT_STORE);
    assertThat(spec.has("dataStoreSchema")).isFalse();
    assertThat(texts(spec, "serviceCidrs")).containsExactly("10.96.0.0/16");
    assertThat(texts(spec, "podCidrs")).containsExactly("10.244.0.0/16");
    assertThat(texts(spec, "dnsServiceIPs")).containsExactly("10.96.0.10");
  }

  @Test
  void derivesDefaultsFromWhatWasGiven() {
    JsonNode spec =
        attempt(
                "{networkProfile: {serviceCidrs: ['fd00::/108', 10.7.0.0/16], podCidr:"
                    + " 10.8.0.0/16}}")
            .accepted()
            .path("spec");

    assertThat(texts(spec, "serviceCidrs")).containsExactly("fd00::/108", "10.7.0.0/16");
    assertThat(texts(spec, "podCidrs")).containsExactly("10.8.0.0/16");
    assertThat(texts(spec, "dnsServiceIPs")).containsExactly("fd00::10", "10.7.0.10");
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/it/refused-specs.txt", delimiter = '|', quoteCharacter = '`')
  void namesTheFieldAtFault(String words, String spec) {
    assertThat(attempt(spec).refusal()).contains(words);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1st", "with.dot"})
  void refusesANameThatNoServiceCanHave(String name) {
    assertThat(SANDBOX.tenants.tryCreate(Manifests.tenant(name)).refusal())
        .contains("metadata.name");
  }

  @Test
  void refusesATenantWithNoSpec() {
    assertThat(
            SANDBOX
                .tenants
                .tryCreate(Manifests.merged(Manifests.tenant("empty"), "{spec: null}"))
                .refusal())
        .contains("spec: is missing");
  }

  @Test
  void leavesTheSchemaOrUserOfAnotherTenantForThePassToRefuse() {
    String taken = SANDBOX.settledTenant("owner").schema();

    for (String field : List.of("dataStoreSchema", "dataStoreUsername")) {
      TestTenant intruder =
          SANDBOX.create(
              Manifests.tenant(
                  TestHost.uniqueName("intruder"), "{%s: '%s'}".formatted(field, taken)));
      assertThat(intruder.awaitWaiting("NameRefused")).contains("another tenant");
    }
  }

  @Test
  void triesAdditionalContainersOnTheApiServer() {
    String spec =
        "{controlPlane: {deployment: {additionalContainers: [{name: extra, image: busybox, %s}]}}}";

    attempt(spec.formatted("args: [sleep]")).accepted();
    assertThat(
            attempt(spec.formatted("volumeMounts: [{name: absent, mountPath: /data}]")).refusal())
        .contains("spec.controlPlane.deployment", "absent");
    assertThat(SANDBOX.deployments.names()).noneMatch(name -> name.startsWith("new"));
  }

  @Test
  void refusesMoreThanAnyTenantNeeds() {
    IntFunction<String> names =
        count ->
            "{networkProfile: {certSANs: %s}}"
                .formatted(IntStream.range(0, count).mapToObj(n -> "n" + n + ".example").toList());

    attempt(names.apply(500)).accepted();
    assertThat(attempt(names.apply(501)).refusal())
        .contains("spec.networkProfile.certSANs: has 501 entries, and the limit is 500");
  }

  @Test
  void warnsWithoutRefusing() {
    Http.Answer answer =
        attempt(
            "{controlPlane: {deployment: {extraArgs: {apiServer: [--secure-port=1,"
                + " --disable-admission-plugins=NodeRestriction]}}}}");

    answer.accepted();
    assertThat(answer.warnings())
        .satisfiesExactlyInAnyOrder(
            warning -> assertThat(warning).contains("NodeRestriction"),
            warning -> assertThat(warning).contains("extraArgs.apiServer", "--secure-port"));
    assertThat(attempt("{kubernetes: {admissionControllers: [NodeRestriction]}}").warnings())
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"create", "apply", "apply --server-side"})
  void takesSectionsThatWereLeftBlank(String verb) {
    String name = TestHost.uniqueName("blank");
    String manifest =
        """
        apiVersion: kamaji.clastix.io/v1alpha1
        kind: TenantControlPlane
        metadata:
          name: %s
        spec:
          controlPlane:
            deployment:
            service:
              serviceType: ClusterIP
              additionalMetadata:
          kubernetes:
            version: v1.34.3
            kubelet:
          networkProfile:
          addons:
        """
            .formatted(name);

    ApiServer.kubectl(
            manifest, (verb + " --filename=- --namespace=" + SANDBOX.namespace).split(" ", -1))
        .text();

    new TestTenant(SANDBOX, name).awaitSettled();
    assertThat(SANDBOX.deployments.get(name).at("/spec/replicas").asInt()).isEqualTo(2);
  }

  @Test
  void takesAVersionWithoutVAndNoNetworkProfile() {
    TestTenant tenant =
        SANDBOX.create(
            Manifests.tenant("terse", "{kubernetes: {version: 1.34.3}, networkProfile: null}"));

    tenant.awaitSettled();

    assertThat(SANDBOX.deployments.get("terse").findValuesAsText("image"))
        .contains("registry.k8s.io/kube-apiserver:v1.34.3");
    assertThat(tenant.get().at("/status/controlPlaneEndpoint").asText()).endsWith(":6443");
  }

  private static Http.Answer attempt(String spec) {
    return SANDBOX.tenants.tryCreate(Manifests.tenant("new", spec));
  }

  private static List<String> texts(JsonNode spec, String field) {
    return Manifests.texts(spec.path("networkProfile").path(field));
  }
}
