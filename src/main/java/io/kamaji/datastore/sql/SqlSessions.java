package io.kamaji.datastore.sql;

import io.kamaji.value.Login;
import java.sql.SQLException;
import java.util.Optional;

/** Signs in to a server, in which PostgreSQL and MySQL differ. */
interface SqlSessions {
  /** An administrator's session outside every tenant's database. */
  SqlSession asAdmin() throws SQLException;

  /** An administrator's session in the database of the claims. */
  SqlSession asAdminInClaims() throws SQLException;

  SqlSession connect(Login login, String database) throws SQLException;

  boolean isAccessDenied(SQLException failure);

  /** Empty if the server refuses the login. */
  default Optional<SqlSession> tryConnect(Login login, String database) throws SQLException {
    try {
      return Optional.of(connect(login, database));
    } catch (SQLException e) {
      if (isAccessDenied(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
