package io.kamaji.datastore.sql;

import static java.util.Objects.requireNonNullElse;

import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoreTls;
import io.kamaji.value.HostPort;
import io.kamaji.value.Login;
import io.kamaji.value.StoreFailure;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;

/** Dials a server. A connection lasts for one call, so an idle DataStore holds none. */
final class SqlEndpoint {
  static final int CONNECT_SECONDS = 5;
  private static final int LONGEST_MESSAGE = 400;

  /** PgBouncer has this one code for all errors, so only the message can show a refused login. */
  private static final String ANY_FROM_PGBOUNCER = "08P01";

  private static final Pattern PGBOUNCER_REFUSALS =
      Pattern.compile("authentication failed|login rejected|no such user");

  private final HostPort address;
  private final Login admin;
  private final Optional<SSLContext> tls;
  private final boolean verifiesCaOnly;

  SqlEndpoint(StoreAccess access) {
    address = access.endpoints().get(0);
    admin = access.login().orElseGet(() -> new Login(access.clientName().orElseThrow(), ""));
    tls = access.tls().map(StoreTls::context);
    verifiesCaOnly = access.tls().filter(StoreAccess.Tls::verifiesCaOnly).isPresent();
  }

  HostPort address() {
    return address;
  }

  Login admin() {
    return admin;
  }

  /** The TLS mode, under the name that both JDBC drivers give it. */
  String sslMode() {
    if (tls.isEmpty()) {
      return "disable";
    }
    return verifiesCaOnly ? "verify-ca" : "verify-full";
  }

  SqlSession open(java.sql.Driver driver, String url, Login login, Map<String, String> settings)
      throws SQLException {
    Properties properties = new Properties();
    properties.putAll(settings);
    properties.setProperty("user", login.user());
    properties.setProperty("password", login.password());
    SqlSession.Work<Connection> connect = () -> driver.connect(url, properties);
    return new SqlSession(tls.isPresent() ? SqlTls.using(tls.get(), connect) : connect.run());
  }

  /** Runs the work, and turns an SQL failure into a {@link StoreException}. */
  <T> T call(SqlSession.Work<T> work) {
    try {
      return work.run();
    } catch (SQLException e) {
      throw new StoreException(
          isLoginRefusal(e) ? StoreFailure.LoginRefused : StoreFailure.Unreachable,
          address + ": " + describe(e));
    }
  }

  /** Like {@link #call}, in a session that is opened for the work and closed after it. */
  <T> T callIn(SqlSession.Work<SqlSession> open, SqlSession.Query<T> work) {
    return call(
        () -> {
          try (SqlSession session = open.run()) {
            return work.on(session);
          }
        });
  }

  void run(SqlSession.Step step) {
    call(
        () -> {
          step.run();
          return true;
        });
  }

  /** Whether the server has judged the login, and has not merely failed or been busy. */
  static boolean isLoginRefusal(SQLException failure) {
    String state = String.valueOf(failure.getSQLState());
    return state.startsWith("28")
        || (state.equals(ANY_FROM_PGBOUNCER)
            && PGBOUNCER_REFUSALS.matcher(describe(failure)).find());
  }

  /** The failure without connection numbers, so that status does not change with every retry. */
  static String describe(SQLException failure) {
    String message =
        String.valueOf(failure.getMessage())
            .lines()
            .findFirst()
            .orElse("")
            .replaceAll("\\(conn=-?[0-9]+\\) ", "");
    if (failure.getCause() instanceof IOException cause
        && !message.contains(String.valueOf(cause.getMessage()))) {
      message += " (" + requireNonNullElse(cause.getMessage(), inWords(cause)) + ")";
    }
    return message.substring(0, Math.min(message.length(), LONGEST_MESSAGE));
  }

  private static String inWords(IOException fault) {
    if (fault instanceof EOFException) {
      return "the server closed the connection";
    }
    return fault instanceof SocketTimeoutException ? "no answer in time" : "the connection failed";
  }
}
