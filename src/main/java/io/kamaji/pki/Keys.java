package io.kamaji.pki;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.RSAPublicKeySpec;
import java.util.Base64;
import java.util.HexFormat;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.crypto.util.SubjectPublicKeyInfoFactory;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;

/** Derives public keys and identifiers from RSA, ECDSA and Ed25519 keys. */
public final class Keys {
  private Keys() {}

  /** The public key that belongs to this private key. */
  public static PublicKey publicHalf(PrivateKey key) {
    try {
      // BouncyCastle's parser would run a primality test on the modulus, which is too slow for
      // every pass.
      if (key instanceof RSAPrivateCrtKey rsa) {
        // Check a factor: anyone can copy a modulus from a certificate, but only the key's holder
        // knows its factors.
        BigInteger factor = rsa.getPrimeP();
        if (factor.compareTo(BigInteger.ONE) <= 0
            || factor.compareTo(rsa.getModulus()) >= 0
            || rsa.getModulus().mod(factor).signum() != 0) {
          throw new InvalidPemException("the private key is malformed");
        }
        return KeyFactory.getInstance("RSA")
            .generatePublic(new RSAPublicKeySpec(rsa.getModulus(), rsa.getPublicExponent()));
      }
      AsymmetricKeyParameter privateKey = PrivateKeyFactory.createKey(key.getEncoded());
      AsymmetricKeyParameter publicKey;
      if (privateKey instanceof ECPrivateKeyParameters ec) {
        publicKey =
            new ECPublicKeyParameters(
                new FixedPointCombMultiplier().multiply(ec.getParameters().getG(), ec.getD()),
                ec.getParameters());
      } else if (privateKey instanceof Ed25519PrivateKeyParameters edwards) {
        publicKey = edwards.generatePublicKey();
      } else {
        throw new InvalidPemException("the private key is not RSA, ECDSA or Ed25519");
      }
      return Pem.publicKey(SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(publicKey));
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new InvalidPemException("the private key is malformed");
    }
  }

  /** SHA-256 of the key in the form that {@code kubeadm join} pins. */
  public static String fingerprint(PublicKey key) {
    return "sha256:" + Digests.sha256(key.getEncoded());
  }

  /** The {@code kid} that Kubernetes gives the key, in tokens and in its JWKS. */
  public static String tokenKeyId(PublicKey key) {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(HexFormat.of().parseHex(Digests.sha256(key.getEncoded())));
  }

  static SubjectKeyIdentifier identifier(PublicKey key) {
    try {
      return new JcaX509ExtensionUtils().createSubjectKeyIdentifier(key);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  static String signatureAlgorithm(PrivateKey key) {
    return switch (key.getAlgorithm()) {
      case "RSA" -> "SHA256withRSA";
      case "EC" -> "SHA256withECDSA";
      default -> "Ed25519";
    };
  }
}
