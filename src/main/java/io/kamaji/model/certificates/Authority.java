package io.kamaji.model.certificates;

import io.kamaji.pki.Credential;
import io.kamaji.pki.InvalidPemException;
import io.kamaji.pki.Keys;
import io.kamaji.pki.Pem;
import io.kamaji.value.SecretData;

/**
 * A CA.
 *
 * @param bundle the stored certificates, which is what clients are told to trust
 * @param towardWorkers signs what the API server shows to workers; during a rotation, the old CA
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
    try {
      return Pem.certificates(text).equals(Pem.certificates(bundle));
    } catch (InvalidPemException e) {
      return false;
    }
  }
}
