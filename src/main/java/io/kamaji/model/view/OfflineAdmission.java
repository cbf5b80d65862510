package io.kamaji.model.view;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.kamaji.api.PatchOperation;
import io.kamaji.api.capi.Cluster;
import io.kamaji.api.capi.ControlPlaneSpec;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.fleet.ClassSpec;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.config.SharedAddressDefaults;
import io.kamaji.config.SharedGateway;
import io.kamaji.json.DeclaredDefaults;
import io.kamaji.json.Json;
import io.kamaji.model.capi.ControlPlaneEndpoints;
import io.kamaji.model.capi.ControlPlaneRules;
import io.kamaji.model.capi.TenantPlan;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.fleet.ClassAccess;
import io.kamaji.model.fleet.ClassRules;
import io.kamaji.model.preflight.Preflight;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.validation.Defaults;
import io.kamaji.model.validation.SpecRules;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;

/** A manifest as the API server and the webhook would store it, without asking either. */
public final class OfflineAdmission {
  private static final String CLUSTER = "the Cluster's spec";

  private static final SharedAddressDefaults PLACEHOLDERS =
      new SharedAddressDefaults(
          SharedAddressDefaults.STOCK_IMAGE,
          Optional.of(
              new SharedGateway(
                  "shared.invalid",
                  "gateways",
                  "shared",
                  Optional.empty(),
                  443,
                  Map.of(),
                  Map.of())));

  private OfflineAdmission() {}

  public static Tenant tenant(JsonNode manifest, String namespace, List<TenantClass> classes) {
    ObjectNode exposed = manifest.deepCopy();
    Optional<TenantClass> tenantClass = classOf(exposed.at("/spec/className"), classes);
    if (exposed.path("spec").isObject()) {
      apply(Defaults.classAndExposure(exposed, tenantClass, /* sharedByDefault= */ true), exposed);
    }
    ObjectNode tree = created(checked(exposed, TenantSpec.class), namespace);
    Optional<String> store = tenantClass.isPresent() ? Optional.empty() : Optional.of("default");
    apply(Defaults.patch(Json.read(tree.path("spec"), TenantSpec.class), store), tree);
    TenantControlPlane written = Json.read(tree, TenantControlPlane.class);
    Tenant tenant =
        SpecRules.validate(
            tenantClass
                .map(found -> written.with(ClassAccess.firstBinding(found, Instant.EPOCH)))
                .orElse(written),
            PLACEHOLDERS);
    Preflight.check(Optional.empty(), tenant);
    return tenant;
  }

  /** The tenant that the provider would make. Without a Cluster, it has the default ranges. */
  public static Tenant tenantOf(
      JsonNode manifest, Optional<JsonNode> cluster, String namespace, List<TenantClass> classes) {
    KamajiControlPlane controlPlane =
        Json.read(
            created(checked(manifest, ControlPlaneSpec.class), namespace),
            KamajiControlPlane.class);
    ControlPlaneRules.check(Optional.empty(), controlPlane);
    Optional<Cluster.Spec> spec =
        cluster
            .map(found -> withoutNulls(found.path("spec"), CLUSTER))
            .map(tree -> bind(tree, Cluster.Spec.class, CLUSTER));
    Cluster owner = new Cluster(controlPlane.getMetadata(), spec.orElse(null));
    TenantPlan plan =
        TenantPlan.of(new ControlPlaneEndpoints(controlPlane, owner, Optional.empty()));
    return tenant(Json.tree(plan.wanted()), namespace, classes);
  }

  public static TenantClass tenantClass(JsonNode manifest) {
    TenantClass tenantClass = Json.read(checked(manifest, ClassSpec.class), TenantClass.class);
    ClassRules.check(tenantClass);
    return tenantClass;
  }

