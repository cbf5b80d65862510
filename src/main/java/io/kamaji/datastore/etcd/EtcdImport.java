package io.kamaji.datastore.etcd;

import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.LeaseGrantRequest;
import io.etcd.jetcd.api.LeaseGrpc;
import io.etcd.jetcd.api.PutRequest;
import io.etcd.jetcd.api.RequestOp;
import io.etcd.jetcd.api.TxnRequest;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Puts keys under a tenant's prefix, in the largest transactions that etcd takes by default. */
final class EtcdImport implements TenantData.Import {
  private static final int MOST_OPERATIONS = 128;
  private static final int MOST_BYTES = 1 << 20;

  /** Keys that expire within the same span share a lease, and so live up to that much longer. */
  private static final long LEASE_SPAN_SECONDS = 10;

  private final EtcdMembers etcd;
  private final KeyRange range;
  private final Map<Long, Long> leasesByEnd = new HashMap<>();

  EtcdImport(EtcdMembers etcd, KeyRange range) {
    this.etcd = etcd;
    this.range = range;
  }

  @Override
  public void write(List<StoredKey> page) {
    etcd.run(
        () -> {
          List<StoredKey> batch = new ArrayList<>();
          long bytes = 0;
          for (StoredKey key : page) {
            int size = key.name().length() + key.value().size();
            if (batch.size() == MOST_OPERATIONS
                || (bytes + size > MOST_BYTES && !batch.isEmpty())) {
              put(batch);
              batch.clear();
              bytes = 0;
            }
            batch.add(key);
            bytes += size;
          }
          put(batch);
        });
  }

  private void put(List<StoredKey> keys) {
    TxnRequest.Builder all = TxnRequest.newBuilder();
    for (StoredKey key : keys) {
      if (!key.name().startsWith(StoredKey.PREFIX)) {
        throw new StoreException(
            "the tenant has keys outside "
                + StoredKey.PREFIX
                + ", which have no place on etcd; does it set --etcd-prefix?");
      }
      all.addSuccess(
          RequestOp.newBuilder()
              .setRequestPut(
                  PutRequest.newBuilder()
                      .setKey(range.keyOf(key.name()))
                      .setValue(key.value())
                      .setLease(leaseFor(key.secondsLeft()))));
    }
    if (keys.size() <= 1) {
      etcd.call(KVGrpc.getTxnMethod(), all.build());
    } else if (etcd.callUnless(EtcdMembers.REQUEST_TOO_LARGE, KVGrpc.getTxnMethod(), all.build())
        .isEmpty()) {
      // The server's limit is below the default.
      put(keys.subList(0, keys.size() / 2));
      put(keys.subList(keys.size() / 2, keys.size()));
    }
  }

  private long leaseFor(long seconds) {
    if (seconds == 0) {
      return 0;
    }
    long now = Instant.now().getEpochSecond();
    // The lease must outlast the request that uses it.
    long end =
        ((now + Math.max(seconds, LEASE_SPAN_SECONDS)) / LEASE_SPAN_SECONDS + 1)
            * LEASE_SPAN_SECONDS;
    LeaseGrantRequest grant = LeaseGrantRequest.newBuilder().setTTL(end - now).build();
    return leasesByEnd.computeIfAbsent(
        end, unused -> etcd.call(LeaseGrpc.getLeaseGrantMethod(), grant).getID());
  }
}
