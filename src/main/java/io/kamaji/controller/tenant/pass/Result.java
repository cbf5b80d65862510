package io.kamaji.controller.tenant.pass;

import static java.util.Objects.requireNonNull;

import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Migration;
import io.kamaji.model.status.Finding;
import io.kamaji.model.status.Findings;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a step of a pass returns: either a value or the reason why the pass stops here, and in both
 * cases the step's findings and the tenant as its writes have left it.
 *
 * <p>Results are immutable, and are chained with {@link #then} and its variants. Once the pass has
 * stopped, later links are skipped. An exception in a link stops the pass too, but what the earlier
 * links found and wrote is kept. A step that can fail after a write or a finding therefore puts the
 * rest of its work in a link of its own.
 */
public final class Result<T> {
  /** Why a pass ends before its last step. */
  public sealed interface Stop {}

  /** The tenant waits for something, which the verdict tells its user. */
  public record Wait(Verdict verdict) implements Stop {}

  /**
   * The pass knows less than the tenant's status does, and so leaves it alone. A check is running
   * in the background, and its end starts the next pass. This is why a restart writes nothing.
   */
  public record Undecided() implements Stop {}

  /** A step threw an exception: {@link Blocked} for a fault that it foresaw, or any other. */
  public record Failure(RuntimeException error) implements Stop {}

  private final CurrentTenant tenant;
  private final Findings findings;
  private final @Nullable T value;
  private final @Nullable Stop stop;
  private final @Nullable Stage stoppedIn;

  private Result(
      CurrentTenant tenant,
      Findings findings,
      @Nullable T value,
      @Nullable Stop stop,
      @Nullable Stage stoppedIn) {
    this.tenant = tenant;
    this.findings = findings;
    this.value = value;
    this.stop = stop;
    this.stoppedIn = stoppedIn;
  }

  public static <T> Result<T> done(CurrentTenant tenant, T value) {
    return new Result<>(tenant, Findings.of(), value, null, null);
  }

  /** For a step that has no value, and for the start of a chain. */
  public static Result<Boolean> done(CurrentTenant tenant) {
    return done(tenant, true);
  }

  public static <T> Result<T> waitFor(CurrentTenant tenant, Verdict verdict) {
    return stopped(tenant, new Wait(verdict));
  }

  public static <T> Result<T> undecided(CurrentTenant tenant) {
    return stopped(tenant, new Undecided());
  }

  /**
   * Ends the pass with a migration's next phase. The phase is thus in status before the next pass
   * acts on it, so a crash can repeat a step but never skip one.
   */
  public static <T> Result<T> nextPhase(CurrentTenant tenant, MigrationStatus next) {
    return done(tenant)
        .report(new Finding.MigrationProgress(next, true))
        .thenWait(new Migration(tenant.resource(), next).verdict());
  }

  /** Runs the next step. It must use the tenant that it is given, not an earlier version. */
  public <U> Result<U> then(Function<CurrentTenant, Result<U>> step) {
    return stop == null ? attempt(step) : new Result<>(tenant, findings, null, stop, stoppedIn);
  }

  /** Like {@link #then}, but a stop in this step is reported in the stage's condition. */
  public <U> Result<U> thenStage(
      Stage stage, Deadline deadline, Function<CurrentTenant, Result<U>> step) {
    Result<U> next =
        then(
            current ->
                deadline.hasPassed() ? waitFor(current, Deadline.MISSED) : step.apply(current));
    return stop == null && next.stop != null
        ? new Result<>(next.tenant, next.findings, null, next.stop, stage)
        : next;
  }

  public <U> Result<U> thenApply(Function<T, U> step) {
    return then(current -> done(current, step.apply(value())));
  }

  /** Runs a step for its effect, and keeps the value. */
  public Result<T> thenAccept(Consumer<T> step) {
    return thenApply(
        same -> {
          step.accept(same);
          return same;
        });
  }

  /** Makes one write to the tenant, and keeps the value. */
  public Result<T> thenWrite(UnaryOperator<CurrentTenant> write) {
    return then(current -> done(write.apply(current), value()));
  }

  public <U> Result<U> thenWait(Verdict verdict) {
    return then(current -> waitFor(current, verdict));
  }

  /** Adds a finding, unless the pass has stopped. */
  public Result<T> report(Finding finding) {
    return reportIf(true, finding);
  }

  public Result<T> report(Function<T, Finding> finding) {
    return reportIfPresent(found -> Optional.of(finding.apply(found)));
  }

  public Result<T> reportIf(boolean condition, Finding finding) {
    return condition ? reportIfPresent(unused -> Optional.of(finding)) : this;
  }

  public Result<T> reportIfPresent(Function<T, Optional<Finding>> finding) {
    return then(
        current ->
            new Result<>(
                current,
                new Findings(finding.apply(value()).stream().toList()),
                value,
                null,
                null));
  }

  /** Goes on with the handler's value if a step has thrown this kind of exception. */
  public <E extends RuntimeException> Result<T> recover(Class<E> kind, Function<E, T> handler) {
    return stop instanceof Failure failure && kind.isInstance(failure.error())
        ? attempt(current -> done(current, handler.apply(kind.cast(failure.error()))))
        : this;
  }

  /**
   * The step's value. Later links of the same chain may call this, as they run only if it exists.
   */
  public T value() {
    return requireNonNull(value);
  }

  public CurrentTenant tenant() {
    return tenant;
  }

  public Findings findings() {
    return findings;
  }

  public Optional<Stop> stop() {
    return Optional.ofNullable(stop);
  }

  /** The findings, with this verdict on the stage in which the pass stopped. */
  public Findings findingsWith(Verdict whyStopped) {
    return findings.plus(
        Findings.of(
            stoppedIn == null
                ? new Finding.OverallVerdict(whyStopped)
                : new Finding.StageVerdict(stoppedIn, whyStopped)));
  }

  private <U> Result<U> attempt(Function<CurrentTenant, Result<U>> step) {
    Result<U> next;
    try {
      next = step.apply(tenant);
    } catch (SecretChangedException e) {
      next = undecided(tenant);
    } catch (RuntimeException e) {
      next = stopped(tenant, new Failure(e));
    }
    return new Result<>(
        next.tenant, findings.plus(next.findings), next.value, next.stop, next.stoppedIn);
  }

  private static <T> Result<T> stopped(CurrentTenant tenant, Stop stop) {
    return new Result<>(tenant, Findings.of(), null, stop, null);
  }
}
