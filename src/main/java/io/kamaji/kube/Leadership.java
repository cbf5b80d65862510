package io.kamaji.kube;

import io.fabric8.kubernetes.client.KubernetesClient;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Whether this replica is the one that acts. Every replica fills its caches and answers admission.
 */
@Singleton
public final class Leadership {
  private static final Logger LOG = Logger.getLogger(Leadership.class);

  /** The same Lease as Kamaji's, so that the two operators never act at once. */
  private static final String LEASE = "kamaji.clastix.io";

  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile boolean held;
  private volatile @Nullable Election election;

  public boolean isHeld() {
    return held;
  }

  public void onAcquired(Runnable listener) {
    listeners.add(listener);
  }

  /** Leads from now on: after winning the lease, or with no election at all. */
  public void assume() {
    held = true;
    listeners.forEach(Runnable::run);
  }

  public void campaign(KubernetesClient client, String namespace, Runnable onLost) {
    election =
        new Election(
            client,
            namespace,
            LEASE,
            Election.newIdentity(),
            () -> {
              LOG.info("this replica now leads");
              assume();
            },
            () -> {
              held = false;
              onLost.run();
            });
  }

  public void resign() {
    held = false;
    Election running = election;
    if (running != null) {
      running.resign();
    }
  }
}
