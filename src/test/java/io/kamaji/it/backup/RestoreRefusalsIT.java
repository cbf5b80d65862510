package io.kamaji.it.backup;

import static io.kamaji.it.backup.BackupFixture.archive;
import static io.kamaji.it.backup.RestoreFixture.completed;
import static io.kamaji.it.backup.RestoreFixture.encrypt;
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
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.json.Json;
import io.kamaji.value.SecretData;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A damaged, forged or unsuitable archive harms neither its target nor another tenant. */
class RestoreRefusalsIT {
  private static final Etcd ETCD = Etcd.shared(Etcd.CURRENT);

  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withOperator();

  @Order(2)
  @RegisterExtension
  static final BackupFixture backupFixture = new BackupFixture(sandbox);

  @ParameterizedTest
  @ValueSource(strings = {"truncated", "altered", "extended", "wrong-key"})
  void aDamagedArchiveIsRefusedAndChangesNothing(String damage) {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    String archive = archive(backupFixture.backUp(tenant.name()));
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
    String before = RestoreFixture.entries(ETCD, tenant.schema());
    JsonNode metadata = tenant.tenant().get().at("/metadata/annotations");

    JsonNode status =
        backupFixture.restore(
            tenant.name(),
            "location: s3, archive: %s, keySecret: {name: %s}".formatted(archive, damage));

    assertThat(status.path("phase").asText()).isEqualTo("Failed");
    assertThat(status.path("message").asText())
        .contains(
            damage.equals("wrong-key")
                ? "has another key: its ID is"
                : "cut short, was altered, or has another key",
            "Nothing was changed");
    assertThat(RestoreFixture.entries(ETCD, tenant.schema())).isEqualTo(before);
    assertThat(tenant.tenant().get().at("/metadata/annotations")).isEqualTo(metadata);
  }

  @Test
  void anArchiveThatNamesANeighbourWritesOnlyInsideItsTarget() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    MovingTenant neighbour = MovingTenant.create(sandbox, 0);
    String archive = archive(backupFixture.backUp(tenant.name()));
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
    String before = RestoreFixture.entries(ETCD, neighbour.schema());

    completed(backupFixture.restore(tenant.name(), "location: s3, archive: " + archive));

    assertThat(tenant.keysIn(ETCD))
        .containsExactlyElementsOf(
            keys.stream().map(forgery -> forgery.name().substring("/registry/".length())).toList());
    assertThat(RestoreFixture.entries(ETCD, neighbour.schema())).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          overwrite: false                                       | spec.overwrite
          newPKI: true                                           | spec.newPKI
          backup: null, location: s3, archive: nobody/nothing    | NoSuchKey
          """)
  void aRestoreThatCannotDoAsAskedChangesNothing(String fields, String cause) {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    String backup = Manifests.nameOf(backupFixture.backUp(tenant.name()));
    tenant.write(ETCD, "later").text();

    JsonNode status = backupFixture.restore(tenant.name(), "backup: " + backup + ", " + fields);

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
    sandbox.tenants.awaitCondition(own.name(), "Ready", "Sleeping");

    for (List<MovingTenant> move : List.of(List.of(ours, own), List.of(own, ours))) {
      JsonNode status =
          backupFixture.restore(
              move.get(1).name(),
              "backup: " + Manifests.nameOf(backupFixture.backUp(move.get(0).name())));

      assertThat(status.path("message").asText())
          .contains("--encryption-provider-config", "Nothing was changed");
    }
  }
}
