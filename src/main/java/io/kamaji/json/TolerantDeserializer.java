package io.kamaji.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.node.ContainerNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads a resource without any spec or status that does not fit; see {@link Unreadable}. */
final class TolerantDeserializer extends DelegatingDeserializer {
  private static final String SPEC = "spec";
  private static final List<String> SECTIONS = List.of(SPEC, "status");

  /** The nesting limit: far above any real value, and too low to overflow the stack. */
  private static final int MAX_DEPTH = 100;

  TolerantDeserializer(JsonDeserializer<?> strict) {
    super(strict);
  }

  @Override
  protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> strict) {
    return new TolerantDeserializer(strict);
  }

  @Override
  public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
    JsonNode tree = context.readTree(parser);
    if (handledType() == GenericKubernetesResource.class) {
      // The limit is higher than for typed resources, so that one converted from this is still
      // found too deep and marked.
      cutBelow(tree, 2 * MAX_DEPTH);
      return readStrictly(tree, parser, context);
    }
    List<String> faults = new ArrayList<>();
    for (String section : SECTIONS) {
      if (cutBelow(tree.path(section), MAX_DEPTH)) {
        faults.add(section + ": is nested too deeply");
        ((ObjectNode) tree).remove(section);
      }
    }
    while (true) {
      try {
        HasMetadata resource = (HasMetadata) readStrictly(tree, parser, context);
        faults.stream().findFirst().ifPresent(first -> Unreadable.mark(resource, first));
        return resource;
      } catch (JsonMappingException e) {
        ReadFault fault = new ReadFault(e);
        List<String> path = fault.path();
        if (!remove(tree, path)) {
          throw e;
        }
        // Jackson's own message may quote the value, which may be a password.
        faults.add(
            String.join(".", path)
                + (fault.isOverflow()
                    ? ": is too large a number"
                    : ": has a value that this release does not know"));
      }
    }
  }

  private Object readStrictly(JsonNode tree, JsonParser source, DeserializationContext context)
      throws IOException {
    try (JsonParser replay = tree.traverse(source.getCodec())) {
      replay.nextToken();
      return getDelegatee().deserialize(replay, context);
    }
  }

  /** Removes the faulty part, and returns whether there was one to remove. */
  private boolean remove(JsonNode tree, List<String> path) {
    if (path.isEmpty() || !SECTIONS.contains(path.get(0))) {
      return false;
    }
    if (Unreadable.KeepsOtherFields.class.isAssignableFrom(handledType())
        && path.size() > 1
        && path.get(0).equals(SPEC)
        && tree.get(SPEC) instanceof ObjectNode spec
        && spec.remove(path.get(1)) != null) {
      return true;
    }
    return ((ObjectNode) tree).remove(path.get(0)) != null;
  }

  /** Empties every map and list at this depth, and returns whether there were any. */
  private static boolean cutBelow(JsonNode node, int depth) {
    if (depth == 0 && node instanceof ContainerNode<?> container) {
      container.removeAll();
      return true;
    }
    boolean cut = false;
    for (JsonNode child : node) {
      cut |= cutBelow(child, depth - 1);
    }
    return cut;
  }
}
