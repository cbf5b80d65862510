package io.kamaji.controller.tenant.sleep;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.config.Settings;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.runtime.FairPermits;
import io.kamaji.runtime.PeriodicTask;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;

/** Limits how many tenants the operator wakes at once, as when a whole fleet shares a schedule. */
@Singleton
public final class WakeBudget {
  /** A tenant that cannot start must not keep the others asleep. */
  private static final Duration LONGEST_WAKE = Duration.ofMinutes(1);

  private final FairPermits<ResourceID> permits;
  private final PeriodicTask expiry;

  WakeBudget(TenantWakeups wakeups, Settings settings, Clock clock) {
    this.permits = new FairPermits<>(settings.concurrentRollouts(), clock::instant, wakeups::wake);
    this.expiry =
        new PeriodicTask(
            "wake budget", Duration.ofSeconds(15), () -> permits.endOlderThan(LONGEST_WAKE));
  }

  /** Whether the tenant may wake now. If not, it is queued, and gets a pass when it may. */
  boolean admits(ResourceID tenant) {
    expiry.runWithin(LONGEST_WAKE);
    return permits.take(tenant);
  }

  void end(ResourceID tenant) {
    permits.end(tenant);
  }
}
