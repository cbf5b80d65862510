package io.kamaji.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.limit.JsonWeight;
import java.io.IOException;
import java.util.stream.Stream;

/** The JSON form of resources and of the documents inside them. */
public final class Json {
  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          .addModule(Reflected.guard())
          .addModule(Unreadable.module())
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
          .build();

  private Json() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  /** The JSON pointer of a dotted path, such as {@code spec.replicas}. */
  public static String pointer(String path) {
    return "/" + path.replace('.', '/');
  }

  public static JsonNode tree(Object value) {
    return MAPPER.valueToTree(value);
  }

  public static String write(Object value) {
    return tree(value).toString();
  }

  /** Estimates a value's memory as {@link JsonWeight} does, without building a tree or a string. */
  public static long weight(Object value) {
    JsonWeight weight = new JsonWeight();
    try {
      MAPPER.writeValue(weight, value);
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
    return weight.bytes();
  }

  /** The same text for equal trees, whatever the order of their keys. */
  public static String writeSorted(JsonNode tree) {
    try {
      return MAPPER.writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED).writeValueAsString(tree);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  public static JsonNode parse(String text) {
    try {
      return MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("not JSON: " + e.getOriginalMessage(), e);
    }
  }

  /** Reads back what {@link #write} gave, without a tree in between. */
  public static <T> T readOwn(String text, Class<T> type) {
    try {
      return MAPPER.readValue(text, type);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Binds a tree, or throws {@link IllegalArgumentException} with the path of the bad field. */
  public static <T> T read(JsonNode tree, Class<T> type) {
    return read(MAPPER, tree, type);
  }

  /**
   * Like {@link #read}, but converts nothing, such as a number to a string. For a tree that no API
   * server has validated.
   */
  public static <T> T readExactly(JsonNode tree, Class<T> type) {
    return read(Exact.MAPPER, tree, type);
  }

  private static <T> T read(ObjectMapper mapper, JsonNode tree, Class<T> type) {
    try {
      return mapper.treeToValue(tree, type);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(new ReadFault(e).describe(), e);
    }
  }

  private static final class Exact {
    static final ObjectMapper MAPPER =
        Json.MAPPER
            .rebuild()
            .withCoercionConfigDefaults(
                config ->
                    Stream.of(CoercionInputShape.values())
                        .forEach(shape -> config.setCoercion(shape, CoercionAction.Fail)))
            .build();
  }
}
