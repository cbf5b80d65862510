package io.kamaji.value;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A duration as Go programs write it, such as 1h30m. */
public final class GoDuration {
  private static final Pattern PART =
      Pattern.compile("([0-9]+\\.?[0-9]*|\\.[0-9]+)(ns|us|ms|s|m|h)");
  private static final Pattern WHOLE = Pattern.compile("0|(" + PART + "){1,12}");
  private static final Map<String, ChronoUnit> UNITS =
      Map.ofEntries(
          Map.entry("ns", ChronoUnit.NANOS),
          Map.entry("us", ChronoUnit.MICROS),
          Map.entry("ms", ChronoUnit.MILLIS),
          Map.entry("s", ChronoUnit.SECONDS),
          Map.entry("m", ChronoUnit.MINUTES),
          Map.entry("h", ChronoUnit.HOURS));

  private GoDuration() {}

  public static Optional<Duration> parse(String text) {
    if (!WHOLE.matcher(text).matches()) {
      return Optional.empty();
    }
    Duration total = Duration.ZERO;
    for (Matcher part = PART.matcher(text); part.find(); ) {
      long unit = requireNonNull(UNITS.get(part.group(2))).getDuration().toNanos();
      total = total.plusNanos(Math.round(Double.parseDouble(part.group(1)) * unit));
    }
    return Optional.of(total);
  }
}
