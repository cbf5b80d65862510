package io.kamaji.kube.cache;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.CustomResource;
import io.kamaji.json.Json;
import io.kamaji.json.Unreadable;
import io.kamaji.limit.JsonWeight;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What a {@link Cache} keeps of an object that it has no room for: the same shape, with long texts,
 * lists and maps cut short. It serves to find and to count objects, never to act on one.
 */
final class Outline {
  /** No stored object is at this version, so an API server refuses to have an outline written. */
  private static final String VERSION = "1";

  private static final int SMALL_PART = 4 << 10;

  /**
   * The room for the spec or status of pods and custom resources, which are often read from a
   * stream over the whole cache.
   */
  private static final int LARGE_PART = 32 << 10;

  /** Texts up to this length are never cut, so that names, UIDs and times stay whole. */
  private static final int SHORT_TEXT = 256;

  /** A domain of 253 characters, a slash and a name of 63: the longest key of a label. */
  private static final int LONGEST_KEY = 317;

  /** More than any type has fields, so that this limit only ever drops entries of maps. */
  private static final int MOST_ENTRIES = 64;

  private record Entry(String key, JsonNode value, long weight) {
    boolean isForeign() {
      return !key.contains("kamaji.clastix.io/") && !key.contains("cluster.x-k8s.io/");
    }
  }

  private Outline() {}

  /** Empty if nothing would be left out. */
  @SuppressWarnings("unchecked")
  static <T extends HasMetadata> Optional<T> of(T object) {
    boolean custom =
        object instanceof CustomResource<?, ?> || object instanceof GenericKubernetesResource;
    // A truncated key must never be taken for a whole one, so Secrets and ConfigMaps keep no data
    // at all.
    boolean holdsData = object instanceof Secret || object instanceof ConfigMap;
    ObjectNode tree = holdsData ? Json.object() : (ObjectNode) Json.tree(object);
    tree.remove("metadata");
    ObjectNode outline = Json.object();
    int room = custom || object instanceof Pod ? LARGE_PART : SMALL_PART;
    tree.forEachEntry((name, part) -> outline.set(name, shrink(part, room)));
    boolean lostContent = holdsData || !outline.equals(tree);

    JsonNode metadata = Json.tree(object.getMetadata());
    outline.set("metadata", shrink(metadata, SMALL_PART));
    if (!lostContent && outline.get("metadata").equals(metadata)) {
      return Optional.empty();
    }
    T kept = Json.read(outline, (Class<T>) object.getClass());
    kept.getMetadata().setResourceVersion(VERSION);
    if (custom && lostContent) {
      Unreadable.mark(kept, "the object is too large for the operator's cache");
    }
    return Optional.of(kept);
  }

  private static JsonNode shrink(JsonNode node, long room) {
    if (node.isTextual()) {
      int length = (int) Math.max(SHORT_TEXT, room);
      return node.asText().length() <= length
          ? node
          : TextNode.valueOf(node.asText().substring(0, length));
    }
    if (!node.isContainerNode() || weight(node) <= room) {
      return node;
    }
    return node.isArray() ? firstElements(node, room) : lightestEntries(node, room);
  }

  private static JsonNode firstElements(JsonNode list, long room) {
    ArrayNode kept = Json.object().arrayNode();
    long left = room;
    for (JsonNode element : list) {
      left -= weight(element);
      if (left < 0) {
        break;
      }
      kept.add(element);
    }
    return kept;
  }

  /**
   * Keeps our own keys first, then the lightest. Each entry gets an equal share of the room that is
   * left.
   */
  private static JsonNode lightestEntries(JsonNode object, long room) {
    List<Entry> entries =
        object
            .propertyStream()
            .filter(field -> field.getKey().length() <= LONGEST_KEY)
            .map(field -> new Entry(field.getKey(), field.getValue(), weight(field.getValue())))
            .sorted(Comparator.comparing(Entry::isForeign).thenComparingLong(Entry::weight))
            .limit(MOST_ENTRIES)
            .toList();
    ObjectNode kept = Json.object();
    long left = room;
    for (int index = 0; index < entries.size() && left > 0; index++) {
      Entry entry = entries.get(index);
      JsonNode value = shrink(entry.value(), left / (entries.size() - index));
      kept.set(entry.key(), value);
      left -= entry.key().length() + weight(value);
    }
    return kept;
  }

  private static long weight(JsonNode node) {
    long weight = JsonWeight.PER_VALUE + (node.isTextual() ? node.asText().length() : 0L);
    for (JsonNode child : node) {
      weight += weight(child);
    }
    return weight + node.propertyStream().mapToInt(field -> field.getKey().length()).sum();
  }
}
