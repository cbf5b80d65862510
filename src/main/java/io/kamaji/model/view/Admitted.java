package io.kamaji.model.view;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Required;
import io.kamaji.api.DataStore;
import io.kamaji.api.DataStoreSpec;
import io.kamaji.api.Json;
import io.kamaji.api.PatchOperation;
import io.kamaji.api.TenantControlPlane;
import io.kamaji.api.TenantSpec;
import io.kamaji.model.DeclaredDefaults;
import io.kamaji.model.Defaults;
import io.kamaji.model.InvalidField;
import io.kamaji.model.Tenant;
import io.kamaji.model.Text;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;

/** A manifest as the API server and the webhook would store it, without asking either. */
public final class Admitted {
  private Admitted() {}

  public static Tenant tenant(JsonNode manifest, String namespace) {
    ObjectNode tree = checked(manifest, TenantSpec.class);
    tree.withObjectProperty("metadata").putIfAbsent("namespace", Json.tree(namespace));
    tree.withObjectProperty("metadata").putIfAbsent("uid", Json.tree(new UUID(0, 0).toString()));
    for (PatchOperation patch :
        Defaults.patch(Json.read(tree.path("spec"), TenantSpec.class), Optional.of("default"))) {
      com.fasterxml.jackson.core.JsonPointer path =
          com.fasterxml.jackson.core.JsonPointer.compile(patch.path());
      tree.withObject(path.head()).set(path.last().getMatchingProperty(), patch.value());
    }
    return Tenant.of(Json.read(tree, TenantControlPlane.class));
  }

  public static DataStore dataStore(JsonNode manifest) {
    return Json.read(checked(manifest, DataStoreSpec.class), DataStore.class);
  }

  private static ObjectNode checked(JsonNode manifest, Class<?> specType) {
    ObjectNode tree = manifest.deepCopy();
    dropNulls(tree);
    if (!tree.at("/metadata/name").isTextual()) {
      throw new InvalidField("metadata.name", "is missing");
    }
    if (!tree.has("spec")) {
      throw new InvalidField("spec", "is missing");
    }
    DeclaredDefaults.fill(tree.path("spec"), specType);
    checkFields(tree.path("spec"), specType, "spec");
    try {
      Json.read(tree.path("spec"), specType);
    } catch (IllegalArgumentException e) {
      throw new InvalidField("spec: " + e.getMessage());
    }
    return tree;
  }

  private static void dropNulls(JsonNode tree) {
    if (tree instanceof ObjectNode object) {
      object.properties().removeIf(field -> field.getValue().isNull());
    }
    tree.forEach(Admitted::dropNulls);
  }

  private static void checkFields(JsonNode tree, Type type, String path) {
    if (type instanceof ParameterizedType list && tree.isArray()) {
      for (int i = 0; i < tree.size(); i++) {
        checkFields(tree.get(i), list.getActualTypeArguments()[0], path + "[" + i + "]");
      }
    } else if (type instanceof Class<?> plain && plain.isRecord() && tree.isObject()) {
      Set<String> unknown =
          tree.properties().stream()
              .map(Map.Entry::getKey)
              .collect(Collectors.toCollection(TreeSet::new));
      for (RecordComponent field : plain.getRecordComponents()) {
        String name =
            Optional.ofNullable(
                    field
                        .getAccessor()
                        .getAnnotation(com.fasterxml.jackson.annotation.JsonProperty.class))
                .flatMap(property -> Text.given(property.value()))
                .orElse(field.getName());
        if (!unknown.remove(name) && field.getAccessor().isAnnotationPresent(Required.class)) {
          throw new InvalidField(path + "." + name, "is missing");
        }
        checkFields(tree.path(name), field.getGenericType(), path + "." + name);
      }
      if (!unknown.isEmpty()) {
        throw new InvalidField(path + "." + unknown.iterator().next(), "is not a known field");
      }
    }
  }
}
