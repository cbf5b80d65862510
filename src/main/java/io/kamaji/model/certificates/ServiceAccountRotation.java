package io.kamaji.model.certificates;

import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Text;
import io.kamaji.pki.InvalidPemException;
import io.kamaji.pki.Keys;
import io.kamaji.pki.Pem;
import io.kamaji.value.SecretData;
import java.security.KeyPair;
import java.security.PublicKey;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The rotation of a service-account key. Its state is kept in the key's own Secret, so that one
 * write changes both the phase and the keys. A key is identified by the {@code kid} of its tokens.
 */
public record ServiceAccountRotation(SecretData data) {
  private static final String SIGNING_KEY = "sa.key";
  private static final String VERIFYING_KEYS = "sa.pub";
  private static final String PHASE = "rotation";
  private static final String NEXT_KEY = "next.key";
  private static final String ROTATED_TO = "rotated-to";
  private static final String SIGNING_SINCE = "signing-since";
  private static final String RETIRED = "retired-keys";

  /** How many retired key IDs are kept. Restored data can hold tokens of any earlier key. */
  private static final int MOST_RETIRED = 100;

  /** The phases in order, spelt as in the Secret. */
  public enum Phase {
    /** Both keys verify; the old one signs. */
    Trusting,
    /** Pods that start now sign with the new key. */
    Issuing,
    /** Every pod signs with the new key, and tokens of the old one are being replaced. */
    Replacing
  }

  public Optional<Phase> phase() {
    return Arrays.stream(Phase.values())
        .filter(phase -> phase.name().equals(data.text(PHASE)))
        .findFirst();
  }

  /** The Secret without the rotation's own entries, whose changes need no rollout. */
  public SecretData forPods() {
    return ended().without(ROTATED_TO).without(RETIRED);
  }

  public String signingKey() {
    return Keys.tokenKeyId(publicHalf(SIGNING_KEY));
  }

  /** The last new key that every pod has signed with. */
  public Optional<String> rotatedTo() {
    return Text.given(data.text(ROTATED_TO));
  }

  /** Since when only the new key has signed, with the API continuously open to kubelets. */
  public Optional<Instant> signingSince() {
    return Text.time(data.text(SIGNING_SINCE));
  }

  /** The keys that signed before the present one. */
  public Set<String> retiredKeys() {
    String signing = signingKey();
    return data.text(RETIRED)
        .lines()
        .filter(key -> !key.equals(signing))
        .collect(Collectors.toUnmodifiableSet());
  }

  public boolean trustsRetiredKey() {
    return verifyingKeys().map(Keys::tokenKeyId).anyMatch(retiredKeys()::contains);
  }

  /** False if someone, such as a GitOps tool, has taken the new key out during a rotation. */
  public boolean hasNewKey() {
    try {
      PublicKey next = publicHalf(NEXT_KEY);
      return phase().equals(Optional.of(Phase.Trusting))
          ? verifyingKeys().anyMatch(next::equals)
          : next.equals(publicHalf(SIGNING_KEY));
    } catch (InvalidPemException e) {
      return false;
    }
  }

  public SecretData start(KeyPair next) {
    return data.with(
            VERIFYING_KEYS, data.text(VERIFYING_KEYS).strip() + "\n" + Pem.of(next.getPublic()))
        .with(NEXT_KEY, Pem.of(next.getPrivate()))
        .with(PHASE, Phase.Trusting.name());
  }

  /** Replaces a leaked key in one step. No other key verifies; tokens are replaced afterwards. */
  SecretData replacedAtOnce(KeyPair next) {
    String key = Pem.of(next.getPrivate());
    return retire(verifyingKeys().map(Keys::tokenKeyId))
        .with(SIGNING_KEY, key)
        .with(NEXT_KEY, key)
        .with(VERIFYING_KEYS, Pem.of(next.getPublic()))
        .without(SIGNING_SINCE)
        .with(PHASE, Phase.Issuing.name());
  }

  /** The Secret in the phase after this one. Other keys that a user has added go on verifying. */
  public SecretData advance(Instant now) {
    return switch (phase().orElseThrow()) {
      case Trusting ->
          retire(Stream.of(signingKey()))
              .with(SIGNING_KEY, data.text(NEXT_KEY))
              .with(PHASE, Phase.Issuing.name());
      case Issuing ->
          data.with(ROTATED_TO, signingKey())
              .with(SIGNING_SINCE, Conditions.timestamp(now))
              .with(PHASE, Phase.Replacing.name());
      case Replacing -> {
        Set<String> retired = retiredKeys();
        yield ended()
            .with(
                VERIFYING_KEYS,
                verifyingKeys()
                    .filter(key -> !retired.contains(Keys.tokenKeyId(key)))
                    .map(Pem::of)
                    .collect(Collectors.joining()));
      }
    };
  }

  /** Restarts the wait for kubelets to renew their tokens, after the API has been down. */
  public SecretData interrupted() {
    return data.without(SIGNING_SINCE).with(PHASE, Phase.Issuing.name());
  }

  private SecretData ended() {
    return data.without(PHASE).without(NEXT_KEY).without(SIGNING_SINCE);
  }

  private SecretData retire(Stream<String> keys) {
    return data.with(
        RETIRED,
        Stream.concat(keys, data.text(RETIRED).lines())
            .distinct()
            .limit(MOST_RETIRED)
            .collect(Collectors.joining("\n")));
  }

  /** Empty if the entry is damaged, so that {@link #replacedAtOnce} can still repair it. */
  private Stream<PublicKey> verifyingKeys() {
    try {
      return Pem.publicKeys(data.text(VERIFYING_KEYS)).stream();
    } catch (InvalidPemException e) {
      return Stream.empty();
    }
  }

  private PublicKey publicHalf(String entry) {
    return Keys.publicHalf(Pem.privateKey(data.text(entry)));
  }
}
