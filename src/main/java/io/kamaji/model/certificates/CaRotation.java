package io.kamaji.model.certificates;

import io.kamaji.model.condition.Text;
import io.kamaji.pki.Credential;
import io.kamaji.pki.Keys;
import io.kamaji.pki.Pem;
import io.kamaji.value.SecretData;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The rotation of a cluster CA. Its state is kept in the CA's own Secret, so that one write changes
 * both the phase and the keys. A phase is safe only once every pod runs the one before it.
 */
public record CaRotation(SecretData data) {
  private static final String PHASE = "rotation";
  private static final String NEXT_KEY = "next.key";
  private static final String PREVIOUS_KEY = "previous.key";
  private static final String ROTATED_TO = "rotated-to";
  private static final String BUNDLE = "ca.crt";
  private static final String KEY = "ca.key";

  /** The phases in order, spelt as in the Secret. */
  public enum Phase {
    /** Both CAs are trusted; the old one signs. */
    Trusting,
    /** The new CA signs, except for the certificates that the API server presents to workers. */
    Issuing,
    /** The new CA signs everything; the old one is still trusted. */
    Serving
  }

  public Optional<Phase> phase() {
    return Arrays.stream(Phase.values())
        .filter(phase -> phase.name().equals(data.text(PHASE)))
        .findFirst();
  }

  /** The fingerprint of the last CA that a rotation began to issue from. */
  public Optional<String> rotatedTo() {
    return Text.given(data.text(ROTATED_TO));
  }

  /** Whether another tool, such as cert-manager, owns the CA and would undo a rotation. */
  public boolean isRenewedElsewhere() {
    return data.has(RootKeys.SOURCE);
  }

  public SecretData start(Credential next) {
    return data.with(BUNDLE, data.text(BUNDLE).strip() + "\n" + next.certificatePem())
        .with(NEXT_KEY, next.keyPem())
        .with(PHASE, Phase.Trusting.name());
  }

  /** The Secret in the phase after this one. */
  public SecretData advance() {
    return switch (phase().orElseThrow()) {
      case Trusting -> issue();
      case Issuing -> data.without(PREVIOUS_KEY).with(PHASE, Phase.Serving.name());
      case Serving -> data.without(PHASE).with(BUNDLE, credential(KEY).certificatePem());
    };
  }

  public Credential newAuthority() {
    return credential(data.has(NEXT_KEY) ? NEXT_KEY : KEY);
  }

  /** The old CA, for as long as a worker may trust no other. */
  Optional<Credential> previous() {
    return data.has(PREVIOUS_KEY) ? Optional.of(credential(PREVIOUS_KEY)) : Optional.empty();
  }

  SecretData abandoned() {
    return data.without(PHASE).without(NEXT_KEY).without(PREVIOUS_KEY).without(ROTATED_TO);
  }

  // The new signer goes first in the bundle, where Cluster API and openssl look for it.
  private SecretData issue() {
    Credential next = newAuthority();
    String bundle =
        Stream.concat(Stream.of(next.certificate()), Pem.certificates(data.text(BUNDLE)).stream())
            .distinct()
            .map(Pem::of)
            .collect(Collectors.joining());
    return data.with(BUNDLE, bundle)
        .with(KEY, data.text(NEXT_KEY))
        .with(PREVIOUS_KEY, data.text(KEY))
        .without(NEXT_KEY)
        .with(ROTATED_TO, Keys.fingerprint(next.certificate().getPublicKey()))
        .with(PHASE, Phase.Issuing.name());
  }

  private Credential credential(String key) {
    return Credential.parse(data.text(BUNDLE), data.text(key));
  }
}
