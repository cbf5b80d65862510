package io.kamaji.it.support.tenant;

import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Pem;
import io.kamaji.pki.TestKeys;
import io.kamaji.value.SecretData;

/** What Kamaji leaves around one of its tenants. */
public record KamajiBackup(Sandbox sandbox, String name, String schema) {
  private static final Etcd ETCD = Etcd.shared(Etcd.CURRENT);

  public void restoreAllButTheCertificate() {
    ETCD.run("user", "add", schema, "--no-password");
    ETCD.run("role", "add", schema);
    ETCD.run("role", "grant-permission", schema, "--prefix", "readwrite", "/" + schema + "/");
    ETCD.run("user", "grant-role", schema, schema);
    ETCD.run("put", "/" + schema + "/kept", "value");
    restoreSecrets();
  }

  /** All but the certificate. */
  public void restoreSecrets() {
    restore(
        "datastore-config",
        SecretData.EMPTY
            .with("DB_SCHEMA", schema)
            .with("DB_USER", schema)
            .with("DB_PASSWORD", "unused"));
    restoreKeys();
  }

  public void restoreKeys() {
    restore("ca", Certificates.asData("ca", Certificates.issuer().authority("kubernetes")));
    restore(
        "front-proxy-ca-certificate",
        Certificates.asData("front-proxy-ca", Certificates.issuer().authority("front-proxy-ca")));
    restore("sa-certificate", SecretData.EMPTY.with("sa.key", Pem.of(TestKeys.RSA.getPrivate())));
  }

  public void restoreService(String spec) {
    ApiServer.kubectl(
            """
            ---
            {apiVersion: v1, kind: Service, spec: %2$s,
             metadata: {name: %1$s, labels: {kamaji.clastix.io/project: kamaji, kamaji.clastix.io/name: %1$s}}}
            """
                .formatted(name, spec),
            "create",
            "--field-manager=kamaji",
            "--namespace=" + sandbox.namespace,
            "--filename=-")
        .text();
  }

  public SecretData restoreCertificate(Credential signer, String user) {
    SecretData data =
        Certificates.asData("server", Certificates.client(signer, user, "system:masters"))
            .with("ca.crt", Etcd.CA.certificatePem() + "\n");
    restore("datastore-certificate", data);
    return data;
  }

  public void restore(String component, SecretData data) {
    sandbox.secrets.create(
        Manifests.merged(
            Manifests.secret(name + "-" + component, data),
            "{metadata: {labels: {kamaji.clastix.io/project: kamaji, kamaji.clastix.io/name: "
                + name
                + "}}}"));
  }
}
