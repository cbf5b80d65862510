package io.kamaji.pki;

import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;

/**
 * The decision to keep a certificate or issue it again.
 *
 * @param deadline how long before its expiry a certificate is given up
 * @param early present if leaves are renewed well before that
 */
public record Renewal(Instant now, Duration deadline, Optional<Early> early) {
  private static final long DAY = Duration.ofDays(1).toSeconds();

  /**
   * Renews from 60 to 80 percent of the way to the deadline.
   *
   * @param position from 0 to 1, and different for each tenant, so that a fleet does not renew at
   *     once
   * @param since the way starts no earlier than this
   */
  public record Early(double position, Instant since) {
    Instant between(Instant issued, Instant latest) {
      long start = Math.max(issued.getEpochSecond(), since.getEpochSecond());
      long way = latest.getEpochSecond() - start;
      if (way <= 0) {
        return latest;
      }
      long due = start + (long) (way * (0.6 + 0.2 * position));
      // Leaves that were issued seconds apart fall due together, and so cost one rollout.
      long timeOfDay = (long) (position * 1000 * DAY) % DAY;
      return Instant.ofEpochSecond(
          way < 30 * DAY ? due : due - Math.floorMod(due - timeOfDay, DAY));
    }
  }

  public Renewal(Instant now, Duration deadline) {
    this(now, deadline, Optional.empty());
  }

  /** The stored leaf, if it can stay. The subject is not compared, as users may choose theirs. */
  public Optional<Credential> keep(
      String certificate, String key, Profile wanted, Credential authority) {
    try {
      return Optional.of(Credential.parse(certificate, key))
          .filter(leaf -> serves(leaf.certificate(), wanted))
          .filter(leaf -> isSignedBy(leaf.certificate(), authority.certificate()));
    } catch (InvalidPemException e) {
      return Optional.empty();
    }
  }

  /**
   * A quick yes for a leaf whose key and signature have been checked before, and that names this
   * CA's key as its signer. A no decides nothing.
   */
  public boolean keepsChecked(String certificate, Profile wanted, Credential authority) {
    try {
      List<X509Certificate> found = Pem.certificates(certificate);
      return found.size() == 1
          && serves(found.get(0), wanted)
          && namesAsSigner(found.get(0), authority.certificate());
    } catch (InvalidPemException e) {
      return false;
    }
  }

  /** Whether it is valid now and until the deadline, which is all that is asked of a CA. */
  public boolean isCurrent(Credential credential) {
    return isCurrent(credential.certificate());
  }

  private boolean isCurrent(X509Certificate certificate) {
    return !certificate.getNotBefore().toInstant().isAfter(now.plus(Issuer.CLOCK_SKEW))
        && now.isBefore(certificate.getNotAfter().toInstant().minus(deadline));
  }

  public Instant dueAt(Credential leaf) {
    return dueAt(leaf.certificate());
  }

  public Instant dueAt(X509Certificate leaf) {
    Instant latest = leaf.getNotAfter().toInstant().minus(deadline);
    return early.map(plan -> plan.between(leaf.getNotBefore().toInstant(), latest)).orElse(latest);
  }

  private boolean serves(X509Certificate leaf, Profile wanted) {
    return isCurrent(leaf)
        && now.isBefore(dueAt(leaf))
        && alternativeNames(leaf).containsAll(wanted.alternativeNames());
  }

  /** By a hash of the key itself, since a CA's own identifier is whatever its maker chose. */
  private static boolean namesAsSigner(X509Certificate leaf, X509Certificate authority) {
    byte[] extension = leaf.getExtensionValue(Extension.authorityKeyIdentifier.getId());
    return extension != null
        && Arrays.equals(
            AuthorityKeyIdentifier.getInstance(ASN1OctetString.getInstance(extension).getOctets())
                .getKeyIdentifierOctets(),
            Keys.identifier(authority.getPublicKey()).getKeyIdentifier())
        && leaf.getIssuerX500Principal().equals(authority.getSubjectX500Principal());
  }

  public static boolean isSignedBy(X509Certificate leaf, X509Certificate authority) {
    try {
      leaf.verify(authority.getPublicKey());
      return leaf.getIssuerX500Principal().equals(authority.getSubjectX500Principal());
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  private static List<GeneralName> alternativeNames(X509Certificate certificate) {
    byte[] extension = certificate.getExtensionValue(Extension.subjectAlternativeName.getId());
    return extension == null
        ? List.of()
        : List.of(
            GeneralNames.getInstance(ASN1OctetString.getInstance(extension).getOctets())
                .getNames());
  }
}
