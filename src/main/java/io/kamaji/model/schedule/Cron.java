package io.kamaji.model.schedule;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.kamaji.model.condition.InvalidField;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;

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
