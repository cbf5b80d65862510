package io.kamaji.model.sleep;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import io.kamaji.api.tenant.SleepStatus;
import io.kamaji.api.tenant.SleepStatus.Cause;
import io.kamaji.api.tenant.SleepStatus.Phase;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.Tenant;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a tenant one step between being awake and asleep. */
public record SleepMachine(
    OperationNeeds needs, SleepPolicy policy, Observer observer, Instant now) {
  /** While a waker that does not answer is behind the Service, some connections fail. */
  private static final Duration WAKER_TIMEOUT = Duration.ofSeconds(15);

  private static final Duration AFTER_WAKER_TIMEOUT = Duration.ofMinutes(10);
  private static final Duration IDLE_AFTER_OPERATION = Duration.ofSeconds(30);
  private static final Duration LONG_OPERATION = Duration.ofMinutes(15);

  /** What the machine asks of the world. It asks only what its next step depends on. */
  public interface Observer {
    /**
     * How the tenant has been used. Empty until that has first been looked at.
     *
     * @param despiteNodes whether the requests of a tenant with Nodes matter
     */
    Optional<UseHistory> use(Duration idleLimit, boolean despiteNodes);

    /** Why not every waker is known to listen on the tenant's port, to follow "Waiting for". */
    Optional<String> missingWaker();

    boolean wakerAnswersAtService();

    boolean operatorHasWakers();

    /** Whether Cluster API is to give the tenant Nodes. It cannot wake the tenant to do so. */
    boolean expectsNodes();

    /** Whether it is this tenant's turn among those that the operator wakes by itself. */
    boolean mayWake();
  }

  /** The next status, and the condition Asleep. */
  public record Step(SleepStatus status, Verdict verdict) {}

  public Step next(SleepStatus stored) {
    if (tenant().deployment().replicas() == 0) {
      // Raising the replicas is an order to run, whatever was wanted before.
      SleepStatus reset =
          stored.phase() == Phase.Awake ? stored : stored.entering(Phase.Awake, null, now);
      return new Step(
          obeyed(reset).withPending(null),
          Verdict.no("ScaledToZero", "The spec asks for no pods, so nothing wakes the tenant."));
    }
    Optional<Wish> wish = order(stored).or(() -> scheduled(stored));
    if (stored.phase() == Phase.Asleep) {
      return whileAsleep(stored, wish);
    }
    SleepStatus status = obeyed(stored);
    if (wish.isPresent()) {
      status = status.withPending(wish.get().sleeps() ? wish.get().cause() : null);
      if (status.phase() == Phase.FallingAsleep) {
        status = status.entering(Phase.Awake, wish.get().sleeps() ? null : wish.get().cause(), now);
      }
    }
    if (status.phase() == Phase.Waking) {
      return whileWaking(status);
    }
    return status.phase() == Phase.FallingAsleep ? whileFalling(status) : whileAwake(status);
  }

  /** When the passing of time alone may next change the step. */
  public Optional<Instant> nextDeadline(SleepStatus status) {
    Optional<Instant> timeout =
        status.phase() == Phase.FallingAsleep
            ? Optional.of(since(status).plus(WAKER_TIMEOUT))
            : retryTime(status);
    return Stream.concat(timeout.stream(), policy.nextChange().stream())
        .min(Comparator.naturalOrder());
  }

  /** A command or a time of the schedule that has not been obeyed yet. */
  private record Wish(boolean sleeps, Cause cause) {}

  private Optional<Wish> order(SleepStatus status) {
    return order()
        .filter(order -> !order.equals(status.lastOrder()))
        .filter(order -> order.startsWith("sleep") || order.startsWith("wake"))
        .map(order -> new Wish(order.startsWith("sleep"), Cause.Command));
  }

  private Optional<String> order() {
    return tenant().sleep().order();
  }

  /** A time that passed before the tenant had its schedule is no wish. */
  private Optional<Wish> scheduled(SleepStatus status) {
    return Text.time(status.lastScheduled())
        .flatMap(obeyed -> policy.lastChange().filter(change -> change.time().isAfter(obeyed)))
        .map(change -> new Wish(change.sleeps(), Cause.Schedule));
  }

  private SleepStatus obeyed(SleepStatus status) {
    return status.obeying(
        order().orElse(status.lastOrder()),
        policy.lastChange().map(change -> change.time().toString()).orElse(null));
  }

  private Step whileAsleep(SleepStatus stored, Optional<Wish> wish) {
    SleepStatus status = obeyed(stored);
    Optional<Cause> lasting =
        wish.filter(found -> !found.sleeps())
            .map(Wish::cause)
            .or(() -> endOfReason(stored.cause()));
    Optional<Cause> cause =
        lasting
            .or(needs::toWakeFor)
            .or(() -> Optional.of(Cause.NoWakers).filter(unused -> !observer.operatorHasWakers()));
    SleepStatus waking =
        status
            .entering(Phase.Waking, cause.orElse(Cause.Request), now)
            .withPending(cause.isPresent() && lasting.isEmpty() ? stored.cause() : null);
    if (needs.isWoken()) {
      // By a waker, or by a pass whose status was lost. A pod that is ready started unobserved.
      return needs.isUsable() ? woken(waking, null) : waking(waking);
    }
    if (cause.isEmpty()) {
      return asleep(status);
    }
    // Many tenants share a schedule or get the same edit, but somebody is waiting for the others.
    boolean urgent = cause.get() == Cause.Command || cause.get() == Cause.Migration;
    return urgent || observer.mayWake() ? waking(waking) : asleep(stored);
  }

  /** Why a sleep with this cause must end, though no order or time has come. */
  private Optional<Cause> endOfReason(@Nullable Cause cause) {
    if (isForLackOfUse(cause) && (tenant().sleep().hasNodes() || observer.expectsNodes())) {
      return Optional.of(Cause.Nodes);
    }
    // The schedule was edited, or its time to wake passed while the tenant was in a backup.
    return Optional.of(Cause.Schedule)
        .filter(schedule -> cause == schedule && !policy.isScheduledToSleep());
  }

  /** Whether a sleep that was put off is no longer called for. */
  private boolean hasLapsed(SleepStatus status) {
    // People may have begun to work in a tenant that an operation has kept awake for long.
    return isForLackOfUse(status.pending())
        ? !now.isBefore(since(status).plus(LONG_OPERATION))
        : status.pending() == Cause.Schedule && !policy.isScheduledToSleep();
  }

  private Step whileWaking(SleepStatus status) {
    return needs.isUsable()
        ? woken(status, Duration.between(since(status), now).toMillis())
        : waking(status);
  }

  private Step whileAwake(SleepStatus stored) {
    SleepStatus status = hasLapsed(stored) ? stored.withPending(null) : stored;
    Cause pending = status.pending();
    if (pending != null && !isForLackOfUse(pending)) {
      return fallAsleep(status, pending);
    }
    // After an operation, a tenant that slept for lack of use need not sit out the time again.
    Optional<Duration> limit =
        pending == null
            ? policy.idleLimit()
            : Optional.of(
                Comparators.min(
                    policy.idleLimit().orElse(IDLE_AFTER_OPERATION), IDLE_AFTER_OPERATION));
    if (limit.isEmpty()) {
      return awake(status, "Awake", "The tenant sleeps on command, or by its schedule.");
    }
    boolean scheduled = policy.isScheduledToSleep();
    Optional<UseHistory> use = observer.use(limit.get(), scheduled);
    if (use.isEmpty()) {
      // The operator knows less than the status does, so a restart leaves the condition alone.
      return new Step(
          status,
          Feature.Asleep.of(tenant().resource())
              .map(Verdict::of)
              .filter(last -> !last.holds() && !last.reason().equals(Phase.Waking.name()))
              .orElse(watchingUse()));
    }
    if (use.get().failure().isPresent()) {
      return awake(
          status,
          "UseUnknown",
          "The tenant stays awake, since its use cannot be read: "
              + use.get().failure().get()
              + ".");
    }
    if ((use.get().hasNodes() || observer.expectsNodes()) && !scheduled) {
      return awake(
          status.withPending(null),
          "HasNodes",
          "A tenant with Nodes or Machines sleeps only on command, or by its schedule.");
    }
    if (use.get().idleTime().compareTo(limit.get()) < 0) {
      return new Step(status, watchingUse());
    }
    return fallAsleep(status, scheduled ? Cause.Schedule : requireNonNullElse(pending, Cause.Idle));
  }

  private Step fallAsleep(SleepStatus status, Cause cause) {
    Optional<Instant> retry = retryTime(status);
    if (retry.isPresent()) {
      return awake(
          status,
          Cause.WakerUnreachable.name(),
          "The tenant stays awake, since no waker answered at its Service. The next try is at %s."
              .formatted(Conditions.timestamp(retry.get())));
    }
    Optional<String> obstacle = needs.obstacle().or(observer::missingWaker);
    if (obstacle.isPresent()) {
      return awake(
          status, "Waiting", "The tenant is to sleep, and is waiting for " + obstacle.get() + ".");
    }
    return falling(status.entering(Phase.FallingAsleep, cause, now));
  }

  private Step whileFalling(SleepStatus status) {
    if (needs.obstacle().isPresent()) {
      return whileAwake(status.entering(Phase.Awake, null, now));
    }
    if (observer.wakerAnswersAtService()) {
      return asleep(status.entering(Phase.Asleep, status.cause(), now).withPending(null));
    }
    return now.isBefore(since(status).plus(WAKER_TIMEOUT))
        ? falling(status)
        : fallAsleep(
            status.entering(Phase.Awake, Cause.WakerUnreachable, now), Cause.WakerUnreachable);
  }

  private Optional<Instant> retryTime(SleepStatus status) {
    return Optional.of(since(status).plus(AFTER_WAKER_TIMEOUT))
        .filter(time -> status.cause() == Cause.WakerUnreachable && time.isAfter(now));
  }

  private Step woken(SleepStatus waking, @Nullable Long milliseconds) {
    var wake = new SleepStatus.LastWake(waking.cause(), Conditions.timestamp(now), milliseconds);
    return whileAwake(waking.entering(Phase.Awake, waking.cause(), now).withLastWake(wake));
  }

  private static Step asleep(SleepStatus status) {
    Cause cause = requireNonNullElse(status.cause(), Cause.Command);
    return new Step(
        status, Verdict.yes(cause.name(), "The tenant sleeps " + SleepWords.why(cause) + "."));
  }

  private static Step falling(SleepStatus status) {
    return awake(
        status,
        Phase.FallingAsleep.name(),
        "Waiting for a waker to answer at the tenant's Service.");
  }

  private static Step waking(SleepStatus status) {
    return awake(
        status, Phase.Waking.name(), "Starting a pod " + SleepWords.why(status.cause()) + ".");
  }

  private static Step awake(SleepStatus status, String reason, String message) {
    return new Step(status, Verdict.no(reason, message));
  }

  private static Verdict watchingUse() {
    return Verdict.no("InUse", "The tenant sleeps once it has gone unused for long enough.");
  }

  private static boolean isForLackOfUse(@Nullable Cause cause) {
    return cause == Cause.Idle || cause == Cause.StartAsleep;
  }

  private Instant since(SleepStatus status) {
    return Text.time(status.since()).orElse(Instant.EPOCH);
  }

  private Tenant tenant() {
    return needs.tenant();
  }
}
