package io.kamaji.datastore.sql;

import io.kamaji.value.Login;
import io.kamaji.value.StoreNames;
import java.sql.SQLException;
import java.util.Optional;

/** Databases, users and their rights, in which PostgreSQL and MySQL differ. */
interface SqlAccounts {
  /** The database of the claims. No new tenant's name can start with '_'. */
  String CLAIMS_DATABASE = "_kamaji";

  /** What exists under a tenant's names. */
  enum Found {
    NOTHING,
    /** A user with no rights but those on the database. */
    USER_WITH_DATABASE,
    /** A database that is no user's. */
    DATABASE_ALONE,
    OTHER_USER,
    OTHER_DATABASE
  }

  SqlSessions sessions();

  /** A session of the tenant's user, or empty if the server refuses the login. */
  default Optional<SqlSession> asTenant(StoreNames names, String password) throws SQLException {
    return sessions().tryConnect(new Login(names.user(), password), names.schema());
  }

  /** Throws {@link StoreException} if this account cannot make tenants here. */
  void requireAdministrable(SqlSession admin) throws SQLException;

  /** Why the server is too old for a new tenant. */
  Optional<String> objectionToVersion(SqlSession admin) throws SQLException;

  /** Why no tenant can have these names here, even if they exist. */
  Optional<String> objectionTo(SqlSession admin, StoreNames names) throws SQLException;

  /** Why a database of this name must not be made. */
  Optional<String> objectionToNew(SqlSession admin, String schema) throws SQLException;

  boolean hasDatabase(SqlSession admin, String name) throws SQLException;

  boolean hasClaimsDatabase(SqlSession admin) throws SQLException;

  /** Makes the database and its table {@code claims}, unless they exist. */
  void createClaims(SqlSession admin) throws SQLException;

  Found find(SqlSession admin, StoreNames names) throws SQLException;

  /** One of the database's tables, kine's if it has that. Reads nothing but the catalog. */
  Optional<String> tableIn(SqlSession admin, String database) throws SQLException;

  /** Makes what is missing of the user, the database and the grant. */
  void ensure(SqlSession admin, StoreNames names, String password) throws SQLException;

  /** Lets the user make tables, if owning the database or having its grant is not enough. */
  default void letCreateTables(SqlSession tenant, StoreNames names) throws SQLException {}

  /** Sets the password, and undoes {@link #lockOut}. */
  void allowLogin(SqlSession admin, StoreNames names, String password) throws SQLException;

  boolean isLockedOut(SqlSession admin, StoreNames names) throws SQLException;

  /**
   * Whether the user may not write to kine's table, which exists.
   *
   * @param session the user's own, or one from {@link KineTable#open}
   */
  boolean isFenced(SqlSession admin, SqlSession session, StoreNames names) throws SQLException;

  /** Ends the user's sessions, and allows no new ones. */
  void lockOut(SqlSession admin, StoreNames names) throws SQLException;

  /** Drops the database and the user, who is locked out. */
  void drop(SqlSession admin, StoreNames names) throws SQLException;
}
