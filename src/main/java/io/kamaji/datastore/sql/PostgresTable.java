package io.kamaji.datastore.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kamaji.datastore.StoreException;
import io.kamaji.value.StoreNames;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** kine's table on PostgreSQL, where a change of rights reaches open sessions at once. */
record PostgresTable(PostgresSessions sessions) implements KineTable {
  private static final String LOCK_TIMED_OUT = "55P03";
  private static final String WRITES = "INSERT, UPDATE, DELETE, TRUNCATE";

  /** An index entry holds about 2,700 bytes. */
  private static final int LONGEST_KEY = 2600;

  private static final String DEFINITION =
      """
      CREATE TABLE kine (id bigserial PRIMARY KEY, name text COLLATE "C", created integer, deleted integer,
        create_revision bigint, prev_revision bigint, lease integer, value bytea, old_value bytea);
      CREATE INDEX kine_name_index ON kine (name);
      CREATE INDEX kine_name_id_index ON kine (name, id);
      CREATE INDEX kine_id_deleted_index ON kine (id, deleted);
      CREATE INDEX kine_prev_revision_index ON kine (prev_revision);
      CREATE UNIQUE INDEX kine_name_prev_revision_uindex ON kine (name, prev_revision);
      CREATE INDEX kine_list_query_index ON kine (name, id DESC, deleted)
      """;

  @Override
  public SqlSession open(StoreNames names) throws SQLException {
    return sessions.asProxyRole(names);
  }

  @Override
  public boolean exists(SqlSession session) throws SQLException {
    List<String> kinds =
        session.texts("SELECT relkind FROM pg_class WHERE oid = to_regclass('kine')");
    if (!kinds.stream().allMatch("r"::equals)) {
      throw new StoreException("kine, in the tenant's database, is not an ordinary table");
    }
    return !kinds.isEmpty();
  }

  @Override
  public void create(SqlSession session) throws SQLException {
    if (!exists(session)) {
      session.inTransaction(() -> session.execute(DEFINITION));
    }
  }

  @Override
  public void widen(SqlSession session) throws SQLException {
    if (session.finds(
        "SELECT 1 FROM pg_attribute WHERE attrelid = to_regclass('kine') AND attname = 'id' AND"
            + " atttypid = 'integer'::regtype")) {
      session.inTransaction(
          () -> {
            session.execute(
                "ALTER TABLE kine ALTER id TYPE bigint, ALTER create_revision TYPE bigint, ALTER"
                    + " prev_revision TYPE bigint");
            session.execute("ALTER SEQUENCE " + sequence(session) + " AS bigint");
          });
    }
  }

  @Override
  public String stage(SqlSession session) throws SQLException {
    session.execute("START TRANSACTION");
    session.execute("DROP TABLE IF EXISTS kine CASCADE");
    session.execute(DEFINITION);
    return "kine";
  }

  @Override
  public void swap(SqlSession session, long lastId) throws SQLException {
    continueAfter(session, lastId);
    session.execute("COMMIT");
  }

  /** Unlike setval, ALTER SEQUENCE is rolled back with its transaction. */
  @Override
  public void continueAfter(SqlSession session, long id) throws SQLException {
    session.execute("ALTER SEQUENCE " + sequence(session) + " RESTART WITH " + (id + 1));
  }

  @Override
  public void fence(StoreNames names) throws SQLException {
    try {
      revokeWrites(names);
    } catch (SQLException e) {
      if (!LOCK_TIMED_OUT.equals(e.getSQLState())) {
        throw e;
      }
      // A kine whose node was lost has left its transaction open.
      try (SqlSession admin = sessions.asAdmin()) {
        PostgresSessions.endSessions(admin, names.user());
      }
      revokeWrites(names);
    }
  }

  @Override
  public void unfence(SqlSession tenant) throws SQLException {
    if (!mayWrite(tenant)) {
      tenant.execute("GRANT " + WRITES + " ON kine TO CURRENT_USER");
    }
  }

  @Override
  public boolean isRefusal(SQLException failure) {
    return Set.of("42501", "25006").contains(String.valueOf(failure.getSQLState()));
  }

  @Override
  public Optional<String> objectionTo(String key) {
    return key.indexOf(0) >= 0 || key.getBytes(UTF_8).length > LONGEST_KEY
        ? Optional.of(
            "on PostgreSQL a key has at most " + LONGEST_KEY + " bytes, none of them zero")
        : Optional.empty();
  }

  private static String sequence(SqlSession session) throws SQLException {
    return session
        .texts("SELECT COALESCE(pg_get_serial_sequence('kine', 'id'), 'kine_id_seq')")
        .get(0);
  }

  /** Revokes the writes but leaves the user as owner, which kine needs in order to start. */
  private void revokeWrites(StoreNames names) throws SQLException {
    try (SqlSession session = open(names)) {
      create(session);
      if (mayWrite(session)) {
        session.inTransaction(
            () -> {
              // Waits for the writes in flight. Those behind it find their rights gone.
              session.execute("LOCK TABLE kine IN SHARE MODE");
              session.execute("REVOKE " + WRITES + " ON kine FROM CURRENT_USER, PUBLIC");
            });
      }
      if (mayWrite(session)) {
        throw new StoreException(
            "user \"" + names.user() + "\" may write through a grant that is not the operator's");
      }
    }
  }

  static boolean mayWrite(SqlSession session) throws SQLException {
    return session.finds("SELECT 1 WHERE has_table_privilege('kine', 'INSERT')");
  }
}
