package io.kamaji.datastore.etcd;

import io.etcd.jetcd.api.ClusterGrpc;
import io.etcd.jetcd.api.Member;
import io.etcd.jetcd.api.MemberAddRequest;
import io.etcd.jetcd.api.MemberListRequest;
import io.etcd.jetcd.api.MemberRemoveRequest;
import io.etcd.jetcd.api.MemberRemoveResponse;
import io.grpc.MethodDescriptor;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreException;
import io.kamaji.value.EtcdPeer;
import io.kamaji.value.HostPort;
import java.util.List;

/** The membership and the auth switch of an etcd. Its methods throw {@link StoreException}. */
public final class EtcdCluster implements AutoCloseable {

  /** jetcd lacks this call. Its request is a member's ID, just as that of a removal is. */
  private static final MethodDescriptor<MemberRemoveRequest, MemberRemoveResponse> PROMOTE =
      ClusterGrpc.getMemberRemoveMethod().toBuilder()
          .setFullMethodName("etcdserverpb.Cluster/MemberPromote")
          .build();

  private final EtcdMembers etcd;

  public EtcdCluster(StoreAccess access) {
    etcd = new EtcdMembers(access, access.client().orElseThrow());
  }

  /** Adds the user root and turns auth on, unless it is on. */
  public void enableAuth() {
    etcd.run(new EtcdAccounts(etcd)::enableAuth);
  }

  /** Whether a process answers at this endpoint, with or without a quorum. */
  public boolean answers(HostPort address) {
    try {
      etcd.all().stream()
          .filter(member -> member.address().equals(address))
          .forEach(EtcdMembers.Member::status);
      return true;
    } catch (StoreException | EtcdMembers.Refusal e) {
      return false;
    }
  }

  /** Fails without a quorum. */
  public List<EtcdPeer> peers() {
    return etcd.reporting(
        () -> {
          // The read makes the member that then answers catch up with the leader.
          etcd.range(EtcdMembers.HEALTH_READ.toBuilder());
          return etcd
              .call(ClusterGrpc.getMemberListMethod(), MemberListRequest.getDefaultInstance())
              .getMembersList()
              .stream()
              .map(EtcdCluster::peerOf)
              .toList();
        });
  }

  /** A learner has no vote, so one that never starts costs no quorum. */
  public void addLearner(String peerUrl) {
    MemberAddRequest request =
        MemberAddRequest.newBuilder().addPeerURLs(peerUrl).setIsLearner(true).build();
    etcd.run(() -> etcd.call(ClusterGrpc.getMemberAddMethod(), request));
  }

  /** Returns false if the learner has not caught up yet. */
  public boolean promote(EtcdPeer learner) {
    return etcd.reporting(
        () -> etcd.callUnless("in sync with leader", PROMOTE, about(learner)).isPresent());
  }

  public void remove(EtcdPeer peer) {
    etcd.run(() -> etcd.callUnless("not found", ClusterGrpc.getMemberRemoveMethod(), about(peer)));
  }

  @Override
  public void close() {
    etcd.close();
  }

  private static MemberRemoveRequest about(EtcdPeer peer) {
    return MemberRemoveRequest.newBuilder().setID(peer.id()).build();
  }

  private static EtcdPeer peerOf(Member member) {
    return new EtcdPeer(
        member.getID(),
        member.getPeerURLs(0),
        member.getIsLearner(),
        member.getClientURLsCount() > 0);
  }
}
