package io.kamaji.it.tenant;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import io.kamaji.value.SecretData;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A tenant's objects in the management cluster, when others write to them too. */
class TenantObjectsIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final int EDITS = 30;

  private final String name = TestHost.uniqueName("tenant") + "x";

  @Test
  void aForeignServiceIsNotTouched() {
    JsonNode foreign =
        SANDBOX.services.create(
            Manifests.yaml("{metadata: {name: %s}, spec: {ports: [{port: 80}]}}".formatted(name)));
    TestTenant tenant = SANDBOX.create(Manifests.tenant(name));

    assertThat(tenant.awaitWaiting("NameTaken")).contains("Service " + name);
    assertThat(SANDBOX.services.get(name)).isEqualTo(foreign);

    SANDBOX.services.delete(name);
    tenant.awaitSettled();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{op: replace, path: /spec/replicas, value: 5}",
        "{op: replace, path: /spec/template/spec/containers/0/image, value: other}",
        "{op: add, path: /spec/template/spec/containers/0/args/-, value: --anonymous-auth=true}",
        "{op: remove, path: /spec/template/spec/containers/0/livenessProbe}",
        "{op: remove, path: /spec/template/spec/containers/2}",
        "{op: remove, path: /metadata/labels}"
      })
  void anEditedDeploymentIsRepaired(String edit) {
    assertRepaired(SANDBOX.deployments, edit);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{op: replace, path: /spec/selector, value: {app: other}}",
        "{op: add, path: /spec/selector/app, value: other}",
        "{op: replace, path: /spec/ports/0/targetPort, value: 80}",
        "{op: replace, path: /spec/ports/0/port, value: 443}",
        "{op: replace, path: /spec/type, value: NodePort}"
      })
  void anEditedServiceIsRepaired(String edit) {
    assertRepaired(SANDBOX.services, edit);
  }

  @Test
  void aDeletedDeploymentComesBackTheSame() {
    SANDBOX.settledTenant(name);
    JsonNode spec = SANDBOX.deployments.get(name).path("spec");

    SANDBOX.deployments.delete(name);

    eventually(() -> assertThat(SANDBOX.deployments.get(name).path("spec")).isEqualTo(spec));
  }

  @Test
  void aDeletedServiceComesBackAndTheKubeconfigFollowsIt() {
    TestTenant tenant = SANDBOX.settledTenant(name);

    SANDBOX.services.delete(name);

    eventually(
        () -> {
          String endpoint = SANDBOX.services.get(name).at("/spec/clusterIP").asText() + ":6443";
          assertThat(tenant.get().at("/status/controlPlaneEndpoint").asText()).isEqualTo(endpoint);
          assertThat(tenant.secret("admin-kubeconfig").text("admin.conf"))
              .contains("https://" + endpoint);
        });
  }

  @Test
  void editsOfATenantThatRaceWithItsFirstPassesAreKeptAndActedOn() {
    TestTenant tenant =
        SANDBOX.create(
            Manifests.merged(
                Manifests.tenant(name),
                "{metadata: {finalizers: [example.com/0], annotations: {edit-0: x}}}"));

    for (int edit = 1; edit <= EDITS; edit++) {
      tenant.patch(
          """
          - {op: add, path: /metadata/finalizers/-, value: example.com/%1$d}
          - {op: add, path: /metadata/annotations/edit-%1$d, value: x}
          - {op: replace, path: /spec/controlPlane/deployment/replicas, value: %1$d}
          """
              .formatted(edit));
    }

    tenant.awaitSettled();
    JsonNode metadata = tenant.get().path("metadata");
    assertThat(Manifests.texts(metadata.path("finalizers")))
        .containsAll(numbered("example.com/"))
        .contains("finalizer.kamaji.clastix.io");
    assertThat(metadata.path("annotations").fieldNames())
        .toIterable()
        .containsAll(numbered("edit-"));
    assertThat(SANDBOX.deployments.get(name).at("/spec/replicas").asInt()).isEqualTo(EDITS);
  }

  @Test
  void editsOfItsObjectsThatRaceWithRewritesAreKept() {
    TestTenant tenant = SANDBOX.settledTenant(name);

    for (int edit = 0; edit <= EDITS; edit++) {
      // A new name makes the operator rewrite both objects.
      tenant.patch("{spec: {networkProfile: {certSANs: [name-%d.example.com]}}}".formatted(edit));
      SANDBOX.secrets.patch(
          name + "-api-server-certificate", "{data: {edit-%d: eA==}}".formatted(edit));
      SANDBOX.deployments.patch(name, "{metadata: {labels: {edit-%d: x}}}".formatted(edit));
    }

    tenant.awaitSettled();
    SecretData secret = tenant.secret("api-server-certificate");
    assertThat(secret.encoded().keySet()).containsAll(numbered("edit-"));
    assertThat(Certificates.hosts(Certificates.in(secret, "apiserver")))
        .contains("name-" + EDITS + ".example.com");
    assertThat(SANDBOX.deployments.get(name).at("/metadata/labels").fieldNames())
        .toIterable()
        .containsAll(numbered("edit-"));
  }

  private void assertRepaired(Resources kind, String edit) {
    TestTenant tenant = SANDBOX.settledTenant(name);
    JsonNode before = essentials(kind.get(name));

    assertThat(essentials(kind.patch(name, "[" + edit + "]"))).isNotEqualTo(before);

    eventually(
        () ->
            assertThat(essentials(kind.get(name)))
                .as("while the tenant says %s", Manifests.condition(tenant.get(), "Ready"))
                .isEqualTo(before));
  }

  private static JsonNode essentials(JsonNode object) {
    return Json.tree(
        Map.of("spec", object.path("spec"), "labels", object.at("/metadata/labels").toString()));
  }

  private static List<String> numbered(String prefix) {
    return IntStream.rangeClosed(0, EDITS).mapToObj(number -> prefix + number).toList();
  }
}
