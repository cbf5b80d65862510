package io.kamaji.controller.tenant.step;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.config.Settings;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.runtime.FairPermits;
import io.kamaji.runtime.PeriodicTask;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;

/** Limits how many tenants roll their pods at once for changes that their users did not make. */
@Singleton
final class RolloutBudget {
  /**
   * A permit expires after a Deployment's progress deadline, so that stuck rollouts cannot stop the
   * renewals of all other tenants.
   */
  private static final Duration LONGEST_ROLLOUT = Duration.ofMinutes(10);

  private final FairPermits<ResourceID> permits;
  private final Caches caches;
  private boolean started;

  RolloutBudget(Caches caches, TenantWakeups wakeups, Settings settings, Clock clock) {
    this.caches = caches;
    this.permits = new FairPermits<>(settings.concurrentRollouts(), clock::instant, wakeups::wake);
  }

  /** Whether the tenant may roll now. If not, it is queued, and woken when a permit is free. */
  boolean admits(ResourceID tenant) {
    start();
    return permits.take(tenant);
  }

  /**
   * Notes that the Deployment is up to date. The tenant keeps its permit until the rollout ends.
   */
  void applied(ResourceID tenant, Rollout rollout) {
    if (rollout.isComplete() || rollout.isAsleep()) {
      permits.end(tenant);
    } else {
      permits.leaveLine(tenant);
    }
  }

  void forget(ResourceID tenant) {
    permits.end(tenant);
  }

  /** On first use, counts the rollouts that an earlier leader started and that still go on. */
  private synchronized void start() {
    if (!started) {
      started = true;
      caches
          .tenants
          .values()
          .flatMap(tenant -> caches.deploymentOf(tenant).stream())
          .filter(deployment -> new Rollout(deployment, List.of()).isReplacingPods())
          .map(ResourceID::fromResource)
          .forEach(permits::include);
      new PeriodicTask(
              "rollout budget", Duration.ofMinutes(1), () -> permits.endOlderThan(LONGEST_ROLLOUT))
          .nudge();
    }
  }
}
