package io.kamaji.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Issuer;
import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.pki.Profile;
import io.kamaji.value.CertificateFormat;
import io.kamaji.value.SecretData;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ExpiryCacheTest {
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  private final ExpiryCache expiries = new ExpiryCache();

  @Test
  void aSecretIsReadOnceForAsLongAsScrapesAskAboutIt() {
    Secret secret = issuedAt(NOW);
    Optional<Instant> first = scrape(secret);

    assertThat(first).contains(NOW.plus(Profile.DECADE));
    assertThat(scrape(secret)).isSameAs(first);
    assertThat(scrape(secret)).isSameAs(first);

    expiries.startScrape();
    assertThat(scrape(secret)).isNotSameAs(first).isEqualTo(first);
  }

  @Test
  void aRenewedSecretShowsAtTheNextScrape() {
    scrape(issuedAt(NOW));

    assertThat(scrape(issuedAt(NOW.plusSeconds(60))))
        .contains(NOW.plusSeconds(60).plus(Profile.DECADE));
  }

  private Optional<Instant> scrape(Secret secret) {
    expiries.startScrape();
    return expiries.of(secret, CertificateFormat.X509);
  }

  private static Secret issuedAt(Instant time) {
    SecureRandom random = new SecureRandom();
    Credential ca =
        new Issuer(() -> KeyAlgorithm.ECDSA_P256.generate(random), random, time).authority("ca");
    return new SecretBuilder()
        .withNewMetadata()
        .withName("same")
        .endMetadata()
        .withData(SecretData.EMPTY.with("ca.crt", ca.certificatePem()).encoded())
        .build();
  }
}
