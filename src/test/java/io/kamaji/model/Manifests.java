package io.kamaji.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.kamaji.api.CrdFiles;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.json.Yaml;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.guest.GuestObjects;
import io.kamaji.model.guest.WriteLimits;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.validation.SpecRules;
import io.kamaji.model.workload.PodInputs;
import io.kamaji.value.GuestPlan;
import io.kamaji.value.HostPort;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tenants as the API server would store them: a plain manifest, edits on top, the CRD's defaults.
 */
public final class Manifests {
  public static final Instant NOW = Instant.parse("2030-01-02T03:04:05Z");
  public static final Endpoint ENDPOINT =
      new Endpoint(
          new HostPort("192.0.2.1", 6443),
          new HostPort("192.0.2.1", 6443),
          new HostPort("192.0.2.1", 6443));

  public static final PodInputs BLANK_INPUTS = PodInputs.blank(DataStoreSpec.Kind.etcd);

  private static final String PLAIN =
      """
      metadata: {name: alpha, namespace: team, uid: 11111111-2222-3333-4444-555555555555, generation: 1}
      spec:
        dataStore: default
        controlPlane: {service: {serviceType: ClusterIP}}
        kubernetes: {version: v1.34.3}
      """;
  private static final JsonNode SCHEMA = schema(TenantControlPlane.class);

  private Manifests() {}

  /** The plain tenant with each YAML edit merged over it; a null removes a field. */
  public static TenantControlPlane resource(String... edits) {
    return Json.read(tree(edits), TenantControlPlane.class);
  }

  public static DataStore dataStore(String name, DataStoreSpec.Kind kind) {
    return Json.read(
        yaml(
            "{metadata: {name: %s}, spec: {driver: %s, endpoints: ['%s:1']}}"
                .formatted(name, kind, name)),
        DataStore.class);
  }

  public static ObjectNode tree(String... edits) {
    return stored(SCHEMA, PLAIN, edits);
  }

  public static ObjectNode stored(JsonNode schema, String plain, String... edits) {
    ObjectNode tree = (ObjectNode) yaml(plain);
    Arrays.stream(edits).forEach(edit -> merge(tree, yaml(edit)));
    fillDefaults(tree, schema);
    return tree;
  }

  /**
   * The pointers of a type's fields, down to the types of Kubernetes itself, which are copied
   * whole.
   */
  public static Stream<String> fieldsOf(Type type, String path) {
    if (type instanceof Class<?> plain && plain.isRecord()) {
      return Arrays.stream(plain.getRecordComponents())
          .flatMap(field -> fieldsOf(field.getGenericType(), path + "/" + field.getName()));
    }
    return type instanceof ParameterizedType list
            && list.getActualTypeArguments()[0] instanceof Class<?> item
            && item.isRecord()
        ? fieldsOf(item, path + "/0")
        : Stream.of(path);
  }

  public static Tenant tenant(String... edits) {
    return SpecRules.validate(resource(edits));
  }

  /** With the cluster IP 192.0.2.1. */
  public static Endpoint endpoint(Tenant tenant) {
    return Endpoint.of(
        tenant, new ServiceBuilder().withNewSpec().withClusterIPs("192.0.2.1").endSpec().build());
  }

  public static GuestPlan plan(Tenant tenant) {
    return GuestObjects.plan(
        tenant,
        endpoint(tenant),
        "ca",
        List.of(new HostPort("etcd", 2379)),
        new WriteLimits.Callback(new HostPort("webhook.system.svc", 443), "ca"),
        false);
  }

  /** An edit of the part of the spec at a dotted path. */
  public static String spec(String path, String value) {
    List<String> keys = List.of(("spec." + path).split("\\.", -1));
    return keys.stream().map(key -> "{" + key + ": ").collect(Collectors.joining())
        + value
        + "}".repeat(keys.size());
  }

  public static JsonNode yaml(String text) {
    return Yaml.read(text, JsonNode.class).orElseThrow(() -> new IllegalArgumentException(text));
  }

  public static <T> T object(String text, Class<T> type) {
    return new KubernetesSerialization().convertValue(yaml(text), type);
  }

  /** A pod of the tenant whose API server, of this version, is in the given container state. */
  public static Pod pod(String version, String state) {
    return object(
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: alpha-1, namespace: team}
        spec: {containers: [{name: kube-apiserver, image: "registry.k8s.io/kube-apiserver:%1$s"}]}
        status:
          phase: Running
          containerStatuses: [{name: kube-apiserver, image: "registry.k8s.io/kube-apiserver:%1$s", %2$s}]
        """
            .formatted(version, state),
        Pod.class);
  }

  private static void merge(ObjectNode target, JsonNode edit) {
    edit.forEachEntry(
        (key, value) -> {
          if (value.isNull()) {
            target.remove(key);
          } else if (value.isObject() && target.path(key).isObject()) {
            merge(target.withObjectProperty(key), value);
          } else {
            target.set(key, value);
          }
        });
  }

  private static void fillDefaults(JsonNode value, JsonNode schema) {
    if (value instanceof ObjectNode object) {
      schema
          .path("properties")
          .forEachEntry(
              (key, property) -> {
                if (!object.has(key) && property.has("default")) {
                  object.set(key, property.get("default").deepCopy());
                }
                fillDefaults(object.path(key), property);
              });
    } else {
      value.forEach(item -> fillDefaults(item, schema.path("items")));
    }
  }

  public static JsonNode schema(Class<? extends HasMetadata> type) {
    try {
      return yaml(Files.readString(CrdFiles.FOLDERS.get(0).resolve(CrdFiles.fileName(type))))
          .at("/spec/versions/0/schema/openAPIV3Schema");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
