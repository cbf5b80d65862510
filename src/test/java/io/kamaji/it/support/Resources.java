package io.kamaji.it.support;

import static io.kamaji.it.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URLEncoder;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** The objects of one kind on an API server. Patches are written as YAML. */
public record Resources(Http server, String path) {
  private static final String JSON = "application/json";
  private static final String MERGE = "application/merge-patch+json";

  public static final Resources NAMESPACES = new Resources("/api/v1/namespaces");
  public static final Resources DATASTORES =
      new Resources("/apis/kamaji.clastix.io/v1alpha1/datastores");
  public static final Resources CRDS =
      new Resources("/apis/apiextensions.k8s.io/v1/customresourcedefinitions");

  public Resources(String path) {
    this(ApiServer.HTTP, path);
  }

  public Resources on(Http other) {
    return new Resources(other, path);
  }

  public ObjectNode get(String name) {
    return server.get(path + "/" + name).accepted();
  }

  public boolean exists(String name) {
    Http.Answer answer = server.get(path + "/" + name);
    assertThat(answer.code()).as(answer.body()).isIn(200, 404);
    return answer.isSuccess();
  }

  public List<JsonNode> list() {
    return server.get(path).accepted().path("items").valueStream().toList();
  }

  public List<String> names() {
    return list().stream().map(Manifests::nameOf).toList();
  }

  public ObjectNode create(JsonNode manifest) {
    return server
        .send("POST", path + "?fieldValidation=Strict", JSON, manifest.toString())
        .accepted();
  }

  /** A dry run. */
  public Http.Answer tryCreate(JsonNode manifest) {
    return server.send(
        "POST", path + "?fieldValidation=Strict&dryRun=All", JSON, manifest.toString());
  }

  public ObjectNode patch(String name, String yaml) {
    return patch(name, Manifests.yaml(yaml));
  }

  /** A list is a JSON patch, and an object a merge patch. */
  public ObjectNode patch(String name, JsonNode patch) {
    String type = patch.isArray() ? "application/json-patch+json" : MERGE;
    return server
        .send("PATCH", path + "/" + name + "?fieldValidation=Strict", type, patch.toString())
        .accepted();
  }

  /** A dry run of a merge patch. */
  public Http.Answer tryPatch(String name, JsonNode patch) {
    return server.send(
        "PATCH", path + "/" + name + "?fieldValidation=Strict&dryRun=All", MERGE, patch.toString());
  }

  public void delete(String name) {
    server.send("DELETE", path + "/" + name, JSON, "").accepted();
  }

  public void deleteLabelled(String selector) {
    server.send("DELETE", labelled(selector), JSON, "").accepted();
  }

  public List<JsonNode> listLabelled(String selector) {
    return new Resources(server, labelled(selector)).list();
  }

  private String labelled(String selector) {
    return path + "?labelSelector=" + URLEncoder.encode(selector, UTF_8);
  }

  /** Removes the object if it exists, whatever finalizers it has. */
  public void erase(String name) {
    String object = path + "/" + name;
    assertThat(server.send("DELETE", object, JSON, "").code()).isIn(200, 202, 404);
    String release = Manifests.yaml("{metadata: {finalizers: null}}").toString();
    assertThat(server.send("PATCH", object, MERGE, release).code()).isIn(200, 404);
  }

  public void eraseAll() {
    names().forEach(this::erase);
  }

  public void awaitGone(String name) {
    eventually(() -> assertThat(exists(name)).as("%s/%s exists", path, name).isFalse());
  }

  /** Waits until the object exists and holds all of this YAML, in which null means absent. */
  public ObjectNode awaitHolding(String name, String yaml) {
    AtomicReference<ObjectNode> found = new AtomicReference<>();
    eventually(
        () -> {
          ObjectNode object = get(name);
          assertThat(Manifests.partOf(object, Manifests.yaml(yaml)))
              .as("%s, which says %s", name, Manifests.condition(object, "Ready").path("message"))
              .isEqualTo(Manifests.yaml(yaml));
          found.set(object);
        });
    return found.get();
  }

  /** Waits until the condition has this reason for the present spec, and returns the condition. */
  public JsonNode awaitCondition(String name, String type, String reason) {
    AtomicReference<JsonNode> found = new AtomicReference<>();
    eventually(
        () -> {
          JsonNode object = get(name);
          JsonNode condition = Manifests.condition(object, type);
          assertThat(condition.path("reason").asText())
              .as("%s of %s: %s", type, name, condition)
              .isEqualTo(reason);
          assertThat(condition.path("observedGeneration"))
              .isEqualTo(object.at("/metadata/generation"));
          found.set(condition);
        });
    return found.get();
  }
}
