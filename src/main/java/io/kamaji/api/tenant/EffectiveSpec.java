package io.kamaji.api.tenant;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.json.DeclaredDefaults;
import io.kamaji.json.Json;
import io.kamaji.json.MergePatch;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Lays a tenant's own spec over the template of its class. Our own sections and maps are merged
 * field by field. A list, or a value of one of Kubernetes' types, is taken whole from one side.
 */
final class EffectiveSpec {
  /** Sections whose fields make sense only together. */
  private static final Set<Type> WHOLE = Set.of(Oidc.class, Sleep.Schedule.class);

  private static final String SERVICE_TYPE = "/controlPlane/service/serviceType";
  private static final String MANIFESTS = "/addons/manifests";
  private static final String FLAGS = "/controlPlane/deployment/extraArgs";
  private static final Pattern RELEASE = Pattern.compile("v?([0-9]+\\.[0-9]+)\\.([0-9]{1,6})");

  private EffectiveSpec() {}

  static TenantSpec of(TenantSpec written, ClassTemplate template) {
    JsonNode own = Json.tree(written);
    ObjectNode given = (ObjectNode) Json.tree(template);
    String classesType = serviceType(given);
    if (!own.at(SERVICE_TYPE).isMissingNode()) {
      given.withObjectProperty("controlPlane").remove("sharedAddress");
    }
    // A Service's settings, such as what keeps a load balancer private, are meant for its type.
    if (!own.at(SERVICE_TYPE).asText(classesType).equals(classesType)) {
      given.withObjectProperty("controlPlane").remove("service");
    }
    // A tenant's entry turns the log on even if it is empty.
    if (own.has("audit")) {
      MergePatch.put(given, "/audit/enabled", MissingNode.getInstance());
    }
    ObjectNode spec = (ObjectNode) merge(given, own, TenantSpec.class, Json.object());
    MergePatch.put(spec, SERVICE_TYPE, Json.tree(serviceType(spec)));
    MergePatch.put(
        spec,
        MANIFESTS,
        joined(given.at(MANIFESTS), own.at(MANIFESTS), entry -> entry.path("name").asText()));
    given
        .at(FLAGS)
        .forEachEntry(
            (program, flags) ->
                MergePatch.put(
                    spec,
                    FLAGS + "/" + program,
                    joined(
                        flags,
                        own.at(FLAGS).path(program),
                        flag -> flag.asText().split("=", 2)[0])));
    if (own.at("/kubernetes/followPatchRelease").asBoolean()) {
      String version =
          patchRelease(own.at("/kubernetes/version").asText(), template.patchReleases());
      MergePatch.put(spec, "/kubernetes/version", Json.tree(version));
    }
    return Json.read(spec, TenantSpec.class);
  }

  private static String serviceType(JsonNode spec) {
    boolean shared = spec.at("/controlPlane/sharedAddress").isObject();
    return spec.at(SERVICE_TYPE).asText(shared ? "ClusterIP" : "LoadBalancer");
  }

  /** The API server fills in defaults, so a value that equals its default counts as unset. */
  private static JsonNode merge(JsonNode given, JsonNode own, Type type, JsonNode byDefault) {
    if (given.isMissingNode() || own.isMissingNode()) {
      return given.isMissingNode() ? own : given;
    }
    if (type instanceof Class<?> section && section.isRecord() && !WHOLE.contains(type)) {
      return mergeFields(given, own, section, byDefault);
    }
    if (type instanceof ParameterizedType generic && generic.getRawType().equals(Map.class)) {
      return ((ObjectNode) given).deepCopy().setAll((ObjectNode) own);
    }
    return own.equals(byDefault) ? given : own;
  }

  private static ObjectNode mergeFields(
      JsonNode given, JsonNode own, Class<?> section, JsonNode byDefault) {
    JsonNode defaults = byDefault.isObject() ? byDefault.deepCopy() : Json.object();
    DeclaredDefaults.fill(defaults, section);
    ObjectNode merged = Json.object();
    for (RecordComponent field : section.getRecordComponents()) {
      String name = field.getName();
      JsonNode value =
          merge(given.path(name), own.path(name), field.getGenericType(), defaults.path(name));
      if (!value.isMissingNode()) {
        merged.set(name, value);
      }
    }
    return merged;
  }

  /** A tenant's add-ons and flags join those of its class, and replace any of the same name. */
  private static JsonNode joined(JsonNode given, JsonNode own, Function<JsonNode, String> name) {
    List<String> replaced = own.valueStream().map(name).toList();
    return Json.tree(
        Stream.concat(
                given.valueStream().filter(entry -> !replaced.contains(name.apply(entry))),
                own.valueStream())
            .toList());
  }

  private static String patchRelease(String version, List<String> releases) {
    Matcher own = RELEASE.matcher(version.strip());
    for (String release : releases) {
      Matcher offered = RELEASE.matcher(release.strip());
      if (own.matches()
          && offered.matches()
          && offered.group(1).equals(own.group(1))
          && Integer.parseInt(offered.group(2)) > Integer.parseInt(own.group(2))) {
        return release.strip();
      }
    }
    return version;
  }
}
