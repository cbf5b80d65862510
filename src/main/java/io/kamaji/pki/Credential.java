package io.kamaji.pki;

import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;

/** A certificate with its private key. */
public record Credential(X509Certificate certificate, PrivateKey key) {

  private static final Memo<List<String>, Credential> PARSED =
      new Memo<>(
          texts -> pair(texts.get(0), texts.get(1)),
          texts -> texts.get(0).length() + texts.get(1).length());

  /** Finds the certificate that belongs to the key, wherever it stands in a chain or bundle. */
  public static Credential parse(String certificates, String privateKey) {
    return PARSED.of(List.of(certificates, privateKey));
  }

  private static Credential pair(String certificates, String privateKey) {
    List<X509Certificate> candidates = Pem.certificates(certificates);
    PrivateKey key = Pem.privateKey(privateKey);
    PublicKey publicKey = Keys.publicHalf(key);
    return candidates.stream()
        .filter(candidate -> candidate.getPublicKey().equals(publicKey))
        .max(Comparator.comparing(X509Certificate::getNotAfter))
        .map(certificate -> new Credential(certificate, key))
        .orElseThrow(
            () -> new InvalidPemException("the private key does not belong to the certificate"));
  }

  public String certificatePem() {
    return Pem.of(certificate);
  }

  public String keyPem() {
    return Pem.of(key);
  }

  public Instant expiry() {
    return certificate.getNotAfter().toInstant();
  }

  public boolean isAuthority() {
    return certificate.getBasicConstraints() >= 0;
  }

  public String commonName() {
    return commonNameOf(certificate);
  }

  public static String commonNameOf(X509Certificate certificate) {
    return Arrays.stream(subjectOf(certificate).getRDNs(BCStyle.CN))
        .map(name -> ((ASN1String) name.getFirst().getValue()).getString())
        .findFirst()
        .orElse("");
  }

  X500Name subject() {
    return subjectOf(certificate);
  }

  private static X500Name subjectOf(X509Certificate certificate) {
    return X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
  }

  @Override
  public String toString() {
    return "Credential[" + certificate.getSubjectX500Principal() + "]";
  }
}
