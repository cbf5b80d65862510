package io.kamaji.it.tenant;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.KamajiBackup;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.value.SecretData;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A backup of a tenant that Kamaji made has no status, no annotations of ours and no token. */
class KamajiBackupIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator();

  private static final Etcd ETCD = Etcd.shared(Etcd.CURRENT);

  private final String name = TestHost.uniqueName("tenant") + "x";
  private final String schema = TestHost.uniqueName("kamajis");
  private final KamajiBackup backup = new KamajiBackup(SANDBOX, name, schema);

  @BeforeEach
  void restoreAllButTheCertificate() {
    backup.restoreAllButTheCertificate();
  }

  @Test
  void itsStoreCertificateProvesItsTitle() {
    SecretData certificate = backup.restoreCertificate(Etcd.CA, schema);

    TestTenant tenant = SANDBOX.settledTenant(name);

    assertThat(tenant.schema()).isEqualTo(schema);
    assertThat(tenant.secret("datastore-certificate")).isEqualTo(certificate);
    assertThat(tenant.get().at("/metadata/annotations").has("kamaji.clastix.io/adopted")).isTrue();
    assertThat(ETCD.keys("/" + schema + "/")).hasSize(1);
  }

  @Test
  void itWaitsForTheSecretThatNamesItsData() {
    JsonNode config = Manifests.backupOf(SANDBOX.secrets.get(name + "-datastore-config"));
    SANDBOX.secrets.delete(name + "-datastore-config");
    backup.restoreCertificate(Etcd.CA, schema);

    TestTenant tenant = SANDBOX.create(Manifests.tenant(name));
    assertThat(tenant.awaitWaiting("SecretMissing")).contains(name + "-datastore-config");

    SANDBOX.secrets.create(config);
    tenant.awaitSettled();
    assertThat(tenant.schema()).isEqualTo(schema);
  }

  @Test
  void aPinnedLoadBalancerAddressAndKamajisChecksumsStay() {
    backup.restoreCertificate(Etcd.CA, schema);
    backup.restoreService(
        "{type: LoadBalancer, loadBalancerIP: 192.0.2.9, ports: [{name: gone, port: 80}]}");

    TestTenant tenant =
        SANDBOX.create(
            Manifests.tenant(
                name,
                "{controlPlane: {service: {serviceType: LoadBalancer}}, networkProfile: {address:"
                    + " 192.0.2.9}}"));
    tenant.awaitSettled();

    JsonNode service = SANDBOX.services.get(name).path("spec");
    assertThat(service.path("loadBalancerIP").asText()).isEqualTo("192.0.2.9");
    assertThat(service.path("ports").findValuesAsText("name")).containsExactly("kube-apiserver");

    SANDBOX.secrets.patch(
        name + "-scheduler-kubeconfig",
        "{metadata: {annotations: {kamaji.clastix.io/checksum: opaque}}}");
    eventually(
        () ->
            assertThat(tenant.get().at("/status/kubeconfig/scheduler/checksum").asText())
                .isEqualTo("opaque"));
  }

  @Test
  void aCertificateThatTheStoreNeverSignedProvesNothing() {
    backup.restoreCertificate(Certificates.issuer().authority("etcd-ca"), schema);

    assertThat(SANDBOX.create(Manifests.tenant(name)).awaitWaiting("NameRefused")).contains(schema);
  }

  @Test
  void norDoesAnotherUsers() {
    backup.restoreCertificate(Etcd.CA, "someone-else");

    assertThat(SANDBOX.create(Manifests.tenant(name)).awaitWaiting("NameRefused")).contains(schema);
  }
}
