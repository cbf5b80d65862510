package io.kamaji.it.fleet;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.json.Json;
import io.kamaji.value.SecretData;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AddonsIT {
  private static final String SETTINGS =
      "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {a: '%s'}}";
  private static final String WIDGETS =
      """
      {apiVersion: example.com/v1, kind: Widget, metadata: {name: first, namespace: cni}, range: "${KAMAJI_POD_CIDR}"}
      ---
      {apiVersion: v1, kind: Namespace, metadata: {name: cni}}
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions:
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
      """;
  private static final String DEPLOYMENT =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: agent}
      spec:
        selector: {matchLabels: {a: b}}
        template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a, resources: {requests: {cpu: 0.5}}}]}}
      """;

  @Order(1)
  @RegisterExtension
  static final Sandbox SANDBOX = Sandbox.withOperator();

  @Order(2)
  @RegisterExtension
  static final ServedTenant SERVED = new ServedTenant(SANDBOX);

  private final Resources configMaps = SERVED.inside("/api/v1/namespaces/default/configmaps");
  private final String name = TestHost.uniqueName("addon");

  @AfterEach
  void takeTheAddonAway() {
    SERVED.tenant.patch("{spec: {addons: {manifests: null}}}");
    eventually(() -> assertThat(Manifests.condition(SERVED.tenant.get(), "AddonsReady")).isEmpty());
  }

  @Test
  void aDefinitionGoesFirstAndOutlivesItsAddon() {
    Resources widgets = SERVED.inside("/apis/example.com/v1/namespaces/cni/widgets");
    install("KeepInStep", WIDGETS);
    await("Healthy");
    assertThat(widgets.get("first").path("range").asText()).isEqualTo("10.244.0.0/16");
    widgets.create(
        Manifests.yaml("{apiVersion: example.com/v1, kind: Widget, metadata: {name: theirs}}"));

    takeTheAddonAway();

    assertThat(widgets.names()).containsExactly("theirs");
    assertThat(SERVED.inside("/api/v1/namespaces").get("cni").at("/status/phase").asText())
        .isEqualTo("Active");
  }

  @Test
  void objectsAreRepairedAndPrunedButNeverForABrokenSource() {
    install("KeepInStep", SETTINGS.formatted("kept", 1), SETTINGS.formatted("dropped", 1));
    await("Healthy");

    configMaps.patch("kept", "{data: {a: edited}}");
    configMaps.awaitHolding("kept", "{data: {a: '1'}}");
    configMaps.delete("kept");
    configMaps.awaitHolding("kept", "{data: {a: '1'}}");

    SANDBOX.configMaps.patch(name, source(SETTINGS.formatted("kept", 2), "{oops"));
    assertThat(await("InvalidManifest")).contains(name, "all.yaml", "line 3");
    SANDBOX.configMaps.delete(name);
    await("SourceMissing");
    assertThat(configMaps.names()).contains("kept", "dropped");

    SANDBOX.restartOperator(() -> SANDBOX.configMaps.create(source(SETTINGS.formatted("kept", 2))));
    configMaps.awaitHolding("kept", "{data: {a: '2'}}");
    configMaps.awaitGone("dropped");
  }

  @Test
  void whatIsAppliedOnceIsThenLeftToTheTenantsUsers() {
    install("Once", SETTINGS.formatted("edited", 1), SETTINGS.formatted("deleted", 1));
    await("Healthy");
    configMaps.patch("edited", "{data: {a: theirs}}");
    configMaps.delete("deleted");

    SANDBOX.configMaps.patch(
        name,
        source(
            SETTINGS.formatted("edited", 2),
            SETTINGS.formatted("deleted", 2),
            SETTINGS.formatted("later", 2)));
    configMaps.awaitHolding("later", "{}");
    takeTheAddonAway();

    assertThat(configMaps.names()).contains("later").doesNotContain("deleted");
    assertThat(configMaps.get("edited").at("/data/a").asText()).isEqualTo("theirs");
  }

  @Test
  void theConditionFollowsAWorkloadsHealth() {
    install("KeepInStep", DEPLOYMENT);
    assertThat(await("NoNodes")).contains("Deployment default/agent");

    Resources deployments = SERVED.inside("/apis/apps/v1/namespaces/default/deployments");
    deployments.patch(
        "agent/status",
        "{status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1,"
            + " availableReplicas: 1}}");
    await("Healthy");
  }

  @Test
  void aRefusalQuotesNothingFromASecretAndLeavesTheTenantReady() {
    String manifest =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {a: 'hunter2!'}}}";
    SANDBOX.secrets.create(Manifests.secret(name, SecretData.EMPTY.with("all.yaml", manifest)));
    SERVED.tenant.patch(
        "{spec: {addons: {manifests: [{name: %1$s, secret: %1$s}]}}}".formatted(name));

    assertThat(await("Refused")).contains("ConfigMap default/a", "422").doesNotContain("hunter2");
    SANDBOX.tenants.awaitCondition(ServedTenant.NAME, "Ready", "Ready");
  }

  @Test
  void anAddonCannotTakeAnObjectOfTheOperators() {
    install(
        "KeepInStep",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: kubeadm-config, namespace:"
            + " kube-system}}");
    assertThat(await("Refused")).contains("maintains that object itself");
    Resources system = SERVED.inside("/api/v1/namespaces/kube-system/configmaps");
    JsonNode before = system.get("kubeadm-config");

    takeTheAddonAway();

    assertThat(system.get("kubeadm-config")).isEqualTo(before);
  }

  private void install(String policy, String... manifests) {
    SANDBOX.configMaps.create(source(manifests));
    SERVED.tenant.patch(
        "{spec: {addons: {manifests: [{name: %1$s, configMap: %1$s, policy: %2$s}]}}}"
            .formatted(name, policy));
  }

  private JsonNode source(String... manifests) {
    return Json.tree(
        Map.of(
            "metadata",
            Map.of("name", name),
            "data",
            Map.of("all.yaml", String.join("\n---\n", manifests))));
  }

  private static String await(String reason) {
    return SANDBOX
        .tenants
        .awaitCondition(ServedTenant.NAME, "AddonsReady", reason)
        .path("message")
        .asText();
  }
}
