package io.kamaji.model.rollout;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.json.Yaml;
import io.kamaji.limit.OneLine;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Picks the cause out of a container's termination message, which is the end of its log. Times are
 * dropped, so that the same fault gives the same text at every crash.
 */
final class LastError {
  private static final int LONGEST = 400;
  private static final String KLOG = "[0-9]{4} [0-9:.]+ +[0-9]+ [^ \\]]+\\] ";

  /** What klog, cobra, Go's runtime and kine's logrus print when a program gives up. */
  private static final Pattern FATAL =
      Pattern.compile(
          "(?:F%1$s|E%1$s(?=\"command failed\")|(?=Error: |panic: |fatal error: )|(?:time=\\S+ )?level=fatal )(.+)"
              .formatted(KLOG));

  private static final Pattern ERROR =
      Pattern.compile("(?:E" + KLOG + "|(?:time=\\S+ )?level=error )(.+)");

  private record Mask(String pattern, String replacement) {}

  /** Each pattern is greedy, because a password may contain any character. */
  private static final List<Mask> CREDENTIALS =
      List.of(
          new Mask("://.*@", "://***@"),
          new Mask("[^\\s:\"]+:.*@tcp\\(", "***@tcp("),
          new Mask("(?i)((?:password|secret|token)=|bearer ).*", "$1***"),
          new Mask("-----BEGIN.*", "-----BEGIN***"));

  private LastError() {}

  static Optional<String> in(String message) {
    List<String> lines = message.lines().filter(line -> !line.isBlank()).toList();
    return last(lines.stream().flatMap(line -> Stream.concat(match(FATAL, line), json(line))))
        .or(() -> last(lines.stream().flatMap(line -> match(ERROR, line))))
        // A single line is the container runtime's error, or a program's own termination message.
        .or(() -> lines.size() == 1 ? Optional.of(lines.get(0)) : Optional.empty())
        .map(line -> OneLine.of(withoutCredentials(line).strip(), LONGEST));
  }

  private static Stream<String> match(Pattern form, String line) {
    return Stream.of(form.matcher(line)).filter(Matcher::matches).map(found -> found.group(1));
  }

  /** An error under {@code --logging-format=json}. */
  private static Stream<String> json(String line) {
    return Optional.of(line)
        .filter(text -> text.startsWith("{\"ts\":"))
        .flatMap(text -> Yaml.read(text, JsonNode.class))
        .filter(entry -> entry.has("err") && !entry.has("v"))
        .map(entry -> entry.path("msg").asText() + ": " + entry.path("err").asText())
        .stream();
  }

  private static Optional<String> last(Stream<String> lines) {
    return lines.reduce((earlier, later) -> later);
  }

  private static String withoutCredentials(String line) {
    String masked = line;
    for (Mask mask : CREDENTIALS) {
      masked = masked.replaceAll(mask.pattern(), mask.replacement());
    }
    return masked;
  }
}
