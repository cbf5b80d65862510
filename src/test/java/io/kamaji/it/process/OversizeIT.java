package io.kamaji.it.process;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.Finalizers;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.InParallel;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.Webhooks;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import io.kamaji.value.SecretData;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A namespace's user against an operator whose heap is smaller than what the user sends. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OversizeIT {
  private static final String HEAP = "-Xmx160m";
  private static final int LAST = Order.DEFAULT + 1;

  @RegisterExtension static final Sandbox SANDBOX = Sandbox.emptyElsewhere();

  private static Resources tenants;
  private static Resources secrets;
  private static Resources configMaps;

  @BeforeAll
  static void admitTheUser() {
    SANDBOX.startServing(HEAP);
    String rbac = "/apis/rbac.authorization.k8s.io/v1";
    SANDBOX
        .in(rbac, "roles")
        .create(
            Manifests.yaml(
                """
                metadata: {name: user}
                rules:
                  - apiGroups: ['', kamaji.clastix.io]
                    resources: [configmaps, secrets, tenantcontrolplanes]
                    verbs: [get, create, patch, delete]
                """));
    SANDBOX
        .in(rbac, "rolebindings")
        .create(
            Manifests.yaml(
                """
                metadata: {name: user}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: user}
                subjects: [{kind: User, name: user}]
                """));
    Http admin = SANDBOX.server.http();
    Map<String, String> headers = new HashMap<>(admin.headers());
    headers.put("Impersonate-User", "user");
    Http user = new Http(admin.client(), admin.url(), headers);
    tenants = SANDBOX.tenants.on(user);
    secrets = SANDBOX.secrets.on(user);
    configMaps = SANDBOX.configMaps.on(user);
    eventually(() -> tenants.tryCreate(Manifests.tenant("plain")).accepted());
  }

  @Test
  void aPatchThatWouldFillTheHeapOrTheStackIsRefusedByItsIndex() {
    tenants.tryCreate(OversizeInputs.tenantWithPatch("/maxPods")).accepted();

    for (String path : List.of("/~", "/a".repeat(1100), "/9999".repeat(10_000))) {
      assertThat(tenants.tryCreate(OversizeInputs.tenantWithPatch(path)).refusal())
          .contains("spec.kubernetes.kubelet.configurationJSONPatches[0]")
          .hasSizeLessThan(500);
    }
  }

  @Test
  void aLargeSpecIsRefusedWithItsLargestField() {
    assertThat(SANDBOX.tenants.tryCreate(OversizeInputs.tenantWithLargeSpec("large")).refusal())
        .contains("bytes as JSON", "spec.controlPlane.deployment.extraArgs.apiServer");
    assertThat(SANDBOX.tenants.tryCreate(OversizeInputs.tenantWithDenseSpec()).refusal())
        .contains("values", "spec.controlPlane.deployment.additionalContainers");
  }

  @Test
  void aStoredTenantOverTheLimitsIsServedEditedAndDeleted() {
    TestTenant tenant =
        SANDBOX.create(
            Manifests.merged(
                OversizeInputs.withManyLabels(OversizeInputs.tenantWithLargeSpec("stored")),
                Webhooks.UNCHECKED));
    tenant.awaitSettled();

    tenant.patch("{metadata: {labels: {unchecked: null}}}");
    tenant.patch("{spec: {controlPlane: {deployment: {replicas: 3}}}}");

    JsonNode deployment = SANDBOX.deployments.awaitHolding("stored", "{spec: {replicas: 3}}");
    assertThat(deployment.toString()).contains("--flag399=" + "x".repeat(590));
    tenants.delete("stored");
    tenants.awaitGone("stored");
  }

  @Test
  void keysInASecretThatIsTooLargeToCacheAreNeverReplaced() {
    TestTenant tenant = SANDBOX.settledTenant("padded");
    List<String> padded = List.of("ca", "sa-certificate", "datastore-config");
    List<SecretData> before = padded.stream().map(tenant::secret).toList();
    SecretData leaf = tenant.secret("api-server-certificate");
    padded.forEach(
        suffix -> secrets.patch("padded-" + suffix, OversizeInputs.withManyLabels(Json.object())));

    tenant.rotate("api-server-certificate");

    eventually(() -> assertThat(tenant.secret("api-server-certificate")).isNotEqualTo(leaf));
    tenant.awaitSettled();
    assertThat(padded.stream().map(tenant::secret)).containsExactlyElementsOf(before);
  }

  @Test
  void releasingALargeSecretsFinalizerLeavesItsData() {
    ObjectNode secret = OversizeInputs.labelledSecret("left-behind");
    secret.withArray("/metadata/finalizers").add(Finalizers.DATASTORE_SECRET).add("example.com/x");
    secrets.create(secret);

    secrets.delete("left-behind");

    JsonNode released =
        secrets.awaitHolding("left-behind", "{metadata: {finalizers: [example.com/x]}}");
    assertThat(Manifests.dataOf(released).text("text")).hasSameSizeAs(OversizeInputs.MEGABYTE);
  }

  @Test
  void textFromAUserCannotStartALineOfTheLog() {
    SANDBOX
        .create(
            Manifests.merged(
                Manifests.tenant("forger", "{networkProfile: {certSANs: [\"a\\nforged line\"]}}"),
                Webhooks.UNCHECKED))
        .awaitWaiting("InvalidSpec");

    assertThat(SANDBOX.operator().daemon.log().lines())
        .noneMatch(line -> line.startsWith("forged"))
        .anyMatch(line -> line.contains("a\\nforged line"));
  }

  @Test
  void reviewsThatWouldFillTheHeapAreDeniedAndTheNextIsJudged() {
    Http port = OversizeInputs.webhookPort(SANDBOX.server.http(), SANDBOX.operator().webhook);
    String dense = OversizeInputs.denseReview();

    InParallel.forEach(
        0,
        8,
        unused -> {
          JsonNode answer = OversizeInputs.answerTo(port, dense);
          assertThat(answer.path("uid").asText()).isEqualTo("dense");
          assertThat(answer.path("allowed").asBoolean()).isFalse();
          assertThat(answer.at("/status/message").asText())
              .containsAnyOf("is larger than", "try again");
        });

    assertThat(OversizeInputs.answerTo(port, OversizeInputs.longReview()).path("allowed").asText())
        .isEqualTo("true");
    tenants.tryCreate(Manifests.tenant("plain")).accepted();
  }

  @Test
  @Order(LAST)
  void labelledObjectsBeyondTheHeapStopNeitherARunningOperatorNorItsStart() {
    InParallel.forEach(
        0,
        70,
        index -> {
          configMaps.create(OversizeInputs.labelledConfigMap("flood-" + index));
          secrets.create(OversizeInputs.labelledSecret("flood-" + index));
        });
    SANDBOX.settledTenant("beside");
    assertThat(SANDBOX.operator().daemon.log()).doesNotContain("OutOfMemoryError");

    SANDBOX.restartOperator(() -> {}, HEAP);

    SANDBOX.settledTenant("afterwards");
    assertThat(SANDBOX.operator().daemon.log()).doesNotContain("OutOfMemoryError");
  }
}
