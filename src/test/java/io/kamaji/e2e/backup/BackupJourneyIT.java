package io.kamaji.e2e.backup;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.BundledEtcd;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.Plugin;
import io.kamaji.e2e.support.Stores;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.e2e.support.Worker;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.Seaweed;
import io.kamaji.it.support.store.StoreServer.Security;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A tenant with a worker is lost twice, and comes back from a file and from S3. */
class BackupJourneyIT {
  @Order(1)
  @RegisterExtension
  static final Stores stores = new Stores();

  @Order(2)
  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @Order(3)
  @RegisterExtension
  static final Worker worker = new Worker();

  private final Command plugin = Plugin.in(namespace);

  @Test
  void aDestroyedTenantComesBackWithItsDataItsKubeconfigAndItsWorker(@TempDir Path folder)
      throws IOException {
    Tenant neighbour = namespace.tenant("neighbour").create();
    Tenant tenant = namespace.tenant("lost").atNodePort(30041).withAddons().create().awaitReady();
    neighbour.awaitReady().inside().run("create", "configmap", "theirs");
    String theirs = "/" + neighbour.field("/status/storage/setup/schema") + "/configmaps/default/";
    Map<String, String> untouched =
        eventually("the neighbour has published its CA")
            .until(() -> BundledEtcd.asRoot().contents(theirs), keys -> keys.size() == 2);
    worker.join(tenant);
    Kubectl old = tenant.inside();
    old.run("create", "configmap", "ours", "--from-literal=note=precious");
    String key = Plugin.archiveKey(namespace);
    Path file = folder.resolve("lost.backup");

    plugin.run("backup", "lost", key, "--file", file.toString());
    assertThat(plugin.attempt("restore", "lost", key, "--file", file.toString()).refusal())
        .contains("--overwrite");
    tenant.delete();
    byte[] whole = Files.readAllBytes(file);
    Path cut = Files.write(folder.resolve("cut.backup"), Arrays.copyOf(whole, whole.length - 100));
    assertThat(plugin.attempt("restore", "lost", key, "--file", cut.toString()).refusal())
        .contains("cut short", "Nothing was changed");
    assertThat(namespace.object("tcp/lost").exists()).isFalse();
    plugin.run("restore", "lost", key, "--file", file.toString());
    assertBack(old, "first");

    Stores.Store<Postgres> postgres = stores.start(host -> new Postgres(Security.TLS, host));
    try (Seaweed s3 = new Seaweed(LocalCluster.NODE_ADDRESS)) {
      namespace
          .kubectl()
          .run(
              "create",
              "secret",
              "generic",
              "s3",
              "--from-literal=AWS_ACCESS_KEY_ID=" + Seaweed.ACCESS_KEY,
              "--from-literal=AWS_SECRET_ACCESS_KEY=" + Seaweed.SECRET_KEY);
      LocalCluster.MANAGEMENT.create(s3.location(namespace.name(), namespace.name())).output();
      String backup =
          Kubectl.parse(plugin.run("backup", "lost", key, "--location", namespace.name(), "-ojson"))
              .at("/metadata/name")
              .asText();
      tenant.delete();
      plugin.run("restore", "lost", key, "--backup", backup, "--datastore", postgres.name());
    } finally {
      LocalCluster.MANAGEMENT.run(
          "delete", "backuplocation", namespace.name(), "--ignore-not-found");
    }
    assertThat(tenant.field("/status/storage/driver")).isEqualTo("PostgreSQL");
    assertBack(old, "second");

    assertThat(BundledEtcd.asRoot().contents(theirs)).isEqualTo(untouched);
    assertThat(neighbour.inside().names("configmap", "theirs")).hasSize(1);
  }

  private static void assertBack(Kubectl old, String pod) throws IOException {
    eventually("the old kubeconfig works")
        .untilAsserted(() -> assertThat(old.configValue("ours", "note")).isEqualTo("precious"));
    Worker.runPod(old, pod);
    old.run("wait", "node/" + Worker.NAME, "--for=condition=Ready", "--timeout=2m");
  }
}
