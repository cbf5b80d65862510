package io.kamaji.model.rights;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.json.Json;
import java.util.Optional;
import java.util.function.Function;

/**
 * A field of a spec that only someone with a right may set, change or remove.
 *
 * @param path dotted, below the spec
 * @param choice the part of a value that needs the right; empty for one that any tenant may have
 * @param mayBeRemoved whether anyone may take the choice back, because that only closes something
 */
record GuardedField(
    String path, Right right, Function<JsonNode, Optional<JsonNode>> choice, boolean mayBeRemoved) {

  GuardedField at(String otherPath) {
    return new GuardedField(otherPath, right, choice, mayBeRemoved);
  }

  boolean differs(JsonNode oldSpec, JsonNode spec) {
    Optional<JsonNode> chosen = choiceIn(spec);
    return !chosen.equals(choiceIn(oldSpec)) && (chosen.isPresent() || !mayBeRemoved);
  }

  static JsonNode valueAt(JsonNode spec, String path) {
    return spec.at(Json.pointer(path));
  }

  private Optional<JsonNode> choiceIn(JsonNode spec) {
    return Optional.of(valueAt(spec, path))
        .filter(value -> !value.isMissingNode() && !value.isNull())
        .flatMap(choice);
  }
}
