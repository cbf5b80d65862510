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
 * Tells whether the original of a restored tenant has stopped, by watching its leases for a while.
 * The times inside the leases are not used, because they come from another cluster's clocks.
 */
@Singleton
final class LeaseRenewals {
  /** An API server renews every ten seconds. */
  static final Duration SILENCE = Duration.ofSeconds(25);

  private record Sighting(List<Long> renewals, Instant since) {}

  private final Map<ResourceID, Sighting> sightings = new ConcurrentHashMap<>();
  private final Clock clock;

  LeaseRenewals(Clock clock) {
    this.clock = clock;
  }

  /**
   * @param renewals what each store that may hold the leases says now
   */
  boolean haveEnded(ResourceID tenant, List<Long> renewals) {
    Instant now = clock.instant();
    Sighting last =
        sightings.merge(
            tenant,
            new Sighting(renewals, now),
            (before, latest) -> before.renewals().equals(renewals) ? before : latest);
    return renewals.stream().allMatch(renewal -> renewal == 0)
        || !now.isBefore(last.since().plus(SILENCE));
  }

  /** Also for an outage of the store, in which the original could not renew either. */
  void forget(ResourceID tenant) {
    sightings.remove(tenant);
  }
}
