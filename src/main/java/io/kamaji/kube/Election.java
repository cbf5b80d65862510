package io.kamaji.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import io.kamaji.config.Build;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** One campaign for a lease. It is over once the lease is lost or given up. */
public final class Election {
  /** Begins the identity of each of our providers, which tells it from Kamaji's provider. */
  public static final String IDENTITY_PREFIX = Build.PROJECT + "_";

  private final CompletableFuture<?> campaign;
  private volatile boolean held;

  public Election(
      KubernetesClient client,
      String namespace,
      String lease,
      String identity,
      Runnable onAcquired,
      Runnable onLost) {
    LeaderCallbacks callbacks =
        new LeaderCallbacks(
            () -> {
              held = true;
              onAcquired.run();
            },
            () -> {
              if (held) {
                held = false;
                onLost.run();
              }
            },
            leader -> {});
    campaign =
        client
            .leaderElector()
            .withConfig(
                new LeaderElectionConfigBuilder()
                    .withName(lease)
                    .withLock(new LeaseLock(namespace, lease, identity))
                    .withLeaseDuration(Duration.ofSeconds(15))
                    .withRenewDeadline(Duration.ofSeconds(10))
                    .withRetryPeriod(Duration.ofSeconds(2))
                    .withReleaseOnCancel(true)
                    .withLeaderCallbacks(callbacks)
                    .build())
            .build()
            .start();
  }

  public static String newIdentity() {
    return requireNonNullElse(System.getenv("HOSTNAME"), "kamaji") + "_" + UUID.randomUUID();
  }

  public boolean isHeld() {
    return held;
  }

  public boolean isOver() {
    return campaign.isDone();
  }

  /** Frees the lease, so that another process need not wait for it to run out. */
  public void resign() {
    held = false;
    campaign.cancel(true);
  }
}
