package io.kamaji.it.backup;

import static io.kamaji.it.backup.BackupFixture.archive;
import static io.kamaji.it.backup.RestoreFixture.completed;
import static io.kamaji.it.backup.RestoreFixture.encrypt;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import io.kamaji.api.backup.ArchiveManifest;
import io.kamaji.backup.Archive;
import io.kamaji.backup.ArchiveKey;
import io.kamaji.datastore.StoredKey;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.MariaDb;
import io.kamaji.it.support.store.Nats;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.StoreServer;
import io.kamaji.it.support.store.StoreServer.Security;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.model.backup.RestoreHistory;
import io.kamaji.pki.Digests;
import io.kamaji.value.SecretData;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sleeping tenants come back from their archives, on real stores and a real S3 server. */
class BackupRoundTripIT {
  private static final Etcd ETCD = Etcd.shared(Etcd.CURRENT);

  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withOperator();

  @Order(2)
  @RegisterExtension
  static final BackupFixture backupFixture = new BackupFixture(sandbox);

  private static final RestoreFixture restoreFixture = new RestoreFixture(sandbox, backupFixture);

  @Test
  void aRestoreInPlaceReplacesTheDataAndLeavesANeighbourAlone() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    MovingTenant neighbour = MovingTenant.create(sandbox, 0);
    JsonNode backup = backupFixture.backUp(tenant.name());
    String before = RestoreFixture.entries(ETCD, neighbour.schema());
    SecretData ca = tenant.tenant().secret("ca");
    tenant.write(ETCD, "later").text();

    completed(backupFixture.restore(tenant.name(), "backup: " + Manifests.nameOf(backup)));

