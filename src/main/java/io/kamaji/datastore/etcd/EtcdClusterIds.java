package io.kamaji.datastore.etcd;

import io.etcd.jetcd.api.MaintenanceGrpc;
import io.etcd.jetcd.api.StatusRequest;
import io.etcd.jetcd.api.StatusResponse;
import io.grpc.CallOptions;
import io.grpc.ConnectivityState;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.etcd.EtcdMembers.Member;
import io.kamaji.value.HostPort;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Keeps calls away from endpoints that are not all one etcd cluster. An endpoint's last answer
 * counts while it is down, since that is when a call would go on to a stranger.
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
        // Some releases tell only root, and a user who is not root is confined to its own keys.
      }
    }
  }

  StatusResponse status(Member member) {
    StatusResponse status =
        EtcdMembers.call(
            member, MaintenanceGrpc.getStatusMethod(), StatusRequest.getDefaultInstance());
    note(member, status);
    return status;
  }

  private void note(Member member, StatusResponse status) {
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
    CompletableFuture<Void> ended = new CompletableFuture<>();
    ClientCalls.asyncUnaryCall(
        member
            .channel()
            .newCall(
                MaintenanceGrpc.getStatusMethod(),
                CallOptions.DEFAULT.withDeadlineAfter(DEADLINE_SECONDS, TimeUnit.SECONDS)),
        StatusRequest.getDefaultInstance(),
        new StreamObserver<>() {
          @Override
          public void onNext(StatusResponse status) {
            note(member, status);
          }

          @Override
          public void onError(Throwable reportedByTheProbe) {
            ended.complete(null);
          }

          @Override
          public void onCompleted() {
            ended.complete(null);
          }
        });
    return ended;
  }
}
