package io.kamaji.model.validation;

import io.kamaji.api.tenant.Sleep;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.exposure.ServerNames;
import io.kamaji.model.schedule.IdleTime;
import io.kamaji.model.schedule.SleepSchedule;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.ClientKind;
import java.util.Optional;

/** The rules for {@code spec.sleep}. */
final class SleepRules {
  /** The FlowSchema that tells controllers' routine calls from use needs this version's API. */
  private static final int OLDEST_MINOR = 29;

  private SleepRules() {}

  static void check(Tenant tenant) {
    Sleep sleep = tenant.spec().sleep();
    if (sleep == null) {
      return;
    }
    IdleTime.of(sleep);
    Optional.ofNullable(sleep.schedule()).ifPresent(SleepSchedule::of);
    if (tenant.version().minor() < OLDEST_MINOR) {
      throw new InvalidField("spec.sleep", "needs Kubernetes 1." + OLDEST_MINOR + " or newer");
    }
    if (tenant.spec().controlPlane().service().omitsClusterIp()) {
      throw new InvalidField(
          "spec.sleep",
          "cannot be used with a headless Service, whose clients dial the pods themselves and so"
              + " would never reach a waker");
    }
    String longest = new ServerNames(tenant).outside(ClientKind.BACKGROUND).orElseThrow();
    if (!Text.isDnsName(longest)) {
      throw new InvalidField(
          "spec.sleep", "needs a shorter host name, so that " + longest + " is a DNS name");
    }
  }
}
