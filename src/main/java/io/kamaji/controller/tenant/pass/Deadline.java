package io.kamaji.controller.tenant.pass;

import io.kamaji.model.condition.Verdict;
import java.time.Clock;
import java.time.Instant;

/** The time after which a pass starts no further stage. */
public record Deadline(Clock clock, Instant time) {
  static final Verdict MISSED =
      Verdict.no(
          "PassTimedOut",
          "A pass took longer than --controller-reconcile-timeout; the next goes on from here.");

  boolean hasPassed() {
    return clock.instant().isAfter(time);
  }
}
