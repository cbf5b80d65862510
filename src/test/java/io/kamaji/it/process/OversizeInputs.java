package io.kamaji.it.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.Labels;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Webhooks;
import io.kamaji.json.Json;
import io.kamaji.pki.Pem;
import io.kamaji.value.HostPort;
import io.kamaji.value.SecretData;
import java.util.Base64;
import java.util.Collections;
import java.util.Map;
import java.util.stream.IntStream;

/** Inputs that an API server takes, and that are too much for the operator to keep or to render. */
public final class OversizeInputs {
  public static final String MEGABYTE = "x".repeat(1_000_000);

  private OversizeInputs() {}

  public static ObjectNode tenantWithPatch(String path) {
    ObjectNode tenant = Manifests.tenant("patched");
    tenant
        .withArray("/spec/kubernetes/kubelet/configurationJSONPatches")
        .addObject()
        .put("op", "add")
        .put("path", path)
        .put("value", 1);
    return tenant;
  }

  /** About 240 kB, in lists and texts that each keep to their own limit. */
  public static ObjectNode tenantWithLargeSpec(String name) {
    ObjectNode tenant = Manifests.tenant(name);
    ArrayNode flags = tenant.withArray("/spec/controlPlane/deployment/extraArgs/apiServer");
    IntStream.range(0, 400).forEach(index -> flags.add("--flag" + index + "=" + "x".repeat(590)));
    return tenant;
  }

  /** Few bytes, but 20,000 values. */
  public static ObjectNode tenantWithDenseSpec() {
    ObjectNode tenant = Manifests.tenant("dense");
    ArrayNode containers = tenant.withArray("/spec/controlPlane/deployment/additionalContainers");
    for (int index = 0; index < 40; index++) {
      containers
          .addObject()
          .put("name", "c" + index)
          .put("image", "none")
          .set("args", Json.tree(Collections.nCopies(500, "")));
    }
    return tenant;
  }

  public static ObjectNode labelledConfigMap(String name) {
    ObjectNode object = labelled(Json.object(), name);
    object.withObject("/data").put("text", MEGABYTE);
    return object;
  }

  public static ObjectNode labelledSecret(String name) {
    return labelled(Manifests.secret(name, SecretData.EMPTY.with("text", MEGABYTE)), name);
  }

  /** An API server limits the size of annotations, but not the number of labels. */
  public static ObjectNode withManyLabels(ObjectNode object) {
    ObjectNode labels = object.withObject("/metadata/labels");
    IntStream.range(0, 6000).forEach(index -> labels.put("label-" + index, "x".repeat(63)));
    return object;
  }

  static ObjectNode labelled(ObjectNode object, String name) {
    object
        .withObject("/metadata")
        .put("name", name)
        .withObject("/labels")
        .put(Labels.PROJECT, Labels.PROJECT_VALUE);
    return object;
  }

  /** An AdmissionReview of 6 MB that would take hundreds as a tree. */
  public static String denseReview() {
    return "{\"request\":{\"uid\":\"dense\",\"object\":{\"spec\":{\"list\":["
        + "{},".repeat(2_000_000)
        + "{}]}}}}";
  }

  /** An AdmissionReview of 6 MB that is within the limit of one. */
  public static String longReview() {
    return "{\"request\":{\"uid\":\"long\",\"object\":{\"kind\":\"TenantControlPlane\",\"text\":\""
        + MEGABYTE.repeat(6)
        + "\"}}}";
  }

  /** The operator's webhook port, trusted as this API server trusts it. */
  public static Http webhookPort(Http apiServer, HostPort address) {
    JsonNode configuration =
        Webhooks.configurations("mutating").on(apiServer).get(Webhooks.name("mutating"));
    byte[] bundle =
        Base64.getDecoder().decode(configuration.at("/webhooks/0/clientConfig/caBundle").asText());
    return Http.secure(address, Pem.certificates(new String(bundle, UTF_8)).get(0), Map.of());
  }

  public static JsonNode answerTo(Http webhookPort, String review) {
    return webhookPort
        .send("POST", Webhooks.MUTATE, "application/json", review)
        .accepted()
        .path("response");
  }
}
