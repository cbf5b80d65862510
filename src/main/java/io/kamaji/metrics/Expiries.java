package io.kamaji.metrics;

import static java.util.Objects.requireNonNullElseGet;

import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.value.CertificateFormat;
import io.kamaji.value.SecretData;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.Optional;

/** When each cached Secret expires. A fleet's certificates take seconds to read, so it is once. */
final class Expiries {
  private IdentityHashMap<Secret, Optional<Instant>> earlier = new IdentityHashMap<>();
  private IdentityHashMap<Secret, Optional<Instant>> present = new IdentityHashMap<>();

  /** Forgets the Secrets that the last scrape did not ask about. */
  void startScrape() {
    earlier = present;
    present = new IdentityHashMap<>();
  }

  /** The cache replaces a Secret that changes, and never edits it. */
  Optional<Instant> of(Secret secret, CertificateFormat lifecycle) {
    return present.computeIfAbsent(
        secret,
        unused ->
            requireNonNullElseGet(
                earlier.remove(secret), () -> lifecycle.expiry(SecretData.of(secret))));
  }
}
