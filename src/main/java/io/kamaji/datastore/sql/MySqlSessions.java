package io.kamaji.datastore.sql;

import io.kamaji.value.Login;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Signs in to MySQL or MariaDB, and ends the sessions of others. */
record MySqlSessions(SqlEndpoint endpoint) implements SqlSessions {
  /** No right to the database, wrong password, no such database, and each server's "locked". */
  private static final Set<Integer> ACCESS_DENIED = Set.of(1044, 1045, 1049, 1698, 3118, 4151);

  private static final int NO_SUCH_SESSION = 1094;
  private static final int MAY_NOT_KILL = 1095;

  @Override
  public SqlSession asAdmin() throws SQLException {
    return asAdmin("");
  }

  @Override
  public SqlSession asAdminInClaims() throws SQLException {
    return asAdmin(SqlAccounts.CLAIMS_DATABASE);
  }

  SqlSession asAdmin(String database) throws SQLException {
    return connect(endpoint.admin(), database);
  }

  @Override
  public boolean isAccessDenied(SQLException failure) {
    return ACCESS_DENIED.contains(failure.getErrorCode());
  }

  /**
   * @param database empty for none
   */
  @Override
  public SqlSession connect(Login login, String database) throws SQLException {
    SqlSession session =
        endpoint.open(
            new org.mariadb.jdbc.Driver(),
            "jdbc:mariadb://" + endpoint.address() + "/",
            login,
            Map.of(
                "database",
                database,
                "connectTimeout",
                Integer.toString(SqlEndpoint.CONNECT_SECONDS * 1000),
                "sslMode",
                endpoint.sslMode(),
                "tlsSocketType",
                SqlTls.MARIADB_TYPE,
                // MySQL's default login needs the server's key when there is no TLS.
                "allowPublicKeyRetrieval",
                "true",
                "allowLocalInfile",
                "false",
                "permitRedirect",
                "false"));
    return session.startingWith(
        () ->
            session.execute(
                "SET SESSION lock_wait_timeout = 10, innodb_lock_wait_timeout = 10, autocommit ="
                    + " 1"));
  }

  /** Ends the user's sessions, since each keeps the database rights that it started with. */
  static void endSessions(SqlSession admin, String user) throws SQLException {
    // This fails without the right PROCESS. The process list would silently hide the sessions.
    admin.execute("SHOW ENGINE INNODB STATUS");
    List<Long> open = sessionsOf(admin, user);
    for (long id : open) {
      try {
        kill(admin, id);
      } catch (SQLException e) {
        if (e.getErrorCode() != NO_SUCH_SESSION) {
          throw e;
        }
      }
    }
    SqlSession.untilNone(
        "sessions of user \"" + user + "\"",
        () -> !Collections.disjoint(open, sessionsOf(admin, user)));
  }

  static String quoted(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  /** RDS and Azure deny KILL to their administrators, and offer a procedure instead. */
  private static void kill(SqlSession admin, long id) throws SQLException {
    try {
      admin.execute("KILL CONNECTION " + id);
    } catch (SQLException e) {
      if (e.getErrorCode() != MAY_NOT_KILL) {
        throw e;
      }
      Optional<String> procedure =
          admin.firstText(
              "SELECT routine_name FROM information_schema.routines WHERE routine_schema ="
                  + " 'mysql' AND routine_name IN ('rds_kill', 'az_kill')");
      if (procedure.isEmpty()) {
        throw new SQLException(
            "the administrator may not end other users' sessions; grant it"
                + " CONNECTION_ADMIN, or on MariaDB CONNECTION ADMIN");
      }
      admin.execute("CALL mysql." + quoted(procedure.get()) + "(?)", id);
    }
  }

  private static List<Long> sessionsOf(SqlSession admin, String user) throws SQLException {
    return admin.rows(
        row -> row.getLong(1),
        "SELECT id FROM information_schema.processlist WHERE CAST(user AS BINARY) = ?",
        user);
  }
}
