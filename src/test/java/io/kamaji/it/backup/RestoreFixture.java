package io.kamaji.it.backup;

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
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Random;

/** The steps that tests of restores share. */
public record RestoreFixture(Sandbox sandbox, BackupFixture backupFixture) {
  public static final Etcd ETCD = Etcd.shared(Etcd.CURRENT);
  static final String MARKER = "configmaps/default/marker";

  private static final ArchiveKey KEY = ArchiveKey.of(BackupFixture.KEY).orElseThrow();

  /** A sleeping tenant with the key "kept". */
  public MovingTenant tenant() {
    return MovingTenant.create(sandbox, 0);
  }

  /** A sleeping tenant with no keys, and these changes to its spec. */
  public TestTenant tenant(String spec) {
    TestTenant tenant =
        sandbox.create(
            Manifests.merged(
                Manifests.tenant(TestHost.uniqueName("restored"), spec),
                "{spec: {controlPlane: {deployment: {replicas: 0}}}}"));
    sandbox.tenants.awaitCondition(tenant.name(), "Ready", "Sleeping");
    return tenant;
  }

  /** Gives the field by which a restore names a new backup. */
  public String backUp(TestTenant tenant) {
    return "backup: " + Manifests.nameOf(backupFixture.backUp(tenant.name()));
  }

  /** Gives the fields that name an archive like this backup's, but with other keys. */
  public String archiveWith(JsonNode backup, String manifestPatch, List<StoredKey> keys) {
    String name = backup.at("/spec/tenant").asText() + "/" + TestHost.uniqueName("made");
    backupFixture.s3.write(sandbox.namespace, name, rewritten(backup, manifestPatch, keys));
    return "location: s3, archive: " + name;
  }

  byte[] rewritten(JsonNode backup, String manifestPatch, List<StoredKey> keys) {
    Archive.Summary original =
        summaryOf(backupFixture.s3.read(sandbox.namespace, BackupFixture.archive(backup)));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Archive.write(
        bytes,
        KEY,
        Json.read(
            Manifests.merged(Json.tree(original.manifest()), manifestPatch), ArchiveManifest.class),
        pages -> pages.accept(keys),
        original::revision);
    return bytes.toByteArray();
  }

  /** Gives the status of a restore that must complete. */
  public JsonNode restore(TestTenant tenant, String fields) {
    return completed(backupFixture.restore(tenant.name(), fields));
  }

  public void destroy(TestTenant tenant) {
    sandbox.tenants.delete(tenant.name());
    sandbox.deployments.erase(tenant.name());
    sandbox.tenants.awaitGone(tenant.name());
    sandbox.deployments.erase(tenant.name());
    tenant.collectGarbage();
  }

  /** Gives the name of the key, once a sleeping tenant has come as far as it can. */
  static String encrypt(TestTenant tenant) {
    tenant.patch("{spec: {encryption: {enabled: true}}}");
    eventually(
        () -> {
          tenant.finishRollout();
          assertThat(Manifests.condition(tenant.get(), "SecretsEncrypted").path("reason").asText())
              .isEqualTo("Sleeping");
        });
    return Json.parse(tenant.secret("encryption-config").text("state")).path("goal").asText();
  }

  static Archive.Summary summaryOf(byte[] archive) {
    return Archive.read(new ByteArrayInputStream(archive), KEY, page -> {});
  }

  public static JsonNode completed(JsonNode status) {
    assertThat(status.path("phase").asText()).as("%s", status).isEqualTo("Completed");
    return status;
  }

  public static void assertRefused(JsonNode status, String... words) {
    assertThat(status.path("phase").asText()).as("%s", status).isEqualTo("Failed");
    assertThat(status.path("message").asText()).contains("Nothing was changed").contains(words);
  }

  /** With a value that does not compress. */
  public static StoredKey key(String name, int bytes) {
    byte[] value = new byte[bytes];
    new Random(name.hashCode()).nextBytes(value);
    return new StoredKey(StoredKey.PREFIX + name, ByteString.copyFrom(value), 0);
  }

  /** With the revision of each key's last write. */
  public static String entries(Etcd etcd, String schema) {
    return Json.parse(etcd.run("get", "--prefix", "/" + schema + "/", "--write-out=json"))
        .path("kvs")
        .toString();
  }
}
