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

/** Signs in to PostgreSQL: as the administrator, as a tenant, or as a tenant's proxy role. */
final class PostgresSessions implements SqlSessions {
  /** No such database, no right to connect. */
  private static final Set<String> ACCESS_DENIED = Set.of("3D000", "42501");

  private final SqlEndpoint endpoint;
  private final String proxyPassword = UUID.randomUUID().toString();
  private final Set<String> proxiesWithPassword = ConcurrentHashMap.newKeySet();

  PostgresSessions(SqlEndpoint endpoint) {
    this.endpoint = endpoint;
  }

  @Override
  public SqlSession asAdmin() throws SQLException {
    return asAdmin("postgres", "pg_catalog");
  }

  @Override
  public SqlSession asAdminInClaims() throws SQLException {
    return asAdmin(SqlAccounts.CLAIMS_DATABASE, "public");
  }

  /** The search path is fixed, since a tenant can put its own functions in a schema. */
  SqlSession asAdmin(String database, String searchPath) throws SQLException {
    SqlSession session = connect(endpoint.admin(), database);
    return session.startingWith(() -> session.execute("SET search_path = " + searchPath));
  }

  /**
   * Signs in as a proxy role, which has the tenant's rights and no others. The administrator with
   * SET ROLE would not be safe: a tenant can make any use of its table run code that resets the
   * role.
   */
  SqlSession asProxyRole(StoreNames names) throws SQLException {
    Login proxy = new Login(proxyRoleOf(names), proxyPassword);
    Optional<SqlSession> known =
        proxiesWithPassword.contains(proxy.user())
            ? tryConnect(proxy, names.schema())
            : Optional.empty();
    SqlSession session = known.isPresent() ? known.get() : enableProxyRole(proxy, names);
    // A newly filled table has no statistics, and the planner would scan all of it for each page.
    return session.startingWith(
        () ->
            session.execute(
                "SET ROLE "
                    + quoted(names.user())
                    + "; SET row_security = off; SET enable_seqscan = off; SET enable_bitmapscan ="
                    + " off; SET enable_hashagg = off; SET enable_hashjoin = off; SET"
                    + " enable_mergejoin = off; SET jit = off"));
  }

  synchronized void lockOutProxyRole(SqlSession admin, StoreNames names) throws SQLException {
    String proxy = proxyRoleOf(names);
    proxiesWithPassword.remove(proxy);
    if (hasRole(admin, proxy)) {
      lockOut(admin, proxy);
    }
  }

  @Override
  public boolean isAccessDenied(SQLException failure) {
    return SqlEndpoint.isLoginRefusal(failure)
        || ACCESS_DENIED.contains(String.valueOf(failure.getSQLState()));
  }

  @Override
  public SqlSession connect(Login login, String database) throws SQLException {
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

  /** Makes the administrator a member of the role, which it needs unless it is a superuser. */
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

  static String proxyRoleOf(StoreNames names) {
    return SqlAccounts.CLAIMS_DATABASE + "_" + Digests.sha256(names.user()).substring(0, 32);
  }

  static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private synchronized SqlSession enableProxyRole(Login proxy, StoreNames names)
      throws SQLException {
    try (SqlSession admin = asAdmin()) {
      if (!isPlainOwner(admin, names)) {
        throw new StoreException(
            "database \"%s\" is missing, or user \"%s\" is not its owner or has more rights than a tenant's"
                .formatted(names.schema(), names.user()));
      }
      admin.execute(
          hasRole(admin, proxy.user())
              ? "ALTER ROLE " + quoted(proxy.user()) + " LOGIN"
              : "CREATE ROLE " + quoted(proxy.user()) + " LOGIN IN ROLE " + quoted(names.user()));
      setPassword(admin, proxy);
    }
    proxiesWithPassword.add(proxy.user());
    return connect(proxy, names.schema());
  }
}
