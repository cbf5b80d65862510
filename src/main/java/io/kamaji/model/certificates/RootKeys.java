package io.kamaji.model.certificates;

import io.kamaji.api.Annotations;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.pki.Credential;
import io.kamaji.pki.InvalidPemException;
import io.kamaji.pki.Issuer;
import io.kamaji.pki.Keys;
import io.kamaji.pki.Pem;
import io.kamaji.pki.Renewal;
import io.kamaji.value.SecretContent;
import io.kamaji.value.SecretData;
import java.security.KeyPair;
import java.security.PublicKey;
import java.util.function.Supplier;

/**
 * A tenant's two CAs and its service-account key. Replacing one cuts off workers or voids tokens,
 * so they are generated only for a new tenant, or on the rotate annotation.
 */
public record RootKeys(
    String tenant, boolean isNew, Issuer issuer, Renewal renewal, Supplier<KeyPair> rsaKeys) {
  public static final String CA = "ca";
  public static final String COMMON_NAME = "kubernetes";
  public static final String FRONT_PROXY_CA = "front-proxy-ca";

  /**
   * The signing certificate alone. It is added when {@code ca.crt} holds several, because the
   * controller manager accepts exactly one.
   */
  public static final String SIGNER = "ca-signer.crt";

  /** Marks a CA that was supplied as {@code tls.crt} and {@code tls.key}, which stay its source. */
  static final String SOURCE = "source";

  public SecretContent content(TenantSecret secret) {
    return switch (secret) {
      case CA -> this::clusterAuthority;
      case FRONT_PROXY_CA -> this::frontProxyAuthority;
      case SERVICE_ACCOUNT -> this::serviceAccountKey;
      default -> throw new IllegalArgumentException(secret + " is no root key");
    };
  }

  public SecretData clusterAuthority(SecretData stored, boolean rotate) {
    return withCopies(
        authority(
            TenantSecret.CA,
            CA,
            COMMON_NAME,
            rotate ? new CaRotation(stored).abandoned() : stored,
            rotate));
  }

  /** Updates the entries that are derived from {@code ca.crt} and {@code ca.key}. */
  public static SecretData withCopies(SecretData stored) {
    SecretData data = stored;
    Authority authority = Authority.of(data, CA);
    if (data.has(SIGNER) || Pem.certificates(authority.bundle()).size() > 1) {
      data = data.with(SIGNER, authority.signer().certificatePem());
    }
    // Cluster API reads these copies.
    return data.with("tls.crt", authority.bundle()).with("tls.key", data.text("ca.key"));
  }

  public SecretData frontProxyAuthority(SecretData stored, boolean rotate) {
    return authority(TenantSecret.FRONT_PROXY_CA, FRONT_PROXY_CA, "front-proxy-ca", stored, rotate);
  }

  public SecretData serviceAccountKey(SecretData stored, boolean rotate) {
    TenantSecret secret = TenantSecret.SERVICE_ACCOUNT;
    if (isToBeMade(secret, stored, rotate)) {
      KeyPair pair = rsaKeys.get();
      return rotate
          ? new ServiceAccountRotation(stored).replacedAtOnce(pair)
          : stored
              .with("sa.key", Pem.of(pair.getPrivate()))
              .with("sa.pub", Pem.of(pair.getPublic()));
    }
    try {
      PublicKey half = Keys.publicHalf(Pem.privateKey(stored.text("sa.key")));
      SecretData data = stored.withIfAbsent("sa.pub", Pem.of(half));
      if (!Pem.publicKeys(data.text("sa.pub")).contains(half)) {
        throw unusable(secret, "sa.pub does not hold the public half of sa.key");
      }
      return data;
    } catch (InvalidPemException e) {
      throw unusable(secret, "in sa.key and sa.pub, " + e.getMessage());
    }
  }

  private SecretData authority(
      TenantSecret secret, String stem, String commonName, SecretData stored, boolean rotate) {
    String certificate = stem + ".crt";
    String key = stem + ".key";
    if (isToBeMade(secret, stored, rotate)) {
      Credential made = issuer.authority(commonName);
      SecretData data = stored.with(certificate, made.certificatePem()).with(key, made.keyPem());
      return stored.has(SOURCE)
          ? data.with("tls.crt", made.certificatePem()).with("tls.key", made.keyPem())
          : data;
    }
    // `kubectl create secret tls` and cert-manager write a CA under these names.
    SecretData data =
        stored.has("tls.key") && (stored.has(SOURCE) || !stored.has(key))
            ? stored
                .with(SOURCE, "tls")
                .with(certificate, stored.text("tls.crt"))
                .with(key, stored.text("tls.key"))
            : stored;
    try {
      Credential signer = Authority.of(data, stem).signer();
      if (!signer.isAuthority()) {
        throw unusable(secret, certificate + " is not a CA certificate");
      }
      if (!renewal.isCurrent(signer)) {
        throw unusable(
            secret,
            "%s is valid only from %s to %s"
                .formatted(
                    certificate, signer.certificate().getNotBefore().toInstant(), signer.expiry()));
      }
      return data;
    } catch (InvalidPemException e) {
      throw unusable(secret, "in " + certificate + " and " + key + ", " + e.getMessage());
    }
  }

  private boolean isToBeMade(TenantSecret secret, SecretData stored, boolean rotate) {
    boolean absent = stored.encoded().isEmpty();
    if (absent && !rotate && !isNew) {
      throw new Blocked(
          "KeyMissing",
          "Secret "
              + secret.nameFor(tenant)
              + " is missing or empty. It is never replaced, because workers and tokens depend on"
              + " it: restore it from a backup.");
    }
    return absent || rotate;
  }

  private Blocked unusable(TenantSecret secret, String cause) {
    return new Blocked(
        "KeyUnusable",
        "Secret %s cannot be used: %s. Correct it, or annotate it %s=\"\" to make a new key that nothing trusts yet."
            .formatted(secret.nameFor(tenant), cause, Annotations.ROTATE));
  }
}
