package io.kamaji.datastore.sql;

import io.kamaji.datastore.StoreException;
import io.kamaji.value.StoreNames;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * kine's table on MySQL and MariaDB. The administrator can safely work on it: a tenant's trigger
 * runs with the tenant's rights, and {@link #exists} refuses a view in the table's place.
 */
record MySqlTable(MySqlSessions sessions) implements KineTable {
  private static final int LONGEST_KEY = 630;

  /** No right to the table, or to the database, and a read-only server. */
  private static final Set<Integer> REFUSALS = Set.of(1142, 1044, 1290);

  /** It must have all of kine's indexes, since kine adds none to a table that exists. */
  private static final String DEFINITION =
      """
       (id BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY, name VARCHAR(630) CHARACTER SET ascii,
        created INTEGER, deleted INTEGER, create_revision BIGINT UNSIGNED, prev_revision BIGINT UNSIGNED,
        lease INTEGER, value MEDIUMBLOB, old_value MEDIUMBLOB,
        INDEX kine_name_index (name), INDEX kine_name_id_index (name, id),
        INDEX kine_id_deleted_index (id, deleted), INDEX kine_prev_revision_index (prev_revision),
        UNIQUE INDEX kine_name_prev_revision_uindex (name, prev_revision)) ENGINE InnoDB
      """;

  @Override
  public SqlSession open(StoreNames names) throws SQLException {
    return sessions.asAdmin(names.schema());
  }

  /** Only InnoDB is accepted: other engines have no snapshots, or read other tables' rows. */
  @Override
  public boolean exists(SqlSession session) throws SQLException {
    List<String> engines =
        session.texts(
            "SELECT COALESCE(engine, '') FROM information_schema.tables WHERE table_schema ="
                + " DATABASE() AND table_name = 'kine'");
    if (!engines.stream().allMatch("InnoDB"::equals)) {
      throw new StoreException(
          "kine, in the tenant's database, is not an ordinary table of InnoDB's");
    }
    return !engines.isEmpty();
  }

  @Override
  public void create(SqlSession session) throws SQLException {
    if (!exists(session)) {
      session.execute("CREATE TABLE kine" + DEFINITION);
    }
  }

  @Override
  public void widen(SqlSession session) throws SQLException {
    if (session.finds(
        "SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name ="
            + " 'kine' AND column_name = 'id' AND data_type = 'int'")) {
      session.execute(
          "ALTER TABLE kine MODIFY id BIGINT UNSIGNED AUTO_INCREMENT, MODIFY create_revision BIGINT"
              + " UNSIGNED, MODIFY prev_revision BIGINT UNSIGNED");
    }
  }

  @Override
  public String stage(SqlSession session) throws SQLException {
    create(session);
    session.execute("DROP TABLE IF EXISTS kine_next, kine_last");
    session.execute("CREATE TABLE kine_next" + DEFINITION);
    return "kine_next";
  }

  @Override
  public void swap(SqlSession session, long lastId) throws SQLException {
    session.execute("RENAME TABLE kine TO kine_last, kine_next TO kine");
    session.execute("DROP TABLE kine_last");
  }

  @Override
  public void discardStaged(StoreNames names) throws SQLException {
    try (SqlSession session = open(names)) {
      session.execute("DROP TABLE IF EXISTS kine_next");
    }
  }

  @Override
  public void fence(StoreNames names) throws SQLException {
    try (SqlSession admin = sessions.asAdmin()) {
      new MySqlGrant(admin, names).revokeWrites();
    }
  }

  @Override
  public boolean isRefusal(SQLException failure) {
    return REFUSALS.contains(failure.getErrorCode());
  }

  @Override
  public Optional<String> objectionTo(String key) {
    return key.length() > LONGEST_KEY || key.chars().anyMatch(letter -> letter > 127)
        ? Optional.of("on MySQL a key is at most " + LONGEST_KEY + " ASCII characters")
        : Optional.empty();
  }

  /** The column's collation ignores case and trailing spaces. */
  @Override
  public String collationKey(String key) {
    return key.toLowerCase(Locale.ROOT).stripTrailing();
  }

  @Override
  public long largestRow(SqlSession admin) throws SQLException {
    return Math.min(
        KineScan.LARGEST_VALUE,
        admin.first(row -> row.getLong(1), "SELECT @@max_allowed_packet").orElseThrow());
  }
}
