package io.kamaji.datastore.etcd;

import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.AlarmRequest;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.MaintenanceGrpc;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RangeResponse;
import io.etcd.jetcd.api.StatusRequest;
import io.etcd.jetcd.api.StatusResponse;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCalls;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreException;
import io.kamaji.pki.Pem;
import io.kamaji.value.HostPort;
import io.kamaji.value.StoreFailure;
import io.netty.handler.codec.http2.Http2SecurityUtil;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SupportedCipherSuiteFilter;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** Calls etcd, with a deadline, moving on to the next member when one does not answer. */
final class EtcdMembers implements AutoCloseable {
  static final String TOO_LARGE = "exceeds maximum size";

  static final String REQUEST_TOO_LARGE = "request is too large";
  private static final String CONNECTION_LOST = "cannot be reached or closed the connection";
  private static final int DEADLINE_SECONDS = 5;

  /** Each change of a user or role can fail one attempt, and each new tenant makes four changes. */
  private static final int STALE_AUTH_ATTEMPTS = 400;

  static final RangeRequest HEALTH_READ =
      RangeRequest.newBuilder().setKey(ByteString.copyFromUtf8("kamaji/health")).build();

  record Member(HostPort address, ManagedChannel channel) {
    StatusResponse status() {
      return call(this, MaintenanceGrpc.getStatusMethod(), StatusRequest.getDefaultInstance());
    }

    /** A linearizable read, which needs this member's database and a quorum. */
    void read() {
      call(this, KVGrpc.getRangeMethod(), HEALTH_READ);
    }

    /** Starts a call, whose result is empty if it fails. */
    <Q, A> CompletableFuture<Optional<A>> tryCall(
        MethodDescriptor<Q, A> method, Q request, int deadlineSeconds) {
      CallOptions options =
          CallOptions.DEFAULT.withDeadlineAfter(deadlineSeconds, TimeUnit.SECONDS);
      ListenableFuture<A> call =
          ClientCalls.futureUnaryCall(channel.newCall(method, options), request);
      return CompletableFuture.supplyAsync(
              () -> Futures.getUnchecked(call), task -> call.addListener(task, Runnable::run))
          .handle((answer, failure) -> Optional.ofNullable(answer));
    }
  }

  /** A member answered with an error, so another would say the same. */
  static final class Refusal extends RuntimeException {
    Refusal(String answer) {
      super(answer);
    }

    boolean says(String text) {
      return String.valueOf(getMessage()).contains(text);
    }
  }

  private final List<Member> members;
  private final EtcdClusterIds clusters;
  private final String user;
  private volatile int preferred;

  EtcdMembers(StoreAccess access, StoreAccess.Client client) {
    user = client.credential().commonName();
    SslContext tls = tls(access, client);
    members = access.endpoints().stream().map(address -> member(address, tls)).toList();
    clusters = new EtcdClusterIds(members);
  }

  private static Member member(HostPort address, SslContext tls) {
    return new Member(
        address,
        NettyChannelBuilder.forAddress(address.host(), address.port())
            .sslContext(tls)
            .maxInboundMessageSize(EtcdScan.LARGEST_REPLY)
            .directExecutor()
            .build());
  }

  List<Member> all() {
    return members;
  }

  /** Throws if the member does not answer. Later calls are refused if it is another cluster's. */
  StatusResponse status(Member member) {
    return clusters.status(member);
  }

  Stream<String> alarms() {
    return call(MaintenanceGrpc.getAlarmMethod(), AlarmRequest.getDefaultInstance())
        .getAlarmsList()
        .stream()
        .map(alarm -> alarm.getAlarm().name());
  }

  <Q, A> A call(MethodDescriptor<Q, A> method, Q request) {
    int first = preferred;
    Set<String> faults = new TreeSet<>();
    for (int tried = 0; tried < members.size(); tried++) {
      int index = (first + tried) % members.size();
      try {
        clusters.identify(members.get(index));
        clusters.requireOneCluster();
        A answer = call(members.get(index), method, request);
        preferred = index;
        return answer;
      } catch (StoreException e) {
        // Endpoints of different clusters are the graver fault, and forbid trying the next member.
        clusters.requireOneCluster();
        faults.add(e.getMessage());
        preferred = (index + 1) % members.size();
      }
    }
    throw new StoreException(String.join("; ", faults));
  }

  /** Like {@link #call}, for work that takes long. It is not tried again on another member. */
  <Q, A> void callSlowly(Member member, MethodDescriptor<Q, A> method, Q request, Duration limit) {
    clusters.identify(member);
    clusters.requireOneCluster();
    try {
      ClientCalls.blockingUnaryCall(
          member.channel(),
          method,
          CallOptions.DEFAULT.withDeadlineAfter(limit.toSeconds(), TimeUnit.SECONDS),
          request);
    } catch (StatusRuntimeException e) {
      throw new Refusal(requireNonNullElse(e.getStatus().getDescription(), "no answer"));
    }
  }

