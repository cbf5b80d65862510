package io.kamaji.model.tenant;

import static java.util.Objects.requireNonNullElseGet;

import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.Sleep;
import io.kamaji.api.tenant.SleepStatus;
import io.kamaji.api.tenant.SleepStatus.Cause;
import io.kamaji.api.tenant.SleepStatus.Phase;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.model.condition.Text;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a tenant's resource says about its sleep. It needs no valid spec. */
public record SleepState(TenantControlPlane resource) {
  public Optional<Sleep> settings() {
    return Optional.ofNullable(resource.getSpec()).map(TenantSpec::sleep);
  }

  public boolean isEnabled() {
    return settings().isPresent();
  }

  /** Empty unless the spec lets the tenant sleep. */
  public Optional<SleepStatus> status() {
    return settings()
        .map(given -> requireNonNullElseGet(resource.statusOrEmpty().sleep(), () -> first(given)));
  }

  public boolean isIn(Phase phase) {
    return status().filter(found -> found.phase() == phase).isPresent();
  }

  public Optional<String> order() {
    return Annotations.on(resource, Annotations.SLEEP_ORDER).flatMap(Text::given);
  }

  /** As last seen. It is recorded before the last pod stops, and a restore brings it back. */
  public boolean hasNodes() {
    return Annotations.on(resource, Annotations.OLDEST_KUBELET).isPresent();
  }

  /**
   * The status of a tenant that has none, because it is new or comes from a backup. An order that
   * came with it is old, and counts as obeyed.
   */
  private SleepStatus first(Sleep given) {
    Optional<String> recorded = Annotations.on(resource, Annotations.ASLEEP);
    boolean bornAsleep =
        Boolean.TRUE.equals(given.startAsleep())
            && VersionRule.highestStarted(resource, List.of()).isEmpty();
    Cause cause =
        Stream.of(Cause.values())
            .filter(known -> recorded.equals(Optional.of(known.name())))
            .findFirst()
            .orElse(bornAsleep ? Cause.StartAsleep : null);
    return new SleepStatus(
        cause == null ? Phase.Awake : Phase.Asleep,
        cause,
        resource.getMetadata().getCreationTimestamp(),
        /* pending= */ null,
        /* lastWake= */ null,
        /* wakerPort= */ null,
        order().orElse(null),
        /* lastScheduled= */ null);
  }
}
