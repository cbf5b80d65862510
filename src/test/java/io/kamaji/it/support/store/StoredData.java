package io.kamaji.it.support.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Manifests;
import io.kamaji.json.Json;
import java.util.UUID;

/** A tenant's keys in one etcd, written as its API server would and read as the administrator. */
public record StoredData(Etcd etcd, String schema) {
  public static final String MARKER = "configmaps/default/marker";
  public static final String API_SERVER_LEASE = "leases/kube-system/apiserver-abc";

  /** What an API server writes when it starts on an empty schema. */
  public static String newSystemNamespace() {
    return "{\"metadata\":{\"name\":\"kube-system\",\"uid\":\"%s\"}}".formatted(UUID.randomUUID());
  }

  public StoredData start(String marker) {
    write("namespaces/kube-system", newSystemNamespace());
    write(MARKER, marker);
    return this;
  }

  public void write(String key, String value) {
    tryWrite(key, value).text();
  }

  public CommandResult tryWrite(String key, String value) {
    return etcd.asUser(schema, "put", "/" + schema + "/" + key, value);
  }

  public String marker() {
    return etcd.run("get", "/" + schema + "/" + MARKER, "--print-value-only").strip();
  }

  /** With the revision of each key's last write. */
  public String entries() {
    return Json.parse(etcd.run("get", "--prefix", "/" + schema + "/", "--write-out=json"))
        .path("kvs")
        .toString();
  }

  public void deleteKeys() {
    etcd.run("del", "--prefix", "/" + schema + "/");
  }

  public JsonNode claim() {
    return Json.parse(etcd.run("get", "kamaji/claims/schema/" + schema, "--print-value-only"));
  }

  public void editClaim(String mergePatch) {
    String claim = Manifests.merged(claim(), mergePatch).toString();
    etcd.run("put", "kamaji/claims/schema/" + schema, claim);
    etcd.run("put", "kamaji/claims/user/" + schema, claim);
  }

  public void rewriteClaimAsFormat1() {
    editClaim("{format: 1, data: null, silentUids: null, released: null}");
    assertThat(claim()).hasSize(8);
  }
}
