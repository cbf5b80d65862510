package io.kamaji.model.certificates;

import static io.kamaji.model.Manifests.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.model.Manifests;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.workload.ComponentFlags;
import io.kamaji.model.workload.PodInputs;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Pem;
import io.kamaji.pki.Profile;
import io.kamaji.pki.Renewal;
import io.kamaji.pki.TestKeys;
import io.kamaji.value.SecretContent;
import io.kamaji.value.SecretData;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RootKeysTest {
  private static final String PROVISIONED =
      "metadata: {annotations: {kamaji.clastix.io/ca-fingerprint: 'sha256:00'}}";

  private final Credential theirs = TestKeys.issuer(TestKeys.RSA, NOW).authority("theirs");

  private static RootKeys roots(String... edits) {
    return new RootKeys(
        "alpha",
        !Manifests.tenant(edits).storageState().hasKeys(),
        TestKeys.issuer(NOW),
        new Renewal(NOW, Duration.ofDays(1)),
        () -> TestKeys.RSA);
  }

  private static SecretData ca(Credential credential) {
    return SecretData.EMPTY
        .with("ca.crt", credential.certificatePem())
        .with("ca.key", credential.keyPem());
  }

  @Test
  void aNewTenantGetsKeysThatAreThenKept() {
    SecretData ca = roots().clusterAuthority(SecretData.EMPTY, false);
    SecretData account = roots().serviceAccountKey(SecretData.EMPTY, false);

    assertThat(ca.encoded()).containsOnlyKeys("ca.crt", "ca.key", "tls.crt", "tls.key");
    assertThat(Authority.of(ca, "tls").signer().commonName()).isEqualTo("kubernetes");
    assertThat(Authority.of(ca, "ca").signer().expiry()).isEqualTo(NOW.plus(Duration.ofDays(3650)));
    assertThat(Pem.privateKey(account.text("sa.key")).getAlgorithm()).isEqualTo("RSA");
    assertThat(roots(PROVISIONED).clusterAuthority(ca, false)).isEqualTo(ca);
    assertThat(roots(PROVISIONED).serviceAccountKey(account, false)).isEqualTo(account);
  }

  @ParameterizedTest
  @ValueSource(strings = {PROVISIONED, "status: {certificates: {sa: {secretName: a}}}"})
  void aLostKeyIsReportedAndNeverReplaced(String evidence) {
    RootKeys roots = roots(evidence);

    for (SecretContent content :
        List.<SecretContent>of(
            roots::clusterAuthority, roots::frontProxyAuthority, roots::serviceAccountKey)) {
      assertThatThrownBy(() -> content.next(SecretData.EMPTY, false))
          .isInstanceOf(Blocked.class)
          .hasMessageContaining("is missing");
    }
  }

  @Test
  void aUsersCaIsKeptByteForByte() {
    String key = TestKeys.pkcs8(theirs.key()).replace("\n", "\r\n");
    SecretData stored = ca(theirs).with("ca.key", key).with("note", "mine");

    assertThat(roots().clusterAuthority(stored, false).encoded())
        .containsAllEntriesOf(stored.encoded());
  }

  @Test
  void aTlsSecretServesAsACa() {
    SecretData stored =
        SecretData.EMPTY.with("tls.crt", theirs.certificatePem()).with("tls.key", theirs.keyPem());

    assertThat(Authority.of(roots().clusterAuthority(stored, false), "ca").signer().certificate())
        .isEqualTo(theirs.certificate());
  }

  @Test
  void aCaThatCameAsATlsSecretIsRenewedThere() {
    Credential renewed = TestKeys.issuer(NOW).authority("renewed");
    SecretData kept =
        roots()
            .clusterAuthority(
                SecretData.EMPTY
                    .with("tls.crt", theirs.certificatePem())
                    .with("tls.key", theirs.keyPem()),
                false);

    SecretData next =
        roots(PROVISIONED)
            .clusterAuthority(
                kept.with("tls.crt", renewed.certificatePem()).with("tls.key", renewed.keyPem()),
                false);

    assertThat(List.of(next.text("ca.key"), next.text("tls.key"))).containsOnly(renewed.keyPem());
    assertThat(
            Authority.of(
                    roots(PROVISIONED)
                        .clusterAuthority(roots().clusterAuthority(next, true), false),
                    "tls")
                .signer()
                .commonName())
        .isEqualTo("kubernetes");
  }

  @Test
  void aChainGivesTheControllerManagerOneCertificateToSignWith() {
    SecretData stored =
        ca(theirs)
            .with(
                "ca.crt",
                TestKeys.issuer(NOW).authority("root").certificatePem() + theirs.certificatePem());

    SecretData kept = roots().clusterAuthority(stored, false);

    PodInputs inputs =
        new PodInputs("", Manifests.BLANK_INPUTS.store(), Map.of(TenantSecret.CA, kept));
    assertThat(kept.text(inputs.signingCertificate())).isEqualTo(theirs.certificatePem());
    assertThat(ComponentFlags.of(Manifests.tenant(), Component.CONTROLLER_MANAGER, inputs))
        .contains("--cluster-signing-cert-file=/etc/kubernetes/pki/ca-signer.crt");
  }

  @Test
  void anUnusableCaIsReportedUnlessRotationIsAskedFor() {
    Map<String, SecretData> faults =
        Map.of(
            "does not belong",
                ca(theirs).with("ca.key", TestKeys.issuer(NOW).authority("x").keyPem()),
            "no unencrypted PEM private key", ca(theirs).with("ca.key", ""),
            "is not a CA", ca(TestKeys.issuer(NOW).leaf(Profile.client("x"), theirs)),
            "is valid only", ca(TestKeys.issuer(NOW.minus(Duration.ofDays(3650))).authority("x")));

    faults.forEach(
        (cause, stored) -> {
          assertThatThrownBy(() -> roots().clusterAuthority(stored, false))
              .hasMessageContainingAll("alpha-ca", cause);
          assertThat(
                  Authority.of(roots(PROVISIONED).clusterAuthority(stored, true), "ca")
                      .signer()
                      .commonName())
              .isEqualTo("kubernetes");
        });
  }

  @Test
  void aServiceAccountKeyGetsItsPublicHalfAndMustMatchIt() {
    Credential ec = TestKeys.issuer(NOW).authority("x");
    SecretData stored = SecretData.EMPTY.with("sa.key", ec.keyPem());

    assertThat(roots().serviceAccountKey(stored, false).text("sa.pub"))
        .isEqualTo(Pem.of(ec.certificate().getPublicKey()));
    assertThatThrownBy(
            () ->
                roots()
                    .serviceAccountKey(
                        stored.with("sa.pub", Pem.of(TestKeys.RSA.getPublic())), false))
        .hasMessageContaining("public half");
  }
}
