package io.kamaji.model.schedule;

import io.kamaji.api.tenant.Sleep;
import io.kamaji.model.condition.InvalidField;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** The times at which a tenant sleeps and wakes. */
public record SleepSchedule(Cron sleep, Cron wake) {
  private static final String FIELD = "spec.sleep.schedule.";

  /** One of its times. */
  public record Change(Instant time, boolean sleeps) {}

  /** Throws {@link InvalidField}. */
  public static SleepSchedule of(Sleep.Schedule given) {
    ZoneId zone = Cron.zone(FIELD + "timeZone", given.timeZone());
    if (given.sleep().strip().equals(given.wake().strip())) {
      throw new InvalidField(FIELD + "wake", "names the same times as sleep");
    }
    return new SleepSchedule(
        Cron.recurring(FIELD + "sleep", given.sleep(), zone),
        Cron.recurring(FIELD + "wake", given.wake(), zone));
  }

  /** The change that came last. If both are due in the same minute, the tenant wakes. */
  public Optional<Change> last(Instant now) {
    return Stream.concat(
            wake.upTo(now).map(time -> new Change(time, false)).stream(),
            sleep.upTo(now).map(time -> new Change(time, true)).stream())
        .max(Comparator.comparing(Change::time).thenComparing(change -> !change.sleeps()));
  }

  public Optional<Instant> next(Instant now) {
    return Stream.of(sleep, wake)
        .flatMap(cron -> cron.after(now).stream())
        .min(Comparator.naturalOrder());
  }
}
