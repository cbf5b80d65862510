package io.kamaji.datastore.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kamaji.datastore.StoreException;
import io.kamaji.pki.Digests;
import io.kamaji.value.Login;
import io.kamaji.value.StoreNames;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.postgresql.PGConnection;

/** Signs in to PostgreSQL: as the administrator, as a tenant, or as a tenant's deputy. */
final class PostgresSessions {
  /** No such database, no right to connect. */
  private static final Set<String> TURNED_AWAY = Set.of("3D000", "42501");

  private final SqlEndpoint endpoint;
  private final String deputyPassword = UUID.randomUUID().toString();
  private final Set<String> deputiesWithPassword = ConcurrentHashMap.newKeySet();

  PostgresSessions(SqlEndpoint endpoint) {
    this.endpoint = endpoint;
  }

  SqlSession asAdmin() throws SQLException {
    return asAdmin("postgres", "pg_catalog");
  }

  /** Others can put functions and operators in a schema of theirs, so none of those is searched. */
  SqlSession asAdmin(String database, String searchPath) throws SQLException {
    SqlSession session = connect(endpoint.admin(), database);
    return session.startingWith(() -> session.execute("SET search_path = " + searchPath));
  }

  /**
   * The tenant owns its table, and can make any use of it run its own code. That could undo a SET
   * ROLE, so the operator signs in as a role that has the tenant's rights and no others.
   */
  SqlSession asDeputy(StoreNames names) throws SQLException {
    Login deputy = new Login(deputyOf(names), deputyPassword);
    Optional<SqlSession> known =
        deputiesWithPassword.contains(deputy.user())
            ? tryConnect(deputy, names.schema())
            : Optional.empty();
    SqlSession session = known.isPresent() ? known.get() : appoint(deputy, names);
    // A table that was just filled has no statistics, and each page would then read all of it.
    return session.startingWith(
        () ->
            session.execute(
                "SET ROLE "
                    + quoted(names.user())
                    + "; SET row_security = off; SET enable_seqscan = off; SET enable_bitmapscan ="
                    + " off; SET enable_hashagg = off; SET enable_hashjoin = off; SET"
                    + " enable_mergejoin = off; SET jit = off"));
  }

  synchronized void dismissDeputy(SqlSession admin, StoreNames names) throws SQLException {
    String deputy = deputyOf(names);
    deputiesWithPassword.remove(deputy);
    if (hasRole(admin, deputy)) {
      lockOut(admin, deputy);
    }
  }

  Optional<SqlSession> tryConnect(Login login, String database) throws SQLException {
    try {
      return Optional.of(connect(login, database));
    } catch (SQLException e) {
      if (SqlEndpoint.isLoginRefusal(e) || TURNED_AWAY.contains(String.valueOf(e.getSQLState()))) {
        return Optional.empty();
      }
      throw e;
    }
  }

  SqlSession connect(Login login, String database) throws SQLException {
    String seconds = Integer.toString(SqlEndpoint.CONNECT_SECONDS);
    SqlSession session =
        endpoint.open(
            new org.postgresql.Driver(),
            "jdbc:postgresql://" + endpoint.address() + "/" + URLEncoder.encode(database, UTF_8),
            login,
            Map.of(
                "ApplicationName",
                "kamaji",
                "connectTimeout",
                seconds,
                "socketTimeout",
                seconds,
                "gssEncMode",
                "disable",
                "sslmode",
                endpoint.sslMode(),
                "sslfactory",
                SqlTls.ForPostgres.class.getName(),
                "maxResultBuffer",
                "40M",
                // A detail can quote a row, with a tenant's Secret in it.
                "logServerErrorDetail",
                "false"));
    return session.startingWith(
        () ->
            session.execute(
                "SET statement_timeout = '25s'; SET lock_timeout = '5s'; SET client_min_messages ="
                    + " error"));
  }

  /** Only a hash is sent, so neither the server's log nor an error can show the password. */
  static void setPassword(SqlSession admin, Login login) throws SQLException {
    admin.timed(
        () -> {
          admin
              .unwrap(PGConnection.class)
              .alterUserPassword(login.user(), login.password().toCharArray(), null);
          return true;
        });
  }

  /** Unless it is a superuser, the administrator acts for a role only as a member of it. */
  static void join(SqlSession admin, String role) throws SQLException {
    if (!admin.finds(
        "SELECT 1 FROM pg_roles WHERE rolname = ? AND pg_has_role(oid, 'USAGE')", role)) {
      admin.execute("GRANT " + quoted(role) + " TO CURRENT_USER");
    }
  }

  static void lockOut(SqlSession admin, String role) throws SQLException {
    join(admin, role);
    admin.execute("ALTER ROLE " + quoted(role) + " NOLOGIN PASSWORD NULL");
    endSessions(admin, role);
  }

  static void endSessions(SqlSession admin, String role) throws SQLException {
    SqlSession.untilNone(
        "sessions of user \"" + role + "\"",
        () ->
            admin.finds(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = ?", role));
  }

  static boolean hasRole(SqlSession admin, String role) throws SQLException {
    return admin.finds("SELECT 1 FROM pg_roles WHERE rolname = ?", role);
  }

  /** Whether the user owns the database, and has no power over the server. */
  static boolean isPlainOwner(SqlSession admin, StoreNames names) throws SQLException {
    return admin.finds(
        """
        SELECT 1 FROM pg_roles r JOIN pg_database d ON d.datdba = r.oid WHERE rolname = ? AND datname = ?
        AND NOT (rolsuper OR rolcreaterole OR rolcreatedb OR rolreplication OR rolbypassrls)
        """,
        names.user(),
        names.schema());
  }

  static String deputyOf(StoreNames names) {
    return SqlAccounts.CLAIMS_DATABASE + "_" + Digests.sha256(names.user()).substring(0, 32);
  }

  static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private synchronized SqlSession appoint(Login deputy, StoreNames names) throws SQLException {
    try (SqlSession admin = asAdmin()) {
      if (!isPlainOwner(admin, names)) {
        throw new StoreException(
            "database \"%s\" is missing, or user \"%s\" is not its owner or has more rights than a tenant's"
                .formatted(names.schema(), names.user()));
      }
      admin.execute(
          hasRole(admin, deputy.user())
              ? "ALTER ROLE " + quoted(deputy.user()) + " LOGIN"
              : "CREATE ROLE " + quoted(deputy.user()) + " LOGIN IN ROLE " + quoted(names.user()));
      setPassword(admin, deputy);
    }
    deputiesWithPassword.add(deputy.user());
    return connect(deputy, names.schema());
  }
}