  /** The member that answered last. */
  Member preferred() {
    return members.get(preferred);
  }

  RangeResponse range(RangeRequest.Builder request) {
    return call(KVGrpc.getRangeMethod(), request.build());
  }

  Optional<KeyValue> first(RangeRequest.Builder request) {
    return range(request).getKvsList().stream().findFirst();
  }

  /** Like {@link #call}, but empty when etcd's error holds the expected words. */
  <Q, A> Optional<A> callUnless(String expected, MethodDescriptor<Q, A> method, Q request) {
    try {
      return Optional.of(call(method, request));
    } catch (Refusal e) {
      if (e.says(expected)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  static <Q, A> A call(Member member, MethodDescriptor<Q, A> method, Q request) {
    for (int attempt = 1; ; attempt++) {
      try {
        return ClientCalls.blockingUnaryCall(
            member.channel(),
            method,
            CallOptions.DEFAULT.withDeadlineAfter(DEADLINE_SECONDS, TimeUnit.SECONDS),
            request);
      } catch (StatusRuntimeException e) {
        Status status = e.getStatus();
        String answer = requireNonNullElse(status.getDescription(), "");
        // Beyond etcd's own limit on a request, gRPC has another.
        if (answer.contains("message larger than max")) {
          throw new Refusal(REQUEST_TOO_LARGE);
        }
        if (answer.contains(TOO_LARGE)) {
          throw new Refusal(TOO_LARGE);
        }
        if (!answer.startsWith("etcdserver:")
            && !answer.startsWith("auth:")
            && status.getCode() != Status.Code.UNIMPLEMENTED) {
          // Drops a dead connection, the cached address, and a backoff that grows to minutes.
          member.channel().enterIdle();
          String fault = describe(e);
          // A lost reply must not end a migration, and every request here can be repeated.
          if (fault.equals(CONNECTION_LOST) && attempt == 1) {
            continue;
          }
          throw new StoreException(member.address() + " " + fault);
        }
        if (status.getCode() == Status.Code.UNAVAILABLE
            || status.getCode() == Status.Code.DEADLINE_EXCEEDED
            || answer.endsWith("not supported for learner")) {
          throw new StoreException(member.address() + " answers \"" + answer + "\"");
        }
        // Any change of a user or role fails the requests in flight, even root's.
        if (!answer.endsWith("is old") || attempt == STALE_AUTH_ATTEMPTS) {
          throw new Refusal(answer);
        }
      }
    }
  }

  /**
   * Makes the same request many times at once, so that etcd syncs its log once for all. Failures
   * are not reported.
   */
  <Q, A> void repeat(MethodDescriptor<Q, A> method, Q request, int times) {
    Member member = members.get(preferred);
    clusters.requireOneCluster();
    Stream.generate(() -> member.tryCall(method, request, DEADLINE_SECONDS))
        .limit(times)
        .toList()
        .forEach(CompletableFuture::join);
  }

  /** Runs calls to etcd, and turns a {@link Refusal} into a {@link StoreException}. */
  <T> T reporting(Supplier<T> work) {
    try {
      return work.get();
    } catch (Refusal e) {
      String answer = "etcd answers \"" + e.getMessage() + "\"";
      if (e.says("permission denied") || e.says("user name")) {
        throw new StoreException(
            StoreFailure.LoginRefused,
            "%s; the client certificate's name, \"%s\", must be a user with the role root"
                .formatted(answer, user));
      }
      throw new StoreException(answer);
    }
  }

  void run(Runnable work) {
    reporting(
        () -> {
          work.run();
          return true;
        });
  }

  @Override
  public void close() {
    members.forEach(member -> member.channel().shutdown());
  }

  // The library's own text holds ports and timings, which would keep status from coming to rest.
  private static String describe(StatusRuntimeException error) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof UnknownHostException) {
        return "has a name that does not resolve";
      }
      if (cause instanceof ConnectException) {
        return "does not accept connections";
      }
      if (cause instanceof SSLException) {
        return "fails the TLS handshake (" + cause.getMessage() + ")";
      }
    }
    return error.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED
        ? "did not answer within " + DEADLINE_SECONDS + " s"
        : CONNECTION_LOST;
  }

  private static SslContext tls(StoreAccess access, StoreAccess.Client client) {
    try {
      return GrpcSslContexts.forClient()
          // etcd picks the client's first cipher, and AES is slow in a portable native image.
          .ciphers(
              Http2SecurityUtil.CIPHERS.stream()
                  .sorted(Comparator.comparing(name -> !name.contains("CHACHA20")))
                  .toList(),
              SupportedCipherSuiteFilter.INSTANCE)
          .trustManager(Pem.certificates(access.tls().orElseThrow().trusted()))
          .keyManager(client.credential().key(), client.certificates())
          .build();
    } catch (SSLException e) {
      throw new StoreException("the client certificate cannot be used for TLS: " + e.getMessage());
    }
  }
}
