package io.kamaji.it.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.json.Json;
import io.kamaji.value.HostPort;
import io.kamaji.value.SecretData;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Manifests as trees, so that a test can send what the operator's own types could not hold. */
public final class Manifests {
  private static final YAMLMapper YAML = new YAMLMapper();

  private Manifests() {}

  public static JsonNode yaml(String text) {
    return TestHost.unchecked(() -> YAML.readTree(text));
  }

  /** The manifest after a JSON merge patch. */
  public static ObjectNode merged(JsonNode manifest, JsonNode patch) {
    ObjectNode result = manifest instanceof ObjectNode object ? object.deepCopy() : Json.object();
    patch.forEachEntry(
        (key, value) -> {
          if (value.isNull()) {
            result.remove(key);
          } else {
            result.set(key, value.isObject() ? merged(result.path(key), value) : value);
          }
        });
    return result;
  }

  public static ObjectNode merged(JsonNode manifest, String patch) {
    return merged(manifest, yaml(patch));
  }

  /** The fields of the tree that the shape names, with null for those that it lacks. */
  public static JsonNode partOf(JsonNode tree, JsonNode shape) {
    if (!shape.isObject()) {
      return tree.isMissingNode() ? NullNode.getInstance() : tree;
    }
    ObjectNode part = Json.object();
    shape.forEachEntry((key, inner) -> part.set(key, partOf(tree.path(key), inner)));
    return part;
  }

  public static ObjectNode tenant(String name) {
    return tenant(name, "{}");
  }

  /** The least that a tenant needs, with these changes to its spec. */
  public static ObjectNode tenant(String name, String spec) {
    String manifest =
        """
        apiVersion: kamaji.clastix.io/v1alpha1
        kind: TenantControlPlane
        metadata: {name: %s}
        spec:
          controlPlane: {deployment: {replicas: 1}, service: {serviceType: ClusterIP}}
          kubernetes: {version: v1.33.4}
          networkProfile: {port: 6443}
        """
            .formatted(name);
    return merged(yaml(manifest), "{spec: " + spec + "}");
  }

  /** A class for every namespace, with these changes to its spec. */
  public static ObjectNode tenantClass(String name, String spec) {
    String manifest =
        """
        apiVersion: kamaji.clastix.io/v1alpha1
        kind: TenantClass
        metadata: {name: %s}
        spec:
          namespaceSelector: {}
          template: {controlPlane: {service: {serviceType: ClusterIP}}}
        """
            .formatted(name);
    return merged(yaml(manifest), "{spec: " + spec + "}");
  }

  /** A KamajiControlPlane that needs no load balancer, with these changes to its spec. */
  public static ObjectNode controlPlane(String apiVersion, String name, String spec) {
    String manifest =
        """
        apiVersion: controlplane.cluster.x-k8s.io/%s
        kind: KamajiControlPlane
        metadata: {name: %s}
        spec: {version: v1.33.4, replicas: 1, network: {serviceType: ClusterIP}}
        """
            .formatted(apiVersion, name);
    return merged(yaml(manifest), "{spec: " + spec + "}");
  }

  /**
   * An etcd DataStore whose keys are in a Secret that holds {@link #storeKeys}. It is marked as
   * trusted, since the namespaces of all test classes share one old etcd.
   */
  public static ObjectNode dataStore(
      String name, String namespace, String secret, List<HostPort> endpoints) {
    Function<String, String> key =
        path ->
            "{secretReference: {namespace: %s, name: %s, keyPath: %s}}"
                .formatted(namespace, secret, path);
    return (ObjectNode)
        yaml(
            """
            apiVersion: kamaji.clastix.io/v1alpha1
            kind: DataStore
            metadata: {name: %s, annotations: {kamaji.clastix.io/shared-by-trusted-parties: 'true'}}
            spec:
              driver: etcd
              endpoints: %s
              tlsConfig:
                certificateAuthority: {certificate: %s, privateKey: %s}
                clientCertificate: {certificate: %s, privateKey: %s}
            """
                .formatted(
                    name,
                    Json.write(endpoints.stream().map(HostPort::toString).toList()),
                    key.apply("ca.crt"),
                    key.apply("ca.key"),
                    key.apply("root.crt"),
                    key.apply("root.key")));
  }

  /** A Lease that never runs out. */
  public static JsonNode foreignLease(String name, String holder) {
    return yaml(
        """
        metadata: {name: %s}
        spec:
          holderIdentity: %s
          leaseDurationSeconds: 15
          leaseTransitions: 0
          acquireTime: "2999-01-01T00:00:00.000000Z"
          renewTime: "2999-01-01T00:00:00.000000Z"
        """
            .formatted(name, holder));
  }

  /** A merge patch that gives an object this one owner. */
  public static JsonNode ownedBy(JsonNode owner, boolean controller) {
    return yaml(
        """
        metadata:
          ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %s, controller: %s}]
        """
            .formatted(
                owner.path("apiVersion"),
                owner.path("kind"),
                owner.at("/metadata/name"),
                owner.at("/metadata/uid"),
                controller));
  }

  public static SecretData storeKeys() {
    return Certificates.asData("ca", Etcd.CA)
        .with("root.crt", Etcd.ROOT.certificatePem())
        .with("root.key", Etcd.ROOT.keyPem());
  }

  public static ObjectNode secret(String name, SecretData data) {
    return merged(yaml("{metadata: {name: " + name + "}}"), dataPatch(data));
  }

  public static JsonNode dataPatch(SecretData data) {
    return Json.tree(Map.of("data", data.encoded()));
  }

  public static SecretData dataOf(JsonNode secret) {
    return SecretData.of(Json.read(secret, Secret.class));
  }

  /** What a backup tool keeps of an object: no UID, owner or status. */
  public static ObjectNode backupOf(JsonNode object) {
    return merged(
        object,
        "{status: null, metadata: {uid: null, resourceVersion: null, generation: null,"
            + " creationTimestamp: null, ownerReferences: null, managedFields: null}}");
  }

  public static String nameOf(JsonNode object) {
    return object.at("/metadata/name").asText();
  }

  public static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  public static JsonNode condition(JsonNode object, String type) {
    return object
        .at("/status/conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asText().equals(type))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }
}
