package io.kamaji.datastore.etcd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RangeResponse;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.kamaji.value.HostPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A real etcd voids a read only when a change of a user overtakes it, which no test can time. */
class EtcdMembersTest {
  private static final String STALE = "etcdserver: revision of auth store is old";

  @Test
  void aReadOutlastsTheChangesOfFiftyNewTenants() throws IOException {
    assertThat(readVoided(4 * 50).getCount()).isEqualTo(7);
  }

  @Test
  void aMemberThatVoidsEveryReadIsReported() {
    assertThatThrownBy(() -> readVoided(Integer.MAX_VALUE))
        .isInstanceOf(EtcdMembers.Refusal.class)
        .hasMessage(STALE);
  }

  private static RangeResponse readVoided(int times) throws IOException {
    AtomicInteger reads = new AtomicInteger();
    Server server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(
                new KVGrpc.KVImplBase() {
                  @Override
                  public void range(RangeRequest request, StreamObserver<RangeResponse> reply) {
                    if (reads.getAndIncrement() < times) {
                      reply.onError(Status.INVALID_ARGUMENT.withDescription(STALE).asException());
                    } else {
                      reply.onNext(RangeResponse.newBuilder().setCount(7).build());
                      reply.onCompleted();
                    }
                  }
                })
            .build()
            .start();
    ManagedChannel channel =
        NettyChannelBuilder.forAddress("127.0.0.1", server.getPort()).usePlaintext().build();
    try {
      return EtcdMembers.call(
          new EtcdMembers.Member(new HostPort("127.0.0.1", server.getPort()), channel),
          KVGrpc.getRangeMethod(),
          RangeRequest.getDefaultInstance());
    } finally {
      channel.shutdownNow();
      server.shutdownNow();
    }
  }
}
