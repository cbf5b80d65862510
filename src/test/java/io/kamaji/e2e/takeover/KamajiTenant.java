package io.kamaji.e2e.takeover;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** The tenant {@code alpha}, built as Kamaji builds it: the same objects, by the same requests. */
final class KamajiTenant implements AutoCloseable {
  private static final String AS_KAMAJI = "--field-manager=kamaji";

  /** Kamaji applies these, and creates all else. */
  private static final Set<String> APPLIED =
      Set.of("Service/kube-dns", "Deployment/coredns", "DaemonSet/kube-proxy");

  final String namespace = "e2e-" + UUID.randomUUID().toString().substring(0, 8);
  final Kubectl host = MANAGEMENT.in(namespace);
  final Tenant resource = new Tenant(host, "alpha");
  final String uid;
  private final Map<String, String> words = new HashMap<>();

  /** Creates only the resource. That comes before the release, whose webhooks nobody answers. */
  KamajiTenant() {
    MANAGEMENT.run("create", "namespace", namespace);
    host.create(read("tenant.yaml").get(0)).output();
    host.run(
        "patch",
        "tcp/alpha",
        AS_KAMAJI,
        "--type=merge",
        "--patch=metadata: {finalizers: [finalizer.kamaji.clastix.io,"
            + " finalizer.kamaji.clastix.io/soot]}");
    uid = resource.field("/metadata/uid");
  }

  /** Returns once the tenant serves, with its add-ons in place. */
  void provision(OldEtcd etcd) {
    Command etcdctl = etcd.etcdctl();
    etcdctl.run("user", "add", uid, "--no-password");
    etcdctl.run("role", "add", uid);
    String end = etcd.mode == OldEtcd.Mode.SINGLE_CHART ? "\\0" : "/" + uid + "0";
    etcdctl.run("role", "grant-permission", uid, "readwrite", "/" + uid + "/", end);
    etcdctl.run("user", "grant-role", uid, uid);

    KamajiSecrets secrets = new KamajiSecrets(namespace, uid, etcd.ca);
    words.put("_UID_", uid);
    words.put("_NAMESPACE_", namespace);
    words.put("_ETCD_SERVERS_", String.join(",", etcd.urls()));
    words.put("_ETCD_", etcd.endpoints().get(0));
    words.put("_CA_", KamajiSecrets.base64(secrets.ca.certificate()));
    createHostObjects(secrets);
    host.run("rollout", "status", "deployment/alpha", "--timeout=8m");
    createGuestObjects(Kubectl.of(host.secretFile("alpha-admin-kubeconfig", "super-admin.conf")));
    host.run(
        "patch",
        "tcp/alpha",
        AS_KAMAJI,
        "--subresource=status",
        "--type=merge",
        "--patch=" + read("tenant-status.yaml").get(0));
  }

  /** For after the release is gone, when no webhook and no operator is left. */
  @Override
  public void close() {
    for (String object : host.names("tcp,secrets")) {
      host.run("patch", object, "--type=merge", "--patch=metadata: {finalizers: null}");
    }
    MANAGEMENT.run("delete", "namespace", namespace, "--timeout=5m");
  }

  private void createHostObjects(KamajiSecrets secrets) {
    List<OwnerReference> owner =
        owner("kamaji.clastix.io/v1alpha1", "TenantControlPlane", "alpha", uid);
    for (Secret secret : secrets.all) {
      String component = secret.getMetadata().getName().substring("alpha-".length());
      words.put("_SUM_" + component + "_", KamajiSecrets.checksum(secret.getStringData()));
      words.put(
          "_OPAQUE_" + component + "_",
          secret.getMetadata().getAnnotations().get(KamajiSecrets.CHECKSUM));
      secret.getMetadata().setOwnerReferences(owner);
      create(host, Json.tree(secret));
    }
    for (JsonNode object : read("host.yaml")) {
      ObjectNode metadata = object.withObject("/metadata");
      metadata.set("ownerReferences", Json.tree(owner));
      if (object.has("data")) {
        Map<String, String> data = new HashMap<>();
        object.get("data").forEachEntry((key, value) -> data.put(key, value.asText()));
        String sum = KamajiSecrets.checksum(data);
        metadata.withObject("/annotations").put(KamajiSecrets.CHECKSUM, sum);
        words.put("_SUM_" + metadata.get("name").asText().substring("alpha-".length()) + "_", sum);
      }
      create(host, object);
    }
  }

  private void createGuestObjects(Kubectl inside) {
    Map<String, List<OwnerReference>> bindings = new HashMap<>();
    for (JsonNode object : read("guest.yaml")) {
      String kind = object.get("kind").asText();
      String name = object.at("/metadata/name").asText();
      List<OwnerReference> owner =
          bindings.get(object.at("/metadata/ownerReferences/0/name").asText());
      object.withObject("/metadata").remove("ownerReferences");
      if (APPLIED.contains(kind + "/" + name)) {
        Command apply = inside.command().with("apply", "--server-side", AS_KAMAJI, "--filename=-");
        apply.feed(object.toString()).output();
        String patch = Json.write(Map.of("metadata", Map.of("ownerReferences", owner)));
        inside.in("kube-system").run("patch", kind, name, AS_KAMAJI, "--patch=" + patch);
        continue;
      }
      if (owner != null) {
        object.withObject("/metadata").set("ownerReferences", Json.tree(owner));
      }
      String created = create(inside, object);
      if (kind.equals("ClusterRoleBinding")) {
        bindings.put(name, owner("rbac.authorization.k8s.io/v1", kind, name, created));
      }
    }
  }

  /** Returns the new object's UID. */
  private static String create(Kubectl kubectl, JsonNode object) {
    return kubectl
        .command()
        .with("create", AS_KAMAJI, "--validate=false", "--filename=-")
        .with("--output=jsonpath={.metadata.uid}")
        .feed(object.toString())
        .output();
  }

  private static List<OwnerReference> owner(
      String apiVersion, String kind, String name, String ownerUid) {
    return List.of(
        new OwnerReferenceBuilder()
            .withApiVersion(apiVersion)
            .withKind(kind)
            .withName(name)
            .withUid(ownerUid)
            .withController(true)
            .withBlockOwnerDeletion(true)
            .build());
  }

  private List<JsonNode> read(String file) {
    try {
      String text = Files.readString(Path.of("src/test/resources/takeover", file));
      // Longer words first, since one may begin with another.
      for (String word :
          words.keySet().stream().sorted((a, b) -> b.length() - a.length()).toList()) {
        text = text.replace(word, words.get(word));
      }
      return Stream.of(text.split("(?m)^---\n")).map(Kubectl::parse).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
