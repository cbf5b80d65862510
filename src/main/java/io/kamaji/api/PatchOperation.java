package io.kamaji.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Required;
import io.kamaji.json.Json;
import org.jspecify.annotations.Nullable;

/** One step of an RFC 6902 patch. */
public record PatchOperation(
    @JsonPropertyDescription(
            "The operation. add and replace create a missing path with its parents; remove ignores"
                + " one.")
        @Required
        Op op,
    @JsonPropertyDescription("JSON pointer to the target, such as /maxPods.") @Required String path,
    @JsonPropertyDescription("JSON pointer to the source of move and copy.") @Nullable String from,
    @JsonPropertyDescription("The value for add, replace and test.") @Nullable JsonNode value) {

  public static PatchOperation add(String path, Object value) {
    return new PatchOperation(Op.ADD, path, null, Json.tree(value));
  }

  public enum Op {
    @JsonProperty("add")
    ADD,
    @JsonProperty("remove")
    REMOVE,
    @JsonProperty("replace")
    REPLACE,
    @JsonProperty("move")
    MOVE,
    @JsonProperty("copy")
    COPY,
    @JsonProperty("test")
    TEST
  }
}
