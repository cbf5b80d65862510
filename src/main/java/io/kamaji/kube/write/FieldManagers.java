package io.kamaji.kube.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.json.Json;
import java.util.List;
import java.util.Optional;

/**
 * Transfers the ownership of fields to the operator's server-side apply. An apply never removes a
 * field that another manager owns, so a field written by Kamaji or by a restore tool would
 * otherwise stay for ever.
 */
public final class FieldManagers {
  private static final String FIELDS = "fieldsV1";

  /**
   * The parts of a spec that are taken over from a restore tool, which owns every field of what it
   * restored.
   */
  private static final List<String> RESTORED = List.of("f:template", "f:ports");

  private FieldManagers() {}

  /**
   * The merge patch that rewrites {@code managedFields}, or empty if there is nothing to take over.
   */
  public static Optional<ObjectNode> takeover(JsonNode live) {
    ObjectNode ours =
        Json.object()
            .put("manager", Desired.FIELD_MANAGER)
            .put("operation", "Apply")
            .put("apiVersion", live.path("apiVersion").asText())
            .put("fieldsType", "FieldsV1");
    ObjectNode fields = ours.putObject(FIELDS);
    ObjectNode patch = Json.object();
    ObjectNode metadata = patch.putObject("metadata");
    metadata.set("resourceVersion", live.at("/metadata/resourceVersion"));
    ArrayNode entries = metadata.putArray("managedFields").add(ours);

    JsonNode found = live.at("/metadata/managedFields").deepCopy();
    boolean restored = found.valueStream().noneMatch(FieldManagers::hasOurName);
    boolean moved = false;
    for (JsonNode entry : found) {
      if (hasOurName(entry)) {
        addAll(fields, entry.path(FIELDS));
        moved |= entry.path("operation").asText().equals("Update");
        continue;
      }
      entries.add(entry);
      if (restored
          && entry.path(FIELDS).path("f:spec") instanceof ObjectNode spec
          && RESTORED.stream().anyMatch(spec::has)) {
        addAll(fields.withObjectProperty("f:spec"), spec.deepCopy().retain(RESTORED));
        spec.remove(RESTORED);
        moved = true;
      }
    }
    return moved ? Optional.of(patch) : Optional.empty();
  }

  private static boolean hasOurName(JsonNode entry) {
    return entry.path("manager").asText().equals(Desired.FIELD_MANAGER)
        && !entry.has("subresource");
  }

  private static void addAll(ObjectNode fields, JsonNode more) {
    more.forEachEntry((name, children) -> addAll(fields.withObjectProperty(name), children));
  }
}
