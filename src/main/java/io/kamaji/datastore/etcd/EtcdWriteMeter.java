package io.kamaji.datastore.etcd;

import com.google.protobuf.UnknownFieldSet;
import io.etcd.jetcd.api.WatchCreateRequest;
import io.etcd.jetcd.api.WatchGrpc;
import io.etcd.jetcd.api.WatchRequest;
import io.etcd.jetcd.api.WatchResponse;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import io.kamaji.datastore.SharedSpace;
import java.util.HashMap;
import java.util.Map;

/** Watches every tenant's keys, and adds up the bytes that are put under each schema. */
final class EtcdWriteMeter extends ClientCall.Listener<WatchResponse>
    implements SharedSpace.WriteMeter {

  /** Makes etcd split a large batch of events. jetcd's message predates this field. */
  private static final int FRAGMENT_FIELD = 8;

  private final ClientCall<WatchRequest, WatchResponse> call;
  private Map<String, Long> written = new HashMap<>();
  private volatile boolean running = true;

  EtcdWriteMeter(EtcdMembers.Member member, long revision) {
    KeyRange tenants = KeyRange.under("");
    UnknownFieldSet fragment =
        UnknownFieldSet.newBuilder()
            .addField(FRAGMENT_FIELD, UnknownFieldSet.Field.newBuilder().addVarint(1).build())
            .build();
    WatchCreateRequest.Builder watch =
        WatchCreateRequest.newBuilder()
            .setKey(tenants.start())
            .setRangeEnd(tenants.end())
            .setStartRevision(revision + 1)
            .addFilters(WatchCreateRequest.FilterType.NODELETE)
            .setUnknownFields(fragment);
    call = member.channel().newCall(WatchGrpc.getWatchMethod(), CallOptions.DEFAULT);
    call.start(this, new Metadata());
    call.sendMessage(WatchRequest.newBuilder().setCreateRequest(watch).build());
    call.request(1);
  }

  @Override
  public synchronized void onMessage(WatchResponse response) {
    for (var event : response.getEventsList()) {
      String key = event.getKv().getKey().toStringUtf8();
      int end = key.indexOf('/', 1);
      if (end > 0) {
        long bytes = (long) event.getKv().getSerializedSize() + EtcdCapacity.BYTES_A_WRITE;
        written.merge(key.substring(1, end), bytes, Long::sum);
      }
    }
    if (response.getCanceled()) {
      running = false;
    }
    call.request(1);
  }

  @Override
  public void onClose(Status status, Metadata trailers) {
    running = false;
  }

  @Override
  public synchronized Map<String, Long> take() {
    Map<String, Long> taken = written;
    written = new HashMap<>();
    return taken;
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  @Override
  public void close() {
    call.cancel("no longer needed", null);
  }
}
