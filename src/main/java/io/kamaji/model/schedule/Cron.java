package io.kamaji.model.schedule;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The times that a cron expression names in a time zone. */
public record Cron(ExecutionTime times, ZoneId zone) {
  private static final Map<String, String> WORDS =
      Map.ofEntries(
          Map.entry("@hourly", "0 * * * *"),
          Map.entry("@daily", "0 0 * * *"),
          Map.entry("@midnight", "0 0 * * *"),
          Map.entry("@weekly", "0 0 * * 0"),
          Map.entry("@monthly", "0 0 1 * *"),
          Map.entry("@yearly", "0 0 1 1 *"),
          Map.entry("@annually", "0 0 1 1 *"));

  /** Throws {@link InvalidField} for the field. */
  public static Cron parse(String field, String expression, ZoneId zone) {
    String text = expression.strip();
    try {
      return new Cron(
          ExecutionTime.forCron(
              new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX))
                  .parse(WORDS.getOrDefault(text, text))
                  .validate()),
          zone);
    } catch (IllegalArgumentException e) {
      throw new InvalidField(
          field,
          "\""
              + text
              + "\" is not five fields of cron, such as \"30 2 * * *\", or a word such as @daily");
    }
  }

  /** Like {@link #parse}, but also refuses a day such as 30 February. */
  static Cron recurring(String field, String expression, ZoneId zone) {
    Cron cron = parse(field, expression, zone);
    if (cron.after(Instant.EPOCH).isEmpty()) {
      throw new InvalidField(field, "names a day that never comes");
    }
    return cron;
  }

  static ZoneId zone(String field, @Nullable String given) {
    String name = Text.given(given).orElse("UTC");
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      throw new InvalidField(field, "\"" + name + "\" is not a time zone, such as Europe/Berlin");
    }
  }

  public Optional<Instant> after(Instant time) {
    return times.nextExecution(time.atZone(zone)).map(ZonedDateTime::toInstant);
  }

  /** The latest of its times that is not after this one. */
  public Optional<Instant> upTo(Instant time) {
    return times
        .lastExecution(time.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1).atZone(zone))
        .map(ZonedDateTime::toInstant);
  }
}
