package io.kamaji.model.sleep;

import static java.util.Objects.requireNonNullElse;

import io.kamaji.api.tenant.SleepStatus;
import io.kamaji.api.tenant.SleepStatus.Cause;
import io.kamaji.api.tenant.SleepStatus.Phase;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Migration;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** How sleep and waking are put to users. */
public final class SleepWords {
  private SleepWords() {}

  /**
   * The Event for a change of status, if that deserves one. One that does not hold is a warning.
   */
  public static Optional<Verdict> news(@Nullable SleepStatus before, SleepStatus after) {
    if (before != null && before.phase() == after.phase()) {
      return Optional.empty();
    }
    if (after.phase() == Phase.Asleep) {
      return Optional.of(
          Verdict.yes("FellAsleep", "The tenant sleeps " + why(after.cause()) + "."));
    }
    if (after.phase() == Phase.Awake && after.cause() == Cause.WakerUnreachable) {
      return Optional.of(
          Verdict.no(
              Cause.WakerUnreachable.name(), "The tenant stays awake " + why(after.cause()) + "."));
    }
    return newWake(before, after)
        .map(
            wake -> Verdict.yes("Woke", "The tenant woke " + why(wake.cause()) + took(wake) + "."));
  }

  public static Optional<SleepStatus.LastWake> newWake(
      @Nullable SleepStatus before, SleepStatus after) {
    return Optional.ofNullable(after.lastWake())
        .filter(wake -> before == null || !wake.equals(before.lastWake()));
  }

  static String why(@Nullable Cause cause) {
    return switch (requireNonNullElse(cause, Cause.Command)) {
      case Idle -> "because it was not in use";
      case StartAsleep -> "until its first request";
      case Schedule -> "by its schedule";
      case Command -> "on command";
      case Request -> "for a request";
      case Upgrade -> "for an upgrade";
      case Rotation -> "for a rotation";
      case Migration -> "for a migration";
      case Nodes -> "for its Nodes";
      case NoWakers -> "because the operator has no wakers";
      case WakerUnreachable -> "because no waker answered at its Service";
    };
  }

  private static String took(SleepStatus.LastWake wake) {
    Long milliseconds = wake.milliseconds();
    return milliseconds == null
        ? ""
        : String.format(Locale.ROOT, ", in %.1f s", milliseconds / 1000.0);
  }
}
