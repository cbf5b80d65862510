package io.kamaji.datastore.sql;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import io.kamaji.datastore.StoreException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;

/** kine's table is a log. A row's id is its revision, and a key's last row is its state. */
final class KineRows {
  static final String COLUMNS =
      "(id, name, created, deleted, create_revision, prev_revision, lease, value, old_value)";
  private static final String COMPACTION = "compact_rev_key";
  private static final String HEALTH = "/registry/health";

  private KineRows() {}

  static long revision(SqlSession session) throws SQLException {
    return session.first(row -> row.getLong(1), "SELECT MAX(id) FROM kine").orElseThrow();
  }

  /**
   * Sets the table's revision and its compaction point, by writing kine's compaction row under that
   * id. kine then has no gap to fill or to compact, and tells older watchers to list again.
   */
  static void setRevision(SqlSession session, String table, long revision) throws SQLException {
    session.execute("DELETE FROM " + table + " WHERE name = ?", COMPACTION);
    session.execute(
        "INSERT INTO " + table + COLUMNS + " VALUES (?, ?, 1, 0, 0, ?, 0, '', '')",
        revision,
        COMPACTION,
        revision);
  }

  static Optional<ByteString> find(SqlSession session, String name) throws SQLException {
    // SUBSTR bounds the answer, since a tenant can alter its table to hold larger values.
    Optional<ByteString> value =
        session.first(
            row -> value(row, 1),
            "SELECT SUBSTR(value, 1, ?) FROM kine WHERE deleted = 0 AND id = (SELECT MAX(id) FROM"
                + " kine WHERE name = ?) LIMIT 1",
            KineScan.LARGEST_VALUE + 1,
            name);
    if (value.isPresent() && value.get().size() > KineScan.LARGEST_VALUE) {
      throw new StoreException("the value of " + name + " has 16 MiB or more");
    }
    return value;
  }

  static ByteString value(ResultSet row, int column) throws SQLException {
    return ByteString.copyFrom(requireNonNullElse(row.getBytes(column), new byte[0]));
  }

  /** The row takes the next id, as one from a second kine would. */
  static void create(SqlSession session, String name, ByteString value) throws SQLException {
    session.execute(
        "INSERT INTO kine (name, created, deleted, create_revision, prev_revision, lease, value,"
            + " old_value) VALUES (?, 1, 0, 0, 0, 0, ?, '')",
        name,
        value.toByteArray());
  }

  static boolean holdsData(SqlSession session) throws SQLException {
    return session.finds("SELECT 1 FROM kine WHERE name LIKE '/%' AND name <> ? LIMIT 1", HEALTH);
  }

  /** Whether kine keeps this key for itself. */
  static boolean isKineInternal(String name) {
    return name.startsWith(COMPACTION) || name.startsWith("gap-") || name.equals(HEALTH);
  }
}
