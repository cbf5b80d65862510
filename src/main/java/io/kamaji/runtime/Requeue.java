package io.kamaji.runtime;

import io.kamaji.metrics.ControllerMetrics;
import java.time.Duration;
import java.util.Optional;

/**
 * When a resource gets its next pass if no event comes first.
 *
 * @param result how the pass that asked for it is counted in the metrics
 * @param delay empty if there is no next pass, or if the retry policy chooses its time
 */
public record Requeue(ControllerMetrics.Result result, Optional<Duration> delay) {
  /** An event will say when there is more to do. */
  public static final Requeue NONE =
      new Requeue(ControllerMetrics.Result.SUCCESS, Optional.empty());

  /** The pass lost a race with another writer, or has moved its resource to the next phase. */
  public static final Requeue SOON =
      new Requeue(ControllerMetrics.Result.REQUEUE, Optional.of(Duration.ofMillis(100)));

  /** The pass waits for something that sends no event. The delay grows with each one in a row. */
  public static final Requeue BACKOFF =
      new Requeue(ControllerMetrics.Result.REQUEUE_AFTER, Optional.empty());

  /** Nothing is wrong, but the resource depends on something that may change with no event. */
  public static final Requeue POLL = after(Duration.ofSeconds(15));

  /** As {@link #BACKOFF}, but counted as an error. */
  static final Requeue FAILED = new Requeue(ControllerMetrics.Result.ERROR, Optional.empty());

  public static Requeue after(Duration delay) {
    return new Requeue(
        ControllerMetrics.Result.REQUEUE_AFTER,
        Optional.of(delay.isNegative() ? Duration.ZERO : delay));
  }

  public boolean backsOff() {
    return equals(BACKOFF) || equals(FAILED);
  }
}
