package io.kamaji.datastore.etcd;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.Compare;
import io.etcd.jetcd.api.DeleteRangeRequest;
import io.etcd.jetcd.api.PutRequest;
import io.etcd.jetcd.api.RequestOp;
import io.etcd.jetcd.api.TxnRequest;

/** The parts of etcd's transactions. */
final class EtcdRequests {
  private EtcdRequests() {}

  static RequestOp put(ByteString key, ByteString value) {
    return RequestOp.newBuilder()
        .setRequestPut(PutRequest.newBuilder().setKey(key).setValue(value))
        .build();
  }

  static RequestOp delete(ByteString key) {
    return RequestOp.newBuilder()
        .setRequestDeleteRange(DeleteRangeRequest.newBuilder().setKey(key))
        .build();
  }

  static TxnRequest putIfAbsent(ByteString key, ByteString value) {
    return ifVersion(key, Compare.CompareResult.EQUAL, put(key, value));
  }

  /** etcd checks the step's size and rights, but never runs it: no key has a negative version. */
  static TxnRequest dryRun(ByteString key, RequestOp step) {
    return ifVersion(key, Compare.CompareResult.LESS, step);
  }

  private static TxnRequest ifVersion(
      ByteString key, Compare.CompareResult toZero, RequestOp step) {
    Compare.Builder test =
        Compare.newBuilder().setKey(key).setTarget(Compare.CompareTarget.VERSION);
    return TxnRequest.newBuilder()
        .addCompare(test.setResult(toZero).setVersion(0))
        .addSuccess(step)
        .build();
  }
}
