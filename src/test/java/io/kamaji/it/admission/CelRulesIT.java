package io.kamaji.it.admission;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.backup.BackupFixture;
import io.kamaji.it.generator.TestGenerator;
import io.kamaji.it.support.Crds;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.json.Json;
import io.kamaji.value.HostPort;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every CEL rule of the CRDs, judged by the API server alone. */
class CelRulesIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.empty();

  private static final JsonNode CASES =
      Manifests.yaml(TestHost.read(Path.of("src/test/resources/it/cel-cases.yaml")));

  private static final String TEMPLATE = "KamajiControlPlaneTemplate";

  static Stream<Arguments> rules() {
    return schemas()
        .flatMap(
            schema ->
                schema.messages().stream()
                    .map(message -> Arguments.of(schema.kind(), schema.version(), message)));
  }

  @Test
  void eachRuleHasACaseOfItsOwn() {
    assertThat(schemas())
        .isNotEmpty()
        .allSatisfy(
            schema ->
                assertThat(schema.messages())
                    .containsExactlyInAnyOrderElementsOf(
                        cases(schema.kind()).propertyStream().map(Map.Entry::getKey).toList()));
  }

  @ParameterizedTest(name = "{0} {1}: {2}")
  @MethodSource("rules")
  void acceptsOneManifestAndRefusesAnother(String kind, String version, String message) {
    Function<String, JsonNode> part = key -> spec(kind, cases(kind).path(message), key);
    String name = TestHost.uniqueName("cel");
    String providerApi = "/apis/controlplane.cluster.x-k8s.io/" + version;
    Resources resources =
        switch (kind) {
          case "DataStore" -> Resources.DATASTORES;
          case "TenantClass" -> SANDBOX.classes;
          case "BackupLocation" -> BackupFixture.LOCATIONS;
          case "KubeconfigGenerator" -> TestGenerator.ALL;
          case "KamajiControlPlane" -> SANDBOX.in(providerApi, "kamajicontrolplanes");
          case TEMPLATE -> SANDBOX.in(providerApi, "kamajicontrolplanetemplates");
          default ->
              SANDBOX.in("/apis/kamaji.clastix.io/" + version, kind.toLowerCase(Locale.ROOT) + "s");
        };
    JsonNode minimal =
        switch (kind) {
          case "DataStore" ->
              Manifests.dataStore(
                  name, SANDBOX.namespace, "keys", List.of(new HostPort(TestHost.LOOPBACK, 1)));
          case "KubeconfigGenerator" -> TestGenerator.manifest(name);
          case "KamajiControlPlane" -> Manifests.controlPlane(version, name, "{}");
          case TEMPLATE ->
              Manifests.merged(
                  Manifests.controlPlane(version, name, "null"), "{kind: " + TEMPLATE + "}");
          case "TenantControlPlane" -> Manifests.tenant(name);
          case "TenantClass" -> Manifests.tenantClass(name, "{}");
          case "ArchiveListing", "BackupLocation" ->
              Manifests.merged(
                  BackupFixture.manifest(kind, name, "{}"), "{spec: {keySecret: null}}");
          default -> BackupFixture.manifest(kind, name, "{tenant: any}");
        };
    Function<JsonNode, Http.Answer> attempt;
    if (cases(kind).path(message).has("stored")) {
      resources.create(Manifests.merged(minimal, part.apply("stored")));
      attempt = patch -> resources.tryPatch(name, patch);
    } else {
      JsonNode given = Manifests.merged(minimal, part.apply("given"));
      attempt = patch -> resources.tryCreate(Manifests.merged(given, patch));
    }

    JsonNode badName = cases(kind).path(message).path("refusedName");
    JsonNode refused =
        badName.isMissingNode()
            ? part.apply("refused")
            : Manifests.yaml("{metadata: {name: " + badName + "}}");

    attempt.apply(part.apply("accepted")).accepted();
    // A rule that breaks on a missing field also quotes its message.
    assertThat(attempt.apply(refused).refusal())
        .contains(message)
        .doesNotContain("evaluating rule");
  }

  /** The operator of a later class would act on them. */
  @AfterAll
  static void removeOrders() {
    Stream.of("archivelistings", "tenantbackups", "tenantrestores")
        .forEach(plural -> SANDBOX.in("/apis/kamaji.clastix.io/v1alpha1", plural).eraseAll());
  }

  private static JsonNode cases(String kind) {
    return CASES.path(kind.equals(TEMPLATE) ? "KamajiControlPlane" : kind);
  }

  private static JsonNode spec(String kind, JsonNode example, String part) {
    JsonNode spec = example.has(part) ? example.get(part) : Json.object();
    return Json.tree(
        Map.of("spec", kind.equals(TEMPLATE) ? Map.of("template", Map.of("spec", spec)) : spec));
  }

  private static Stream<Schema> schemas() {
    return Crds.all().stream()
        .flatMap(
            crd ->
                crd.at("/spec/versions")
                    .valueStream()
                    .map(
                        version ->
                            new Schema(
                                crd.at("/spec/names/kind").asText(),
                                version.path("name").asText(),
                                messages(version))));
  }

  private static List<String> messages(JsonNode version) {
    return version.findValues("x-kubernetes-validations").stream()
        .flatMap(JsonNode::valueStream)
        .map(rule -> rule.path("message").asText())
        .toList();
  }

  private record Schema(String kind, String version, List<String> messages) {}
}
