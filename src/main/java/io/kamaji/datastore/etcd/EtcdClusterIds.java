package io.kamaji.datastore.etcd;

import io.etcd.jetcd.api.MaintenanceGrpc;
import io.etcd.jetcd.api.StatusRequest;
import io.etcd.jetcd.api.StatusResponse;
import io.grpc.ConnectivityState;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.etcd.EtcdMembers.Member;
import io.kamaji.value.HostPort;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Refuses calls while the endpoints belong to different etcd clusters. An endpoint that is down
 * counts with its last answer, since that is just when a call would fail over to the wrong cluster.
 */
final class EtcdClusterIds {
  private static final int DEADLINE_SECONDS = 2;

  private final List<Member> members;
  private final Map<HostPort, Long> ids = new ConcurrentHashMap<>();

  EtcdClusterIds(List<Member> members) {
    this.members = members;
  }

  /** Makes sure that the member's cluster is known. Throws if the member does not answer. */
  void identify(Member member) {
    if (members.size() == 1) {
      return;
    }
    // A new connection may lead to another process than the last one did.
    if (member.channel().getState(false) != ConnectivityState.READY
        || !ids.containsKey(member.address())) {
      askAll();
      try {
        status(member);
      } catch (EtcdMembers.Refusal e) {
        // Some releases report the ID only to root. Any other user can reach only its own keys.
      }
    }
  }

  StatusResponse status(Member member) {
    StatusResponse status = member.status();
    recordId(member, status);
    return status;
  }

  private void recordId(Member member, StatusResponse status) {
    ids.put(member.address(), status.getHeader().getClusterId());
  }

  /** Throws if the endpoints still disagree when they are asked again. */
  void requireOneCluster() {
    if (disagree()) {
      askAll();
    }
    if (disagree()) {
      Map<String, String> clusters = new TreeMap<>();
      ids.forEach((address, id) -> clusters.put(address.toString(), Long.toHexString(id)));
      throw new StoreException(
          "the endpoints belong to different etcd clusters (%s). List only the members of the one that holds the data"
              .formatted(
                  clusters.entrySet().stream()
                      .map(entry -> entry.getKey() + " to " + entry.getValue())
                      .collect(Collectors.joining(", "))));
    }
  }

  private boolean disagree() {
    return ids.values().stream().distinct().count() > 1;
  }

  private void askAll() {
    members.stream().map(this::ask).toList().forEach(CompletableFuture::join);
  }

  private CompletableFuture<Void> ask(Member member) {
    return member
        .tryCall(
            MaintenanceGrpc.getStatusMethod(), StatusRequest.getDefaultInstance(), DEADLINE_SECONDS)
        .thenAccept(answer -> answer.ifPresent(status -> recordId(member, status)));
  }
}
