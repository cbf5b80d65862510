package io.kamaji.datastore.etcd;

import io.etcd.jetcd.api.LeaseGrpc;
import io.etcd.jetcd.api.LeaseTimeToLiveRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Looks up the time that leases have left, and caches it, since many keys share one lease. */
final class EtcdExpiries {
  private static final int MOST_REMEMBERED = 10_000;

  private final EtcdMembers etcd;
  private final Map<Long, Instant> ends = new HashMap<>();

  EtcdExpiries(EtcdMembers etcd) {
    this.etcd = etcd;
  }

  /** Returns 0 for no lease. An expired lease gets one second, so that its keys still expire. */
  long secondsLeft(long lease) {
    if (lease == 0) {
      return 0;
    }
    if (ends.size() == MOST_REMEMBERED) {
      ends.clear();
    }
    Instant end = ends.computeIfAbsent(lease, this::endOf);
    return Math.max(1, Duration.between(Instant.now(), end).toSeconds() + 1);
  }

  private Instant endOf(long lease) {
    LeaseTimeToLiveRequest request = LeaseTimeToLiveRequest.newBuilder().setID(lease).build();
    return Instant.now()
        .plusSeconds(etcd.call(LeaseGrpc.getLeaseTimeToLiveMethod(), request).getTTL());
  }
}
