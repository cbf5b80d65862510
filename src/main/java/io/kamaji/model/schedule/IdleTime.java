package io.kamaji.model.schedule;

import io.kamaji.api.tenant.Sleep;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.value.GoDuration;
import java.time.Duration;
import java.util.Optional;

/** Reads {@code spec.sleep.afterIdle}. */
public final class IdleTime {
  /** Less would not leave a client that has woken the tenant the time to use it. */
  private static final Duration SHORTEST = Duration.ofSeconds(10);

  private IdleTime() {}

  /** Throws {@link InvalidField}. */
  public static Optional<Duration> of(Sleep sleep) {
    return Text.given(sleep.afterIdle())
        .map(
            text ->
                GoDuration.parse(text)
                    .filter(time -> time.compareTo(SHORTEST) >= 0)
                    .orElseThrow(
                        () ->
                            new InvalidField(
                                "spec.sleep.afterIdle",
                                "\""
                                    + text
                                    + "\" is not a time of at least 10s, such as 30m or 24h")));
  }
}
