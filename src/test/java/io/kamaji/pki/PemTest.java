package io.kamaji.pki;

import static io.kamaji.model.Manifests.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.Security;
import java.security.interfaces.RSAPublicKey;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PemTest {
  private static final String EC_PARAMETERS =
      "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n";

  @Test
  void aKeysAlgorithmDoesNotDependOnTheRegisteredProviders() {
    KeyPair pair = KeyAlgorithm.ECDSA_P256.generate(new SecureRandom());
    Security.addProvider(new BouncyCastleProvider());
    try {
      assertThat(Pem.privateKey(Pem.of(pair.getPrivate())).getAlgorithm()).isEqualTo("EC");
      assertThat(Pem.publicKeys(Pem.of(pair.getPublic())).get(0).getAlgorithm()).isEqualTo("EC");
    } finally {
      Security.removeProvider(BouncyCastleProvider.PROVIDER_NAME);
    }
  }

  static Stream<Arguments> usualEncodings() throws GeneralSecurityException {
    KeyPairGenerator p384 = KeyPairGenerator.getInstance("EC");
    p384.initialize(384);
    List<Credential> authorities =
        Stream.of(
                TestKeys.RSA,
                KeyAlgorithm.ECDSA_P256.generate(new SecureRandom()),
                p384.generateKeyPair(),
                KeyPairGenerator.getInstance("Ed25519").generateKeyPair())
            .map(key -> TestKeys.issuer(key, NOW).authority("ca"))
            .toList();
    Map<String, UnaryOperator<String>> habits =
        Map.of(
            "clean", text -> text,
            "CRLF", text -> text.replace("\n", "\r\n"),
            "no last newline", String::strip,
            "blank lines", text -> "\n" + text + "\n\n",
            "text before", text -> "Bag Attributes\n    friendlyName: ca\n" + text,
            "curve before", text -> EC_PARAMETERS + text);
    return authorities.stream()
        .flatMap(
            ca ->
                Stream.of(ca.keyPem(), TestKeys.pkcs8(ca.key()))
                    .flatMap(
                        key ->
                            habits.entrySet().stream()
                                .map(
                                    habit ->
                                        Arguments.of(
                                            ca.key().getAlgorithm() + ", " + habit.getKey(),
                                            habit.getValue().apply(ca.certificatePem()),
                                            habit.getValue().apply(key),
                                            ca))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("usualEncodings")
  void aCaInAnyUsualEncodingSignsLeaves(
      String form, String certificate, String key, Credential original) {
    Credential leaf =
        TestKeys.issuer(NOW).leaf(Profile.client("user"), Credential.parse(certificate, key));

    assertThat(
            new Renewal(NOW, Duration.ofDays(1))
                .keep(leaf.certificatePem(), leaf.keyPem(), Profile.client("user"), original))
        .as(form)
        .isPresent();
  }

  @Test
  void writesKeysAsKubeadmDoes() {
    assertThat(Pem.of(TestKeys.RSA.getPrivate())).startsWith("-----BEGIN RSA PRIVATE KEY-----");
    assertThat(Pem.of(TestKeys.RSA.getPublic())).startsWith("-----BEGIN PUBLIC KEY-----");
    assertThat(TestKeys.issuer(NOW).authority("ca").keyPem())
        .startsWith("-----BEGIN EC PRIVATE KEY-----");
  }

  @Test
  void onlyAKeyThatLacksItsPublicHalfIsWrittenAgain() {
    Credential ca = TestKeys.issuer(NOW).authority("ca");
    String lacking = TestKeys.withoutPublicHalf(ca.keyPem());

    assertThat(Pem.withPublicHalf(lacking)).isEqualTo(ca.keyPem()).isNotEqualTo(lacking);
    assertThat(
            List.of(
                ca.keyPem().strip(),
                TestKeys.pkcs8(ca.key()),
                Pem.of(TestKeys.RSA.getPrivate()).strip()))
        .allMatch(key -> Pem.withPublicHalf(key).equals(key));
  }

  @Test
  void findsTheKeysOwnCertificateInABundle() {
    Credential other = TestKeys.issuer(NOW).authority("other");
    Credential ours = TestKeys.issuer(NOW).authority("ours");

    assertThat(
            Credential.parse(other.certificatePem() + ours.certificatePem(), ours.keyPem())
                .commonName())
        .isEqualTo("ours");
    assertThatThrownBy(() -> Credential.parse(other.certificatePem(), ours.keyPem()))
        .hasMessageContaining("does not belong");
  }

  @Test
  void neverQuotesADamagedKey() {
    Credential ca = TestKeys.issuer(NOW).authority("ca");
    String secondLine = ca.keyPem().lines().toList().get(1);

    assertThatThrownBy(
            () -> Pem.privateKey(ca.keyPem().replace(secondLine, secondLine.substring(7))))
        .hasMessage("the PEM text is damaged")
        .hasNoCause();
    assertThat(ca).hasToString("Credential[CN=ca]");
  }

  /** A certificate is public, so it proves a title to a store only together with its real key. */
  @Test
  void anRsaKeyThatOnlyStatesTheCertificatesModulusIsRefused() throws IOException {
    Credential real = TestKeys.issuer(TestKeys.RSA, NOW).authority("ca");
    RSAPublicKey known = (RSAPublicKey) real.certificate().getPublicKey();

    for (BigInteger factor : List.of(BigInteger.ONE, BigInteger.valueOf(3), known.getModulus())) {
      byte[] encoded =
          new org.bouncycastle.asn1.pkcs.RSAPrivateKey(
                  known.getModulus(),
                  known.getPublicExponent(),
                  factor,
                  factor,
                  factor,
                  factor,
                  factor,
                  factor)
              .getEncoded();
      String stated =
          "-----BEGIN RSA PRIVATE KEY-----\n%s\n-----END RSA PRIVATE KEY-----\n"
              .formatted(Base64.getMimeEncoder().encodeToString(encoded));

      assertThatThrownBy(() -> Credential.parse(real.certificatePem(), stated))
          .isInstanceOf(InvalidPemException.class);
    }
    assertThat(Credential.parse(real.certificatePem(), real.keyPem()).certificate())
        .isEqualTo(real.certificate());
  }
}
