package io.kamaji.model.sleep;

import io.kamaji.api.tenant.Sleep;
import io.kamaji.model.schedule.IdleTime;
import io.kamaji.model.schedule.SleepSchedule;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** What {@code spec.sleep} asks for at one moment. */
public record SleepPolicy(
    Optional<Duration> afterIdle,
    Optional<SleepSchedule.Change> lastChange,
    Optional<Instant> nextChange) {
  /** For a tenant with no {@code afterIdle} that was woken during its scheduled sleep. */
  private static final Duration BACK_TO_SCHEDULE = Duration.ofMinutes(15);

  public static SleepPolicy of(Sleep sleep, Instant now) {
    Optional<SleepSchedule> schedule = Optional.ofNullable(sleep.schedule()).map(SleepSchedule::of);
    return new SleepPolicy(
        IdleTime.of(sleep),
        schedule.flatMap(times -> times.last(now)),
        schedule.flatMap(times -> times.next(now)));
  }

  public boolean isScheduledToSleep() {
    return lastChange.filter(SleepSchedule.Change::sleeps).isPresent();
  }

  /** How long the tenant may go unused now before it sleeps. */
  public Optional<Duration> idleLimit() {
    return isScheduledToSleep() ? afterIdle.or(() -> Optional.of(BACK_TO_SCHEDULE)) : afterIdle;
  }
}
