package io.kamaji.model.upkeep;

import io.kamaji.value.EtcdPeer;
import java.util.List;
import java.util.Optional;

/**
 * Chooses the next change to the members of the chart's etcd. It keeps no state: each step shows in
 * etcd's list of members or on a pod, so a new operator goes on where the last one stopped.
 *
 * @param expected the names of the pods that the chart asks for
 * @param pods those of them that exist
 * @param peers the members, as a quorum has confirmed them
 */
public record MemberPlan(List<String> expected, List<MemberPod> pods, List<EtcdPeer> peers) {

  public sealed interface Step {}

  /** A member that has forgotten its log and its votes must never come back under its old ID. */
  public record Remove(EtcdPeer peer) implements Step {}

  /** Adds the pod as a learner, and then lets it start. */
  public record Add(MemberPod pod) implements Step {}

  public record Promote(EtcdPeer learner) implements Step {}

  /** Takes back a pod's permission to start without data. */
  public record CloseInvitation(MemberPod pod) implements Step {}

  public Optional<Step> next() {
    for (MemberPod pod : pods) {
      if (pod.isInvited() && (pod.isReady() || peerOf(pod).isEmpty())) {
        return Optional.of(new CloseInvitation(pod));
      }
    }
    Optional<EtcdPeer> learner = peers.stream().filter(EtcdPeer::learner).findFirst();
    if (learner.isPresent()) {
      return follow(learner.get());
    }
    List<MemberPod> empty = pods.stream().filter(MemberPlan::needsInvitation).toList();
    // A pod that has been removed comes back before the next is removed, unless the cluster is
    // growing: a dead voter would then weigh on each new quorum.
    Optional<MemberPod> unlisted = empty.stream().filter(pod -> peerOf(pod).isEmpty()).findFirst();
    Optional<EtcdPeer> dead = empty.stream().flatMap(pod -> peerOf(pod).stream()).findFirst();
    boolean oneIsOut = unlisted.isPresent() && peers.size() == expected.size() - 1;
    return dead.isPresent() && !oneIsOut ? dead.map(Remove::new) : unlisted.map(Add::new);
  }

  /** Whether every pod that the chart asks for is a voting member, and is left to itself. */
  public boolean isSettled() {
    return pods.size() == expected.size()
        && pods.stream().allMatch(pod -> pod.isReady() && !pod.isInvited());
  }

  private Optional<Step> follow(EtcdPeer learner) {
    boolean abandoned =
        !expected.contains(learner.pod())
            || pods.stream()
                .anyMatch(pod -> pod.name().equals(learner.pod()) && needsInvitation(pod));
    if (abandoned) {
      return Optional.of(new Remove(learner));
    }
    return learner.started() ? Optional.of(new Promote(learner)) : Optional.empty();
  }

  private static boolean needsInvitation(MemberPod pod) {
    return pod.hasNoData() && !pod.isInvited();
  }

  private Optional<EtcdPeer> peerOf(MemberPod pod) {
    return peers.stream().filter(peer -> peer.pod().equals(pod.name())).findFirst();
  }
}
