package io.kamaji.model.condition;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** Turns verdicts into conditions. A transition time changes only when the status does. */
public record Conditions(List<Condition> previous, long generation, Instant now) {

  /** Whether the condition's status is False, as opposed to True, Unknown or absent. */
  public static boolean isFalse(List<Condition> conditions, String type) {
    return find(conditions, type).filter(found -> found.getStatus().equals("False")).isPresent();
  }

  public static boolean isTrue(List<Condition> conditions, String type) {
    return find(conditions, type).filter(found -> found.getStatus().equals("True")).isPresent();
  }

  public static Optional<Condition> find(List<Condition> conditions, String type) {
    return conditions.stream().filter(condition -> type.equals(condition.getType())).findFirst();
  }

  public static String timestamp(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  public Condition of(String type, Verdict verdict) {
    return new ConditionBuilder()
        .withType(type)
        .withStatus(verdict.status())
        .withReason(verdict.reason())
        .withMessage(verdict.message())
        .withObservedGeneration(generation)
        .withLastTransitionTime(
            find(previous, type)
                .filter(old -> verdict.status().equals(old.getStatus()))
                .map(Condition::getLastTransitionTime)
                .orElse(timestamp(now)))
        .build();
  }
}
