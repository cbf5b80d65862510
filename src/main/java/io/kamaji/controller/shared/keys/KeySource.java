package io.kamaji.controller.shared.keys;

import io.kamaji.kube.Leadership;
import io.kamaji.kube.Threads;
import io.kamaji.model.certificates.RootKeys;
import io.kamaji.pki.Issuer;
import io.kamaji.pki.KeyAlgorithm;
import io.kamaji.pki.Renewal;
import jakarta.inject.Singleton;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * The source of new keys and issuers. Generating an RSA key takes about half a second, so the
 * leader keeps a few spare ones, and a new tenant need not wait for its own.
 */
@Singleton
public final class KeySource {
  private static final int SPARE_KEYS = 2;

  private final SecureRandom random = new SecureRandom();
  private final BlockingQueue<KeyPair> spare = new LinkedBlockingQueue<>();
  private final Executor generator = Threads.pool("spare-keys", 1);
  private final Clock clock;
  private final Leadership leadership;

  KeySource(Clock clock, Leadership leadership) {
    this.clock = clock;
    this.leadership = leadership;
    leadership.onAcquired(this::refill);
  }

  public Issuer issuer(KeyAlgorithm algorithm) {
    return new Issuer(
        algorithm == KeyAlgorithm.RSA_2048 ? this::rsa : () -> algorithm.generate(random),
        random,
        clock.instant());
  }

  /** For the keys of an archive, which are judged with no margin before their expiry. */
  public RootKeys rootKeys(String tenant, KeyAlgorithm algorithm, boolean isNew) {
    Issuer issuer = issuer(algorithm);
    return new RootKeys(tenant, isNew, issuer, new Renewal(issuer.now(), Duration.ZERO), this::rsa);
  }

  /** A key that no other caller gets. */
  public KeyPair rsa() {
    KeyPair ready = spare.poll();
    refill();
    return ready != null ? ready : KeyAlgorithm.RSA_2048.generate(random);
  }

  private void refill() {
    generator.execute(
        () -> {
          while (leadership.isHeld() && spare.size() < SPARE_KEYS) {
            spare.add(KeyAlgorithm.RSA_2048.generate(random));
          }
        });
  }
}
