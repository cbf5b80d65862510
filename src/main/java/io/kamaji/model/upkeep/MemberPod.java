package io.kamaji.model.upkeep;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.kamaji.api.Annotations;
import io.kamaji.value.EtcdPeer;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A pod of the chart's etcd. The chart gives it no list of members, so with an empty volume it
 * exits before it has done anything. It starts once the operator has put a list in an annotation.
 */
public record MemberPod(Pod pod) {

  // The chart passes these two to etcd.
  public static final String INITIAL_CLUSTER = "kamaji.clastix.io/initial-cluster";
  public static final String INITIAL_CLUSTER_STATE = "kamaji.clastix.io/initial-cluster-state";

  /** etcd reads the list, and so says this, only if it has found no log in its folder. */
  private static final String NO_DATA = "couldn't find local name";

  public String name() {
    return pod.getMetadata().getName();
  }

  public boolean isInvited() {
    return Annotations.on(pod, INITIAL_CLUSTER).isPresent();
  }

  /** etcd is not ready while it is a learner. */
  public boolean isReady() {
    return etcd().filter(status -> Boolean.TRUE.equals(status.getReady())).isPresent();
  }

  public boolean isRunning() {
    return etcd().filter(status -> status.getState().getRunning() != null).isPresent();
  }

  /** Whether etcd is not running, and its last run found the volume empty. */
  public boolean hasNoData() {
    return etcd()
        .filter(unused -> !pod.isMarkedForDeletion())
        .map(status -> isBackingOff(status) ? status.getLastState() : status.getState())
        .map(ContainerState::getTerminated)
        .map(ContainerStateTerminated::getMessage)
        .filter(message -> message.contains(NO_DATA))
        .isPresent();
  }

  /** The value of etcd's {@code --initial-cluster} for these peer URLs. */
  public static String initialCluster(Stream<String> peerUrls) {
    return peerUrls
        .map(url -> EtcdPeer.podOf(url) + "=" + url)
        .sorted()
        .collect(Collectors.joining(","));
  }

  /** In any other wait, such as after a reboot, the last state may be from before a later run. */
  private static boolean isBackingOff(ContainerStatus status) {
    var waiting = status.getState().getWaiting();
    return waiting != null && "CrashLoopBackOff".equals(waiting.getReason());
  }

  private Optional<ContainerStatus> etcd() {
    return Optional.ofNullable(pod.getStatus()).stream()
        .flatMap(status -> status.getContainerStatuses().stream())
        .filter(container -> container.getName().equals("etcd"))
        .findFirst();
  }
}
