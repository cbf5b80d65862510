package io.kamaji.model.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.kamaji.model.Manifests;
import io.kamaji.value.EtcdPeer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plays etcd and the kubelet against the plan, which gets no memory between its steps. */
class MemberPlanTest {

  private static final String NO_DATA =
      "state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {message: \"couldn't"
          + " find local name\"}}";
  private static final String READY = "ready: true, state: {running: {}}";

  private final Map<String, MemberPod> pods = new TreeMap<>();
  private final List<EtcdPeer> peers = new ArrayList<>();

  @Test
  void lostMembersComeBackOneAtATime() {
    voters(READY, NO_DATA, READY, NO_DATA, READY);
    assertThat(run())
        .containsExactly(
            "remove e-1",
            "add e-1",
            "promote e-1",
            "close e-1",
            "remove e-3",
            "add e-3",
            "promote e-3",
            "close e-3");
  }

  @Test
  void oneMemberGrowsToThree() {
    voters(READY);
    put("e-1", false, NO_DATA);
    put("e-2", false, NO_DATA);
    assertThat(run())
        .containsExactly(
            "add e-1", "promote e-1", "close e-1", "add e-2", "promote e-2", "close e-2");
  }

  @Test
  void aLearnerWhosePodWasNeverInvitedIsAddedAnew() {
    voters(READY, READY);
    put("e-2", false, NO_DATA);
    peers.add(peer("e-2", true, false));
    assertThat(run()).containsExactly("remove e-2", "add e-2", "promote e-2", "close e-2");
  }

  @Test
  void aLearnerThatTheChartNoLongerAsksForIsRemoved() {
    voters(READY);
    peers.add(peer("e-1", true, true));
    assertThat(run()).containsExactly("remove e-1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "state: {waiting: {}}",
        "state: {waiting: {reason: ContainerCreating}}, lastState: {terminated: {message:"
            + " \"couldn't find local name\"}}",
        "state: {terminated: {message: 'walpb: crc mismatch'}}, lastState: {terminated: {message:"
            + " \"couldn't find local name\"}}",
        "state: {running: {}}, lastState: {terminated: {message: \"couldn't find local name\"}}"
      })
  void aMemberThatMayHaveDataIsLeftAlone(String state) {
    voters(READY, READY, state);
    assertThat(run()).isEmpty();
  }

  private List<String> run() {
    List<String> steps = new ArrayList<>();
    for (var next = plan().next(); next.isPresent(); next = plan().next()) {
      steps.add(take(next.get()));
      assertThat(steps).hasSizeLessThan(20);
    }
    return steps;
  }

  private String take(MemberPlan.Step step) {
    if (step instanceof MemberPlan.Remove remove) {
      peers.remove(remove.peer());
      return "remove " + remove.peer().pod();
    }
    if (step instanceof MemberPlan.Add add) {
      String name = add.pod().name();
      peers.add(peer(name, true, false));
      put(name, true, NO_DATA);
      assertThat(plan().next()).as("while the pod has yet to start").isEmpty();
      peers.set(peers.size() - 1, peer(name, true, true));
      return "add " + name;
    }
    if (step instanceof MemberPlan.Promote promote) {
      String name = promote.learner().pod();
      peers.set(peers.indexOf(promote.learner()), peer(name, false, true));
      put(name, true, READY);
      return "promote " + name;
    }
    String name = ((MemberPlan.CloseInvitation) step).pod().name();
    put(name, false, READY);
    return "close " + name;
  }

  private MemberPlan plan() {
    return new MemberPlan(List.copyOf(pods.keySet()), List.copyOf(pods.values()), peers);
  }

  private void voters(String... states) {
    for (int index = 0; index < states.length; index++) {
      put("e-" + index, false, states[index]);
      peers.add(peer("e-" + index, false, true));
    }
  }

  private void put(String name, boolean invited, String state) {
    String annotations = invited ? MemberPod.INITIAL_CLUSTER + ": any" : "";
    pods.put(
        name,
        new MemberPod(
            Manifests.object(
                "{apiVersion: v1, kind: Pod, metadata: {name: %s, annotations: {%s}}, status: {containerStatuses: [{name: etcd, %s}]}}"
                    .formatted(name, annotations, state),
                Pod.class)));
  }

  private static EtcdPeer peer(String pod, boolean learner, boolean started) {
    return new EtcdPeer(pod.hashCode(), "https://" + pod + ".e.system.svc:2380", learner, started);
  }
}
