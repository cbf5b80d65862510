package io.kamaji.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.model.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** docs/reference/api.md, written from the CRDs. */
class ApiReferenceTest {
  private static final Path PAGE = Path.of("docs/reference/api.md");

  /** Deeper fields than these belong to Kubernetes' own types, which carry no description here. */
  private static boolean isOurs(JsonNode schema) {
    return schema.has("description");
  }

  @Test
  void thePageMatchesTheCrds() throws IOException {
    String page =
        CrdFiles.render().values().stream()
            .map(Manifests::yaml)
            .filter(crd -> crd.path("kind").asText().equals("CustomResourceDefinition"))
            .sorted(Comparator.comparing(crd -> crd.at("/spec/names/kind").asText()))
            .map(crd -> kind(crd.path("spec")))
            .collect(
                Collectors.joining(
                    "\n",
                    "# API reference\n\n"
                        + "Written from the CRDs by `hack/generate`. Fields of Kubernetes' own"
                        + " types, such as `affinity`, are as in Kubernetes.\n\n",
                    ""));
    if (Boolean.getBoolean("crds.write")) {
      Files.writeString(PAGE, page);
    }

    assertThat(Files.readString(PAGE).equals(page))
        .as("%s is up to date; run hack/generate", PAGE)
        .isTrue();
  }

  private static String kind(JsonNode crd) {
    JsonNode version =
        crd.path("versions")
            .valueStream()
            .filter(each -> each.path("storage").asBoolean())
            .findFirst()
            .orElseThrow();
    JsonNode schema = version.at("/schema/openAPIV3Schema");
    return "## %s\n\n`%s/%s`, %s. %s\n\n| Field | Type | Description |\n|---|---|---|\n%s"
        .formatted(
            crd.at("/names/kind").asText(),
            crd.path("group").asText(),
            version.path("name").asText(),
            crd.path("scope").asText().equals("Cluster") ? "cluster-wide" : "namespaced",
            schema.path("description").asText(),
            Stream.of("spec", "status")
                .flatMap(part -> rows(part, schema.at("/properties/" + part)))
                .collect(Collectors.joining()));
  }

  private static Stream<String> rows(String path, JsonNode schema) {
    if (schema.has("items")) {
      return rows(path + "[]", schema.path("items"));
    }
    List<String> required = schema.path("required").valueStream().map(JsonNode::asText).toList();
    return schema
        .path("properties")
        .propertyStream()
        .filter(field -> isOurs(field.getValue()))
        .flatMap(
            field -> {
              String name = path + "." + field.getKey();
              return Stream.concat(
                  Stream.of(row(name, field.getValue(), required.contains(field.getKey()))),
                  rows(name, field.getValue()));
            });
  }

  private static String row(String name, JsonNode schema, boolean required) {
    String text =
        schema.path("description").asText()
            + (required ? " Required." : "")
            + (schema.has("default") && !schema.path("default").isObject()
                ? " Default: `" + schema.path("default") + "`."
                : "");
    return "| `%s` | %s | %s |\n"
        .formatted(name, type(schema), text.replace("|", "\\|").replace('\n', ' '));
  }

  private static String type(JsonNode schema) {
    if (schema.has("enum")) {
      return schema
          .path("enum")
          .valueStream()
          .map(value -> "`" + value.asText() + "`")
          .collect(Collectors.joining(", "));
    }
    return schema.has("items")
        ? "list of " + type(schema.path("items"))
        : schema.path("type").asText("any");
  }
}
