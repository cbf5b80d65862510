package io.kamaji.model.validation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.limit.OneLine;
import io.kamaji.model.condition.InvalidField;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * Limits the size of a spec, so that no one object can use up the operator's time or memory. It
 * works on the JSON tree, so it fits tenants and control planes, and runs before any rendering.
 */
public final class SizeLimits {
  private static final int LONGEST_PATH = 200;

  private enum Limit {
    ENTRIES(500, "entries"),
    TEXT(65_536, "characters"),
    /**
     * For certSANs: the operator dials each tenant, and the JDK refuses a handshake over 32 KiB.
     */
    NAMES(16_384, "characters in all"),
    /** Rendering and comparing take time for each value, however short it is. */
    VALUES(4_000, "values"),
    SPEC(98_304, "bytes as JSON");

    final int most;
    final String unit;

    Limit(int most, String unit) {
      this.most = most;
      this.unit = unit;
    }

    String exceededBy(int size) {
      return "has %d %s, and the limit is %d".formatted(size, unit, most);
    }
  }

  private record Excess(String path, Limit limit) {}

  private SizeLimits() {}

  /** A stored spec that is over a limit may stay or shrink, so that it can still be edited. */
  public static void check(JsonNode before, JsonNode spec) {
    // The totals come first, because they bound the work of checking every part.
    checkTotal(Limit.SPEC, SizeLimits::bytes, before, spec);
    checkTotal(Limit.VALUES, SizeLimits::values, before, spec);
    Map<Excess, Integer> stored = excesses(before);
    for (Map.Entry<Excess, Integer> found : excesses(spec).entrySet()) {
      Excess excess = found.getKey();
      if (found.getValue() > stored.getOrDefault(excess, 0)) {
        throw new InvalidField(
            OneLine.of(excess.path(), LONGEST_PATH), excess.limit().exceededBy(found.getValue()));
      }
    }
  }

  private static void checkTotal(
      Limit limit, ToIntFunction<JsonNode> measure, JsonNode before, JsonNode spec) {
    int size = measure.applyAsInt(spec);
    int stored = measure.applyAsInt(before);
    // A new version or replica count can lengthen a spec a little.
    int slack = limit == Limit.SPEC ? 256 : 16;
    if (size > (stored > limit.most ? stored + slack : limit.most)) {
      throw new InvalidField(
          "spec",
          limit.exceededBy(size)
              + "; its largest part is "
              + OneLine.of(largestPart(spec, measure), LONGEST_PATH));
    }
  }

  /** The path of the largest field, followed down while one child holds half of its parent. */
  private static String largestPart(JsonNode spec, ToIntFunction<JsonNode> measure) {
    StringBuilder path = new StringBuilder("spec");
    JsonNode part = spec;
    for (int depth = 0; depth < 6 && part.isObject() && !part.isEmpty(); depth++) {
      Map.Entry<String, Integer> largest =
          part.propertyStream()
              .map(field -> Map.entry(field.getKey(), measure.applyAsInt(field.getValue())))
              .max(Map.Entry.comparingByValue())
              .orElseThrow();
      if (depth > 0 && 2L * largest.getValue() < measure.applyAsInt(part)) {
        break;
      }
      path.append('.').append(largest.getKey());
      part = part.path(largest.getKey());
    }
    return path.toString();
  }

  private static int bytes(JsonNode node) {
    return node.toString().getBytes(UTF_8).length;
  }

  private static int values(JsonNode node) {
    int count = 1;
    for (JsonNode child : node) {
      count += values(child);
    }
    return count;
  }

  private static Map<Excess, Integer> excesses(JsonNode spec) {
    Map<Excess, Integer> found = new LinkedHashMap<>();
    walk("spec", spec, found);
    return found;
  }

  private static void walk(String path, JsonNode node, Map<Excess, Integer> found) {
    note(path, Limit.ENTRIES, node.size(), found);
    note(path, Limit.TEXT, node.asText().length(), found);
    if (path.endsWith(".certSANs")) {
      int length = node.valueStream().mapToInt(name -> name.asText().length()).sum();
      note(path, Limit.NAMES, length, found);
    }
    node.forEachEntry((key, value) -> walk(path + "." + key, value, found));
    for (int index = 0; node.isArray() && index < node.size(); index++) {
      walk(path + "[" + index + "]", node.get(index), found);
    }
  }

  private static void note(String path, Limit limit, int size, Map<Excess, Integer> found) {
    if (size > limit.most) {
      found.put(new Excess(path, limit), size);
    }
  }
}
