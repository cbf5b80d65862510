package io.kamaji.datastore.sql;

import io.kamaji.datastore.ClusterId;
import io.kamaji.datastore.SchemaState;
import io.kamaji.datastore.StoredKey;
import io.kamaji.value.StoreNames;
import java.sql.SQLException;
import java.util.Optional;

/** Reads the {@link SchemaState} of a claimed database. */
record SqlState(SqlAccounts accounts, KineTable table, StoreNames names) {
  /** The value of a live key, if it is below 4 MiB. No API server stores a larger one. */
  private static final String LIVE_VALUE =
      """
      SELECT value FROM kine WHERE id = (SELECT MAX(id) FROM kine WHERE name = ?)
      AND deleted = 0 AND OCTET_LENGTH(value) < 4194304
      """;

  SchemaState read(String password) throws SQLException {
    try (SqlSession admin = accounts.sessions().asAdmin()) {
      if (!accounts.hasDatabase(admin, names.schema())) {
        return new SchemaState(false, false, false, Optional.empty());
      }
      Optional<SqlSession> own =
          password.isEmpty() ? Optional.empty() : accounts.asTenant(names, password);
      boolean lockedOut = own.isEmpty() && accounts.isLockedOut(admin, names);
      try (SqlSession session = own.isPresent() ? own.get() : table.open(names)) {
        if (!table.exists(session)) {
          return new SchemaState(false, lockedOut, false, Optional.empty());
        }
        return new SchemaState(
            accounts.isFenced(admin, session, names),
            lockedOut,
            KineRows.holdsData(session),
            session.first(
                row -> ClusterId.of(KineRows.value(row, 1)),
                LIVE_VALUE,
                StoredKey.PREFIX + ClusterId.KEY));
      }
    }
  }
}
