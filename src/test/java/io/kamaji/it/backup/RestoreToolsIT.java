package io.kamaji.it.backup;

import static io.kamaji.it.backup.RestoreFixture.ETCD;
import static io.kamaji.it.backup.RestoreFixture.MARKER;
import static io.kamaji.it.backup.RestoreFixture.assertRefused;
import static io.kamaji.it.backup.RestoreFixture.entries;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Eventually;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.MovingTenant;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.it.support.tenant.UnrelatedTenant;
import io.kamaji.json.Json;
import io.kamaji.pki.Credential;
import io.kamaji.value.SecretData;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The forms of restore for a bad day, as `kubectl kamaji` gives them. */
class RestoreToolsIT {
  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withOperator();

  @Order(2)
  @RegisterExtension
  static final BackupFixture backupFixture = new BackupFixture(sandbox);

  @Order(3)
  @RegisterExtension
  static final UnrelatedTenant neighbour = new UnrelatedTenant(sandbox);

  private static final RestoreFixture restoreFixture = new RestoreFixture(sandbox, backupFixture);

  @Test
  void latestTakesTheNewestArchiveButNeverGuessesBetweenClusters() {
    MovingTenant lost = restoreFixture.tenant();
    String name = lost.tenant().name();
    backupFixture.backUp(name);
    lost.write(ETCD, MARKER).text();
    // Archives are ordered by their time, in whole seconds.
    JsonNode earlier =
        backupFixture.backups.list().stream()
            .filter(backup -> backup.at("/spec/tenant").asText().equals(name))
            .findFirst()
            .orElseThrow();
    Eventually.patiently()
        .until(
            () ->
                Instant.now()
                    .minusSeconds(2)
                    .isAfter(Instant.parse(earlier.at("/status/time").asText())));
    JsonNode newest = backupFixture.backUp(name);
    restoreFixture.destroy(lost.tenant());
    sandbox.create(Manifests.tenant(name, "{controlPlane: {deployment: {replicas: 0}}}"));
    sandbox.tenants.awaitCondition(name, "Ready", "Sleeping");
    MovingTenant namesake = new MovingTenant(lost.tenant(), lost.tenant().schema());
    namesake.write(ETCD, "empty").text();
    JsonNode empty = backupFixture.backUp(name);
    String cluster = newest.at("/status/cluster").asText();
    List<String> latest =
        List.of(name, "--location=s3", "--latest", "--overwrite", "--key-secret=key");

    assertThat(restore(ApiServer.OPERATOR, sandbox.namespace, latest).refusal())
        .contains(
            "more than one cluster",
            cluster,
            BackupFixture.archive(newest),
            BackupFixture.archive(empty));
    assertThat(namesake.keysIn(ETCD)).containsExactly("empty");

    playingDeployments(
            sandbox.deployments,
            name,
            () ->
                restore(
                    ApiServer.OPERATOR,
                    sandbox.namespace,
                    Stream.concat(latest.stream(), Stream.of("--cluster=" + cluster)).toList()))
        .text();
    assertThat(namesake.keysIn(ETCD)).containsExactly(MARKER, "kept");
  }

  @Test
  void lostKeysComeBackAndNoDataOrPodIsTouched() {
    MovingTenant tenant = MovingTenant.create(sandbox, 1);
    String name = tenant.tenant().name();
    JsonNode backup = backupFixture.backUp(name);
    tenant.write(ETCD, MARKER).text();
    String before = entries(ETCD, tenant.schema());
    JsonNode generation = sandbox.deployments.get(name).at("/metadata/generation");
    List<String> lost = List.of("ca", "sa-certificate");
    List<SecretData> keys = lost.stream().map(tenant.tenant()::secret).toList();
    lost.forEach(suffix -> sandbox.secrets.erase(name + "-" + suffix));
    tenant.tenant().awaitWaiting("KeyMissing");

    assertRefused(
        backupFixture.restore(name, "keysOnly: true, " + restoreFixture.backUp(neighbour.tenant())),
        "another cluster");
    restore(
            ApiServer.OPERATOR,
            sandbox.namespace,
            List.of(
                name, "--keys-only", "--key-secret=key", "--backup=" + Manifests.nameOf(backup)))
        .text();

    sandbox.tenants.awaitCondition(name, "CertificatesReady", "Issued");
    assertThat(lost.stream().map(tenant.tenant()::secret)).isEqualTo(keys);
    assertThat(entries(ETCD, tenant.schema())).isEqualTo(before);
    assertThat(sandbox.deployments.get(name).at("/metadata/generation")).isEqualTo(generation);
  }

  @Test
  void aKeyThatWasRotatedAfterTheBackupIsNotPutBack() {
    TestTenant tenant = restoreFixture.tenant().tenant();
    String backup = restoreFixture.backUp(tenant);
    JsonNode checksum = tenant.get().at("/status/certificates/sa/checksum");
    tenant.rotate("sa-certificate");
    eventually(
        () ->
            assertThat(tenant.get().at("/status/certificates/sa/checksum")).isNotEqualTo(checksum));
    sandbox.secrets.erase(tenant.name() + "-sa-certificate");
    tenant.awaitWaiting("KeyMissing");

    assertRefused(
        backupFixture.restore(tenant.name(), "keysOnly: true, " + backup),
        "changed after this backup");
    assertThat(sandbox.secrets.exists(tenant.name() + "-sa-certificate")).isFalse();
  }

