package io.kamaji.datastore.etcd;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RangeResponse;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads a range as of one revision, in pages of about the same size in bytes. */
record EtcdScan(EtcdMembers etcd, KeyRange range) {
  private static final long PAGE_BYTES = 1 << 20;

  /** A reply over this size, as when small values give way to large ones, is asked for in parts. */
  static final int LARGEST_REPLY = 16 << 20;

  private static final long MOST_KEYS = 1000;
  private static final long MOST_NAMES = 5000;
  private static final ByteString NEXT = ByteString.copyFrom(new byte[] {0});

  void read(Runnable pace, Consumer<List<KeyValue>> pages) {
    etcd.run(() -> read(RangeRequest.newBuilder(), MOST_KEYS, pace, pages));
  }

  /** Like {@link #read}, but leaves out the values. */
  void readNames(Consumer<List<KeyValue>> pages) {
    etcd.run(() -> read(RangeRequest.newBuilder().setKeysOnly(true), MOST_NAMES, () -> {}, pages));
  }

  private void read(
      RangeRequest.Builder request, long most, Runnable pace, Consumer<List<KeyValue>> pages) {
    request.setKey(range.start()).setRangeEnd(range.end()).setLimit(8);
    while (true) {
      pace.run();
      Optional<RangeResponse> reply =
          request.getLimit() == 1
              ? Optional.of(etcd.range(request))
              : etcd.callUnless(EtcdMembers.TOO_LARGE, KVGrpc.getRangeMethod(), request.build());
      if (reply.isEmpty()) {
        request.setLimit(Math.max(1, request.getLimit() / 8));
        continue;
      }
      RangeResponse page = reply.get();
      if (page.getKvsCount() > 0) {
        pages.accept(page.getKvsList());
      }
      if (!page.getMore()) {
        return;
      }
      if (request.getRevision() == 0) {
        request.setRevision(page.getHeader().getRevision());
      }
      long fitting = PAGE_BYTES * page.getKvsCount() / page.getSerializedSize();
      request
          .setKey(page.getKvs(page.getKvsCount() - 1).getKey().concat(NEXT))
          .setLimit(Math.max(1, Math.min(fitting, most)));
    }
  }
}
