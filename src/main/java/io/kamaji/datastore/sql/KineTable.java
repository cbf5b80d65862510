package io.kamaji.datastore.sql;

import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.TenantData;
import io.kamaji.value.StoreNames;
import java.sql.SQLException;
import java.util.Optional;

/** The work on kine's table that differs between PostgreSQL and MySQL. */
interface KineTable {
  /** A session in the tenant's database, which lends the tenant none of the operator's rights. */
  SqlSession open(StoreNames names) throws SQLException;

  /** Throws {@link StoreException} if something else has the table's name. */
  boolean exists(SqlSession session) throws SQLException;

  /** Creates the table as the current kine would, unless it exists. */
  void create(SqlSession session) throws SQLException;

  /** Widens the revisions to 64 bits, in a table that an older kine made with 32. */
  void widen(SqlSession session) throws SQLException;

  /**
   * Makes an empty table, and returns its name. Other sessions see the old one until {@link #swap},
   * even if this session fails.
   */
  String stage(SqlSession session) throws SQLException;

  /** Puts the staged table in the old one's place. Its last row has this id. */
  void swap(SqlSession session, long lastId) throws SQLException;

  /** Drops a staged table whose session has ended, unless the server has rolled it back. */
  default void discardStaged(StoreNames names) throws SQLException {}

  /** Replaces the table in one step with an empty one at this revision. */
  default void replace(SqlSession session, long revision) throws SQLException {
    KineRows.setRevision(session, stage(session), revision);
    swap(session, revision);
  }

  /** Raises the revision of the table in place, in one step. */
  default void raiseRevision(SqlSession session, long revision) throws SQLException {
    session.inTransaction(
        () -> {
          KineRows.setRevision(session, "kine", revision);
          continueAfter(session, revision);
        });
  }

  /** Makes the next row get the id after this one. InnoDB does that by itself. */
  default void continueAfter(SqlSession session, long id) throws SQLException {}

  void fence(StoreNames names) throws SQLException;

  /** Lifts the part of a fence that is on the table, and not in the user's grant. */
  default void unfence(SqlSession tenant) throws SQLException {}

  /** Whether a write failed for lack of rights, or because the server takes none. */
  boolean isRefusal(SQLException failure);

  /** Why the table cannot hold this key. */
  Optional<String> objectionTo(String key);

  /** See {@link TenantData#collationKey}. */
  default String collationKey(String key) {
    return key;
  }

  /** The most bytes that the server takes in one row. */
  default long largestRow(SqlSession admin) throws SQLException {
    return KineScan.LARGEST_VALUE;
  }
}
