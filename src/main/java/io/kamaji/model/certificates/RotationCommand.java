package io.kamaji.model.certificates;

import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Verdict;
import java.util.Arrays;
import java.util.Optional;

/** The values of the annotations that drive a rotation in phases. */
public enum RotationCommand {
  START("start"),
  FINISH("finish"),
  FORCE_FINISH("force-finish");

  private final String word;

  RotationCommand(String word) {
    this.word = word;
  }

  public String word() {
    return word;
  }

  public static Optional<RotationCommand> on(TenantControlPlane tenant, String annotation) {
    return Annotations.on(tenant, annotation)
        .flatMap(
            text ->
                Arrays.stream(values())
                    .filter(order -> order.word.equals(text.strip()))
                    .findFirst());
  }

  /** The verdict on an annotation that has any other value. */
  public static Optional<Verdict> misspelt(TenantControlPlane tenant, String annotation) {
    return Annotations.on(tenant, annotation)
        .filter(unused -> on(tenant, annotation).isEmpty())
        .map(
            unused ->
                Verdict.no(
                    "InvalidAnnotation",
                    "Annotation " + annotation + " must be start, finish or force-finish."));
  }
}
