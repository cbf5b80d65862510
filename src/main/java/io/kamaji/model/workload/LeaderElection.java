package io.kamaji.model.workload;

import io.fabric8.kubernetes.api.model.Pod;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Flags;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.HeldLease;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The leader election of a controller manager or a scheduler. With Kubernetes' timings, its
 * renewals are nearly all that an idle tenant writes.
 */
public record LeaderElection(Tenant tenant, Component component) {
  /**
   * How often the leader renews. The others try to take over at intervals of 1 to 2.2 times this.
   */
  private static final Duration RETRY_PERIOD = Duration.ofSeconds(9);

  /** A holder that is silent for this long has missed a renewal. */
  private static final Duration SILENCE = RETRY_PERIOD.plusSeconds(2);

  private static final Map<String, String> TIMINGS =
      Map.of(
          "--leader-elect-lease-duration", "60s",
          "--leader-elect-renew-deadline", "40s",
          "--leader-elect-retry-period", RETRY_PERIOD.toSeconds() + "s");

  /** Those of the tenant's elections that have our timings. */
  public static List<LeaderElection> lengthenedIn(Tenant tenant) {
    return Stream.of(Component.CONTROLLER_MANAGER, Component.SCHEDULER)
        .map(component -> new LeaderElection(tenant, component))
        .filter(election -> !election.flags().isEmpty())
        .toList();
  }

  /** None if the user says anything about the election, since the timings only fit as a set. */
  Map<String, String> flags() {
    boolean usersOwn =
        component.extraArgs(tenant.deployment()).stream()
            .map(Flags::nameOf)
            .anyMatch(flag -> flag.startsWith("--leader-elect-") || flag.equals("--config"));
    return usersOwn || tenant.adoption().keepsKamajisDefaults() ? Map.of() : TIMINGS;
  }

  public String leaseName() {
    return component.container();
  }

  /**
   * From when the Lease may be deleted, if its holder has ended. Until a renewal has been missed,
   * the holder might still run in a pod that was deleted by force.
   */
  public Optional<Instant> abandonedFrom(HeldLease lease, List<Pod> pods) {
    boolean held = pods.stream().anyMatch(pod -> isHolder(pod, lease));
    return held ? Optional.empty() : Optional.of(lease.renewed().plus(SILENCE));
  }

  /** Changes whenever a process that could have held the Lease has ended. */
  public List<String> candidates(List<Pod> pods) {
    return pods.stream().map(pod -> pod.getMetadata().getName() + " " + lastExit(pod)).toList();
  }

  /**
   * The holder's identity is its host name, which is the pod's name cut to 63 characters, and a
   * UUID.
   */
  private boolean isHolder(Pod pod, HeldLease lease) {
    String host = lease.holder().split("_", 2)[0];
    // An exit's time has whole seconds only, and a leader may crash in the second of its election.
    Instant renewed = lease.renewed().truncatedTo(ChronoUnit.SECONDS);
    return pod.getMetadata().getName().startsWith(host)
        && lastExit(pod).map(exit -> exit.isBefore(renewed)).orElse(true);
  }

  private Optional<Instant> lastExit(Pod pod) {
    return pod.getStatus().getContainerStatuses().stream()
        .filter(container -> container.getName().equals(component.container()))
        .flatMap(container -> Stream.of(container.getState(), container.getLastState()))
        .filter(state -> state != null && state.getTerminated() != null)
        .flatMap(state -> Text.time(state.getTerminated().getFinishedAt()).stream())
        .max(Comparator.naturalOrder());
  }
}
