package io.kamaji.pki;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMException;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.util.io.pem.PemObject;

/** Reads keys in PKCS#1, PKCS#8 and SEC1, and writes them as kubeadm does. */
public final class Pem {
  private static final Memo<String, List<X509Certificate>> CERTIFICATES =
      new Memo<>(Pem::readCertificates, String::length);

  private Pem() {}

  /** Every certificate in the text, at least one. */
  public static List<X509Certificate> certificates(String text) {
    return CERTIFICATES.of(text);
  }

  /** Like {@link #certificates}, but empty for text that is damaged or has none. */
  public static List<X509Certificate> certificatesOrNone(String text) {
    try {
      return certificates(text);
    } catch (InvalidPemException e) {
      return List.of();
    }
  }

  private static List<X509Certificate> readCertificates(String text) {
    List<X509Certificate> found = new ArrayList<>();
    for (Object block : blocks(text)) {
      if (block instanceof X509CertificateHolder holder) {
        found.add(certificate(holder));
      }
    }
    if (found.isEmpty()) {
      throw new InvalidPemException("no PEM certificate was found");
    }
    return List.copyOf(found);
  }

  public static PrivateKey privateKey(String text) {
    for (Object block : blocks(text)) {
      if ((block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block)
          instanceof PrivateKeyInfo key) {
        try {
          return converter().getPrivateKey(key);
        } catch (PEMException e) {
          throw new InvalidPemException("the private key's algorithm is not supported");
        }
      }
    }
    throw new InvalidPemException("no unencrypted PEM private key was found");
  }

  /** Every public key in the text, those of certificates included. */
  public static List<PublicKey> publicKeys(String text) {
    List<PublicKey> found = new ArrayList<>();
    for (Object block : blocks(text)) {
      if ((block instanceof X509CertificateHolder holder ? holder.getSubjectPublicKeyInfo() : block)
          instanceof SubjectPublicKeyInfo key) {
        found.add(publicKey(key));
      }
    }
    return found;
  }

  public static String of(X509Certificate certificate) {
    return write(certificate);
  }

  public static String of(PublicKey key) {
    return write(key);
  }

  public static String of(PrivateKey key) {
    if (!(key instanceof java.security.interfaces.ECPrivateKey ec)) {
      return write(key);
    }
    // The JDK's SEC1 structure omits the curve, which every reader needs, and the public key, which
    // Kubernetes' Java and Rust clients need.
    var curve =
        PrivateKeyInfo.getInstance(key.getEncoded()).getPrivateKeyAlgorithm().getParameters();
    var point =
        SubjectPublicKeyInfo.getInstance(Keys.publicHalf(key).getEncoded()).getPublicKeyData();
    try {
      return write(
          new PemObject(
              "EC PRIVATE KEY",
              new ECPrivateKey(ec.getParams().getOrder().bitLength(), ec.getS(), point, curve)
                  .getEncoded()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Adds the public key to a SEC1 key that lacks it. Any other key is returned unchanged. */
  public static String withPublicHalf(String key) {
    return blocks(key).stream()
            .anyMatch(block -> block instanceof PEMKeyPair pair && pair.getPublicKeyInfo() == null)
        ? of(privateKey(key))
        : key;
  }

  static X509Certificate certificate(X509CertificateHolder holder) {
    try {
      return new JcaX509CertificateConverter().getCertificate(holder);
    } catch (CertificateException e) {
      throw new InvalidPemException("a certificate is malformed");
    }
  }

  static PublicKey publicKey(SubjectPublicKeyInfo key) {
    try {
      return converter().getPublicKey(key);
    } catch (PEMException e) {
      throw new InvalidPemException("a public key's algorithm is not supported");
    }
  }

  /** By default, keys would be "ECDSA" and not "EC" once any library registers BouncyCastle. */
  private static JcaPEMKeyConverter converter() {
    return new JcaPEMKeyConverter().setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC");
  }

  private static List<Object> blocks(String text) {
    try (PEMParser parser = new PEMParser(new StringReader(text))) {
      List<Object> blocks = new ArrayList<>();
      for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
        blocks.add(block);
      }
      return blocks;
    } catch (IOException | RuntimeException e) {
      // The parser's own messages can quote key material.
      throw new InvalidPemException("the PEM text is damaged");
    }
  }

  private static String write(Object value) {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
      writer.writeObject(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }
}
