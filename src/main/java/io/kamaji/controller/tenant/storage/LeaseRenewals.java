package io.kamaji.controller.tenant.storage;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells whether the original of a restored tenant has stopped, by watching for a while whether its
 * API servers renew their leases. The times inside the leases are not used, because they come from
 * another cluster's clocks.
 */
@Singleton
final class LeaseRenewals {
  /** Long enough for two missed renewals: an API server renews its lease every ten seconds. */
  static final Duration SILENCE = Duration.ofSeconds(25);

  private record Observation(List<Long> renewals, Instant since) {}

  private final Map<ResourceID, Observation> observations = new ConcurrentHashMap<>();
  private final Clock clock;

  LeaseRenewals(Clock clock) {
    this.clock = clock;
  }

  /**
   * Whether the leases have been unchanged for {@link #SILENCE}, or there are none.
   *
   * @param renewals the last renewal in each store that may hold the leases, or 0
   */
  boolean haveEnded(ResourceID tenant, List<Long> renewals) {
    Instant now = clock.instant();
    Observation last =
        observations.merge(
            tenant,
            new Observation(renewals, now),
            (before, latest) -> before.renewals().equals(renewals) ? before : latest);
    return renewals.stream().allMatch(renewal -> renewal == 0)
        || !now.isBefore(last.since().plus(SILENCE));
  }

  /** Starts the wait anew, as after an outage in which the original could not renew either. */
  void forget(ResourceID tenant) {
    observations.remove(tenant);
  }
}
