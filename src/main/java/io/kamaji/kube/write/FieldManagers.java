package io.kamaji.kube.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.json.Json;
import java.util.List;
import java.util.Optional;

/**
 * An apply never removes a field that another manager owns. So the fields that Kamaji's updates
 * own, or that a restore has put in its own name, are handed to our apply first; otherwise what we
 * no longer want would stay for ever.
 */
public final class FieldManagers {
  private static final String FIELDS = "fieldsV1";

  /** What is ours beyond doubt in a restored object, where all has one owner. */
  private static final List<String> RESTORED = List.of("f:template", "f:ports");

  private FieldManagers() {}

  /** The merge patch that does it, unless there is nothing to hand over. */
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
