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
 * Decides whether to keep a certificate or issue it again.
 *
 * @param deadline how long before its expiry a certificate must be replaced
 * @param early present if leaves are renewed well before that deadline
 */
public record Renewal(Instant now, Duration deadline, Optional<Early> early) {
  private static final long DAY = Duration.ofDays(1).toSeconds();

  /**
   * Renews a leaf when 60 to 80 percent of the time until its deadline has passed.
   *
   * @param position from 0 to 1, and different for each tenant, so that a fleet does not renew at
   *     once
   * @param since the time counts from here if the leaf was issued earlier
   */
  public record Early(double position, Instant since) {
    Instant between(Instant issued, Instant latest) {
      long start = Math.max(issued.getEpochSecond(), since.getEpochSecond());
      long span = latest.getEpochSecond() - start;
      if (span <= 0) {
        return latest;
      }
      long due = start + (long) (span * (0.6 + 0.2 * position));
      // Round down to the tenant's own time of day, so that leaves issued seconds apart fall due
      // together and cost one rollout.
      long timeOfDay = (long) (position * 1000 * DAY) % DAY;
      return Instant.ofEpochSecond(
          span < 30 * DAY ? due : due - Math.floorMod(due - timeOfDay, DAY));
    }
  }

  public Renewal(Instant now, Duration deadline) {
    this(now, deadline, Optional.empty());
  }

  /** The stored leaf, if it can stay. The subject is not compared, as users may choose theirs. */
  public Optional<Credential> keep(
      String certificate, String key, Profile wanted, Credential authority) {
    try {
      Credential leaf = Credential.parse(certificate, key);
      boolean usable =
          serves(leaf.certificate(), wanted)
              && isSignedBy(leaf.certificate(), authority.certificate());
      return usable ? Optional.of(leaf) : Optional.empty();
    } catch (InvalidPemException e) {
      return Optional.empty();
    }
  }

  /**
   * A cheaper {@link #keep}, for a leaf whose key and signature have been verified before. If it
   * returns false, the caller must still ask {@link #keep}.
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

  /** Whether the certificate is valid now and its deadline has not come. A CA needs no more. */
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

  /** Compares with a hash of the CA's key, since the CA's own key identifier can be anything. */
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
