package io.kamaji.model.addon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.api.tenant.Addons;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.addon.AddonObject;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddonManifestsTest {
  private static final String SETTINGS =
      "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: '%s'}}";

  @Test
  void definitionsComeFirstAndWebhooksLast() {
    String text =
        Stream.of(
                "ValidatingWebhookConfiguration",
                "Deployment",
                "Namespace",
                "CustomResourceDefinition")
            .map("{apiVersion: v1, kind: %s, metadata: {name: a}}"::formatted)
            .collect(Collectors.joining("\r\n---\r\n", "---\n# nothing\n---\n", "\n---\n"));

    assertThat(parse(text, ""))
        .extracting(object -> object.ref().kind())
        .containsExactly(
            "CustomResourceDefinition",
            "Namespace",
            "Deployment",
            "ValidatingWebhookConfiguration");
  }

  @Test
  void aVariablesValueStaysText() {
    String value = "x'}\n---\n$1 ${KAMAJI_API_HOST} \\";

    assertThat(parse(SETTINGS.formatted("${KAMAJI_API_HOST} ${HOME}"), value))
        .singleElement()
        .extracting(object -> Json.parse(object.body()).at("/data/a").textValue())
        .isEqualTo(value + " ${HOME}");
  }

  @Test
  void theVariablesAreThoseOfTheTenant() {
    Tenant tenant = Manifests.tenant();

    assertThat(
            AddonVariables.of(tenant, Manifests.endpoint(tenant))
                .expand(
                    "${KAMAJI_API_HOST}:${KAMAJI_API_PORT} ${KAMAJI_POD_CIDR}"
                        + " ${KAMAJI_SERVICE_CIDRS} ${KAMAJI_DNS_IP} ${KAMAJI_TENANT_NAME}"))
        .isEqualTo("192.0.2.1:6443 10.244.0.0/16 10.96.0.0/16 10.96.0.10 alpha");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {a: [hunter2 | is not YAML near line 1
          hunter2 | apiVersion is missing
          {apiVersion: v1, kind: Pod, metadata: {name: ../hunter2}} | metadata.name is missing or not valid
          {apiVersion: v1, kind: Pod, metadata: {name: "${KAMAJI_NOPE}"}} | uses ${KAMAJI_NOPE}
          {kind: List, items: [&a {apiVersion: v1, kind: Pod, metadata: {name: a}}, *a]} | which another manifest has too
          null | holds no manifest
          """)
  void aFaultIsNamedWithoutQuotingTheText(String text, String message) {
    assertThatThrownBy(() -> parse(text, ""))
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void oversizeManifestsAreRefused() {
    String many =
        IntStream.rangeClosed(0, 500)
            .mapToObj("{apiVersion: v1, kind: Pod, metadata: {name: p%d}}"::formatted)
            .collect(Collectors.joining("\n---\n"));
    String aliases =
        IntStream.range(0, 24)
            .mapToObj(level -> "l%d: &l%1$d [*l%d, *l%2$d]\n".formatted(level + 1, level))
            .collect(Collectors.joining("", "l0: &l0 a\n", ""));

    assertThatThrownBy(() -> parse(many, "")).hasMessageContaining("500 objects");
    assertThatThrownBy(() -> parse(aliases, "")).hasMessageContaining("16 MiB");
  }

  private static List<AddonObject> parse(String text, String host) {
    Addons.Manifest entry = new Addons.Manifest("cni", "cni", null, null, Addons.Policy.KeepInStep);
    return AddonManifests.parse(
        List.of(new AddonSource(entry, "1", () -> Map.of("all.yaml", text))),
        new AddonVariables(Map.of("KAMAJI_API_HOST", host)));
  }
}
