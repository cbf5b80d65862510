package io.kamaji.datastore.etcd;

import io.etcd.jetcd.api.AlarmMember;
import io.etcd.jetcd.api.AlarmRequest;
import io.etcd.jetcd.api.AlarmType;
import io.etcd.jetcd.api.ClusterGrpc;
import io.etcd.jetcd.api.CompactionRequest;
import io.etcd.jetcd.api.DefragmentRequest;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.MaintenanceGrpc;
import io.etcd.jetcd.api.Member;
import io.etcd.jetcd.api.MemberListRequest;
import io.etcd.jetcd.api.StatusRequest;
import io.etcd.jetcd.api.StatusResponse;
import io.kamaji.datastore.SharedSpace;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreException;
import io.kamaji.value.HostPort;
import io.kamaji.value.SpaceSample;
import io.kamaji.value.StoreNames;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Measures and maintains the space of one etcd. It has connections of its own, because a failed
 * call drops its connection, and the meter's traffic must not delay provisioning.
 */
final class EtcdSpace implements SharedSpace {

  private static final int STATUS_DEADLINE_SECONDS = 2;
  private static final Duration LONGEST_MAINTENANCE = Duration.ofMinutes(10);

  private final StoreAccess access;
  private final boolean everyMember;
  private final EtcdMembers endpoints;
  private final EtcdFences fences;
  private final Map<HostPort, Optional<Long>> quotasInMetrics = new ConcurrentHashMap<>();

  /** The members as last listed, and a connection to each, which may be {@link #endpoints}. */
  private volatile List<Member> listed = List.of();

  private volatile EtcdMembers members;

  EtcdSpace(StoreAccess access, boolean everyMember) {
    this.access = access;
    this.everyMember = everyMember;
    endpoints = new EtcdMembers(access, access.client().orElseThrow());
    members = endpoints;
    fences = new EtcdFences(new EtcdAccounts(endpoints));
  }

  @Override
  public SpaceSample sample() {
    Map<HostPort, CompletableFuture<Optional<StatusResponse>>> calls = new LinkedHashMap<>();
    for (EtcdMembers.Member member : members.all()) {
      calls.put(
          member.address(),
          member.tryCall(
              MaintenanceGrpc.getStatusMethod(),
              StatusRequest.getDefaultInstance(),
              STATUS_DEADLINE_SECONDS));
    }
    Map<Long, SpaceSample.Member> byId = new LinkedHashMap<>();
    Set<Long> clusters = new HashSet<>();
    boolean full = false;
    for (var call : calls.entrySet()) {
      EtcdStatus status = call.getValue().join().map(EtcdStatus::new).orElse(null);
      if (status == null) {
        // It may be restarting with another quota.
        quotasInMetrics.remove(call.getKey());
      } else {
        byId.put(status.memberId(), describe(call.getKey(), status));
        clusters.add(status.status().getHeader().getClusterId());
        full |= status.isFull();
      }
    }
    if (clusters.size() != 1) {
      throw new StoreException("no member answers, or they belong to different clusters");
    }
    boolean complete =
        !listed.isEmpty()
            && listed.stream()
                .allMatch(member -> member.getIsLearner() || byId.containsKey(member.getID()));
    return new SpaceSample(List.copyOf(byId.values()), complete, full);
  }

  private SpaceSample.Member describe(HostPort address, EtcdStatus status) {
    Optional<Long> quota =
        status
            .quota()
            .or(
                () ->
                    quotasInMetrics.computeIfAbsent(
                        address, new EtcdCapacity(access, endpoints)::quotaInMetrics));
    return new SpaceSample.Member(
        address,
        status.memberId() == status.status().getLeader(),
        status.status().getDbSize(),
        status.sizeInUse(),
        quota.filter(bytes -> bytes > 0),
        status.status().getHeader().getRevision());
  }

