package io.kamaji.value;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A duration as Go programs write it, such as 1h30m. */
public final class GoDuration {
  private static final Pattern PART =
      Pattern.compile("([0-9]+\\.?[0-9]*|\\.[0-9]+)(ns|us|ms|s|m|h)");
  private static final Pattern WHOLE = Pattern.compile("0|(" + PART + "){1,12}");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "ns",
          ChronoUnit.NANOS,
          "us",
          ChronoUnit.MICROS,
          "ms",
          ChronoUnit.MILLIS,
          "s",
          ChronoUnit.SECONDS,
          "m",
          ChronoUnit.MINUTES,
          "h",
          ChronoUnit.HOURS);

  private GoDuration() {}

  public static Optional<Duration> parse(String text) {
    if (!WHOLE.matcher(text).matches()) {
      return Optional.empty();
    }
    return Optional.of(
        PART.matcher(text)
            .results()
            .map(
                part ->
                    Duration.ofNanos(
                        Math.round(
                            Double.parseDouble(part.group(1))
                                * requireNonNull(UNITS.get(part.group(2)))
                                    .getDuration()
                                    .toNanos())))
            .reduce(Duration.ZERO, Duration::plus));
  }
}
