package io.kamaji.e2e.takeover;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.OpensslCredential;
import io.kamaji.pki.Digests;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** The Secrets of tenant {@code alpha} in the form that Kamaji gives them, with new keys. */
final class KamajiSecrets {
  static final String CHECKSUM = "kamaji.clastix.io/checksum";
  private static final String EVERY_USAGE = "clientAuth,serverAuth,codeSigning";
  private static final String KUBECONFIG =
      """
      apiVersion: v1
      clusters:
      - cluster:
          certificate-authority-data: %4$s
          server: https://%3$s:30443
        name: %1$s
      contexts:
      - context:
          cluster: %1$s
          user: %2$s
        name: %2$s@%1$s
      current-context: %2$s@%1$s
      kind: Config
      users:
      - name: %2$s
        user:
          client-certificate-data: %5$s
          client-key-data: %6$s
      """;

  final OpensslCredential ca =
      OpensslCredential.authority(OpensslCredential.rsaKey(), "kubernetes", 3650);
  final List<Secret> all = new ArrayList<>();

  KamajiSecrets(String namespace, String uid, OpensslCredential storeCa) {
    String service = "alpha." + namespace + ".svc";
    addRootsAndCertificates(service);
    addKubeconfigs(service);
    addKonnectivity();
    OpensslCredential store =
        storeCa.leaf(
            OpensslCredential.rsaKey(),
            "/O=system:masters/CN=" + uid,
            3653,
            EVERY_USAGE,
            List.of());
    add(
        "datastore-certificate",
        "x509",
        union(store.as("server"), Map.of("ca.crt", storeCa.certificate())));
    String password = UUID.randomUUID().toString();
    add(
            "datastore-config",
            "",
            Map.of(
                "DB_CONNECTION_STRING",
                "",
                "DB_PASSWORD",
                password,
                "DB_SCHEMA",
                uid,
                "DB_USER",
                uid))
        .getMetadata()
        .setFinalizers(List.of("finalizer.kamaji.clastix.io/datastore-secret"));
  }

  static String checksum(Map<String, String> data) {
    return Digests.md5(List.of(String.join("", new TreeMap<>(data).values()).getBytes(UTF_8)));
  }

  static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private void addRootsAndCertificates(String service) {
    OpensslCredential frontProxy =
        OpensslCredential.authority(OpensslCredential.rsaKey(), "front-proxy-ca", 3650);
    String accounts = OpensslCredential.rsaKey();
    String half = OpensslCredential.OPENSSL.with("pkey", "-pubout").feed(accounts).output();
    add("ca", "", union(ca.as("ca"), ca.as("tls")));
    add("front-proxy-ca-certificate", "", frontProxy.as("front-proxy-ca"));
    add("sa-certificate", "", Map.of("sa.key", accounts, "sa.pub", half));

    String names =
        "alpha %1$s %1$s.cluster.local kubernetes kubernetes.default kubernetes.default.svc"
            + " kubernetes.default.svc.cluster.local localhost node 10.97.0.1 172.30.0.1 127.0.0.1";
    List<String> hosts = List.of(names.formatted(service).split(" "));
    add(
        "api-server-certificate",
        "x509",
        ca.leaf(OpensslCredential.rsaKey(), "/CN=kube-apiserver", 365, "serverAuth", hosts)
            .as("apiserver"));
    add(
        "api-server-kubelet-client-certificate",
        "x509",
        client(ca, "/CN=kube-apiserver-kubelet-client").as("apiserver-kubelet-client"));
    add(
        "front-proxy-client-certificate",
        "x509",
        client(frontProxy, "/CN=front-proxy-client").as("front-proxy-client"));
  }

  private void addKubeconfigs(String service) {
    Map<String, String> admins = new HashMap<>();
    Map.of("admin", "kubeadm:cluster-admins", "super-admin", "system:masters")
        .forEach(
            (stem, group) -> {
              String user = "kubernetes-" + stem;
              Map.of(".conf", LocalCluster.NODE_ADDRESS, ".svc", service)
                  .forEach(
                      (suffix, host) ->
                          admins.put(
                              stem + suffix,
                              kubeconfig(
                                  "alpha", user, host, client(ca, "/O=" + group + "/CN=" + user))));
            });
    addOpaque("admin-kubeconfig", admins);
    for (String component : List.of("controller-manager", "scheduler")) {
      String user = "system:kube-" + component;
      addOpaque(
          component + "-kubeconfig",
          Map.of(
              component + ".conf",
              kubeconfig("alpha", user, "127.0.0.1", client(ca, "/CN=" + user))));
    }
  }

  private void addKonnectivity() {
    String user = "system:konnectivity-server";
    OpensslCredential leaf =
        ca.leaf(
            OpensslCredential.rsaKey(),
            "/O=system:masters/CN=" + user,
            3653,
            EVERY_USAGE,
            List.of());
    add("konnectivity-certificate", "x509", leaf.as("tls")).setType("kubernetes.io/tls");
    add(
            "konnectivity-kubeconfig",
            "kubeconfig",
            Map.of("konnectivity-server.conf", kubeconfig("kubernetes", user, "localhost", leaf)))
        .getMetadata()
        .getAnnotations()
        .put("certs.kamaji.clastix.io/rotate", "2026-12-25T07:27:17Z");
  }

  /** Kamaji mixes its own state into the checksum of these, so nobody else can compute it. */
  private void addOpaque(String component, Map<String, String> data) {
    add(component, "kubeconfig", data)
        .getMetadata()
        .getAnnotations()
        .put(CHECKSUM, checksum(union(data, Map.of("state", component))));
  }

  private Secret add(String component, String lifecycle, Map<String, String> data) {
    Secret secret =
        new SecretBuilder()
            .withNewMetadata()
            .withName("alpha-" + component)
            .addToLabels("kamaji.clastix.io/project", "kamaji")
            .addToLabels("kamaji.clastix.io/name", "alpha")
            .addToLabels("kamaji.clastix.io/component", component)
            .addToAnnotations(CHECKSUM, checksum(data))
            .endMetadata()
            .withStringData(data)
            .build();
    if (!lifecycle.isEmpty()) {
      secret
          .getMetadata()
          .getLabels()
          .put("kamaji.clastix.io/certificate_lifecycle_controller", lifecycle);
    }
    all.add(secret);
    return secret;
  }

  private String kubeconfig(String cluster, String user, String host, OpensslCredential leaf) {
    return KUBECONFIG.formatted(
        cluster,
        user,
        host,
        base64(ca.certificate()),
        base64(leaf.certificate()),
        base64(leaf.key()));
  }

  private static OpensslCredential client(OpensslCredential signer, String subject) {
    return signer.leaf(OpensslCredential.rsaKey(), subject, 365, "clientAuth", List.of());
  }

  private static Map<String, String> union(Map<String, String> one, Map<String, String> other) {
    Map<String, String> both = new HashMap<>(one);
    both.putAll(other);
    return both;
  }
}
