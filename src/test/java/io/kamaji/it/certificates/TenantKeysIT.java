package io.kamaji.it.certificates;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.model.storage.StorageLayout;
import io.kamaji.pki.Credential;
import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.value.SecretData;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys that a user brings, rotates or restores. */
class TenantKeysIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private final String name = TestHost.uniqueName("tenant") + "x";
  private final Etcd etcd = Etcd.shared(Etcd.CURRENT);

  @ParameterizedTest
  @CsvSource({"Opaque, ca, RSA_2048", "kubernetes.io/tls, tls, ECDSA_P256"})
  void aUsersCaIsKept(String type, String stem, KeyAlgorithm algorithm) {
    Credential ca = Certificates.issuer(algorithm, Instant.now()).authority("mine");
    SecretData given = Certificates.asData(stem, ca);
    SANDBOX.secrets.create(Manifests.secret(name + "-ca", given).put("type", type));

    TestTenant tenant = SANDBOX.settledTenant(name);

    assertThat(tenant.secret("ca").encoded()).containsAllEntriesOf(given.encoded());
    assertThat(tenant.secret("ca").text("ca.crt")).isEqualTo(ca.certificatePem());
    assertThat(Certificates.isSignedBy(apiServerCertificate(tenant), ca)).isTrue();
  }

  @Test
  void aUsersLeafWithoutOurLabelsIsKept() {
    Credential ca = Certificates.issuer().authority("mine");
    SecretData leaf =
        Certificates.asData("apiserver-kubelet-client", Certificates.client(ca, "me"));
    SANDBOX.secrets.create(Manifests.secret(name + "-ca", Certificates.asData("ca", ca)));
    SANDBOX.secrets.create(Manifests.secret(name + "-api-server-kubelet-client-certificate", leaf));

    TestTenant tenant = SANDBOX.settledTenant(name);

    assertThat(tenant.secret("api-server-kubelet-client-certificate")).isEqualTo(leaf);
  }

  @Test
  void theRotateAnnotationReissuesOneLeafAndRollsThePods() {
    TestTenant tenant = SANDBOX.settledTenant(name);
    String secret = name + "-api-server-certificate";
    Credential old = apiServerCertificate(tenant);
    Map<String, SecretData> others = contents(tenant.secrets());
    others.remove(secret);
    JsonNode pods = SANDBOX.deployments.get(name).at("/spec/template");

    SANDBOX.secrets.patch(
        secret, "{metadata: {annotations: {certs.kamaji.clastix.io/rotate: ''}}}");

    eventually(
        () -> assertThat(SANDBOX.deployments.get(name).at("/spec/template")).isNotEqualTo(pods));
    Credential rotated = apiServerCertificate(tenant);
    assertThat(rotated.key()).isNotEqualTo(old.key());
    assertThat(Certificates.isSignedBy(rotated, Certificates.in(tenant.secret("ca"), "ca")))
        .isTrue();
    assertThat(
            SANDBOX
                .secrets
                .get(secret)
                .at("/metadata/annotations")
                .path("certs.kamaji.clastix.io/rotate")
                .asText())
        .matches("\\d{4}-\\d\\d-\\d\\dT.*Z");
    SANDBOX.awaitEarlierPasses();
    assertThat(apiServerCertificate(tenant)).isEqualTo(rotated);
    assertThat(contents(tenant.secrets())).containsAllEntriesOf(others);
  }

  @Test
  void aTenantRestoredAfterItsSecretsKeepsItsSchemaAndKeys() {
    Backup backup = backUpAndLose();

    backup.secrets().forEach(SANDBOX.secrets::create);
    TestTenant restored = SANDBOX.create(backup.tenant());

    assertWhole(restored, backup);
  }

  @Test
  void aTenantRestoredBeforeItsSecretsWaitsForThem() {
    Backup backup = backUpAndLose();

    TestTenant restored = SANDBOX.create(backup.tenant());

    assertThat(restored.awaitWaiting("NameRefused")).contains(name + "-datastore-claim");
    assertThat(restored.secrets()).isEmpty();

    restore(backup, "datastore-config", "datastore-certificate", "datastore-claim");
    assertThat(restored.awaitWaiting("KeyMissing")).contains(name + "-ca");
    assertThat(SANDBOX.secrets.exists(name + "-ca")).isFalse();

    // The CA comes last, since with it the operator would issue the leaves itself.
    backup.secrets().stream()
        .filter(secret -> !SANDBOX.secrets.exists(Manifests.nameOf(secret)))
        .filter(secret -> !Manifests.nameOf(secret).equals(name + "-ca"))
        .forEach(SANDBOX.secrets::create);
    restore(backup, "ca");
    assertWhole(restored, backup);
  }

  @Test
  void aRestoredTenantWhoseStoreHasLostItStartsEmptyOnlyWhenToldTo() {
    Backup backup = backUpAndLose();
    String schema = backup.schema();
    etcd.run("del", "/" + schema + "/key");
    etcd.run("del", "kamaji/claims/schema/" + schema);
    etcd.run("del", "kamaji/claims/user/" + schema);
    etcd.run("user", "delete", schema);
    etcd.run("role", "delete", schema);
    backup.secrets().forEach(SANDBOX.secrets::create);

    TestTenant restored = SANDBOX.create(backup.tenant());

    assertThat(restored.awaitWaiting("DataMissing")).contains(schema, "start-empty");
    assertThat(etcd.users()).doesNotContain(schema);

    restored.patch("{metadata: {annotations: {kamaji.clastix.io/start-empty: 'true'}}}");
    restored.awaitSettled();
    assertThat(etcd.users()).contains(schema);
  }

  @Test
  void aTenantThatFindsItsDataGetsNoNewCaEvenWithoutItsAnnotations() {
    Backup backup = backUpAndLose();
    restore(backup, "datastore-config", "datastore-claim");

    TestTenant fromGit = SANDBOX.create(Manifests.tenant(name));

    assertThat(fromGit.awaitWaiting("KeyMissing")).contains(name + "-ca");
    assertThat(SANDBOX.secrets.exists(name + "-ca")).isFalse();
  }

  private record Backup(JsonNode tenant, List<JsonNode> secrets, String schema) {}

  /** Takes away every object of a tenant, as the loss of its cluster would, but not its data. */
  private Backup backUpAndLose() {
    // A fixed address, so that a new Service is no reason for new certificates.
    TestTenant tenant =
        SANDBOX.create(Manifests.tenant(name, "{networkProfile: {address: 198.51.100.1}}"));
    tenant.awaitSettled();
    // The pass after the one that made the Deployment adds this to the claim's Secret.
    eventually(
        () -> assertThat(StorageLayout.readFrom(tenant.secret("datastore-claim"))).isPresent());
    Backup backup =
        new Backup(
            Manifests.backupOf(tenant.get()),
            tenant.secrets().stream().<JsonNode>map(Manifests::backupOf).toList(),
            tenant.schema());
    etcd.run("put", "/" + backup.schema() + "/key", "data");
    tenant.patch(TestTenant.PAUSE);
    SANDBOX.awaitEarlierPasses();
    SANDBOX.tenants.erase(name);
    backup.secrets().forEach(secret -> SANDBOX.secrets.erase(Manifests.nameOf(secret)));
    SANDBOX.services.delete(name);
    SANDBOX.deployments.delete(name);
    SANDBOX.networkPolicies.delete(name);
    SANDBOX.configMaps.delete(name + "-kubeadmconfig");
    SANDBOX.awaitEarlierPasses();
    return backup;
  }

  private void restore(Backup backup, String... suffixes) {
    for (String suffix : suffixes) {
      backup.secrets().stream()
          .filter(secret -> Manifests.nameOf(secret).equals(name + "-" + suffix))
          .forEach(SANDBOX.secrets::create);
    }
  }

  private void assertWhole(TestTenant restored, Backup backup) {
    restored.awaitSettled();
    String uid = restored.get().at("/metadata/uid").asText();
    assertThat(restored.schema()).isEqualTo(backup.schema()).isNotEqualTo(uid);
    assertThat(contents(restored.secrets())).isEqualTo(contents(backup.secrets()));
    assertThat(restored.secrets())
        .extracting(secret -> secret.at("/metadata/ownerReferences/0/uid").asText())
        .containsOnly(uid);
    Credential client = Certificates.in(restored.secret("datastore-certificate"), "server");
    assertThat(etcd.as(client, "", "get", "/" + backup.schema() + "/key").text()).contains("data");
  }

  private static Credential apiServerCertificate(TestTenant tenant) {
    return Certificates.in(tenant.secret("api-server-certificate"), "apiserver");
  }

  private static Map<String, SecretData> contents(List<JsonNode> secrets) {
    return new HashMap<>(
        secrets.stream().collect(Collectors.toMap(Manifests::nameOf, Manifests::dataOf)));
  }
}
