package io.kamaji.pki;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.SecureRandom;
import java.security.interfaces.RSAPrivateCrtKey;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.junit.jupiter.api.Test;

class KeyAlgorithmTest {
  @Test
  void anRsaKeyHas2048BitsAndTheUsualExponent() {
    RSAPrivateCrtKey key = (RSAPrivateCrtKey) Pem.privateKey(Pem.of(TestKeys.RSA.getPrivate()));

    assertThat(key.getModulus().bitLength()).isEqualTo(2048);
    assertThat(key.getPublicExponent()).isEqualTo(65537);
  }

  @Test
  void anEcKeyNamesTheCurveP256() {
    byte[] key = KeyAlgorithm.ECDSA_P256.generate(new SecureRandom()).getPublic().getEncoded();

    assertThat(SubjectPublicKeyInfo.getInstance(key).getAlgorithm().getParameters())
        .isEqualTo(SECObjectIdentifiers.secp256r1);
  }
}
