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

  /** As the current kine would make it, unless it exists. */
  void create(SqlSession session) throws SQLException;

  /** Gives 64 bits to the revisions of a table that an older kine made with 32. */
  void widen(SqlSession session) throws SQLException;

  /**
   * Makes an empty table, and gives its name. Other sessions keep seeing the old one, whatever
   * happens to this session, until {@link #swap}.
   */
  String stage(SqlSession session) throws SQLException;

  /** Puts the staged table in the old one's place. Its last row has this id. */
  void swap(SqlSession session, long lastId) throws SQLException;

  /** Frees the room of a staged table whose session has ended. */
  void discardStaged(StoreNames names) throws SQLException;

  /** Replaces it in one step with a new table, which stands at this revision. */
  default void replace(SqlSession session, long revision) throws SQLException {
    KineRows.standAt(session, stage(session), revision);
    swap(session, revision);
  }

  /** Makes the next row get the id after this one, which a row has just been given. */
  void continueAfter(SqlSession session, long id) throws SQLException;

  void fence(StoreNames names) throws SQLException;

  /** Lifts what is left of a fence once the user has its grant. */
  void unfence(SqlSession tenant) throws SQLException;

  /** Whether a write failed for lack of rights, or because the server takes none. */
  boolean isRefusal(SQLException failure);

  /** Why the table cannot hold this key. */
  Optional<String> objectionTo(String key);

  /** See {@link TenantData#collationKey}. */
  String collationKey(String key);

  /** The most bytes that the server takes in one row. */
  long largestRow(SqlSession admin) throws SQLException;
}
