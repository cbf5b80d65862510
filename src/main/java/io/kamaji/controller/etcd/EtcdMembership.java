package io.kamaji.controller.etcd;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.etcd.EtcdCluster;
import io.kamaji.json.Json;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.upkeep.MemberPlan;
import io.kamaji.model.upkeep.MemberPod;
import io.kamaji.value.EtcdPeer;
import io.kamaji.value.HostPort;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Forms the chart's etcd, and brings each pod that has no data into it, one at a time. */
@Singleton
record EtcdMembership(KubernetesClient client, EtcdFormation formation, ResourceWriter writer) {

  private static final Logger LOG = Logger.getLogger(EtcdMembership.class);

  /**
   * How the operator signs in.
   *
   * @param whileForming the same, with the only certificate that a forming cluster accepts
   */
  record Logins(StoreAccess ordinary, Supplier<StoreAccess> whileForming) {}

  /** Takes one step at most, and returns whether the members are as the chart asks. */
  boolean converge(EtcdProfiles profiles, Logins logins, boolean forming) {
    List<MemberPod> pods = podsOf(profiles);
    if (forming) {
      try (EtcdCluster cluster = new EtcdCluster(logins.whileForming().get())) {
        cluster.enableAuth();
      }
      formation.end(profiles);
      LOG.infof("etcd %s has auth on, and restarts to admit tenants", profiles.etcd().name());
      pods.forEach(this::restart);
      return false;
    }
    if (pods.size() == profiles.pods().size() && pods.stream().allMatch(MemberPod::hasNoData)) {
      LOG.warnf("no member of etcd %s has data, so a new cluster forms", profiles.etcd().name());
      formation.begin(profiles);
      // New pods do not wait out the delay that the kubelet has built up.
      pods.forEach(this::restart);
      return false;
    }
    try (EtcdCluster cluster = new EtcdCluster(logins.ordinary())) {
      restartLeftovers(profiles, pods, cluster, logins);
      cluster.enableAuth();
      MemberPlan plan = new MemberPlan(profiles.pods(), pods, cluster.peers());
      plan.next().ifPresent(step -> take(step, profiles, plan, cluster));
      return plan.isSettled();
    }
  }

  private void take(
      MemberPlan.Step step, EtcdProfiles profiles, MemberPlan plan, EtcdCluster cluster) {
    if (step instanceof MemberPlan.Remove remove) {
      EtcdPeer peer = remove.peer();
      // A pod's status can lag, and a member that answers has data whatever its status says.
      if (peer.learner() || !cluster.answers(profiles.endpoint(peer.pod()))) {
        cluster.remove(peer);
        announce(plan, peer.pod(), "MemberRemoved", "Removed from etcd, since it has no data.");
      }
    } else if (step instanceof MemberPlan.Add add) {
      String url = profiles.peerUrl(add.pod().name());
      cluster.addLearner(url);
      Stream<String> urls = Stream.concat(plan.peers().stream().map(EtcdPeer::url), Stream.of(url));
      annotate(add.pod(), MemberPod.initialCluster(urls), "existing");
      announce(plan, add.pod().name(), "MemberAdded", "Added to etcd as a learner.");
    } else if (step instanceof MemberPlan.Promote promote) {
      if (cluster.promote(promote.learner())) {
        announce(plan, promote.learner().pod(), "MemberPromoted", "Has caught up, and now votes.");
      }
    } else if (step instanceof MemberPlan.CloseInvitation close) {
      annotate(close.pod(), null, null);
    }
  }

  /**
   * Finds the members that still admit only the operator, as after a crash at the end of forming.
   */
  private void restartLeftovers(
      EtcdProfiles profiles, List<MemberPod> pods, EtcdCluster cluster, Logins logins) {
    for (MemberPod pod : pods) {
      HostPort endpoint = profiles.endpoint(pod.name());
      if (pod.isRunning() && !cluster.answers(endpoint)) {
        try (EtcdCluster sealed = new EtcdCluster(logins.whileForming().get())) {
          // Asked once more, since it may simply have finished starting.
          if (sealed.answers(endpoint) && !cluster.answers(endpoint)) {
            restart(pod);
          }
        }
      }
    }
  }

  private List<MemberPod> podsOf(EtcdProfiles profiles) {
    return profiles.pods().stream()
        .map(name -> client.pods().inNamespace(profiles.namespace()).withName(name).get())
        .filter(pod -> pod != null && !pod.isMarkedForDeletion())
        .map(MemberPod::new)
        .toList();
  }

  private void restart(MemberPod pod) {
    client.resource(pod.pod()).delete();
  }

  /** The UID makes the patch fail on a later pod of this name, which may have another volume. */
  private void annotate(MemberPod pod, @Nullable String members, @Nullable String state) {
    ObjectNode patch = Json.object();
    patch
        .putObject("metadata")
        .put("uid", pod.pod().getMetadata().getUid())
        .putObject("annotations")
        .put(MemberPod.INITIAL_CLUSTER, members)
        .put(MemberPod.INITIAL_CLUSTER_STATE, state);
    client.resource(pod.pod()).patch(ResourceWriter.MERGE, patch.toString());
  }

  private void announce(MemberPlan plan, String pod, String reason, String message) {
    plan.pods().stream()
        .filter(found -> found.name().equals(pod))
        .forEach(found -> writer.event(found.pod(), false, reason, message));
  }
}
