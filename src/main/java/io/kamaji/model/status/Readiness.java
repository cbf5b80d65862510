package io.kamaji.model.status;

import io.kamaji.model.backup.RestorePlan;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Migration;
import io.kamaji.model.operation.WatchExpiry;
import java.util.Set;

/** Tells the ordinary waits of a tenant's Ready condition from its faults. */
public final class Readiness {
  private static final Set<String> ROUTINE =
      Set.of(
          "Ready",
          "Provisioning",
          "WaitingForLoadBalancer",
          "Starting",
          "RollingOut",
          "Configuring",
          "Sleeping",
          Migration.REASON,
          RestorePlan.REASON,
          WatchExpiry.REASON,
          "Deleting");

  private Readiness() {}

  public static boolean isRoutine(Verdict ready) {
    return ROUTINE.contains(ready.reason());
  }
}