  @Test
  void anEncryptionKeyComesBackOnlyIfItOpensTheData() {
    TestTenant tenant = restoreFixture.tenant("{encryption: {enabled: true}}");
    String secret = "/" + tenant.schema() + "/secrets/default/a";
    SecretData ring = tenant.secret("encryption-config");
    ETCD.run("put", secret, "plain");
    String keysOnly = "keysOnly: true, " + restoreFixture.backUp(tenant);
    sandbox.secrets.erase(tenant.name() + "-encryption-config");
    tenant.awaitWaiting("KeyMissing");

    ETCD.run("put", secret, "k8s:enc:secretbox:v1:key-later:sealed");
    assertRefused(backupFixture.restore(tenant.name(), keysOnly), "changed after this backup");

    ETCD.run(
        "put",
        secret,
        "k8s:enc:secretbox:v1:%s:sealed"
            .formatted(Json.parse(ring.text("state")).path("goal").asText()));
    restoreFixture.restore(tenant, keysOnly);
    assertThat(tenant.secret("encryption-config")).isEqualTo(ring);
  }

  @Test
  void aCopyIntoAnotherNamespaceNeedsRightsInBoth() {
    MovingTenant original = restoreFixture.tenant();
    original.write(ETCD, MARKER).text();
    String backup = Manifests.nameOf(backupFixture.backUp(original.tenant().name()));
    String other = TestHost.uniqueName("staging");
    Resources.NAMESPACES.create(Manifests.yaml("{metadata: {name: " + other + "}}"));
    Resources tenants =
        new Resources(
            "/apis/kamaji.clastix.io/v1alpha1/namespaces/" + other + "/tenantcontrolplanes");
    Resources restores =
        new Resources("/apis/kamaji.clastix.io/v1alpha1/namespaces/" + other + "/tenantrestores");
    Credential user = Certificates.client(ApiServer.CA, "tester");
    List<String> copy =
        List.of(
            "trial",
            "--from-namespace=" + sandbox.namespace,
            "--key-secret=key",
            "--backup=" + backup);
    try {
      allow(other, "tenantrestores.kamaji.clastix.io,tenantcontrolplanes.kamaji.clastix.io");
      assertThat(restore(user, other, copy).refusal()).contains("forbidden", "secrets");
      restores.create(
          BackupFixture.manifest(
              "TenantRestore",
              "unasked",
              "{tenant: trial, fromNamespace: %s, backup: %s}"
                  .formatted(sandbox.namespace, backup)));
      eventually(
          () ->
              assertThat(restores.get("unasked").at("/status/message").asText())
                  .contains("to allow this copy"));
      assertThat(tenants.names()).isEmpty();

      allow(sandbox.namespace, "secrets");
      playingDeployments(
              new Resources("/apis/apps/v1/namespaces/" + other + "/deployments"),
              "trial",
              () -> restore(user, other, copy))
          .text();

      String schema = tenants.get("trial").at("/status/storage/setup/schema").asText();
      assertThat(new MovingTenant(original.tenant(), schema).keysIn(ETCD))
          .containsExactly(MARKER, "kept");
      assertThat(
              new Resources("/api/v1/namespaces/" + other + "/secrets")
                  .get("trial-ca")
                  .at("/data/ca.key")
                  .asText())
          .isNotEmpty()
          .isNotEqualTo(original.tenant().secret("ca").encoded().get("ca.key"));
      assertThat(restores.get("unasked").at("/status/phase").asText()).isEqualTo("Verifying");
      assertThat(sandbox.secrets.get("key").at("/metadata/annotations")).isEmpty();
    } finally {
      Stream.of(restores, tenants).forEach(Resources::eraseAll);
    }
  }

  @Test
  void aKeyThatWasLostWithItsNamespaceStillOpensItsArchives() {
    MovingTenant tenant = restoreFixture.tenant();
    String archive = BackupFixture.archive(backupFixture.backUp(tenant.tenant().name()));
    restoreFixture.destroy(tenant.tenant());

    restoreFixture.restore(
        tenant.tenant(), "keySecret: {name: lost}, location: s3, archive: " + archive);

    assertThat(new MovingTenant(tenant.tenant(), tenant.tenant().schema()).keysIn(ETCD))
        .containsExactly("kept");
  }

  private static void allow(String namespace, String resources) {
    ApiServer.kubectl(
            "",
            "-n",
            namespace,
            "create",
            "role",
            "tester",
            "--verb=get,create,patch",
            "--resource=" + resources)
        .text();
    ApiServer.kubectl(
            "",
            "-n",
            namespace,
            "create",
            "rolebinding",
            "tester",
            "--role=tester",
            "--user=tester")
        .text();
  }

  private static CommandResult restore(Credential user, String namespace, List<String> arguments) {
    List<String> connection =
        List.of(
            "restore",
            "--namespace=" + namespace,
            "--kubeconfig=" + ApiServer.kubeconfig(ApiServer.ADDRESS, ApiServer.CA, user));
    return CommandResult.of(
        Stream.of(OperatorProcess.executable(), connection, arguments)
            .flatMap(List::stream)
            .toList(),
        "");
  }

  /** Runs a command while it reports a sleeping tenant's Deployment as rolled out. */
  private static CommandResult playingDeployments(
      Resources deployments, String name, Supplier<CommandResult> command) {
    CompletableFuture<CommandResult> running =
        CompletableFuture.supplyAsync(command, task -> new Thread(task).start());
    Eventually.patiently()
        .until(
            () -> {
              if (deployments.exists(name)) {
                deployments.patch(
                    name + "/status",
                    "{status: {observedGeneration: %s}}"
                        .formatted(deployments.get(name).at("/metadata/generation")));
              }
              return running.isDone();
            });
    return running.join();
  }
}
