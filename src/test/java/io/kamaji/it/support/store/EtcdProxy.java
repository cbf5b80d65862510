package io.kamaji.it.support.store;

import io.etcd.jetcd.api.TxnRequest;
import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.HandlerRegistry;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.TestHost;
import io.kamaji.pki.Credential;
import io.kamaji.value.HostPort;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Passes single calls on to etcd as the same user, and shows each write to a fault injector. */
public final class EtcdProxy implements AutoCloseable {
  private static final Pattern WRITE =
      Pattern.compile("Put|DeleteRange|LeaseGrant|(User|Role)(Add|Delete|Grant|Revoke).*");

  private static final MethodDescriptor.Marshaller<byte[]> BYTES =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(byte[] value) {
          return new ByteArrayInputStream(value);
        }

        @Override
        public byte[] parse(InputStream stream) {
          return TestHost.unchecked(stream::readAllBytes);
        }
      };

  public final HostPort address = TestHost.freeAddress();

  private final Map<String, ManagedChannel> channels = new ConcurrentHashMap<>();
  private final HostPort etcd;
  private final FaultInjector faults;
  private final Server server;

  public EtcdProxy(Etcd etcd, FaultInjector faults) {
    this.etcd = etcd.address;
    this.faults = faults;
    Credential own = Certificates.loopbackServer(Etcd.CA);
    SslContextBuilder tls =
        SslContextBuilder.forServer(own.key(), own.certificate())
            .trustManager(Etcd.CA.certificate())
            .clientAuth(ClientAuth.REQUIRE);
    server =
        TestHost.unchecked(
            () ->
                NettyServerBuilder.forAddress(
                        new InetSocketAddress(
                            InetAddress.getAllByName(address.host())[0], address.port()))
                    .sslContext(GrpcSslContexts.configure(tls).build())
                    .fallbackHandlerRegistry(new EveryMethod())
                    .build()
                    .start());
  }

  @Override
  public void close() {
    server.shutdownNow();
    channels.values().forEach(ManagedChannel::shutdownNow);
  }

  private final class EveryMethod extends HandlerRegistry {
    @Override
    public ServerMethodDefinition<byte[], byte[]> lookupMethod(String name, String authority) {
      return ServerMethodDefinition.create(
          MethodDescriptor.newBuilder(BYTES, BYTES)
              .setType(MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(name)
              .build(),
          (call, headers) ->
              ServerCalls.<byte[], byte[]>asyncUnaryCall(
                      (request, reply) -> forward(call, request, reply))
                  .startCall(call, headers));
    }
  }

  private void forward(
      ServerCall<byte[], byte[]> call, byte[] request, StreamObserver<byte[]> reply) {
    MethodDescriptor<byte[], byte[]> method = call.getMethodDescriptor();
    String user =
        TestHost.unchecked(
                call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION)::getPeerPrincipal)
            .getName()
            .replace("CN=", "");
    try {
      byte[] answer =
          ClientCalls.blockingUnaryCall(
              channels.computeIfAbsent(user, this::connect), method, CallOptions.DEFAULT, request);
      String name = method.getBareMethodName();
      if (isWrite(name, request) && faults.losesAnswerTo("etcd " + name)) {
        // What a client sees of a connection that closes.
        throw Status.UNAVAILABLE.withDescription("io exception").asRuntimeException();
      }
      reply.onNext(answer);
      reply.onCompleted();
    } catch (StatusRuntimeException e) {
      reply.onError(e.getStatus().asException());
    }
  }

  private static boolean isWrite(String method, byte[] request) {
    return method.equals("Txn")
        ? TestHost.unchecked(() -> TxnRequest.parseFrom(request)).getSuccessList().stream()
            .anyMatch(step -> !step.hasRequestRange())
        : WRITE.matcher(method).matches();
  }

  private ManagedChannel connect(String user) {
    Credential client = Certificates.client(Etcd.CA, user);
    return NettyChannelBuilder.forAddress(etcd.host(), etcd.port())
        .sslContext(
            TestHost.unchecked(
                GrpcSslContexts.forClient()
                        .trustManager(Etcd.CA.certificate())
                        .keyManager(client.key(), client.certificate())
                    ::build))
        .build();
  }
}
