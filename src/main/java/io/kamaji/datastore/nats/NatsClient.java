package io.kamaji.datastore.nats;

import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoreTls;
import io.kamaji.value.HostPort;
import io.kamaji.value.StoreFailure;
import io.nats.client.AuthenticationException;
import io.nats.client.Connection;
import io.nats.client.ErrorListener;
import io.nats.client.JetStreamApiException;
import io.nats.client.Nats;
import io.nats.client.Options;
import io.nats.client.api.AccountStatistics;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** One connection, to the first endpoint that answers, made when it is needed. */
final class NatsClient implements AutoCloseable {
  static final Duration DEADLINE = Duration.ofSeconds(5);

  private static final int NO_LEADER = 10008;
  private static final String REFUSES_LOGIN = " refuses the login";

  interface Call<T> {
    T on(Connection connection) throws IOException, JetStreamApiException, InterruptedException;
  }

  /** JetStream's numbers for the errors that callers expect. */
  enum ErrorCode {
    NO_MESSAGE(10037),
    TOO_LARGE(10054),
    NO_STREAM(10059),
    CHANGED_MEANWHILE(10071);

    private final int code;

    ErrorCode(int code) {
      this.code = code;
    }
  }

  private final StoreAccess access;
  private @Nullable Connection shared;
  private volatile boolean closed;

  NatsClient(StoreAccess access) {
    this.access = access;
  }

  <T> T call(Call<T> call) {
    return callUnless(call).orElseThrow();
  }

  /** Empty when JetStream gives one of the expected errors, or the call gives null. */
  <T> Optional<T> callUnless(Call<T> call, ErrorCode... expected) {
    Connection connection = connection();
    try {
      return Optional.ofNullable(call.on(connection));
    } catch (JetStreamApiException e) {
      if (Stream.of(expected).anyMatch(answer -> answer.code == e.getApiErrorCode())) {
        return Optional.empty();
      }
      if (e.getApiErrorCode() == NO_LEADER) {
        throw new StoreException(
            StoreFailure.NoQuorum,
            "JetStream has lost its quorum and has no leader; bring a majority of its servers"
                + " back");
      }
      throw new StoreException("NATS answers \"" + e.getErrorDescription() + "\"");
    } catch (IOException | IllegalStateException e) {
      // The next call may find another endpoint.
      disconnect(connection);
      throw new StoreException(
          "JetStream did not answer within "
              + DEADLINE.toSeconds()
              + " s; it must be enabled for the account, and open to the user");
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  AccountStatistics account() {
    return call(connection -> NatsBucket.streams(connection).getAccountStatistics());
  }

  /** One sentence for each endpoint that refuses us, if there are several endpoints. */
  List<String> faults() {
    List<String> faults = new ArrayList<>();
    if (access.endpoints().size() > 1) {
      for (HostPort endpoint : access.endpoints()) {
        dial(endpoint, faults).ifPresent(NatsClient::disconnect);
      }
    }
    return faults;
  }

  @Override
  public void close() {
    closed = true;
    synchronized (this) {
      Optional.ofNullable(shared).ifPresent(NatsClient::disconnect);
    }
  }

  private synchronized Connection connection() {
    if (shared != null && shared.getStatus() == Connection.Status.CONNECTED) {
      return shared;
    }
    List<String> faults = new ArrayList<>();
    for (HostPort endpoint : access.endpoints()) {
      if (closed) {
        throw new StoreException("the connection was closed, since the DataStore has changed");
      }
      Optional<Connection> made = dial(endpoint, faults);
      if (made.isPresent()) {
        shared = made.get();
        return shared;
      }
    }
    throw new StoreException(
        faults.stream().anyMatch(fault -> fault.endsWith(REFUSES_LOGIN))
            ? StoreFailure.LoginRefused
            : StoreFailure.Unreachable,
        String.join("; ", faults));
  }

  private Optional<Connection> dial(HostPort endpoint, List<String> faults) {
    // The library throws one exception for every cause, and gives the real one to a listener.
    List<Exception> causes = new CopyOnWriteArrayList<>();
    Options.Builder options =
        new Options.Builder()
            .server("nats://" + endpoint)
            .connectionName("kamaji")
            .connectionTimeout(DEADLINE)
            .socketWriteTimeout(DEADLINE.multipliedBy(2))
            .noReconnect()
            .ignoreDiscoveredServers()
            // The one mode that dials directly and keeps the name for TLS.
            .hostnameResolveMode(Options.HostnameResolveMode.HappyEyeballs)
            .dataPortType(VerifiedPort.class.getName())
            .errorListener(
                new ErrorListener() {
                  @Override
                  public void exceptionOccurred(Connection connection, Exception cause) {
                    causes.add(cause);
                  }
                });
    access.login().ifPresent(login -> options.userInfo(login.user(), login.password()));
    access.tls().map(StoreTls::context).ifPresent(options::sslContext);
    try {
      return Optional.of(Nats.connect(options.build()));
    } catch (AuthenticationException e) {
      faults.add(endpoint + REFUSES_LOGIN);
    } catch (IOException e) {
      faults.add(endpoint + " " + describe(causes.isEmpty() ? e : causes.get(0)));
    } catch (InterruptedException e) {
      throw interrupted();
    }
    return Optional.empty();
  }

  private static String describe(Exception error) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      String text = String.valueOf(cause.getMessage());
      if (cause instanceof UnknownHostException) {
        return "has a name that does not resolve";
      }
      if (cause instanceof SSLException) {
        return "fails the TLS handshake (" + text + ")";
      }
      if (cause instanceof TimeoutException || cause instanceof SocketTimeoutException) {
        return "did not answer within " + DEADLINE.toSeconds() + " s";
      }
      if (text.startsWith("SSL required")) {
        return "requires TLS, and spec.tlsConfig is missing";
      }
      if (text.startsWith("SSL connection wanted")) {
        return "does not offer TLS";
      }
    }
    return "cannot be reached or closed the connection";
  }

  private static void disconnect(Connection connection) {
    try {
      connection.close();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static StoreException interrupted() {
    Thread.currentThread().interrupt();
    return new StoreException("the request was interrupted");
  }
}
