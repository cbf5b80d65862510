package io.kamaji.it.chart;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.Webhooks;
import io.kamaji.pki.Credential;
import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.pki.Profile;
import io.kamaji.value.HostPort;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The certificates that the operator issues for its webhook and for the chart's etcd. */
class OwnCertificatesIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withOperator("--bundled-etcd=etcd");

  private static final String WEBHOOK = "kamaji-webhook-certificate";
  private static final Duration NEARLY_EXPIRED = Duration.ofHours(1);

  @BeforeAll
  static void awaitTheLastSecret() {
    eventually(() -> SANDBOX.secrets.get("etcd-client-certs"));
  }

  @Test
  void theWebhookKeepsAGoodCertificateAndRenewsOneThatIsNearlyExpired() {
    Credential ca = Certificates.in(SANDBOX.secret(WEBHOOK), "ca");
    HostPort webhook = SANDBOX.operator().webhook;
    Credential good = plant(WEBHOOK, ca, Profile.YEAR);
    eventually(() -> assertThat(Certificates.servedAt(webhook, ca)).isEqualTo(good.certificate()));

    Credential renewed = awaitRenewal(WEBHOOK, plant(WEBHOOK, ca, NEARLY_EXPIRED));

    eventually(
        () -> assertThat(Certificates.servedAt(webhook, ca)).isEqualTo(renewed.certificate()));
    assertThat(Webhooks.authorities()).containsOnly(ca.certificate());
    SANDBOX.tenants.tryCreate(Manifests.tenant("good")).accepted();
  }

  @Test
  void admissionRecoversFromTheLossOfTheWebhookSecret() {
    X509Certificate lost = Certificates.in(SANDBOX.secret(WEBHOOK), "ca").certificate();

    SANDBOX.secrets.delete(WEBHOOK);

    eventually(
        () -> {
          Credential ca = Certificates.in(SANDBOX.secret(WEBHOOK), "ca");
          assertThat(Webhooks.authorities()).containsOnly(ca.certificate()).doesNotContain(lost);
          SANDBOX.tenants.tryCreate(Manifests.tenant("good")).accepted();
        });
  }

  @ParameterizedTest
  @CsvSource({
    "etcd-server-certs, etcd-ca",
    "etcd-client-certs, etcd-ca",
    "etcd-peer-certs, etcd-peer-ca"
  })
  void anEtcdCertificateThatIsNearlyExpiredIsRenewed(String secret, String caSecret) {
    Credential ca = stored(caSecret);

    Credential renewed = awaitRenewal(secret, plant(secret, ca, NEARLY_EXPIRED));

    assertThat(Certificates.isSignedBy(renewed, ca)).isTrue();
    assertThat(stored(caSecret)).isEqualTo(ca);
  }

  @Test
  void anEtcdCaThatIsNearlyExpiredIsExtendedWithItsKey() {
    Credential ca = stored("etcd-ca");
    Instant longAgo = Instant.now().minus(Profile.DECADE).plus(NEARLY_EXPIRED);
    Credential old = Certificates.issuer(KeyAlgorithm.ECDSA_P256, longAgo).extend(ca);

    SANDBOX.secrets.patch("etcd-ca", Manifests.dataPatch(Certificates.asData("tls", old)));

    assertThat(awaitRenewal("etcd-ca", old).certificate().getPublicKey())
        .isEqualTo(ca.certificate().getPublicKey());
  }

  @Test
  void aLostEtcdCaIsReportedAndNotReplaced() {
    JsonNode backup = Manifests.backupOf(SANDBOX.secrets.get("etcd-ca"));
    Credential server = stored("etcd-server-certs");

    SANDBOX.secrets.delete("etcd-ca");

    eventually(
        () -> assertThat(SANDBOX.operator().daemon.log()).contains("Secret etcd-ca is missing"));
    assertThat(SANDBOX.secrets.exists("etcd-ca")).isFalse();

    SANDBOX.secrets.create(backup);
    SANDBOX.secrets.delete("etcd-client-certs");

    eventually(
        () ->
            assertThat(Certificates.isSignedBy(stored("etcd-client-certs"), stored("etcd-ca")))
                .isTrue());
    assertThat(stored("etcd-server-certs")).isEqualTo(server);
  }

  private static Credential stored(String secret) {
    return Certificates.in(SANDBOX.secret(secret), "tls");
  }

  private static Credential plant(String secret, Credential ca, Duration validity) {
    Credential planted = Certificates.lookalike(stored(secret), ca, validity);
    SANDBOX.secrets.patch(secret, Manifests.dataPatch(Certificates.asData("tls", planted)));
    return planted;
  }

  private static Credential awaitRenewal(String secret, Credential planted) {
    eventually(
        () ->
            assertThat(stored(secret).expiry())
                .isAfter(planted.expiry().plus(Duration.ofDays(300))));
    return stored(secret);
  }
}
