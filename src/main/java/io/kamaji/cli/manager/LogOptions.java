package io.kamaji.cli.manager;

import java.util.Locale;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Kamaji's logging flags, turned into Quarkus's settings. */
final class LogOptions {
  @Option(names = "--zap-devel", arity = "0..1", description = "Log the operator's debug messages.")
  boolean development;

  @Option(
      names = "--zap-encoder",
      defaultValue = "console",
      paramLabel = "FORMAT",
      description = "console or json.")
  Encoder encoder;

  @Option(
      names = "--zap-log-level",
      defaultValue = "info",
      paramLabel = "LEVEL",
      description = "debug, info, warn or error; a number above 0 means debug.")
  String level;

  @Option(
      names = {"--zap-stacktrace-level", "--zap-time-encoding"},
      paramLabel = "IGNORED",
      description = "Accepted and unused.")
  String unused;

  enum Encoder {
    console,
    json
  }

  // The level applies only to the operator's own loggers: the libraries' debug output holds whole
  // objects, Secrets among them.
  Map<String, String> asProperties(CommandLine command) {
    String threshold =
        switch (level.toLowerCase(Locale.ROOT)) {
          case "info", "0" -> development ? "DEBUG" : "INFO";
          case "warn" -> "WARN";
          case "error", "panic" -> "ERROR";
          default -> {
            if (!level.matches("(?i)debug|[0-9]+")) {
              throw new ParameterException(
                  command, "--zap-log-level must be debug, info, warn, error or a number");
            }
            yield "DEBUG";
          }
        };
    return Map.of(
        "kamaji.log.level",
        threshold,
        "quarkus.log.console.json.enabled",
        String.valueOf(encoder == Encoder.json));
  }
}
