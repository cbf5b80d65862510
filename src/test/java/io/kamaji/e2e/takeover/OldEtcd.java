package io.kamaji.e2e.takeover;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Fingerprints;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.OpensslCredential;
import io.kamaji.json.Json;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The etcd of a {@link KamajiRelease}, with what cert-manager or that chart's Jobs do for it. */
final class OldEtcd {
  static final String IMAGE = "quay.io/coreos/etcd:";
  static final String TAG = "v3.6.12";
  static final String NEWER_TAG = "v3.6.17";
  static final String PODS = "app.kubernetes.io/name=kamaji-etcd";
  private static final String BOTH = "serverAuth,clientAuth";

  /** Where a certificate and its key are stored. */
  record Slot(String secret, String certificate, String key) {
    static Slot tls(String secret) {
      return new Slot(secret, "tls.crt", "tls.key");
    }
  }

  enum Mode {
    CERT_MANAGER,
    SELF_SIGNED,
    /** Kamaji's chart 1.0.0, which holds its etcd itself. */
    SINGLE_CHART
  }

  final Mode mode;
  final String name;
  final String pods;
  final OpensslCredential ca;
  final Slot authority;
  final Slot server;
  final Slot peer;
  final Slot root;
  private final Kubectl kubectl;
  private final List<String> members;

  OldEtcd(Kubectl kubectl, String namespace, Mode mode) {
    this.kubectl = kubectl;
    this.mode = mode;
    boolean single = mode == Mode.SINGLE_CHART;
    name = single ? "etcd" : "kamaji-etcd";
    pods = single ? "app.kubernetes.io/component=etcd" : PODS;
    members =
        IntStream.range(0, 3)
            .mapToObj(i -> "%s-%d.%s.%s.svc.cluster.local".formatted(name, i, name, namespace))
            .toList();
    boolean managed = mode == Mode.CERT_MANAGER;
    String all = name + "-certs";
    authority = managed ? Slot.tls(name + "-ca") : new Slot(all, "ca.crt", "ca.key");
    server =
        managed ? Slot.tls(name + "-server-certs") : new Slot(all, "server.pem", "server-key.pem");
    peer = managed ? Slot.tls(name + "-peer-certs") : new Slot(all, "peer.pem", "peer-key.pem");
    root = Slot.tls((single ? "" : name + "-") + (managed ? "client-certs" : "root-client-certs"));
    // Less than the operator grants a CA of its own, which it would extend.
    ca = OpensslCredential.authority(newKey(), "kamaji-etcd-ca", 4 * 365);
  }

  List<String> endpoints() {
    return members.stream().map(member -> member + ":2379").toList();
  }

  List<String> urls() {
    return endpoints().stream().map(endpoint -> "https://" + endpoint).toList();
  }

  void issueCertificates() {
    if (mode != Mode.CERT_MANAGER) {
      kubectl.run("create", "secret", "generic", authority.secret());
      kubectl.run("create", "secret", "generic", root.secret());
    }
    store(authority, ca);
    issueLeaves(mode == Mode.CERT_MANAGER ? 90 : 365);
  }

  void awaitMembers() {
    kubectl.run("rollout", "status", "statefulset/" + name, "--timeout=5m");
    Command etcdctl = etcdctl();
    eventually("each member is healthy").untilAsserted(() -> etcdctl.run("endpoint", "health"));
  }

  void enableAuth() {
    Command etcdctl = etcdctl();
    etcdctl.run("user", "add", "root", "--no-password");
    etcdctl.run("role", "add", "root");
    etcdctl.run("user", "grant-role", "root", "root");
    etcdctl.run("auth", "enable");
  }

  /** As root, with the certificate that is stored now, and trusting only the first CA. */
  Command etcdctl() {
    return LocalCluster.onNode("etcdctl")
        .with(
            "--endpoints=" + String.join(",", urls()),
            "--command-timeout=30s",
            "--cacert=" + LocalCluster.scratchFile(ca.certificate()),
            "--cert=" + kubectl.secretFile(root.secret(), root.certificate()),
            "--key=" + kubectl.secretFile(root.secret(), root.key()));
  }

