package io.kamaji.model.schedule;

import io.kamaji.api.fleet.ClassSpec;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.value.GoDuration;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;

/** When a class's wave may go on. */
public record WaveTimes(Duration afterStage, Duration timeout, Optional<OpenHours> window) {
  private static final String FIELD = "spec.rollout.";
  private static final Duration LONGEST = Duration.ofDays(366);

  public record OpenHours(Cron start, Duration length) {}

  /** Throws {@link InvalidField}. */
  public static WaveTimes of(ClassSpec.WavePlan plan) {
    return new WaveTimes(
        duration("afterStage", plan.afterStage(), Duration.ZERO),
        duration("timeout", plan.timeout(), Duration.ofSeconds(1)),
        Optional.ofNullable(plan.window()).map(WaveTimes::openHours));
  }

  /** When the window next opens; empty while it is open. */
  public Optional<Instant> closedUntil(Instant now) {
    return window
        .filter(
            hours ->
                hours
                    .start()
                    .upTo(now)
                    .filter(opened -> now.isBefore(opened.plus(hours.length())))
                    .isEmpty())
        .flatMap(hours -> hours.start().after(now));
  }

  private static OpenHours openHours(ClassSpec.Window window) {
    ZoneId zone = Cron.zone(FIELD + "window.timeZone", window.timeZone());
    return new OpenHours(
        Cron.recurring(FIELD + "window.start", window.start(), zone),
        duration("window.duration", window.duration(), Duration.ofMinutes(1)));
  }

  private static Duration duration(String field, String text, Duration least) {
    return GoDuration.parse(text.strip())
        .filter(found -> found.compareTo(least) >= 0 && found.compareTo(LONGEST) <= 0)
        .orElseThrow(
            () ->
                new InvalidField(
                    FIELD + field,
                    "\"%s\" is not a duration such as 30m or 2h, from %ds to a year"
                        .formatted(text, least.toSeconds())));
  }
}
