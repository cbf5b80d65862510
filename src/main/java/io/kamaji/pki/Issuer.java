package io.kamaji.pki;

import java.math.BigInteger;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAPublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.function.Supplier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.CertIOException;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** Issues certificates for keys from {@code keys}, with lifetimes that start at {@code now}. */
public record Issuer(Supplier<KeyPair> keys, SecureRandom random, Instant now) {
  /** How far the clocks of the machines that check our certificates may lag ours. */
  static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

  public Credential authority(String commonName) {
    return selfSigned(name(commonName, List.of()), keys.get());
  }

  /**
   * Renews a CA with the same key and subject, so whoever trusts the old certificate accepts new
   * leaves.
   */
  public Credential extend(Credential authority) {
    return selfSigned(
        authority.subject(), new KeyPair(authority.certificate().getPublicKey(), authority.key()));
  }

  public Credential leaf(Profile profile, Credential authority) {
    KeyPair pair = keys.get();
    X500Name subject = name(profile.commonName(), profile.groups());
    X509v3CertificateBuilder builder =
        builder(authority.subject(), subject, pair, profile.validity());
    try {
      builder
          .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
          .addExtension(Extension.keyUsage, true, new KeyUsage(keyUsage(pair)))
          .addExtension(
              Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes(profile.usage())));
      if (!profile.hosts().isEmpty()) {
        builder.addExtension(
            Extension.subjectAlternativeName,
            false,
            new GeneralNames(profile.alternativeNames().toArray(GeneralName[]::new)));
      }
      byte[] keyId =
          authority.certificate().getExtensionValue(Extension.subjectKeyIdentifier.getId());
      if (keyId != null) {
        byte[] wrapped = ASN1OctetString.getInstance(keyId).getOctets();
        builder.addExtension(
            Extension.authorityKeyIdentifier,
            false,
            new AuthorityKeyIdentifier(ASN1OctetString.getInstance(wrapped).getOctets()));
      }
      return new Credential(sign(builder, authority.key()), pair.getPrivate());
    } catch (CertIOException | OperatorCreationException e) {
      throw new IllegalStateException(e);
    }
  }

  private Credential selfSigned(X500Name subject, KeyPair pair) {
    try {
      X509v3CertificateBuilder builder =
          builder(subject, subject, pair, Profile.DECADE)
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(true))
              .addExtension(
                  Extension.keyUsage, true, new KeyUsage(keyUsage(pair) | KeyUsage.keyCertSign))
              .addExtension(
                  Extension.subjectKeyIdentifier, false, Keys.identifier(pair.getPublic()));
      return new Credential(sign(builder, pair.getPrivate()), pair.getPrivate());
    } catch (CertIOException | OperatorCreationException e) {
      throw new IllegalStateException(e);
    }
  }

  private X509v3CertificateBuilder builder(
      X500Name issuer, X500Name subject, KeyPair pair, Duration validity) {
    return new JcaX509v3CertificateBuilder(
        issuer,
        new BigInteger(127, random).add(BigInteger.ONE),
        Date.from(now.minus(CLOCK_SKEW)),
        Date.from(now.plus(validity)),
        subject,
        pair.getPublic());
  }

  private X509Certificate sign(X509v3CertificateBuilder builder, PrivateKey key)
      throws OperatorCreationException {
    return Pem.certificate(
        builder.build(
            new JcaContentSignerBuilder(Keys.signatureAlgorithm(key))
                .setSecureRandom(random)
                .build(key)));
  }

  // Values are passed already encoded, since the builder treats '#' and '\' in a string as syntax.
  private static X500Name name(String commonName, List<String> groups) {
    X500NameBuilder name = new X500NameBuilder();
    groups.forEach(group -> name.addRDN(BCStyle.O, new DERUTF8String(group)));
    return name.addRDN(BCStyle.CN, new DERUTF8String(commonName)).build();
  }

  // RFC 8813 forbids keyEncipherment on an EC key.
  private static int keyUsage(KeyPair pair) {
    return KeyUsage.digitalSignature
        | (pair.getPublic() instanceof RSAPublicKey ? KeyUsage.keyEncipherment : 0);
  }

  private static KeyPurposeId[] purposes(Profile.Usage usage) {
    return switch (usage) {
      case CLIENT -> new KeyPurposeId[] {KeyPurposeId.id_kp_clientAuth};
      case SERVER -> new KeyPurposeId[] {KeyPurposeId.id_kp_serverAuth};
      case BOTH ->
          new KeyPurposeId[] {KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth};
    };
  }
}
