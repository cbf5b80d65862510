package io.kamaji.json;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;

/** Builds JSON merge patches, which leave alone any field that this release does not know. */
public final class MergePatch {
  private MergePatch() {}

  /** The smallest patch that turns one object into the other; empty if they are equal. */
  public static ObjectNode between(JsonNode before, JsonNode after) {
    ObjectNode patch = Json.object();
    before
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(name -> !after.has(name))
        .forEach(patch::putNull);
    after.forEachEntry(
        (name, value) -> {
          JsonNode old = before.path(name);
          if (!old.equals(value)) {
            patch.set(name, old.isObject() && value.isObject() ? between(old, value) : value);
          }
        });
    return patch;
  }

  /** Makes the patch fail if the object has changed since it was read. */
  public static ObjectNode atVersionOf(HasMetadata read, ObjectNode patch) {
    ObjectNode locked = patch.deepCopy();
    locked
        .withObjectProperty("metadata")
        .put("resourceVersion", read.getMetadata().getResourceVersion());
    return locked;
  }

  /** Sets the value at a JSON pointer, with its parents; a missing value removes it. */
  public static void put(ObjectNode tree, String pointer, JsonNode value) {
    JsonPointer path = JsonPointer.compile(pointer);
    String name = path.last().getMatchingProperty();
    if (!value.isMissingNode()) {
      tree.withObject(path.head()).set(name, value.deepCopy());
    } else if (tree.at(path.head()) instanceof ObjectNode parent) {
      parent.remove(name);
    }
  }
}
