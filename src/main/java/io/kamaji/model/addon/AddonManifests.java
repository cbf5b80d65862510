package io.kamaji.model.addon;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.kamaji.api.Labels;
import io.kamaji.api.tenant.Addons;
import io.kamaji.json.Json;
import io.kamaji.json.YamlDocuments;
import io.kamaji.model.condition.Blocked;
import io.kamaji.value.addon.AddonObject;
import io.kamaji.value.addon.AddonRef;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Parses the manifests of a tenant's add-ons. One fault refuses them all, so that nothing is pruned
 * for it.
 */
public final class AddonManifests {
  private static final int MOST_OBJECTS = 500;
  private static final int MOST_CHARACTERS = 4 << 20;

  /** What others need comes first, and what could deny the others' writes last. */
  private static final Map<String, Integer> RANKS =
      Map.ofEntries(
          Map.entry("CustomResourceDefinition", -3),
          Map.entry("Namespace", -2),
          Map.entry("ServiceAccount", -1),
          Map.entry("PriorityClass", -1),
          Map.entry("ConfigMap", -1),
          Map.entry("Secret", -1),
          Map.entry("APIService", 1),
          Map.entry("MutatingWebhookConfiguration", 2),
          Map.entry("ValidatingWebhookConfiguration", 2),
          Map.entry("ValidatingAdmissionPolicyBinding", 2));

  /** Most objects are the same in every tenant of a class. */
  private static final Interner<String> BODIES = Interners.newWeakInterner();

  private AddonManifests() {}

  /** The objects in the order of their writes. Throws {@link Blocked}. */
  public static List<AddonObject> parse(List<AddonSource> sources, AddonVariables variables) {
    Map<String, AddonObject> objects = new LinkedHashMap<>();
    long characters = 0;
    for (AddonSource source : sources) {
      int before = objects.size();
      for (Map.Entry<String, String> file : source.files().get().entrySet()) {
        try {
          for (JsonNode manifest : YamlDocuments.read(file.getValue().getBytes(UTF_8))) {
            AddonObject object = object(source.entry(), cleaned(manifest, variables));
            characters += object.body().length();
            if (objects.put(object.ref().identity(), object) != null) {
              throw new IllegalArgumentException(
                  "has %s %s, which another manifest has too"
                      .formatted(object.ref().kind(), object.ref().name()));
            }
            if (objects.size() > MOST_OBJECTS || characters > MOST_CHARACTERS) {
              throw new IllegalArgumentException(
                  "takes the tenant's add-ons over their limit of 500 objects and 4 MiB");
            }
          }
        } catch (YamlDocuments.Malformed | IllegalArgumentException e) {
          throw invalid(source, "entry " + file.getKey() + " " + e.getMessage());
        }
      }
      if (objects.size() == before) {
        throw invalid(
            source, "it holds no manifest. To delete its objects, take the add-on out of the list");
      }
    }
    return objects.values().stream()
        .sorted(Comparator.comparing(object -> RANKS.getOrDefault(object.ref().kind(), 0)))
        .toList();
  }

  private static Blocked invalid(AddonSource source, String cause) {
    return new Blocked(
        AddonVerdicts.INVALID, "Add-on " + source.entry().name() + ": " + cause + ".");
  }

  private static AddonObject object(Addons.Manifest entry, JsonNode manifest) {
    AddonRef ref =
        new AddonRef(
            manifest.path("apiVersion").asText(),
            manifest.path("kind").asText(),
            manifest.at("/metadata/namespace").asText(),
            manifest.at("/metadata/name").asText(),
            entry.policy() == Addons.Policy.Once);
    Optional<String> fault =
        ref.faultyField()
            .or(
                () ->
                    Stream.of("labels", "annotations")
                        .filter(
                            field ->
                                !manifest.path("metadata").path(field).isObject()
                                    && manifest.path("metadata").has(field))
                        .map(field -> "metadata." + field)
                        .findFirst());
    if (fault.isPresent()) {
      throw new IllegalArgumentException(
          "has a manifest whose " + fault.get() + " is missing or not valid");
    }
    ObjectNode body = ((ObjectNode) manifest).without("status");
    // A manifest that was saved from a cluster has fields that only that cluster could set.
    body.withObjectProperty("metadata").retain("name", "labels", "annotations", "finalizers");
    body.withObject("/metadata/labels")
        .put(Labels.PROJECT, Labels.PROJECT_VALUE)
        .put(Labels.ADDON, entry.name());
    boolean isSecret = ref.groupKind().equals("/Secret");
    if (isSecret) {
      // An API server never returns stringData, so it would look like drift.
      body.path("stringData")
          .forEachEntry(
              (key, text) ->
                  body.withObjectProperty("data")
                      .put(key, Base64.getEncoder().encodeToString(text.asText().getBytes(UTF_8))));
      body.remove("stringData");
    }
    if (body.has("aggregationRule")) {
      // The controller manager fills these in.
      body.remove("rules");
    }
    return new AddonObject(ref, BODIES.intern(body.toString()), isSecret || entry.secret() != null);
  }

  /** Expands the variables, and drops null fields, which an API server takes for absent ones. */
  private static JsonNode cleaned(JsonNode node, AddonVariables variables) {
    if (node.isObject()) {
      ObjectNode copy = Json.object();
      node.propertyStream()
          .filter(field -> !field.getValue().isNull())
          .forEach(field -> copy.set(field.getKey(), cleaned(field.getValue(), variables)));
      return copy;
    }
    if (node.isArray()) {
      return Json.object()
          .arrayNode()
          .addAll(node.valueStream().map(item -> cleaned(item, variables)).toList());
    }
    return node.isTextual() ? TextNode.valueOf(variables.expand(node.asText())) : node;
  }
}
