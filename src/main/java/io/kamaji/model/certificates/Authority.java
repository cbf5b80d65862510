package io.kamaji.model.certificates;

import io.kamaji.pki.Credential;
import io.kamaji.pki.Keys;
import io.kamaji.pki.Pem;
import io.kamaji.value.SecretData;
import java.security.cert.X509Certificate;
import java.util.List;

/**
 * A certificate authority, as stored in a Secret.
 *
 * @param bundle the stored certificates, which clients are told to trust
 * @param towardWorkers the signer of the certificates that the API server presents to workers; the
 *     old CA during the Issuing phase of a rotation, and otherwise {@code signer}
 */
public record Authority(Credential signer, String bundle, Credential towardWorkers) {
  public Authority(Credential signer, String bundle) {
    this(signer, bundle, signer);
  }

  /** Reads the entries {@code stem.crt} and {@code stem.key}. */
  public static Authority of(SecretData data, String stem) {
    String bundle = data.text(stem + ".crt");
    Credential signer = Credential.parse(bundle, data.text(stem + ".key"));
    return new Authority(signer, bundle, new CaRotation(data).previous().orElse(signer));
  }

  public String fingerprint() {
    return Keys.fingerprint(signer.certificate().getPublicKey());
  }

  /** Whether the text holds the same certificates, however it is laid out. */
  public boolean isCopiedIn(String text) {
    return areSame(text, bundle);
  }

  public static boolean areSame(String text, String bundle) {
    List<X509Certificate> found = Pem.certificatesOrNone(text);
    return !found.isEmpty() && found.equals(Pem.certificatesOrNone(bundle));
  }
}
