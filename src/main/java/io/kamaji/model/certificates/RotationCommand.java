package io.kamaji.model.certificates;

import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Verdict;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The values of the annotations with which a user drives a phased rotation. */
public enum RotationCommand {
  START,
  FINISH,
  FORCE_FINISH;

  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static Optional<RotationCommand> on(TenantControlPlane tenant, String annotation) {
    String text = Annotations.on(tenant, annotation).orElse("").strip();
    return Arrays.stream(values()).filter(command -> command.word().equals(text)).findFirst();
  }

  /** The verdict on an annotation that has any other value. */
  public static Optional<Verdict> misspelt(TenantControlPlane tenant, String annotation) {
    if (Annotations.on(tenant, annotation).isEmpty() || on(tenant, annotation).isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        Verdict.no(
            "InvalidAnnotation",
            "Annotation " + annotation + " must be start, finish or force-finish."));
  }
}
