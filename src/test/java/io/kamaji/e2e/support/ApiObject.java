package io.kamaji.e2e.support;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.function.Predicate;

/** One object of any kind, named as {@code kind/name} and seen by its wire names. */
public record ApiObject(Kubectl kubectl, String name) {

  public JsonNode read() {
    return kubectl.get(JsonNode.class, name);
  }

  public String field(String pointer) {
    return read().at(pointer).asText();
  }

  public boolean exists() {
    return !kubectl.names(name).isEmpty();
  }

  public Command.Result attemptPatch(String yaml) {
    return kubectl.command().attempt("patch", name, "--type=merge", "--patch=" + yaml);
  }

  public void patch(String yaml) {
    attemptPatch(yaml).output();
  }

  public void patchStatus(String yaml) {
    kubectl.run("patch", name, "--subresource=status", "--type=merge", "--patch=status: " + yaml);
  }

  public void delete() {
    kubectl.run("delete", name, "--timeout=3m");
  }

  public void awaitField(String pointer, String value) {
    eventually(name + " has " + pointer)
        .untilAsserted(() -> assertThat(field(pointer)).isEqualTo(value));
  }

  /** Returns the field once it has any value. */
  public String awaitField(String pointer) {
    eventually(name + " has " + pointer)
        .untilAsserted(() -> assertThat(field(pointer)).isNotEmpty());
    return field(pointer);
  }

  /** Returns the condition's reason. */
  public String awaitTrue(String type) {
    return awaitCondition(type, "True", reason -> true).path("reason").asText();
  }

  /** Returns the condition's message. */
  public String awaitFalse(String type, String reason) {
    return awaitCondition(type, "False", reason::equals).path("message").asText();
  }

  private JsonNode awaitCondition(String type, String status, Predicate<String> reason) {
    return eventually(name + " has " + type + "=" + status)
        .until(
            () -> currentCondition(type),
            condition ->
                condition.path("status").asText().equals(status)
                    && reason.test(condition.path("reason").asText()));
  }

  /** A condition that was judged on an earlier spec counts as missing. */
  private JsonNode currentCondition(String type) {
    JsonNode object = read();
    for (JsonNode condition : object.at("/status/conditions")) {
      if (condition.path("type").asText().equals(type)
          && condition.path("observedGeneration").equals(object.at("/metadata/generation"))) {
        return condition;
      }
    }
    return MissingNode.getInstance();
  }
}
