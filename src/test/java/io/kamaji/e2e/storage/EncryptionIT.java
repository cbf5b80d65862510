package io.kamaji.e2e.storage;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.e2e.support.BundledEtcd;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Plugin;
import io.kamaji.e2e.support.Stores;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.StoreServer.Security;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class EncryptionIT {
  private static final String VALUE = "a-value-that-must-not-be-seen";

  @Order(1)
  @RegisterExtension
  static final Stores stores = new Stores();

  @Order(2)
  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  private final Command plugin = Plugin.in(namespace);

  @Test
  void noKeyInEtcdShowsASecret(@TempDir Path folder) {
    journey(
        "on-etcd",
        "default",
        folder,
        schema -> {
          JsonNode range =
              Kubectl.parse(
                  BundledEtcd.asRoot()
                      .etcdctl()
                      .run("get", "--prefix", "/" + schema + "/", "--write-out=json"));
          return range.findValuesAsText("value").stream()
              .map(value -> new String(Base64.getDecoder().decode(value), UTF_8))
              .collect(Collectors.joining("\n"));
        });
  }

  @Tag("slow")
  @Test
  void noColumnOfALiveRowInPostgresShowsASecret(@TempDir Path folder) {
    Stores.Store<Postgres> store = stores.start(host -> new Postgres(Security.TLS, host));
    journey(
        "on-sql",
        store.name(),
        folder,
        schema ->
            store
                .server()
                .query(
                    schema,
                    "SELECT encode(value, 'escape'), encode(old_value, 'escape') FROM kine WHERE id"
                        + " IN (SELECT max(id) FROM kine GROUP BY name) AND deleted = 0"));
  }

  @Tag("slow")
  @Test
  void aSecretThatHasOutlivedItsNamespaceIsNotPassedOver() {
    Tenant tenant = namespace.tenant("orphan").create().awaitReady();
    Kubectl inside = tenant.inside();
    inside.run("create", "namespace", "gone");
    inside.apply(
        "{apiVersion: v1, kind: Secret, metadata: {name: left, namespace: gone, finalizers:"
            + " [example.com/stuck]}}");
    inside.run("delete", "namespace", "gone", "--wait=false");
    eventually("the namespace is forced out")
        .untilAsserted(
            () -> {
              com.fasterxml.jackson.databind.node.ObjectNode stuck =
                  inside.get(JsonNode.class, "namespace", "gone").deepCopy();
              stuck.putObject("spec");
              inside
                  .command()
                  .with("replace", "--raw=/api/v1/namespaces/gone/finalize", "--filename=-")
                  .feed(stuck.toString())
                  .output();
            });

    tenant.patch("spec: {encryption: {enabled: true}}");

    assertThat(tenant.awaitFalse("SecretsEncrypted", "RewriteFailed"))
        .contains("gone/secrets/left");
    eventually("the namespace is back")
        .untilAsserted(() -> inside.run("create", "namespace", "gone"));
    tenant.awaitTrue("SecretsEncrypted");
    tenant.delete();
  }

  private void journey(String name, String store, Path folder, UnaryOperator<String> liveValues) {
    Tenant tenant = namespace.tenant(name).with("dataStore: " + store).create().awaitReady();
    Kubectl inside = tenant.inside();
    inside.run("create", "secret", "generic", "kept", "--from-literal=value=" + VALUE);
    String schema = tenant.field("/status/storage/setup/schema");
    Supplier<String> soleKey =
        () -> {
          eventually("the Secret is readable")
              .untilAsserted(
                  () -> assertThat(inside.secretValue("kept", "value")).isEqualTo(VALUE));
          String stored = liveValues.apply(schema);
          assertThat(stored.contains(VALUE)).as("the store shows the value").isFalse();
          List<String> keys =
              Pattern.compile("k8s:enc:secretbox:v1:([\\w-]+):")
                  .matcher(stored)
                  .results()
                  .map(match -> match.group(1))
                  .distinct()
                  .toList();
          assertThat(keys).hasSize(1);
          return keys.get(0);
        };
    assertThat(liveValues.apply(schema).contains(VALUE))
        .as("the search finds a plain value")
        .isTrue();
    String archiveKey = Plugin.archiveKey(namespace);
    String plain = folder.resolve("plain").toString();
    plugin.run("backup", name, archiveKey, "-f", plain);

    tenant.patch("spec: {encryption: {enabled: true}}").awaitTrue("SecretsEncrypted");
    String first = soleKey.get();
    String underFirst = folder.resolve("first").toString();
    plugin.run("backup", name, archiveKey, "-f", underFirst);

    plugin.run("rotate", "encryption-key", name);
    String second = soleKey.get();
    assertThat(second).isNotEqualTo(first);
    assertThat(
            namespace.kubectl().secretValue(name + "-encryption-config", "state").contains(first))
        .as("the old key is kept")
        .isFalse();

    for (String archive : List.of(underFirst, plain)) {
      plugin.run("restore", name, archiveKey, "--overwrite", "-f", archive);
      tenant.awaitTrue("SecretsEncrypted");
      assertThat(soleKey.get()).isEqualTo(second);
    }

    tenant.patch("spec: {encryption: {enabled: false}}");
    eventually("the key is dropped")
        .until(() -> !namespace.object("secret/" + name + "-encryption-config").exists());
    eventually("the Secret is readable")
        .untilAsserted(() -> assertThat(inside.secretValue("kept", "value")).isEqualTo(VALUE));
    tenant.delete();
  }
}
