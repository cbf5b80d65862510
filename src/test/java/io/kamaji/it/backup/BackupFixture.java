package io.kamaji.it.backup;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.Seaweed;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.json.Json;
import io.kamaji.value.SecretData;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A sandbox's bucket, key and backup resources. Register it after the sandbox. */
public final class BackupFixture implements BeforeAllCallback, AfterAllCallback {
  public static final String KEY = "0123456789abcdef0123456789abcdef";
  public static final Resources LOCATIONS =
      new Resources("/apis/kamaji.clastix.io/v1alpha1/backuplocations");
  private static final String GROUP = "/apis/kamaji.clastix.io/v1alpha1";

  final Resources backups;
  public final Resources restores;
  final Resources schedules;
  private final Sandbox sandbox;
  Seaweed s3;

  public BackupFixture(Sandbox sandbox) {
    this.sandbox = sandbox;
    backups = sandbox.in(GROUP, "tenantbackups");
    restores = sandbox.in(GROUP, "tenantrestores");
    schedules = sandbox.in(GROUP, "tenantbackupschedules");
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    s3 = new Seaweed(TestHost.LOOPBACK);
    sandbox.secrets.create(
        Manifests.secret(
            "s3",
            SecretData.EMPTY
                .with("AWS_ACCESS_KEY_ID", Seaweed.ACCESS_KEY)
                .with("AWS_SECRET_ACCESS_KEY", Seaweed.SECRET_KEY + "\n")));
    sandbox.secrets.create(Manifests.secret("key", SecretData.EMPTY.with("key", KEY + "\n")));
    LOCATIONS.create(s3.location("s3", sandbox.namespace));
  }

  @Override
  public void afterAll(ExtensionContext context) {
    Stream.of(schedules, backups, restores, LOCATIONS).forEach(Resources::eraseAll);
    s3.close();
  }

  /** Gives the name of a new resource. */
  public String order(Resources kind, String kindName, String spec) {
    return Manifests.nameOf(kind.create(manifest(kindName, TestHost.uniqueName("order"), spec)));
  }

  /** Its spec has the key unless it names another. */
  public static ObjectNode manifest(String kind, String name, String spec) {
    return Manifests.merged(
        Manifests.yaml(
            "{apiVersion: kamaji.clastix.io/v1alpha1, kind: %s, metadata: {name: %s}, spec: {keySecret: {name: key}}}"
                .formatted(kind, name)),
        "{spec: " + spec + "}");
  }

  /** Gives the completed TenantBackup. */
  public JsonNode backUp(String tenant) {
    JsonNode backup =
        awaitEnd(
            backups,
            order(backups, "TenantBackup", "{tenant: %s, location: s3}".formatted(tenant)),
            () -> {});
    assertThat(backup.at("/status/phase").asText())
        .as("%s", backup.path("status"))
        .isEqualTo("Completed");
    return backup;
  }

  /** Plays the Deployment's controller meanwhile, and gives the status at the end. */
  public JsonNode restore(String tenant, String fields) {
    return finish(
        tenant,
        order(
            restores,
            "TenantRestore",
            "{tenant: %s, overwrite: true, %s}".formatted(tenant, fields)));
  }

  public JsonNode finish(String tenant, String restore) {
    return awaitEnd(
            restores,
            restore,
            () -> {
              if (sandbox.deployments.exists(tenant)) {
                new TestTenant(sandbox, tenant).finishRollout();
              }
            })
        .path("status");
  }

  /** Goes through the API server's own etcd, since no request can change a creation time. */
  void backdate(String plural, String name) {
    Etcd etcd = ApiServer.MAIN.etcd();
    String key = "/registry/kamaji.clastix.io/%s/%s/%s".formatted(plural, sandbox.namespace, name);
    etcd.run(
        "put",
        key,
        Json.write(
            Manifests.merged(
                Json.parse(etcd.run("get", key, "--print-value-only")),
                "{metadata: {creationTimestamp: '2001-01-01T00:00:00Z'}}")));
  }

  static JsonNode awaitEnd(Resources kind, String name, Runnable meanwhile) {
    eventually(
        () -> {
          meanwhile.run();
          JsonNode status = kind.get(name).path("status");
          assertThat(status.path("phase").asText()).as("%s", status).isIn("Completed", "Failed");
        });
    return kind.get(name);
  }

  static String archive(JsonNode backup) {
    return backup.at("/status/archive").asText();
  }
}
