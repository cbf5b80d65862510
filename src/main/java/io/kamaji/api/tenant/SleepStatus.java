package io.kamaji.api.tenant;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Where a tenant stands between sleep and waking. Each phase is stored before it is acted on. */
public record SleepStatus(
    @JsonPropertyDescription("Whether the tenant sleeps.") @Required Phase phase,
    @JsonPropertyDescription("What led to this phase.") @Nullable Cause cause,
    @JsonPropertyDescription("When this phase began.") @Nullable String since,
    @JsonPropertyDescription("Why the tenant is to sleep as soon as nothing holds it awake.")
        @Nullable Cause pending,
    @JsonPropertyDescription("The last waking.") @Nullable LastWake lastWake,
    @JsonPropertyDescription("The port on which the wakers take this tenant's connections.")
        @Nullable Integer wakerPort,
    @JsonPropertyDescription("The last value of the annotation sleep-order that was obeyed.")
        @Nullable String lastOrder,
    @JsonPropertyDescription("The last time of the schedule that was obeyed.")
        @Nullable String lastScheduled) {

  public enum Phase {
    Awake,
    /** The wakers are being put behind the Service. The pods still serve. */
    FallingAsleep,
    Asleep,
    Waking
  }

  public enum Cause {
    Idle,
    StartAsleep,
    Schedule,
    Command,
    Request,
    Upgrade,
    Rotation,
    Migration,
    /** A tenant that slept for lack of use turned out to have Nodes, or is to get some. */
    Nodes,
    /** The operator runs without wakers, so no request could have woken the tenant. */
    NoWakers,
    /** The tenant stayed awake, because no waker answered at its Service. */
    WakerUnreachable
  }

  public record LastWake(
      @JsonPropertyDescription("What woke the tenant.") @Nullable Cause cause,
      @JsonPropertyDescription("When its first pod was ready.") @Nullable String time,
      @JsonPropertyDescription("How long that took. Absent if the operator did not see it begin.")
          @Nullable Long milliseconds) {}

  public SleepStatus entering(Phase next, @Nullable Cause why, Instant now) {
    String time = now.truncatedTo(ChronoUnit.MILLIS).toString();
    return new SleepStatus(next, why, time, pending, lastWake, wakerPort, lastOrder, lastScheduled);
  }

  public SleepStatus withPending(@Nullable Cause why) {
    return new SleepStatus(phase, cause, since, why, lastWake, wakerPort, lastOrder, lastScheduled);
  }

  public SleepStatus withLastWake(LastWake wake) {
    return new SleepStatus(phase, cause, since, pending, wake, wakerPort, lastOrder, lastScheduled);
  }

  public SleepStatus withWakerPort(@Nullable Integer port) {
    return new SleepStatus(phase, cause, since, pending, lastWake, port, lastOrder, lastScheduled);
  }

  public SleepStatus obeying(@Nullable String order, @Nullable String scheduled) {
    return new SleepStatus(phase, cause, since, pending, lastWake, wakerPort, order, scheduled);
  }
}
