package io.kamaji.model.rollout;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateRunning;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Component;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the status of one of a tenant's pods says, at a given time. */
record PodHealth(Pod pod, Instant now) {
  private static final Set<String> IMAGE_FAULTS =
      Set.of("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName");

  /** After a first exit, only a run shorter than this suggests a crash loop. */
  private static final Duration SHORT_FIRST_RUN = Duration.ofMinutes(1);

  private static final Duration SHORT_RUN = Duration.ofMinutes(5);

  /**
   * How long a restarted container must run to count as recovered. A controller manager passes its
   * probes while it waits up to half a minute for its old lease, and may crash only after that.
   */
  private static final Duration PROBATION = Duration.ofSeconds(45);

  /** Why the pod does not run as it should. One that is stopping has no faults. */
  Stream<Verdict> faults() {
    if (pod.isMarkedForDeletion()) {
      return Stream.empty();
    }
    Stream<Verdict> unschedulable =
        pod.getStatus().getConditions().stream()
            .filter(condition -> "Unschedulable".equals(condition.getReason()))
            .map(condition -> "No node can run a pod: " + condition.getMessage())
            .map(message -> Verdict.no("PodUnschedulable", message));
    return Stream.concat(unschedulable, containers().flatMap(found -> fault(found).stream()));
  }

  /**
   * Whether the pod's API server may still take requests. A pod on a lost node is never removed, so
   * the end of its grace period counts as its end.
   */
  boolean canAnswer() {
    Optional<Instant> deadline = time(pod.getMetadata().getDeletionTimestamp());
    return deadline.isEmpty()
        || (now.isBefore(deadline.get())
            && containers()
                .filter(found -> Component.API_SERVER.container().equals(found.getName()))
                .allMatch(found -> exit(found.getState()).isEmpty()));
  }

  /** The future times at which this health can change although the pod's status does not. */
  Stream<Instant> deadlines() {
    return Stream.concat(
            time(pod.getMetadata().getDeletionTimestamp()).stream(),
            containers().flatMap(container -> endOfProbation(container).stream()))
        .filter(now::isBefore);
  }

  private Stream<ContainerStatus> containers() {
    return Stream.concat(
        pod.getStatus().getInitContainerStatuses().stream(),
        pod.getStatus().getContainerStatuses().stream());
  }

  private Optional<Verdict> fault(ContainerStatus container) {
    Optional<ContainerStateWaiting> waiting =
        Optional.ofNullable(container.getState()).map(ContainerState::getWaiting);
    String reason = waiting.map(ContainerStateWaiting::getReason).orElse("");
    if (IMAGE_FAULTS.contains(reason)) {
      String remedy =
          container.getName().startsWith("kube-")
              ? "Check spec.kubernetes.version and registrySettings."
              : "Check its name, and that the nodes can reach its registry.";
      String message =
          "Image %s of container %s cannot be pulled. %s"
              .formatted(container.getImage(), container.getName(), remedy);
      return Optional.of(Verdict.no("ImageUnavailable", message));
    }
    if (reason.startsWith("CreateContainer")) {
      return Optional.of(
          Verdict.no(
              "ContainerNotCreated",
              "Container %s cannot be created: %s"
                  .formatted(container.getName(), waiting.orElseThrow().getMessage())));
    }
    return isFailing(container) ? Optional.of(failing(container)) : Optional.empty();
  }

  private boolean isFailing(ContainerStatus container) {
    if (exit(container.getState()).isPresent()) {
      return exit(container.getState()).filter(PodHealth::isFailure).isPresent()
          || (restarts(container) > 0 && !Boolean.TRUE.equals(container.getReady()));
    }
    boolean cameUp =
        Boolean.TRUE.equals(container.getReady()) || Boolean.TRUE.equals(container.getStarted());
    return restarts(container) > 0
        && (!cameUp || endOfProbation(container).filter(now::isBefore).isPresent());
  }

  /** When a container whose last run was short will have run long enough to count as recovered. */
  private static Optional<Instant> endOfProbation(ContainerStatus container) {
    boolean repeated = restarts(container) > 1;
    Optional<Instant> start =
        Optional.ofNullable(container.getState())
            .map(ContainerState::getRunning)
            .map(ContainerStateRunning::getStartedAt)
            .flatMap(PodHealth::time);
    return exit(container.getLastState())
        .flatMap(PodHealth::length)
        .filter(last -> last.compareTo(repeated ? SHORT_RUN : SHORT_FIRST_RUN) < 0)
        .map(last -> repeated ? PROBATION.plus(last) : PROBATION)
        .flatMap(probation -> start.map(time -> time.plus(probation)));
  }

  private Verdict failing(ContainerStatus container) {
    Optional<ContainerStateTerminated> present = exit(container.getState());
    Optional<ContainerStateTerminated> last = present.or(() -> exit(container.getLastState()));
    boolean outOfMemory = last.filter(exit -> "OOMKilled".equals(exit.getReason())).isPresent();
    String how =
        outOfMemory
            ? "ran out of memory; raise its limit"
            : "keeps exiting" + last.map(exit -> ", with code " + exit.getExitCode()).orElse("");
    Optional<String> error = last.map(ContainerStateTerminated::getMessage).flatMap(LastError::in);
    String quote = outOfMemory || error.isEmpty() ? "" : ": " + error.get();
    return Verdict.no(
        "ContainerFailing",
        "Container %1$s of pod %2$s %3$s%4$s. See: kubectl -n %5$s logs %2$s -c %1$s%6$s"
            .formatted(
                container.getName(),
                pod.getMetadata().getName(),
                how,
                quote,
                pod.getMetadata().getNamespace(),
                present.isPresent() ? "" : " --previous"));
  }

  private static boolean isFailure(ContainerStateTerminated exit) {
    return requireNonNullElse(exit.getExitCode(), 0) != 0;
  }

  private static Optional<ContainerStateTerminated> exit(@Nullable ContainerState state) {
    return Optional.ofNullable(state).map(ContainerState::getTerminated);
  }

  private static Optional<Duration> length(ContainerStateTerminated run) {
    return time(run.getStartedAt())
        .flatMap(start -> time(run.getFinishedAt()).map(end -> Duration.between(start, end)));
  }

  private static int restarts(ContainerStatus container) {
    return requireNonNullElse(container.getRestartCount(), 0);
  }

  private static Optional<Instant> time(@Nullable String text) {
    return Optional.ofNullable(text).map(Instant::parse);
  }
}
