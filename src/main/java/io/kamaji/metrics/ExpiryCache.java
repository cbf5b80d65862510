package io.kamaji.metrics;

import static java.util.Objects.requireNonNullElseGet;

import io.fabric8.kubernetes.api.model.Secret;
import io.kamaji.value.CertificateFormat;
import io.kamaji.value.SecretData;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.Optional;

/**
 * Remembers when each Secret's certificates expire, since parsing those of a whole fleet takes
 * seconds.
 */
final class ExpiryCache {
  private IdentityHashMap<Secret, Optional<Instant>> lastScrape = new IdentityHashMap<>();
  private IdentityHashMap<Secret, Optional<Instant>> thisScrape = new IdentityHashMap<>();

  /** Forgets the Secrets that the last scrape did not ask about. */
  void startScrape() {
    lastScrape = thisScrape;
    thisScrape = new IdentityHashMap<>();
  }

  /** Keyed by identity, since the cache replaces a changed Secret and never mutates it. */
  Optional<Instant> of(Secret secret, CertificateFormat format) {
    return thisScrape.computeIfAbsent(
        secret,
        unused ->
            requireNonNullElseGet(
                lastScrape.remove(secret), () -> format.expiry(SecretData.of(secret))));
  }
}
