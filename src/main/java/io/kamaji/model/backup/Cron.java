package io.kamaji.model.backup;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.kamaji.model.condition.InvalidField;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Optional;

/** The times that a schedule names, in UTC. */
public record Cron(ExecutionTime times) {
  private static final Map<String, String> WORDS =
      Map.of(
          "@hourly",
          "0 * * * *",
          "@daily",
          "0 0 * * *",
          "@midnight",
          "0 0 * * *",
          "@weekly",
          "0 0 * * 0",
          "@monthly",
          "0 0 1 * *",
          "@yearly",
          "0 0 1 1 *",
          "@annually",
          "0 0 1 1 *");

  /** Throws {@link InvalidField}. */
  public static Cron parse(String schedule) {
    String text = schedule.strip();
    try {
      return new Cron(
          ExecutionTime.forCron(
              new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX))
                  .parse(WORDS.getOrDefault(text, text))
                  .validate()));
    } catch (IllegalArgumentException e) {
      throw new InvalidField(
          "spec.schedule",
          "\""
              + text
              + "\" is not five fields of cron, such as \"30 2 * * *\", or a word such as @daily");
    }
  }

  public Optional<Instant> after(Instant time) {
    return times.nextExecution(time.atZone(ZoneOffset.UTC)).map(ZonedDateTime::toInstant);
  }
}
