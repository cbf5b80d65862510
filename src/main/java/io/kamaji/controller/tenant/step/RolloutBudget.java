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

/** Bounds how many tenants restart their pods at once for changes that their users did not make. */
@Singleton
final class RolloutBudget {
  /** A Deployment's own progress deadline. One that is stuck must not stop the fleet's renewals. */
  private static final Duration LONGEST_TURN = Duration.ofMinutes(10);

  private final FairPermits<ResourceID> turns;
  private final Caches caches;
  private boolean started;

  RolloutBudget(Caches caches, TenantWakeups wakeups, Settings settings, Clock clock) {
    this.caches = caches;
    this.turns = new FairPermits<>(settings.concurrentRollouts(), clock::instant, wakeups::wake);
  }

  /** A tenant that is refused is woken when its turn comes. */
  boolean admits(ResourceID tenant) {
    start();
    return turns.take(tenant);
  }

  /** For a tenant whose Deployment is as it should be, whether it waited for that or not. */
  void applied(ResourceID tenant, Rollout rollout) {
    if (rollout.isComplete() || rollout.isAsleep()) {
      turns.end(tenant);
    } else {
      turns.leaveLine(tenant);
    }
  }

  void forget(ResourceID tenant) {
    turns.end(tenant);
  }

  /** The rollouts that an earlier leader started still count, unless their tenant has gone. */
  private synchronized void start() {
    if (!started) {
      started = true;
      caches
          .tenants
          .values()
          .flatMap(tenant -> caches.deploymentOf(tenant).stream())
          .filter(deployment -> new Rollout(deployment, List.of()).isReplacingPods())
          .map(ResourceID::fromResource)
          .forEach(turns::include);
      new PeriodicTask(
              "rollout budget", Duration.ofMinutes(1), () -> turns.endOlderThan(LONGEST_TURN))
          .nudge();
    }
  }
}
