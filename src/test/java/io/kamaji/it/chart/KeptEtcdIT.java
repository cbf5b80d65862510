package io.kamaji.it.chart;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.pki.Credential;
import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.pki.Profile;
import io.kamaji.value.SecretData;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the operator does, and leaves, in the Secrets of an etcd from Kamaji's chart. */
class KeptEtcdIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.empty();

  private static final String CERTIFICATES = "certificates.cert-manager.io";
  private static final Duration SHORT = Duration.ofDays(2);
  private static final Duration LONG = Duration.ofDays(300);

  private final String etcd = TestHost.uniqueName("etcd");
  private final Credential ca = Certificates.issuer().authority("old");
  private OperatorProcess operator;

  @AfterEach
  void stop() {
    operator.close();
    Resources.CRDS.erase(CERTIFICATES);
  }

  @Test
  void renewsOnlyWhatNobodyElseDoes() {
    Credential stranger = Certificates.issuer().authority("stranger");
    Resources certificates = certManager();
    certificates.create(
        Manifests.yaml(
            "{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: live}}"));
    store("ca", ca);
    Credential managed = store("server", leaf(ca, SHORT));
    Credential foreign = store("peer", leaf(stranger, SHORT));
    store("client", leaf(ca, SHORT));
    markIssued("server", "live");
    markIssued("client", "deleted");

    start("cert-manager", "ca", "server", "peer", "client");

    // The client's certificate comes last in a pass.
    awaitRenewal("client");
    assertThat(stored("server").certificate()).isEqualTo(managed.certificate());
    assertThat(stored("peer").certificate()).isEqualTo(foreign.certificate());
    assertThat(operator.daemon.log()).contains(etcd + "-peer is not signed by etcd's CA");

    certificates.delete("live");
    SANDBOX.secrets.delete(etcd + "-client");

    awaitRenewal("server");
    assertThat(stored("server").commonName()).isEqualTo("chosen");
    assertThat(Certificates.hosts(stored("server"))).contains("added.example");
    awaitRenewal("client");
    assertThat(stored("client").commonName()).isEqualTo("root");
    assertThat(stored("ca").certificate()).isEqualTo(ca.certificate());
  }

  @Test
  void rotatesBothLeavesOfASharedSecretAndOnlyReportsItsAgingCa() {
    Instant longAgo = Instant.now().minus(Profile.DECADE).plus(LONG);
    Credential aging = Certificates.issuer(KeyAlgorithm.ECDSA_P256, longAgo).extend(ca);
    Credential member = leaf(ca, LONG);
    SecretData first =
        Certificates.asData("ca", aging)
            .with("server.pem", member.certificatePem())
            .with("server-key.pem", member.keyPem())
            .with("peer.pem", member.certificatePem())
            .with("peer-key.pem", member.keyPem());
    SANDBOX.secrets.create(Manifests.secret(etcd + "-certs", first));
    store("root", leaf(ca, SHORT));
    start("self-signed", "certs", "certs", "certs", "root");
    awaitRenewal("root");
    assertThat(SANDBOX.secret(etcd + "-certs")).isEqualTo(first);

    SANDBOX.secrets.patch(
        etcd + "-certs", "{metadata: {annotations: {certs.kamaji.clastix.io/rotate: ''}}}");

    eventually(() -> assertThat(SANDBOX.secret(etcd + "-certs")).isNotEqualTo(first));
    SecretData rotated = SANDBOX.secret(etcd + "-certs");
    for (String stem : List.of("server", "peer")) {
      Credential made =
          Credential.parse(rotated.text(stem + ".pem"), rotated.text(stem + "-key.pem"));
      assertThat(made.certificate()).isNotEqualTo(member.certificate());
      assertThat(Certificates.isSignedBy(made, ca)).isTrue();
    }
    assertThat(Certificates.in(rotated, "ca").certificate()).isEqualTo(aging.certificate());
    assertThat(operator.daemon.log()).containsOnlyOnce("CA in Secret " + etcd + "-certs expires");
  }

  @Test
  void makesNoSecondCaWhenItIsNotToldOfTheFirst() {
    SANDBOX.secrets.create(Manifests.secret(etcd + "-certs", Certificates.asData("ca", ca)));

    operator = SANDBOX.start("--leader-elect=false", "--bundled-etcd=" + etcd);

    eventually(() -> assertThat(operator.daemon.log()).contains("an etcd from Kamaji's chart"));
    assertThat(SANDBOX.secrets.exists(etcd + "-ca")).isFalse();
  }

  private void start(String layout, String authority, String server, String peer, String client) {
    operator =
        SANDBOX.start(
            "--leader-elect=false",
            "--bundled-etcd=" + etcd,
            "--bundled-etcd-layout=" + layout,
            "--bundled-etcd-secret=ca=" + etcd + "-" + authority,
            "--bundled-etcd-secret=server=" + etcd + "-" + server,
            "--bundled-etcd-secret=peer=" + etcd + "-" + peer,
            "--bundled-etcd-secret=client=" + etcd + "-" + client);
  }

  private static Resources certManager() {
    Resources.CRDS.create(
        Manifests.yaml(
            """
            metadata: {name: %s}
            spec:
              group: cert-manager.io
              scope: Namespaced
              names: {kind: Certificate, plural: certificates}
              versions:
                - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
            """
                .formatted(CERTIFICATES)));
    Resources certificates = SANDBOX.in("/apis/cert-manager.io/v1", "certificates");
    eventually(certificates::list);
    return certificates;
  }

  private static Credential leaf(Credential signer, Duration validity) {
    return Certificates.issuer()
        .leaf(
            new Profile(
                "chosen", List.of(), Profile.Usage.BOTH, List.of("added.example"), validity),
            signer);
  }

  private Credential store(String suffix, Credential credential) {
    SANDBOX.secrets.create(
        Manifests.secret(etcd + "-" + suffix, Certificates.asData("tls", credential)));
    return credential;
  }

  private void markIssued(String suffix, String certificate) {
    SANDBOX.secrets.patch(
        etcd + "-" + suffix,
        "{metadata: {annotations: {cert-manager.io/certificate-name: " + certificate + "}}}");
  }

  private Credential stored(String suffix) {
    return Certificates.in(SANDBOX.secret(etcd + "-" + suffix), "tls");
  }

  private void awaitRenewal(String suffix) {
    eventually(() -> assertThat(stored(suffix).expiry()).isAfter(Instant.now().plus(LONG)));
    assertThat(Certificates.isSignedBy(stored(suffix), ca)).isTrue();
  }
}