  @Override
  public List<String> memberFaults() {
    refreshMembers();
    List<String> faults = new ArrayList<>();
    for (Member member : listed) {
      if (member.getIsLearner()) {
        faults.add(String.join(",", member.getPeerURLsList()) + " is still joining");
      }
    }
    for (EtcdMembers.Member member : members.all()) {
      try {
        endpoints.run(member::read);
      } catch (StoreException e) {
        faults.add(e.getMessage());
      }
    }
    return faults;
  }

  private synchronized void refreshMembers() {
    listed =
        endpoints
            .reporting(
                () ->
                    endpoints.call(
                        ClusterGrpc.getMemberListMethod(), MemberListRequest.getDefaultInstance()))
            .getMembersList();
    List<HostPort> advertised =
        listed.stream()
            .flatMap(member -> member.getClientURLsList().stream().limit(1))
            .flatMap(url -> HostPort.parse(url.replaceFirst("^https://", "")).stream())
            .toList();
    boolean direct = everyMember && advertised.size() > access.endpoints().size();
    List<HostPort> wanted = direct ? advertised : access.endpoints();
    if (!wanted.equals(members.all().stream().map(EtcdMembers.Member::address).toList())) {
      closeMembers();
      members =
          direct ? new EtcdMembers(access.at(wanted), access.client().orElseThrow()) : endpoints;
    }
  }

  @Override
  public void compact(long revision) {
    // A physical compaction returns only once the history is gone from the database.
    CompactionRequest request =
        CompactionRequest.newBuilder().setRevision(revision).setPhysical(true).build();
    endpoints.run(
        () -> {
          try {
            endpoints.callSlowly(
                answering(), KVGrpc.getCompactMethod(), request, LONGEST_MAINTENANCE);
          } catch (EtcdMembers.Refusal e) {
            if (!e.says("has been compacted")) {
              throw e;
            }
          }
        });
  }

  @Override
  public void defragment(HostPort address) {
    EtcdMembers etcd = members;
    EtcdMembers.Member member =
        etcd.all().stream()
            .filter(candidate -> candidate.address().equals(address))
            .findFirst()
            .orElseThrow(() -> new StoreException(address + " is no longer a member"));
    etcd.run(
        () ->
            etcd.callSlowly(
                member,
                MaintenanceGrpc.getDefragmentMethod(),
                DefragmentRequest.getDefaultInstance(),
                LONGEST_MAINTENANCE));
  }

  @Override
  public void clearAlarm() {
    endpoints.run(
        () -> {
          var method = MaintenanceGrpc.getAlarmMethod();
          for (AlarmMember alarm :
              endpoints.call(method, AlarmRequest.getDefaultInstance()).getAlarmsList()) {
            if (alarm.getAlarm() == AlarmType.NOSPACE) {
              endpoints.call(
                  method,
                  AlarmRequest.newBuilder()
                      .setAction(AlarmRequest.AlarmAction.DEACTIVATE)
                      .setMemberID(alarm.getMemberID())
                      .setAlarm(AlarmType.NOSPACE)
                      .build());
            }
          }
        });
  }

  @Override
  public WriteMeter meterWrites(long revision) {
    return new EtcdWriteMeter(endpoints.reporting(this::answering), revision);
  }

  @Override
  public Set<String> fencedSchemas() {
    return endpoints.reporting(fences::schemas);
  }

  @Override
  public void fence(StoreNames names) {
    endpoints.run(() -> fences.fence(names));
  }

  @Override
  public void lift(StoreNames names) {
    endpoints.run(() -> fences.lift(names));
  }

  @Override
  public synchronized void close() {
    closeMembers();
    endpoints.close();
  }

  private EtcdMembers.Member answering() {
    endpoints.range(EtcdMembers.HEALTH_READ.toBuilder());
    return endpoints.preferred();
  }

  private void closeMembers() {
    if (!members.equals(endpoints)) {
      members.close();
    }
  }
}
