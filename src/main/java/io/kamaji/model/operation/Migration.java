package io.kamaji.model.operation;

import static java.util.Objects.requireNonNull;

import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.api.tenant.MigrationStatus.Phase;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.value.GoDuration;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A tenant's latest migration between DataStores: its target, its next status and its verdicts. */
public record Migration(TenantControlPlane tenant, MigrationStatus status) {
  /** The reason of the condition for as long as a move is going well. */
  public static final String REASON = "Migrating";

  private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(5);

  public static Optional<Migration> of(TenantControlPlane tenant) {
    return new TenantStorageState(tenant).migration().map(status -> new Migration(tenant, status));
  }

  /** The store that the spec or a drain asks for, if the data is in another. */
  public static Optional<String> wantedTarget(TenantControlPlane tenant) {
    TenantStorageState state = new TenantStorageState(tenant);
    return state
        .boundStore()
        .flatMap(bound -> state.requestedStore().filter(name -> !name.equals(bound)));
  }

  public static MigrationStatus begin(TenantControlPlane tenant, String target, Instant now) {
    return new MigrationStatus(
        new TenantStorageState(tenant).boundStore().orElseThrow(),
        target,
        Phase.Preparing,
        Conditions.timestamp(now),
        null,
        0,
        attemptOf(tenant),
        null);
  }

  public Phase phase() {
    return status.phase();
  }

  public boolean isWanted() {
    return wantedTarget(tenant).equals(Optional.of(status.target()));
  }

  /** Whether it failed and waits for the user. A retry blocks writes, so it is not automatic. */
  public boolean awaitsRetry() {
    return phase() == Phase.Failed
        && isWanted()
        && Objects.equals(status.attempt(), attemptOf(tenant));
  }

  /** Whether it is past its preparation, and not over. */
  public boolean hasBegun() {
    return phase().isUnderWay() && phase() != Phase.Preparing;
  }

  /** Whether writes are refused. Provisioning must wait, as it would allow writes to be lost. */
  public boolean isFenced() {
    return phase() == Phase.Copying || stopsPods();
  }

  public boolean stopsPods() {
    return phase() == Phase.Stopping || phase() == Phase.Returning;
  }

  /** Copying and Stopping share one timeout; each later phase has its own. */
  public boolean isOverdue(Instant now) {
    String start = phase() == Phase.Stopping ? requireNonNull(status.frozenAt()) : status.since();
    boolean expires = phase() == Phase.Starting && new WatchExpiry(tenant).isFor(id());
    return now.isAfter(
        Instant.parse(start).plus(timeout()).plus(expires ? WatchExpiry.WINDOW : Duration.ZERO));
  }

  /** Differs for each attempt that has fenced the source. */
  public String id() {
    return "migration at " + status.frozenAt();
  }

  public MigrationStatus next(Phase phase, Instant now) {
    return next(phase, now, status.failure());
  }

  public MigrationStatus next(Phase phase, Instant now, @Nullable String failure) {
    String time = Conditions.timestamp(now);
    return new MigrationStatus(
        status.source(),
        status.target(),
        phase,
        time,
        phase == Phase.Copying ? time : status.frozenAt(),
        status.keysCopied(),
        status.attempt(),
        failure);
  }

  public Migration withCopied(long keys) {
    return new Migration(
        tenant,
        new MigrationStatus(
            status.source(),
            status.target(),
            phase(),
            status.since(),
            status.frozenAt(),
            keys,
            status.attempt(),
            status.failure()));
  }

  /** The failure message for a step that ran out of time. */
  public String timedOut(String what) {
    return "%s within %d s (annotation %s)"
        .formatted(what, timeout().toSeconds(), Annotations.MIGRATION_TIMEOUT);
  }

  public Verdict verdict() {
    return verdict("");
  }

  public Verdict verdict(String detail) {
    String step =
        switch (phase()) {
          case Preparing -> "preparing the target; writes go on.";
          case Copying -> "writes are refused while the keys are copied and verified.";
          case Stopping -> "stopping the pods that use the source.";
          case Starting ->
              status.failure() == null
                  ? "starting pods on the target."
                  : "%s, but they wrote to the target, so the tenant stays there."
                      .formatted(status.failure());
          case Returning -> "%s; going back to the source.".formatted(status.failure());
          case Completed -> "done. The source keeps a read-only copy.";
          case Abandoned -> "given up, since it is no longer asked for.";
          case Failed ->
              "%s. The tenant stays on the source. Set spec.dataStore back, or give the annotation %s a new value to try again."
                  .formatted(status.failure(), Annotations.RETRY_MIGRATION);
        };
    String reason =
        switch (phase()) {
          case Completed -> "Migrated";
          case Abandoned -> "MigrationAbandoned";
          case Failed -> "MigrationFailed";
          default -> REASON;
        };
    return Verdict.no(reason, (title() + step + " " + detail).strip());
  }

  /** The verdict while a migration cannot start. It starts by itself once the cause is gone. */
  public Verdict waiting(String cause) {
    return Verdict.no(
        "MigrationWaiting", title() + "not started; the tenant runs on the source. " + cause);
  }

  private String title() {
    return "Move from DataStore %s to %s: ".formatted(status.source(), status.target());
  }

  private Duration timeout() {
    return Annotations.on(tenant, Annotations.MIGRATION_TIMEOUT)
        .map(String::strip)
        .flatMap(GoDuration::parse)
        .filter(given -> !given.isZero())
        .orElse(DEFAULT_TIMEOUT);
  }

  private static @Nullable String attemptOf(TenantControlPlane tenant) {
    return Annotations.on(tenant, Annotations.RETRY_MIGRATION).flatMap(Text::given).orElse(null);
  }
}