  /** All that a takeover must leave as it is. */
  Fingerprints fingerprints() {
    Fingerprints prints =
        new Fingerprints()
            .pods(kubectl, pods)
            .of(kubectl, "/spec", "statefulset/" + name, "service/" + name, "datastore/default");
    if (mode != Mode.SINGLE_CHART) {
      prints.of(kubectl, "/spec", "service/kamaji-etcd-client");
    }
    Stream.of(authority, server, peer, root)
        .forEach(slot -> prints.of(kubectl, "/data", "secret/" + slot.secret()));
    return prints;
  }

  X509Certificate stored(Slot slot) {
    return OpensslCredential.parse(kubectl.secretValue(slot.secret(), slot.certificate()));
  }

  /** Puts leaves in place that are about to expire, as time would. */
  void age() {
    issueLeaves(2);
  }

  /** Waits until each leaf lasts for long again, and the running members present the new ones. */
  void awaitRenewal() {
    Instant later = Instant.now().plus(Duration.ofDays(300));
    eventually("the leaves are renewed")
        .untilAsserted(
            () ->
                assertThat(List.of(server, peer, root))
                    .allSatisfy(slot -> assertThat(stored(slot).getNotAfter()).isAfter(later)));
    // An edit makes the kubelet refresh the volumes now instead of within its minute.
    kubectl.run("annotate", "pods", "--selector=" + pods, "--overwrite", "n=" + UUID.randomUUID());
    for (String member : members) {
      eventually(member + " presents the new certificates")
          .untilAsserted(
              () -> {
                assertThat(presented(member, 2379)).isEqualTo(stored(server));
                assertThat(presented(member, 2380)).isEqualTo(stored(peer));
              });
    }
    assertThat(OpensslCredential.parse(ca.certificate())).isEqualTo(stored(authority));
  }

  /** The new pod must find its account, and shake hands anew with both of its peers. */
  void replaceAMember() {
    kubectl.run("delete", "pod", name + "-2");
    eventually("the member is back")
        .untilAsserted(
            () ->
                assertThat(kubectl.get(Pod.class, "pod", name + "-2").getStatus().getPhase())
                    .isEqualTo("Running"));
    awaitMembers();
  }

  /** As cert-manager does when it runs with --enable-certificate-owner-ref. */
  void letCertificatesOwnTheirSecrets() {
    for (Slot slot : List.of(authority, server, peer, root)) {
      String uid =
          kubectl.get(JsonNode.class, "certificate", slot.secret()).at("/metadata/uid").asText();
      kubectl.run(
          "patch",
          "secret/" + slot.secret(),
          "--field-manager=cert-manager-certificates-issuing",
          """
          --patch=metadata: {ownerReferences: [{apiVersion: cert-manager.io/v1, kind: Certificate,
            name: %s, uid: %s, controller: true, blockOwnerDeletion: true}]}
          """
              .formatted(slot.secret(), uid));
    }
  }

  private X509Certificate presented(String member, int port) {
    String output =
        LocalCluster.onNode("openssl")
            .attempt("s_client", "-connect", member + ":" + port, "-servername", member)
            .stdout();
    assertThat(output).contains("BEGIN CERTIFICATE");
    return OpensslCredential.parse(output);
  }

  private void issueLeaves(int days) {
    List<String> names =
        Stream.concat(members.stream(), Stream.of("etcd-server", "127.0.0.1")).toList();
    store(server, ca.leaf(newKey(), "/CN=kamaji-etcd", days, BOTH, names));
    store(peer, ca.leaf(newKey(), "/CN=kamaji-etcd", days, BOTH, members));
    store(root, ca.leaf(newKey(), "/O=system:masters/CN=root", days, "clientAuth", List.of()));
  }

  private void store(Slot slot, OpensslCredential signed) {
    Map<String, String> data =
        new HashMap<>(Map.of(slot.certificate(), signed.certificate(), slot.key(), signed.key()));
    Map<String, String> annotations = Map.of();
    if (mode == Mode.CERT_MANAGER) {
      data.put("ca.crt", ca.certificate());
      annotations = Map.of("cert-manager.io/certificate-name", slot.secret());
    }
    String patch =
        Json.write(Map.of("metadata", Map.of("annotations", annotations), "stringData", data));
    kubectl.run(
        "patch",
        "secret/" + slot.secret(),
        "--field-manager=cert-manager-certificates-issuing",
        "--patch-file=" + LocalCluster.scratchFile(patch));
  }

  private String newKey() {
    return mode == Mode.CERT_MANAGER ? OpensslCredential.ecKey() : OpensslCredential.rsaKey();
  }
}
