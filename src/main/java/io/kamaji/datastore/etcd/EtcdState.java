package io.kamaji.datastore.etcd;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.Permission;
import io.etcd.jetcd.api.RangeRequest;
import io.kamaji.datastore.ClusterId;
import io.kamaji.datastore.SchemaState;
import java.util.List;
import java.util.Optional;

/** Reads the {@link SchemaState} of a prefix, with a few small requests. */
record EtcdState(EtcdMembers etcd, String schema) {
  SchemaState read() {
    Optional<List<Permission>> rights = new EtcdAccounts(etcd).permissionsOf(schema);
    ByteString namespace = ByteString.copyFromUtf8("/" + schema + "/" + ClusterId.KEY);
    Optional<String> clusterId =
        first(RangeRequest.newBuilder().setKey(namespace)).map(key -> ClusterId.of(key.getValue()));
    return new SchemaState(
        rights.orElse(List.of()).contains(EtcdAccounts.readOnly(KeyRange.of(schema))),
        rights.isEmpty(),
        clusterId.isPresent() || holdsData(),
        clusterId);
  }

  boolean holdsData() {
    return first(namesIn(KeyRange.of(schema))).isPresent();
  }

  /**
   * An API server renews its identity Lease in kube-system, and its key under masterleases, every
   * ten seconds. Either can be turned off.
   */
  long lastRenewal() {
    return Math.max(lastWriteIn("/leases/kube-system"), lastWriteIn("/masterleases"));
  }

  private long lastWriteIn(String folder) {
    RangeRequest.Builder newestFirst =
        namesIn(KeyRange.of(schema + folder))
            .setSortTarget(RangeRequest.SortTarget.MOD)
            .setSortOrder(RangeRequest.SortOrder.DESCEND);
    return first(newestFirst).map(KeyValue::getModRevision).orElse(0L);
  }

  private static RangeRequest.Builder namesIn(KeyRange range) {
    return RangeRequest.newBuilder()
        .setKey(range.start())
        .setRangeEnd(range.end())
        .setKeysOnly(true);
  }

  private Optional<KeyValue> first(RangeRequest.Builder request) {
    return etcd.first(request.setLimit(1));
  }
}
