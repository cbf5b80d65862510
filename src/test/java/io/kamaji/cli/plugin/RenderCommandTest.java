package io.kamaji.cli.plugin;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.kamaji.it.support.CommandResult;
import io.kamaji.json.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** {@code render} on manifests as people write them, mistakes included. */
class RenderCommandTest {
  private static final Path FAULTS = Path.of("src/test/resources/faults");
  private static final Path SAMPLES = Path.of("kubernetes/samples");
  private static final String TENANT =
      """
      kind: TenantControlPlane
      metadata: %s
      spec:
        kubernetes: {version: v1.34.3}
        controlPlane:
          service: {serviceType: ClusterIP}
          deployment: %s
      """;

  @TempDir Path folder;

  @Test
  void aMistypedValueIsAnsweredWithThoseThatTheFieldTakes() {
    assertThat(render(FAULTS.resolve("mistyped-enum.yaml")).refusal())
        .contains("\"typo\"", "spec.controlPlane.service.serviceType: must be one of")
        .contains("ClusterIP", "NodePort", "LoadBalancer")
        .doesNotContain("io.kamaji");
  }

  @Test
  void aControlPlaneGivesItsTenantsObjects() {
    Path manifest = FAULTS.resolve("control-plane-without-node-ports.yaml");
    JsonNode service = object("Service", manifest);

    assertThat(render(manifest).stderr()).contains("No Cluster", "default ranges");
    assertThat(service.at("/metadata/name").asText()).isEqualTo("no-node-ports");
    assertThat(service.at("/spec/allocateLoadBalancerNodePorts")).isEqualTo(Json.tree(false));
  }

  @Test
  void aControlPlaneTakesItsRangesFromTheClusterThatNamesIt() {
    String manifests =
        """
        kind: KamajiControlPlane
        metadata: {name: mine}
        spec: {version: v1.34.3}
        ---
        {kind: Cluster, apiVersion: postgresql.cnpg.io/v1, metadata: {name: mine}, spec: {paused: a}}
        ---
        kind: Cluster
        metadata: {name: other}
        spec:
          controlPlaneRef: {kind: KamajiControlPlane, name: other}
          clusterNetwork: {services: {cidrBlocks: [10.1.0.0/16]}}
        ---
        kind: Cluster
        metadata: {name: lab}
        spec:
          controlPlaneRef: {kind: KamajiControlPlane, name: mine}
          clusterNetwork: {services: {cidrBlocks: [%s]}}
        """;

    assertThat(object("Deployment", file(manifests.formatted("10.2.0.0/16"))).toString())
        .contains("--service-cluster-ip-range=10.2.0.0/16");
    assertThat(render(file(manifests.formatted("ten"))).refusal())
        .contains("KamajiControlPlane \"mine\"", "the Cluster's spec.clusterNetwork.services");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {name: null} | {}                           | TenantControlPlane: metadata.name: is missing
          {name: 7}    | {}                           | metadata.name: must be text
          {name: a}    | {replicas: many}             | spec.controlPlane.deployment.replicas: must be a whole number
          {name: a}    | {replicas: '2'}              | replicas: must be a whole number
          {name: a}    | {replicas: 1.5}              | replicas: must be a whole number
          {name: a}    | {replicas: 99999999999}      | replicas: is too large a number
          {name: a}    | {tolerations: {key: a}}      | tolerations: must be a list
          {name: a}    | {nodeSelector: [a]}          | nodeSelector: must be a map
          {name: a}    | {nodeSelector: {fast: yes}}  | nodeSelector.fast: must be text
          {name: a}    | &loop {nodeSelector: *loop}  | cannot be written as JSON
          """)
  void aFaultIsNamedInTheManifestsOwnTerms(String metadata, String deployment, String message) {
    assertThat(render(file(TENANT.formatted(metadata, deployment))).refusal()).contains(message);
  }

  @Test
  void aFileThatIsNotYamlIsAnsweredWithTheCauseAndNoneOfItsText() {
    assertThat(render(file("a:\n\tpassword: hidden")).refusal())
        .contains("line 2", "TAB")
        .doesNotContain("hidden");
    assertThat(render(file("password: *hidden")).refusal())
        .contains("line 1", "aliases")
        .doesNotContain("hidden");
  }

  @Test
  void yamlIsReadAsKubectlReadsIt() {
    String manifest =
        TENANT.formatted(
            "{name: &name alpha, labels: &common {since: 2026-01-02}}",
            "{nodeSelector: {<<: *common, tenant: *name}, automountServiceAccountToken: yes}");

    JsonNode pod = object("Deployment", file(manifest.getBytes(UTF_16))).at("/spec/template/spec");

    assertThat(pod.path("nodeSelector"))
        .isEqualTo(Json.parse("{\"since\": \"2026-01-02\", \"tenant\": \"alpha\"}"));
    assertThat(pod.path("automountServiceAccountToken").asBoolean()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"tenant.yaml", "tenant-hardened.yaml", "demo-tenant.yaml", "cluster-proxmox.yaml"})
  void noValueOfAnotherKindShowsTheProgramsInsides(String sample) throws IOException {
    YAMLMapper mapper = new YAMLMapper();
    ArrayNode documents = Json.object().arrayNode();
    mapper
        .readerFor(JsonNode.class)
        .<JsonNode>readValues(mapper.createParser(SAMPLES.resolve(sample).toFile()))
        .readAll()
        .stream()
        .filter(document -> document.path("kind").asText().matches("Cluster|.*ControlPlane"))
        .forEach(documents::add);
    JsonNode list = Json.object().set("items", documents);
    render(file(list.toString())).text();

    replaceEachValue(
        documents,
        () ->
            assertThat(render(file(list.toString())).stderr())
                .as("%s", list)
                .doesNotContain("java.", "io.kamaji", "io.fabric8", "Exception", "null", "`"));
  }

  private static void replaceEachValue(JsonNode parent, Runnable check) {
    if (parent instanceof ObjectNode object) {
      List.copyOf(object.propertyStream().map(field -> field.getKey()).toList())
          .forEach(key -> replace(object.get(key), value -> object.set(key, value), check));
    }
    for (int i = 0; parent.isArray() && i < parent.size(); i++) {
      int index = i;
      replace(parent.get(i), value -> ((ArrayNode) parent).set(index, value), check);
    }
  }

  private static void replace(JsonNode original, Consumer<JsonNode> set, Runnable check) {
    for (JsonNode other : Json.parse("[null, \"\", \"x\", 1, true, [], [{}], {}]")) {
      set.accept(other);
      check.run();
    }
    set.accept(original);
    replaceEachValue(original, check);
  }

  private static JsonNode object(String kind, Path manifests) {
    return Json.parse(render(manifests).text())
        .path("items")
        .valueStream()
        .filter(object -> object.path("kind").asText().equals(kind))
        .findFirst()
        .orElseThrow();
  }

  private Path file(String text) {
    return file(text.getBytes(UTF_8));
  }

  private Path file(byte[] content) {
    try {
      return Files.write(folder.resolve("manifests.yaml"), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static CommandResult render(Path manifests) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        new CommandLine(new RenderCommand())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setOut(new PrintWriter(out, true))
            .setErr(new PrintWriter(err, true))
            .execute("--filename=" + manifests, "--output=json");
    return new CommandResult(status, out.toString(), err.toString());
  }
}
