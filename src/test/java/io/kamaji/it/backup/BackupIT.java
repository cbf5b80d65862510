package io.kamaji.it.backup;

import static io.kamaji.it.backup.BackupFixture.archive;
import static io.kamaji.it.backup.RestoreFixture.completed;
import static io.kamaji.it.backup.RestoreFixture.encrypt;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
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
import io.kamaji.json.Json;
import io.kamaji.model.backup.RestoreHistory;
import io.kamaji.pki.Digests;
import io.kamaji.value.SecretData;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups and restores of sleeping tenants, on real stores and a real S3 server. */
class BackupIT {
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
    JsonNode backup = backupFixture.backUp(name(tenant));
    String before = entries(neighbour);
    SecretData ca = tenant.tenant().secret("ca");
    tenant.write(ETCD, "later").text();

    completed(backupFixture.restore(name(tenant), "backup: " + Manifests.nameOf(backup)));

    assertThat(backup.at("/status/keys").asInt()).isOne();
    assertThat(tenant.keysIn(ETCD)).containsExactly("kept");
    assertThat(tenant.tenant().secret("ca")).isEqualTo(ca);
    assertThat(entries(neighbour)).isEqualTo(before);
    tenant.write(ETCD, "afterwards").text();
  }

  @Test
  void aDeletedTenantComesBackWithItsKeysFromTheArchiveAlone() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    JsonNode backup = backupFixture.backUp(name(tenant));
    List<String> keys = rootKeys(tenant.tenant());
    backupFixture.backups.delete(Manifests.nameOf(backup));
    restoreFixture.destroy(tenant.tenant());

    completed(backupFixture.restore(name(tenant), "location: s3, archive: " + archive(backup)));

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
            copy.name(), "backup: " + Manifests.nameOf(backupFixture.backUp(name(original)))));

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
                  .formatted(driver, Manifests.nameOf(backupFixture.backUp(name(original))))));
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

  @ParameterizedTest
  @ValueSource(strings = {"truncated", "altered", "extended", "wrong-key"})
  void aDamagedArchiveIsRefusedAndChangesNothing(String damage) {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    String archive = archive(backupFixture.backUp(name(tenant)));
    byte[] bytes = backupFixture.s3.read(sandbox.namespace, archive);
    sandbox.secrets.create(
        Manifests.secret(
            damage,
            SecretData.EMPTY.with(
                "key", damage.equals("wrong-key") ? "x".repeat(32) : BackupFixture.KEY)));
    switch (damage) {
      case "truncated" -> bytes = Arrays.copyOf(bytes, bytes.length - 1);
      case "extended" -> bytes = Arrays.copyOf(bytes, bytes.length + 1);
      case "altered" -> bytes[bytes.length / 2] ^= 1;
      default -> {}
    }
    backupFixture.s3.write(sandbox.namespace, archive, bytes);
    tenant.write(ETCD, "later").text();
    String before = entries(tenant);
    JsonNode metadata = tenant.tenant().get().at("/metadata/annotations");

    JsonNode status =
        backupFixture.restore(
            name(tenant),
            "location: s3, archive: %s, keySecret: {name: %s}".formatted(archive, damage));

    assertThat(status.path("phase").asText()).isEqualTo("Failed");
    assertThat(status.path("message").asText())
        .contains(
            damage.equals("wrong-key")
                ? "has another key: its ID is"
                : "cut short, was altered, or has another key",
            "Nothing was changed");
    assertThat(entries(tenant)).isEqualTo(before);
    assertThat(tenant.tenant().get().at("/metadata/annotations")).isEqualTo(metadata);
  }

  @Test
  void anArchiveThatNamesANeighbourWritesOnlyInsideItsTarget() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    MovingTenant neighbour = MovingTenant.create(sandbox, 0);
    String archive = archive(backupFixture.backUp(name(tenant)));
    ArchiveKey key = ArchiveKey.of(BackupFixture.KEY).orElseThrow();
    ObjectNode manifest =
        (ObjectNode)
            Json.tree(
                Archive.read(
                        new ByteArrayInputStream(backupFixture.s3.read(sandbox.namespace, archive)),
                        key,
                        page -> {})
                    .manifest());
    manifest
        .put("schema", neighbour.schema())
        .withObjectProperty("spec")
        .put("dataStoreSchema", neighbour.schema());
    List<StoredKey> keys =
        Stream.of(
                "/registry/../" + neighbour.schema() + "/kept",
                "/registry//" + neighbour.schema() + "/kept")
            .map(name -> new StoredKey(name, ByteString.copyFromUtf8("forged"), 0))
            .toList();
    ByteArrayOutputStream forged = new ByteArrayOutputStream();
    Archive.write(
        forged,
        key,
        Json.read(manifest, ArchiveManifest.class),
        pages -> pages.accept(keys),
        () -> 1);
    backupFixture.s3.write(sandbox.namespace, archive, forged.toByteArray());
    String before = entries(neighbour);

    completed(backupFixture.restore(name(tenant), "location: s3, archive: " + archive));

    assertThat(tenant.keysIn(ETCD))
        .containsExactlyElementsOf(
            keys.stream().map(forgery -> forgery.name().substring("/registry/".length())).toList());
    assertThat(entries(neighbour)).isEqualTo(before);
  }

  @Test
  void anArchiveOfSeveralPartsComesBackWhole() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    String archive = archive(backupFixture.backUp(name(tenant)));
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

    completed(backupFixture.restore(name(tenant), "location: s3, archive: " + archive));
    byte[] again =
        backupFixture.s3.read(sandbox.namespace, archive(backupFixture.backUp(name(tenant))));

    List<StoredKey> found = new ArrayList<>();
    Archive.read(new ByteArrayInputStream(again), key, found::addAll);
    found.removeIf(entry -> entry.name().equals(RestoreHistory.KEY));
    assertThat(found.equals(keys)).as("the same %d keys", found.size()).isTrue();
    restoreFixture.destroy(tenant.tenant());
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.CsvSource(
      delimiter = '|',
      textBlock =
          """
          overwrite: false                                       | spec.overwrite
          newPKI: true                                           | spec.newPKI
          backup: null, location: s3, archive: nobody/nothing    | NoSuchKey
          """)
  void aRestoreThatCannotDoAsAskedChangesNothing(String fields, String cause) {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    String backup = Manifests.nameOf(backupFixture.backUp(name(tenant)));
    tenant.write(ETCD, "later").text();

    JsonNode status = backupFixture.restore(name(tenant), "backup: " + backup + ", " + fields);

    assertThat(status.path("message").asText()).contains(cause, "Nothing was changed");
    assertThat(tenant.keysIn(ETCD)).containsExactly("kept", "later");
  }

  @Test
  void theTenantsOwnEncryptionAndOursDoNotMix() {
    MovingTenant ours = MovingTenant.create(sandbox, 0);
    MovingTenant own = MovingTenant.create(sandbox, 0);
    encrypt(ours.tenant());
    own.tenant()
        .patch(
            "{spec: {controlPlane: {deployment: {extraArgs: {apiServer:"
                + " [--encryption-provider-config=/own.yaml]}}}}}");
    sandbox.tenants.awaitCondition(name(own), "Ready", "Sleeping");

    for (List<MovingTenant> move : List.of(List.of(ours, own), List.of(own, ours))) {
      JsonNode status =
          backupFixture.restore(
              name(move.get(1)),
              "backup: " + Manifests.nameOf(backupFixture.backUp(name(move.get(0)))));

      assertThat(status.path("message").asText())
          .contains("--encryption-provider-config", "Nothing was changed");
    }
  }

  @Test
  void aRestoreMendsADamagedEncryptionKey() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    String key = encrypt(tenant.tenant());
    String backup = Manifests.nameOf(backupFixture.backUp(name(tenant)));
    sandbox.secrets.patch(name(tenant) + "-encryption-config", "{stringData: {state: damaged}}");
    tenant.tenant().awaitWaiting("KeyUnusable");

    completed(backupFixture.restore(name(tenant), "backup: " + backup));

    assertThat(tenant.tenant().secret("encryption-config").text("state")).contains(key);
  }

  @Test
  void aRestoredOriginalIsKnownAfterItsServiceAccountKeyHasChanged() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    String backup = Manifests.nameOf(backupFixture.backUp(name(tenant)));
    restoreFixture.destroy(tenant.tenant());
    completed(backupFixture.restore(name(tenant), "backup: " + backup));
    List<String> keys = rootKeys(tenant.tenant());
    tenant.tenant().rotate("sa-certificate");
    eventually(() -> assertThat(rootKeys(tenant.tenant())).isNotEqualTo(keys));
    sandbox.awaitEarlierPasses();
    TestTenant copy = new TestTenant(sandbox, TestHost.uniqueName("copy"));

    completed(backupFixture.restore(copy.name(), "backup: " + backup));

    assertThat(rootKeys(copy)).doesNotContainAnyElementsOf(keys);
  }

  @Test
  void aLocationServesOnlyTheNamespacesThatItNames() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    BackupFixture.LOCATIONS.create(
        Manifests.merged(
            backupFixture.s3.location("foreign", sandbox.namespace),
            "{spec: {namespaces: [other]}}"));

    String backup =
        backupFixture.order(
            backupFixture.backups,
            "TenantBackup",
            "{tenant: %s, location: foreign}".formatted(name(tenant)));

    eventually(
        () ->
            assertThat(backupFixture.backups.get(backup).at("/status/message").asText())
                .contains("foreign", "namespace"));
    assertThat(backupFixture.backups.get(backup).at("/status/phase").asText())
        .isIn("Pending", "Failed");
  }

  @Test
  void aRestoreGoesOnUnderTheNextOperator() {
    MovingTenant tenant = MovingTenant.create(sandbox, 1);
    String backup = Manifests.nameOf(backupFixture.backUp(name(tenant)));
    tenant.write(ETCD, "later").text();
    String restore =
        backupFixture.order(
            backupFixture.restores,
            "TenantRestore",
            "{tenant: %s, overwrite: true, backup: %s}".formatted(name(tenant), backup));
    backupFixture.restores.awaitHolding(restore, "{status: {phase: Stopping}}");
    assertThat(tenant.tenant().awaitWaiting("Restoring")).contains(restore);

    sandbox.restartOperator(
        () -> tenant.tenant().patch("{spec: {controlPlane: {deployment: {replicas: 0}}}}"));

    completed(backupFixture.finish(name(tenant), restore));
    assertThat(tenant.keysIn(ETCD)).containsExactly("kept");
  }

  @Test
  void aRestoreThatHasWaitedTooLongIsNotBegun() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    String archive = archive(backupFixture.backUp(name(tenant)));
    tenant.write(ETCD, "later").text();
    String restore =
        backupFixture.order(
            backupFixture.restores,
            "TenantRestore",
            "{tenant: %s, overwrite: true, location: late, archive: %s}"
                .formatted(name(tenant), archive));
    String waiting = "Waiting for BackupLocation late.";
    backupFixture.restores.awaitHolding(restore, "{status: {message: '%s'}}".formatted(waiting));

    sandbox.restartOperator(
        () -> {
          backupFixture.backdate("tenantrestores", restore);
          BackupFixture.LOCATIONS.create(backupFixture.s3.location("late", sandbox.namespace));
        });

    assertThat(backupFixture.finish(name(tenant), restore).path("message").asText())
        .contains("Given up after an hour", waiting, "Nothing was changed");
    assertThat(tenant.keysIn(ETCD)).containsExactly("kept", "later");
  }

  @Test
  void aBackupThatHasWaitedTooLongFailsWithItsCause() {
    String backup =
        backupFixture.order(
            backupFixture.backups, "TenantBackup", "{tenant: absent, location: s3}");
    backupFixture.backups.awaitHolding(backup, "{status: {phase: Pending}}");

    backupFixture.backdate("tenantbackups", backup);

    assertThat(
            backupFixture
                .backups
                .awaitHolding(backup, "{status: {phase: Failed}}")
                .at("/status/message")
                .asText())
        .contains("Given up after an hour", "TenantControlPlane absent");
  }

  private static List<String> rootKeys(TestTenant tenant) {
    return Stream.of(
            tenant.secret("ca").text("ca.key"),
            tenant.secret("sa-certificate").text("sa.key"),
            tenant.secret("front-proxy-ca-certificate").text("front-proxy-ca.key"))
        .map(Digests::sha256)
        .toList();
  }

  private static String entries(MovingTenant tenant) {
    return RestoreFixture.entries(ETCD, tenant.schema());
  }

  private static String name(MovingTenant tenant) {
    return tenant.tenant().name();
  }
}
