package io.kamaji.model.sleep;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * How long a tenant has gone unused, from samples of its API servers' counters. The counters only
 * rise, so two equal samples prove that nobody came between them.
 *
 * @param idleSince when the first sample that equals the last was taken
 */
public record UseHistory(
    Optional<UseSample> last, Instant takenAt, Instant idleSince, Optional<String> failure) {
  private static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(5);
  private static final Duration LONGEST_INTERVAL = Duration.ofMinutes(2);

  public static UseHistory of(Optional<UseHistory> earlier, UseSample sample, Instant now) {
    Instant idleSince =
        earlier
            .filter(history -> history.last().filter(sample::showsNoUseSince).isPresent())
            .map(UseHistory::idleSince)
            .orElse(now);
    return new UseHistory(Optional.of(sample), now, idleSince, Optional.empty());
  }

  public static UseHistory failed(String cause, Instant now) {
    return new UseHistory(Optional.empty(), now, now, Optional.of(cause));
  }

  /** Use is noticed one sample late, so a tenant sleeps up to two intervals after its time. */
  public Instant nextSample(Duration idleLimit) {
    Duration interval = Comparators.max(idleLimit.dividedBy(10), SHORTEST_INTERVAL);
    return takenAt.plus(Comparators.min(interval, LONGEST_INTERVAL));
  }

  public boolean hasNodes() {
    return last.filter(UseSample::hasNodes).isPresent();
  }

  Duration idleTime() {
    return Duration.between(idleSince, takenAt);
  }
}
