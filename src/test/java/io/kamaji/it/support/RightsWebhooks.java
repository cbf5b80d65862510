package io.kamaji.it.support;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.json.Json;
import io.kamaji.value.HostPort;
import java.util.List;
import java.util.stream.Stream;

/**
 * The webhooks that check a requester's rights, and the one for a replaced tenant, exactly as they
 * are shipped but for their URL.
 */
public final class RightsWebhooks {
  private static final String SUFFIX = ".kamaji.clastix.io";

  private RightsWebhooks() {}

  /**
   * Adds the chart's to the configurations of the sandbox's operator, with which they are removed.
   * Returns once the API server calls them.
   */
  public static void register(Sandbox sandbox) {
    String chart =
        Helm.template(
                Helm.CHART,
                "--namespace=" + sandbox.namespace,
                "--show-only=templates/webhooks.yaml")
            .text();
    for (String kind : List.of("mutating", "validating")) {
      add(sandbox, kind, Webhooks.name(kind), chart, sandbox.operator().webhook);
    }
  }

  /** Adds those that the manifests have in the configuration of this name. */
  public static void add(
      Sandbox sandbox, String kind, String name, String manifests, HostPort server) {
    String probe = TestHost.uniqueName("probe");
    ArrayNode patch = Json.object().arrayNode();
    Stream.concat(
            Stream.of(manifests.split("(?m)^---$", -1))
                .filter(document -> document.contains("WebhookConfiguration"))
                .map(Manifests::yaml)
                .filter(document -> Manifests.nameOf(document).equals(name))
                .flatMap(configuration -> configuration.path("webhooks").valueStream())
                .filter(webhook -> webhook.path("name").asText().endsWith(SUFFIX)),
            Stream.of(probeWebhook(probe)))
        .forEach(
            webhook -> {
              String url = server.url() + webhook.at("/clientConfig/service/path").asText();
              ((ObjectNode) webhook).put("timeoutSeconds", 30);
              ((ObjectNode) webhook).putObject("clientConfig").put("url", url);
              patch.addObject().put("op", "add").put("path", "/webhooks/-").set("value", webhook);
            });
    Resources configurations = Webhooks.configurations(kind).on(sandbox.server.http());
    configurations.patch(name, patch);
    JsonNode labelled = Manifests.yaml("{metadata: {name: a, labels: {%s: a}}}".formatted(probe));
    eventually(
        () ->
            assertThat(sandbox.configMaps.tryCreate(labelled).refusal())
                .contains("denied the request"));
  }

  /** It denies one label. Once it does, the webhooks that came with it are trusted and called. */
  private static JsonNode probeWebhook(String label) {
    return Manifests.yaml(
        """
        name: %1$s.example.com
        admissionReviewVersions: [v1]
        sideEffects: None
        clientConfig: {service: {path: /migrate}}
        objectSelector: {matchLabels: {%1$s: a}}
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]
        """
            .formatted(label));
  }
}
