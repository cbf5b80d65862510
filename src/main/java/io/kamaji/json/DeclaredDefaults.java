package io.kamaji.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Default;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;

/** Applies the CRD's defaults to a tree, so that a spec can be checked before it is written. */
public final class DeclaredDefaults {
  private DeclaredDefaults() {}

  public static void fill(JsonNode tree, Type type) {
    if (type instanceof ParameterizedType list && tree.isArray()) {
      tree.forEach(item -> fill(item, list.getActualTypeArguments()[0]));
    } else if (type instanceof Class<?> plain
        && plain.isRecord()
        && tree instanceof ObjectNode object) {
      for (RecordComponent field : plain.getRecordComponents()) {
        Default declared = field.getAccessor().getAnnotation(Default.class);
        if (declared != null && !object.has(field.getName())) {
          boolean text = field.getType() == String.class || field.getType().isEnum();
          object.set(
              field.getName(), text ? Json.tree(declared.value()) : Json.parse(declared.value()));
        }
        fill(object.path(field.getName()), field.getGenericType());
      }
    }
  }
}
