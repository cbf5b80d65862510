package io.kamaji.model.condition;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;

/** The status, reason and message of a condition, without its type, time and generation. */
public record Verdict(String status, String reason, String message) {
  private static final int LONGEST_MESSAGE = 1024;

  public Verdict {
    message =
        message.length() > LONGEST_MESSAGE
            ? message.substring(0, LONGEST_MESSAGE - 3) + "..."
            : message;
  }

  public static Verdict yes(String reason, String message) {
    return new Verdict("True", reason, message);
  }

  public static Verdict no(String reason, String message) {
    return new Verdict("False", reason, message);
  }

  public static Verdict unknown(String reason, String message) {
    return new Verdict("Unknown", reason, message);
  }

  public static Verdict of(Condition condition) {
    return new Verdict(
        condition.getStatus(),
        condition.getReason(),
        requireNonNullElse(condition.getMessage(), ""));
  }

  public boolean holds() {
    return status.equals("True");
  }
}
