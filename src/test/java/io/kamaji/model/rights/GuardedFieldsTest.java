package io.kamaji.model.rights;

import static io.kamaji.model.Manifests.spec;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.json.Json;
import io.kamaji.json.MergePatch;
import io.kamaji.model.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class GuardedFieldsTest {
  private static final Pattern ALTERNATIVES = Pattern.compile("\\{([^}]*)}");
  private static final String FREE = "free";
  private static final String EXTERNAL_IP =
      spec("networkProfile", "{address: 192.0.2.1, allowAddressAsExternalIP: true}");

  record Row(String field, String right, String value) {}

  static Stream<Row> rows() throws IOException {
    return Files.readAllLines(Path.of("src/test/resources/model/field-rights.txt")).stream()
        .filter(line -> line.startsWith("/"))
        .map(line -> (line + " | " + FREE + " | other").split(" \\| ", -1))
        .flatMap(cells -> expand(cells[0]).map(field -> new Row(field, cells[1], cells[2])));
  }

  @Test
  void everyFieldOfTheCrdIsClassified() throws IOException {
    assertThat(rows().map(Row::field))
        .containsExactlyInAnyOrderElementsOf(Manifests.fieldsOf(TenantSpec.class, "").toList());
  }

  @ParameterizedTest
  @MethodSource("rows")
  void aFieldNeedsItsRightAndNoOther(Row row) {
    ObjectNode spec = (ObjectNode) specOf();
    MergePatch.put(spec, row.field(), Manifests.yaml(row.value()));

    assertThat(needed(specOf(), spec))
        .isEqualTo(row.right().equals(FREE) ? List.of() : List.of(row.right()));
    assertThat(needed(spec, spec.deepCopy())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          addons                  | {konnectivity: {}}
          networkPolicy           | {enabled: true}
          controlPlane.deployment | {serviceAccountName: '', tolerations: [], affinity: {}, additionalMetadata: {labels: {}}}
          controlPlane.deployment | {automountServiceAccountToken: false, containerSecurityContexts: {}}
          controlPlane.deployment | {resources: {apiServer: {requests: {cpu: 1, memory: 1Gi}, limits: {}}}}
          controlPlane.deployment | {extraArgs: {apiServer: [--cloud-provider=external, '--feature-gates=A=true,B=false']}}
          """)
  void aDefaultOrHarmlessValueNeedsNone(String path, String value) {
    assertThat(needed(Json.object(), specOf(spec(path, value)))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"--cloud-provider=aws", "--v=$(DB_PASSWORD)", "--v", "--vmodule=a", "/bin/sh"})
  void aFlagThatOnlyResemblesAHarmlessOneIsGuarded(String flag) {
    String edit = spec("controlPlane.deployment.extraArgs.apiServer", "['" + flag + "']");

    assertThat(needed(specOf(), specOf(edit))).containsExactly("deployments");
  }

  @Test
  void whatConfinesThePodsCannotBeRemovedButAnOpeningCanBeClosed() {
    JsonNode confined = specOf(spec("controlPlane.deployment.runtimeClassName", "sandbox"));
    JsonNode open =
        specOf(
            EXTERNAL_IP,
            spec("controlPlane.ingress", "{}"),
            spec("networkPolicy.enabled", "false"));

    assertThat(needed(confined, specOf())).containsExactly("deployments");
    assertThat(needed(open, specOf())).isEmpty();
  }

  @Test
  void aTokenThatWasTurnedOffStaysOff() {
    JsonNode off = specOf(spec("controlPlane.deployment.automountServiceAccountToken", "false"));
    JsonNode on = specOf(spec("controlPlane.deployment.automountServiceAccountToken", "true"));

    assertThat(needed(off, specOf())).containsExactly("deployments");
    assertThat(GuardedFields.changed(Right.DEPLOYMENTS, off, on)).hasSize(1);
    assertThat(needed(on, off)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "networkProfile.address, 192.0.2.2",
    "networkProfile.port, 22",
    "addons.konnectivity.server.port, 22"
  })
  void anExternalIpKeepsItsAddressAndPorts(String path, String value) {
    assertThat(
            GuardedFields.changed(
                Right.SERVICES, specOf(EXTERNAL_IP), specOf(EXTERNAL_IP, spec(path, value))))
        .containsExactly(path);
  }

  private static JsonNode specOf(String... edits) {
    return Manifests.tree(edits).path("spec");
  }

  private static List<String> needed(JsonNode oldSpec, JsonNode spec) {
    return Arrays.stream(Right.values())
        .filter(right -> !GuardedFields.changed(right, oldSpec, spec).isEmpty())
        .map(Right::resource)
        .toList();
  }

  private static Stream<String> expand(String pattern) {
    Matcher match = ALTERNATIVES.matcher(pattern);
    if (!match.find()) {
      return Stream.of(pattern);
    }
    return Stream.of(match.group(1).split(",", -1))
        .flatMap(
            word ->
                expand(
                    pattern.substring(0, match.start()) + word + pattern.substring(match.end())));
  }
}