    assertThat(backup.at("/status/keys").asInt()).isOne();
    assertThat(tenant.keysIn(ETCD)).containsExactly("kept");
    assertThat(tenant.tenant().secret("ca")).isEqualTo(ca);
    assertThat(RestoreFixture.entries(ETCD, neighbour.schema())).isEqualTo(before);
    tenant.write(ETCD, "afterwards").text();
  }

  @Test
  void aDeletedTenantComesBackWithItsKeysFromTheArchiveAlone() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    JsonNode backup = backupFixture.backUp(tenant.name());
    List<String> keys = rootKeys(tenant.tenant());
    backupFixture.backups.delete(Manifests.nameOf(backup));
    restoreFixture.destroy(tenant.tenant());

    completed(backupFixture.restore(tenant.name(), "location: s3, archive: " + archive(backup)));

    assertThat(rootKeys(tenant.tenant())).isEqualTo(keys);
    assertThat(new MovingTenant(tenant.tenant(), tenant.tenant().schema()).keysIn(ETCD))
        .containsExactly("kept");
  }

  @Test
  void aCopyBesideItsOriginalGetsNewKeys() {
    MovingTenant original = MovingTenant.create(sandbox, 0);
    TestTenant copy = new TestTenant(sandbox, TestHost.uniqueName("copy"));

    completed(
        backupFixture.restore(
            copy.name(), "backup: " + Manifests.nameOf(backupFixture.backUp(original.name()))));

    assertThat(rootKeys(copy)).doesNotContainAnyElementsOf(rootKeys(original.tenant()));
    assertThat(copy.schema()).isNotEqualTo(original.schema());
    assertThat(new MovingTenant(copy, copy.schema()).keysIn(ETCD)).containsExactly("kept");
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mysql", "nats"})
  void dataGoesToAnotherDriverAndBackUnchanged(String driver) throws Exception {
    try (StoreServer server =
        switch (driver) {
          case "postgresql" -> new Postgres(Security.TLS);
          case "mysql" -> new MariaDb(Security.TLS);
          default -> new Nats(Security.TLS);
        }) {
      sandbox.addDataStore(driver, server.spec());
      MovingTenant original = MovingTenant.create(sandbox, 0);
      TestTenant there = new TestTenant(sandbox, TestHost.uniqueName("there"));
      TestTenant back = new TestTenant(sandbox, TestHost.uniqueName("back"));

      completed(
          backupFixture.restore(
              there.name(),
              "dataStore: %s, backup: %s"
                  .formatted(driver, Manifests.nameOf(backupFixture.backUp(original.name())))));
      String second = Manifests.nameOf(backupFixture.backUp(there.name()));
      completed(backupFixture.restore(there.name(), "backup: " + second));
      completed(
          backupFixture.restore(
              back.name(),
              "dataStore: default, backup: "
                  + Manifests.nameOf(backupFixture.backUp(there.name()))));

      assertThat(there.get().at("/status/storage/dataStoreName").asText()).isEqualTo(driver);
      assertThat(new MovingTenant(back, back.schema()).keysIn(ETCD)).containsExactly("kept");
      assertThat(ETCD.run("get", "/" + back.schema() + "/kept").lines())
          .containsExactly("/" + back.schema() + "/kept", "data");
      restoreFixture.destroy(there);
    }
  }

  @Test
  void anArchiveOfSeveralPartsComesBackWhole() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    String archive = archive(backupFixture.backUp(tenant.name()));
    ArchiveKey key = ArchiveKey.of(BackupFixture.KEY).orElseThrow();
    ArchiveManifest manifest =
        Archive.read(
                new ByteArrayInputStream(backupFixture.s3.read(sandbox.namespace, archive)),
                key,
                page -> {})
            .manifest();
    Random random = new Random(1);
    List<StoredKey> keys =
        IntStream.range(100, 140)
            .mapToObj(
                number -> {
                  byte[] value = new byte[500_000];
                  random.nextBytes(value);
                  return new StoredKey(
                      "/registry/secrets/" + number, ByteString.copyFrom(value), 0);
                })
            .toList();
    ByteArrayOutputStream large = new ByteArrayOutputStream();
    Archive.write(large, key, manifest, pages -> pages.accept(keys), () -> 1);
    backupFixture.s3.write(sandbox.namespace, archive, large.toByteArray());

    completed(backupFixture.restore(tenant.name(), "location: s3, archive: " + archive));
    byte[] again =
        backupFixture.s3.read(sandbox.namespace, archive(backupFixture.backUp(tenant.name())));

    List<StoredKey> found = new ArrayList<>();
    Archive.read(new ByteArrayInputStream(again), key, found::addAll);
    found.removeIf(entry -> entry.name().equals(RestoreHistory.KEY));
    assertThat(found.equals(keys)).as("the same %d keys", found.size()).isTrue();
    restoreFixture.destroy(tenant.tenant());
  }

  @Test
  void aRestoreMendsADamagedEncryptionKey() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    String key = encrypt(tenant.tenant());
    String backup = Manifests.nameOf(backupFixture.backUp(tenant.name()));
    sandbox.secrets.patch(tenant.name() + "-encryption-config", "{stringData: {state: damaged}}");
    tenant.tenant().awaitWaiting("KeyUnusable");

    completed(backupFixture.restore(tenant.name(), "backup: " + backup));

    assertThat(tenant.tenant().secret("encryption-config").text("state")).contains(key);
  }

  @Test
  void aRestoredOriginalIsKnownAfterItsServiceAccountKeyHasChanged() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    String backup = Manifests.nameOf(backupFixture.backUp(tenant.name()));
    restoreFixture.destroy(tenant.tenant());
    completed(backupFixture.restore(tenant.name(), "backup: " + backup));
    List<String> keys = rootKeys(tenant.tenant());
    tenant.tenant().rotate("sa-certificate");
    eventually(() -> assertThat(rootKeys(tenant.tenant())).isNotEqualTo(keys));
    sandbox.awaitEarlierPasses();
    TestTenant copy = new TestTenant(sandbox, TestHost.uniqueName("copy"));

    completed(backupFixture.restore(copy.name(), "backup: " + backup));

    assertThat(rootKeys(copy)).doesNotContainAnyElementsOf(keys);
  }

  private static List<String> rootKeys(TestTenant tenant) {
    return Stream.of(
            tenant.secret("ca").text("ca.key"),
            tenant.secret("sa-certificate").text("sa.key"),
            tenant.secret("front-proxy-ca-certificate").text("front-proxy-ca.key"))
        .map(Digests::sha256)
        .toList();
  }
}