  /** Namespaces are not known here, so a class's selector is taken to match. */
  private static Optional<TenantClass> classOf(JsonNode className, List<TenantClass> classes) {
    if (!className.isTextual()) {
      return ClassAccess.newestDefault(classes.stream());
    }
    return Text.given(className.asText())
        .map(
            name ->
                classes.stream()
                    .filter(found -> found.getMetadata().getName().equals(name))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            new InvalidField(
                                "spec.className",
                                "TenantClass \"%1$s\" is not among the manifests; add the output of: kubectl get tenantclass %1$s -o yaml"
                                    .formatted(name))));
  }

  public static DataStore dataStore(JsonNode manifest) {
    return Json.read(checked(manifest, DataStoreSpec.class), DataStore.class);
  }

  private static void apply(List<PatchOperation> patches, ObjectNode tree) {
    for (PatchOperation patch : patches) {
      JsonPointer path = JsonPointer.compile(patch.path());
      ObjectNode parent = tree.withObject(path.head());
      String field = path.last().getMatchingProperty();
      if (patch.op() == PatchOperation.Op.REMOVE) {
        parent.remove(field);
      } else {
        parent.set(field, patch.value());
      }
    }
  }

  private static ObjectNode created(ObjectNode tree, String namespace) {
    tree.withObjectProperty("metadata").putIfAbsent("namespace", Json.tree(namespace));
    tree.withObjectProperty("metadata").putIfAbsent("uid", Json.tree(new UUID(0, 0).toString()));
    return tree;
  }

  /** The manifest's checked metadata and spec. A new object has no status, whatever it says. */
  private static ObjectNode checked(JsonNode manifest, Class<?> specType) {
    ObjectNode tree = Json.object();
    Stream.of("metadata", "spec")
        .filter(manifest::hasNonNull)
        .forEach(part -> tree.set(part, withoutNulls(manifest.get(part), part)));
    if (!tree.has("metadata")
        || Text.given(bind(tree.path("metadata"), ObjectMeta.class, "metadata").getName())
            .isEmpty()) {
      throw new InvalidField("metadata.name", "is missing");
    }
    if (!tree.has("spec")) {
      throw new InvalidField("spec", "is missing");
    }
    DeclaredDefaults.fill(tree.path("spec"), specType);
    checkFields(tree.path("spec"), specType, "spec");
    bind(tree.path("spec"), specType, "spec");
    return tree;
  }

  private static <T> T bind(JsonNode tree, Class<T> type, String path) {
    if (!tree.isObject()) {
      throw new InvalidField(path, "must be a map");
    }
    try {
      return Json.readExactly(tree, type);
    } catch (IllegalArgumentException e) {
      throw new InvalidField(path + "." + e.getMessage());
    }
  }

  private static JsonNode withoutNulls(JsonNode tree, String path) {
    JsonNode copy = tree.deepCopy();
    dropNulls(copy, path);
    return copy;
  }

  /** The API server takes a null field for a missing one, and refuses a null in a list. */
  private static void dropNulls(JsonNode tree, String path) {
    if (tree instanceof ObjectNode object) {
      object.properties().removeIf(field -> field.getValue().isNull());
      object.forEachEntry((name, value) -> dropNulls(value, path + "." + name));
    }
    for (int i = 0; tree.isArray() && i < tree.size(); i++) {
      if (tree.get(i).isNull()) {
        throw new InvalidField(path + "[" + i + "]", "is empty");
      }
      dropNulls(tree.get(i), path + "[" + i + "]");
    }
  }

  private static void checkFields(JsonNode tree, Type type, String path) {
    if (type instanceof ParameterizedType list && tree.isArray()) {
      for (int i = 0; i < tree.size(); i++) {
        checkFields(tree.get(i), list.getActualTypeArguments()[0], path + "[" + i + "]");
      }
    } else if (type instanceof Class<?> plain && plain.isRecord() && tree.isObject()) {
      Set<String> unknown = new TreeSet<>();
      tree.fieldNames().forEachRemaining(unknown::add);
      for (RecordComponent field : plain.getRecordComponents()) {
        String name =
            Optional.ofNullable(field.getAccessor().getAnnotation(JsonProperty.class))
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
