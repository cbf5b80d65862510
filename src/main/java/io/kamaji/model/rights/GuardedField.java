package io.kamaji.model.rights;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.json.Json;
import java.util.Optional;
import java.util.function.Function;

/**
 * A field of a spec that only someone with a right may set, change or remove.
 *
 * @param path dotted, below the spec
 * @param choice picks the part of a value that needs the right; see {@link GuardedValues}
 * @param free which change of that choice needs no right
 */
record GuardedField(
    String path, Right right, Function<JsonNode, Optional<JsonNode>> choice, FreeChange free) {

  enum FreeChange {
    NONE,
    /** The choice opens something, so anyone may take it back. */
    REMOVING,
    /** The choice closes something, so anyone may make it. */
    SETTING
  }

  GuardedField at(String otherPath) {
    return new GuardedField(otherPath, right, choice, free);
  }

  boolean differs(JsonNode oldSpec, JsonNode spec) {
    Optional<JsonNode> chosen = choiceIn(spec);
    FreeChange change = chosen.isPresent() ? FreeChange.SETTING : FreeChange.REMOVING;
    return !chosen.equals(choiceIn(oldSpec)) && change != free;
  }

  static JsonNode valueAt(JsonNode spec, String path) {
    return spec.at(Json.pointer(path));
  }

  private Optional<JsonNode> choiceIn(JsonNode spec) {
    JsonNode value = valueAt(spec, path);
    return value.isMissingNode() || value.isNull() ? Optional.empty() : choice.apply(value);
  }
}
