package io.kamaji.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Json;
import java.util.UUID;

/** A tenant's keys in one etcd, written as its API server would and read as the administrator. */
record StoredData(Etcd etcd, String schema) {
  static final String MARKER = "configmaps/default/marker";
  static final String API_SERVER_LEASE = "leases/kube-system/apiserver-abc";

  /** What an API server writes when it starts on an empty schema. */
  static String newSystemNamespace() {
    return "{\"metadata\":{\"name\":\"kube-system\",\"uid\":\"%s\"}}".formatted(UUID.randomUUID());
  }

  StoredData start(String marker) {
    write("namespaces/kube-system", newSystemNamespace());
    write(MARKER, marker);
    return this;
  }

  void write(String key, String value) {
    tryWrite(key, value).text();
  }

  Output tryWrite(String key, String value) {
    return etcd.asUser(schema, "put", "/" + schema + "/" + key, value);
  }

  String marker() {
    return etcd.run("get", "/" + schema + "/" + MARKER, "--print-value-only").strip();
  }

  /** With the revision of each key's last write. */
  String entries() {
    return Json.parse(etcd.run("get", "--prefix", "/" + schema + "/", "--write-out=json"))
        .path("kvs")
        .toString();
  }

  void deleteKeys() {
    etcd.run("del", "--prefix", "/" + schema + "/");
  }

  JsonNode claim() {
    return Json.parse(etcd.run("get", "kamaji/claims/schema/" + schema, "--print-value-only"));
  }

  void editClaim(String mergePatch) {
    String claim = Manifests.merged(claim(), mergePatch).toString();
    etcd.run("put", "kamaji/claims/schema/" + schema, claim);
    etcd.run("put", "kamaji/claims/user/" + schema, claim);
  }

  void rewriteClaimAsFormat1() {
    editClaim("{format: 1, data: null, silentUids: null, released: null}");
    assertThat(claim()).hasSize(8);
  }
}
