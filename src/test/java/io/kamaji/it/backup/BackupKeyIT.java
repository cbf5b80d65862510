package io.kamaji.it.backup;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.UnrelatedTenant;
import io.kamaji.json.Json;
import io.kamaji.value.SecretData;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The copy of a backup's key that outlives the key's namespace. */
class BackupKeyIT {
  private static final Etcd ETCD = Etcd.shared(Etcd.CURRENT);

  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withOperator();

  @Order(2)
  @RegisterExtension
  static final BackupFixture backupFixture = new BackupFixture(sandbox);

  @Order(3)
  @RegisterExtension
  static final UnrelatedTenant neighbour = new UnrelatedTenant(sandbox);

  @Test
  void anArchiveOpensWithTheKeptKeyAfterItsSecretHasChangedAndGone() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    String name = tenant.tenant().name();
    JsonNode backup = backupFixture.backUp(name);
    List<JsonNode> first = keptFor(sandbox.namespace);
    assertThat(first).hasSize(1);
    sandbox.secrets.patch("key", Manifests.dataPatch(SecretData.EMPTY.with("key", "n".repeat(32))));
    backupFixture.backUp(name);
    assertThat(keptFor(sandbox.namespace)).hasSize(2).containsAll(first);
    sandbox.secrets.delete("key");
    tenant.write(ETCD, "later").text();

    sandbox.secrets.create(manifestIn(first.get(0)));

    JsonNode status = backupFixture.restore(name, "backup: " + Manifests.nameOf(backup));
    assertThat(status.path("phase").asText()).as("%s", status).isEqualTo("Completed");
    assertThat(tenant.keysIn(ETCD)).containsExactly("kept");
  }

  @Test
  void aSchedulesKeyIsKeptBeforeItsFirstBackupAndOnlyForItsNamespace() {
    String team = TestHost.uniqueName("team");
    Resources.NAMESPACES.create(Manifests.yaml("{metadata: {name: " + team + "}}"));
    Resources schedules =
        new Resources(backupFixture.schedules.path().replace(sandbox.namespace, team));
    new Resources("/api/v1/namespaces/" + team + "/secrets")
        .create(
            Manifests.secret(
                "key",
                SecretData.EMPTY.with("key", BackupFixture.KEY).with("unrelated", "private")));
    try {
      schedules.create(
          BackupFixture.manifest(
              "TenantBackupSchedule",
              "yearly",
              "{tenant: any, location: s3, schedule: 0 0 1 6 *}"));

      eventually(() -> assertThat(keptFor(team)).hasSize(1));
      JsonNode manifest = manifestIn(keptFor(team).get(0));
      assertThat(manifest.at("/metadata/namespace").asText()).isEqualTo(team);
      assertThat(Manifests.dataOf(manifest))
          .isEqualTo(SecretData.EMPTY.with("key", BackupFixture.KEY));
    } finally {
      schedules.eraseAll();
    }
  }

  private static List<JsonNode> keptFor(String namespace) {
    return sandbox.secrets.listLabelled(
        "kamaji.clastix.io/component=backup-key,kamaji.clastix.io/namespace=" + namespace);
  }

  private static JsonNode manifestIn(JsonNode kept) {
    return Json.parse(Manifests.dataOf(kept).text("secret.json"));
  }
}
