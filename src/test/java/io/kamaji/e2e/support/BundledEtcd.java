package io.kamaji.e2e.support;

import static io.kamaji.e2e.support.LocalCluster.SYSTEM;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The chart's etcd, as the holder of one client certificate sees it. */
public record BundledEtcd(Path certificate, Path key) {
  private static final String MEMBER = "kamaji-etcd-0.kamaji-etcd.kamaji-system.svc.cluster.local";

  public static BundledEtcd asRoot() {
    return withChartSecret("kamaji-etcd-client-certs");
  }

  public static BundledEtcd asPeer() {
    return withChartSecret("kamaji-etcd-peer-certs");
  }

  public static BundledEtcd asTenant(Kubectl host, String tenant) {
    String secret = tenant + "-datastore-certificate";
    return new BundledEtcd(
        host.secretFile(secret, "server.crt"), host.secretFile(secret, "server.key"));
  }

  public Command etcdctl() {
    return LocalCluster.onNode("etcdctl")
        .with(
            "--endpoints=https://" + MEMBER + ":2379",
            "--command-timeout=30s",
            "--cacert=" + SYSTEM.secretFile("kamaji-etcd-server-certs", "ca.crt"),
            "--cert=" + certificate,
            "--key=" + key);
  }

  public List<String> users() {
    return etcdctl().run("user", "list").lines().toList();
  }

  public List<String> roles() {
    return etcdctl().run("role", "list").lines().toList();
  }

  /**
   * Maps each key to the revision of its last write and a hash of its value, which may be secret.
   */
  public Map<String, String> contents(String prefix) {
    JsonNode range = Kubectl.parse(etcdctl().run("get", "--prefix", prefix, "--write-out=json"));
    Map<String, String> contents = new TreeMap<>();
    for (JsonNode entry : range.path("kvs")) {
      byte[] name = Base64.getDecoder().decode(entry.get("key").asText());
      contents.put(
          new String(name, StandardCharsets.UTF_8),
          entry.get("mod_revision") + "/" + entry.path("value").asText().hashCode());
    }
    return contents;
  }

  /**
   * Asks the peer port for its members. The call comes from another member's network, because etcd
   * also matches the caller's address with its certificate, and only the signer is on trial here.
   */
  public Command.Result callPeerPort() {
    Pod caller = SYSTEM.get(Pod.class, "pod", "kamaji-etcd-1");
    String containerId =
        caller.getStatus().getContainerStatuses().get(0).getContainerID().replaceFirst(".*/", "");
    String pid =
        LocalCluster.onNode("cat")
            .run(
                "/run/containerd/io.containerd.runtime.v2.task/k8s.io/"
                    + containerId
                    + "/init.pid");
    return LocalCluster.onNode("nsenter")
        .with("--target", pid.strip(), "--net", "curl", "-fsS", "--http1.1", "--max-time", "30")
        // In TLS 1.3 the refusal follows the handshake, and races with a reset of the connection.
        .with("--tls-max", "1.2", "--cert", certificate.toString(), "--key", key.toString())
        .with("--cacert", SYSTEM.secretFile("kamaji-etcd-peer-certs", "ca.crt").toString())
        .attempt("https://" + MEMBER + ":2380/members");
  }

  private static BundledEtcd withChartSecret(String name) {
    return new BundledEtcd(SYSTEM.secretFile(name, "tls.crt"), SYSTEM.secretFile(name, "tls.key"));
  }
}
