package io.kamaji.e2e.sleep;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.support.LocalCluster.SYSTEM;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.ApiObject;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.Plugin;
import io.kamaji.e2e.support.Stores;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.it.support.store.Etcd;
import java.io.IOException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The row of a sleeping tenant in the table of operations. It is reached at a node port. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SleepOperationsIT {
  @Order(1)
  @RegisterExtension
  static final Stores stores = new Stores();

  @Order(2)
  @RegisterExtension
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  private static final SleepingTenant sleeper = new SleepingTenant(namespace, "dozing");

  private final Tenant tenant = sleeper.tenant();
  private final Command plugin = Plugin.in(namespace);

  @BeforeAll
  static void putARunningTenantToSleep() {
    Tenant tenant =
        sleeper
            .tenant()
            .with("kubernetes: {version: v1.33.4}")
            .atNodePort(30041)
            .create()
            .awaitReady();
    tenant.inside().run("create", "secret", "generic", "kept");
    assertThat(Plugin.in(namespace).attempt("sleep", "dozing").refusal())
        .contains("add \"sleep: {}\"");
    tenant.patch("spec: {sleep: {}}").awaitReady();
    sleeper.putToSleep();
  }

  @Test
  @Order(1)
  void aBackupAndARestoreNeedNoPods() throws IOException {
    String key = Plugin.archiveKey(namespace);
    String archive = LocalCluster.scratch().resolve(namespace.name() + ".archive").toString();
    String generation = sleeper.generation();
    plugin.run("backup", "dozing", key, "--file=" + archive);
    assertThat(sleeper.generation()).isEqualTo(generation);
    assertThat(tenant.inside().names("secrets")).containsExactly("secret/kept");
    tenant.inside().run("delete", "secret", "kept");
    sleeper.putToSleep();
    String lastWake = tenant.field("/status/sleep/lastWake/time");

    plugin.run("restore", "dozing", key, "--file=" + archive, "--overwrite");

    assertThat(sleeper.awaitAsleep()).isEqualTo("Command");
    assertThat(tenant.field("/status/sleep/lastWake/time")).isEqualTo(lastWake);
  }

  @Test
  @Order(2)
  void anUpgradeWakesItAndLetsItGo() {
    tenant.patch("spec: {kubernetes: {version: v1.34.3}}");

    awaitSleepAfter("Upgrade");
    assertThat(tenant.field("/status/kubernetesResources/version/version")).isEqualTo("v1.34.3");
  }

  @Test
  @Order(3)
  void soDoesARotation() {
    tenant.patch("spec: {encryption: {enabled: true}}");
    awaitSleepAfter("Rotation");
    String lastWake = tenant.field("/status/sleep/lastWake/time");

    plugin.run("rotate", "encryption-key", "dozing");

    tenant.awaitTrue("SecretsEncrypted");
    awaitSleepAfter("Rotation");
    assertThat(tenant.field("/status/sleep/lastWake/time")).isNotEqualTo(lastWake);
  }

  @Test
  @Order(4)
  void soDoesAMigration() {
    String target = stores.etcd(Etcd.CURRENT).name();
    new ApiObject(MANAGEMENT, "datastore/" + target)
        .awaitTrue("kamaji.clastix.io/DataStoreReachable");

    plugin.run("migrate", "dozing", "--to", target);

    awaitSleepAfter("Migration");
    assertThat(tenant.field("/status/storage/dataStoreName")).isEqualTo(target);
  }

  @Test
  @Order(5)
  void aPausedTenantStillWakesAfterItsWakersWereReplaced() {
    namespace.kubectl().run("annotate", "tcp/dozing", "kamaji.clastix.io/paused=true");
    try {
      SYSTEM.run("delete", "pods", "--selector=app.kubernetes.io/component=waker", "--timeout=3m");
      SYSTEM.run("rollout", "status", "deployment/kamaji-waker", "--timeout=5m");

      eventually("the restored Secret is there")
          .untilAsserted(
              () -> assertThat(tenant.inside().names("secrets")).containsExactly("secret/kept"));
    } finally {
      namespace.kubectl().run("annotate", "tcp/dozing", "kamaji.clastix.io/paused-");
    }
  }

  private void awaitSleepAfter(String cause) {
    namespace.object("tcp/dozing").awaitField("/status/sleep/lastWake/cause", cause);
    assertThat(sleeper.awaitAsleep()).isEqualTo("Command");
  }
}
