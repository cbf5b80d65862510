package io.kamaji.datastore.sql;

import static io.kamaji.datastore.sql.PostgresSessions.hasRole;
import static io.kamaji.datastore.sql.PostgresSessions.quoted;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.kamaji.datastore.StoreException;
import io.kamaji.value.Login;
import io.kamaji.value.StoreFailure;
import io.kamaji.value.StoreNames;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** On PostgreSQL a tenant's role owns its database, and nobody else may connect to that. */
record PostgresAccounts(PostgresSessions sessions) implements SqlAccounts {
  /** The server would cut a longer name short without an error. */
  private static final int LONGEST_NAME = 63;

  /** The first release that can drop a database which has open sessions. */
  private static final int OLDEST_VERSION = 13;

  private static final Set<String> SYSTEM_DATABASES =
      Set.of(
          "postgres",
          "template0",
          "template1",
          "defaultdb",
          "rdsadmin",
          "cloudsqladmin",
          "azure_maintenance",
          "azure_sys");
  private static final Set<String> SYSTEM_ROLES = Set.of("postgres", "public", "none");

  private record Database(
      String owner, boolean isAdmins, boolean isOpen, boolean isPublic, boolean isTemplate) {}

  @Override
  public void requireAdministrable(SqlSession admin) throws SQLException {
    if (admin.finds("SELECT 1 WHERE pg_is_in_recovery()")) {
      throw new StoreException(
          StoreFailure.ReadOnly, "the server is a standby; the first endpoint must be the primary");
    }
    if (admin.finds("SELECT 1 WHERE current_setting('transaction_read_only')::boolean")) {
      throw new StoreException(
          StoreFailure.ReadOnly,
          "the server is read-only through default_transaction_read_only, which managed services"
              + " set when the disk is nearly full");
    }
    if (!admin.finds(
        "SELECT 1 FROM pg_roles WHERE rolname = current_user AND (rolsuper OR (rolcreatedb AND"
            + " rolcreaterole AND rolinherit))")) {
      throw new StoreException(
          "the administrator must be a superuser, or have CREATEDB, CREATEROLE and INHERIT");
    }
  }

  @Override
  public Optional<String> objectionToVersion(SqlSession admin) throws SQLException {
    int major = Integer.parseInt(admin.texts("SHOW server_version_num").get(0)) / 10_000;
    return major < OLDEST_VERSION
        ? Optional.of(
            "PostgreSQL %d is too old; upgrade it to %d or newer".formatted(major, OLDEST_VERSION))
        : Optional.empty();
  }

  @Override
  public Optional<String> objectionTo(SqlSession admin, StoreNames names) {
    if (Stream.of(names.schema(), names.user())
        .anyMatch(name -> name.getBytes(UTF_8).length > LONGEST_NAME)) {
      return Optional.of("on PostgreSQL a schema or user has at most " + LONGEST_NAME + " bytes");
    }
    if (SYSTEM_DATABASES.contains(names.schema())) {
      return Optional.of("schema \"" + names.schema() + "\" is one of the server's own databases");
    }
    return SYSTEM_ROLES.contains(names.user()) || names.user().startsWith("pg_")
        ? Optional.of("user \"" + names.user() + "\" is a name that the server keeps for itself")
        : Optional.empty();
  }

  @Override
  public Optional<String> objectionToNew(SqlSession admin, String schema) {
    return schema.equals(schema.toLowerCase(Locale.ROOT))
        ? Optional.empty()
        : Optional.of(
            "on PostgreSQL a schema has no capitals, because kine would look for it in lower case");
  }

  @Override
  public boolean hasDatabase(SqlSession admin, String name) throws SQLException {
    return database(admin, name).isPresent();
  }

  @Override
  public boolean hasClaimsDatabase(SqlSession admin) throws SQLException {
    if (admin.finds(
        "SELECT 1 FROM pg_database d JOIN pg_roles r ON r.oid = datdba WHERE datname = ? AND NOT"
            + " (rolsuper OR rolcreaterole)",
        CLAIMS_DATABASE)) {
      throw new StoreException(
          "database "
              + CLAIMS_DATABASE
              + " holds the claims, and must be owned by an administrator");
    }
    return database(admin, CLAIMS_DATABASE).filter(Database::isOpen).isPresent();
  }

  @Override
  public void createClaims(SqlSession admin) throws SQLException {
    if (!hasDatabase(admin, CLAIMS_DATABASE)) {
      createDatabase(admin, CLAIMS_DATABASE, "");
    }
    makePrivate(admin, CLAIMS_DATABASE);
    try (SqlSession session = sessions.asAdminInClaims()) {
      session.execute(
          "CREATE TABLE IF NOT EXISTS claims (schema_name text PRIMARY KEY, user_name text NOT NULL"
              + " UNIQUE, claim text NOT NULL)");
    }
  }

  @Override
  public Found find(SqlSession admin, StoreNames names) throws SQLException {
    if (!hasRole(admin, names.user())) {
      Database found = database(admin, names.schema()).orElse(null);
      if (found == null) {
        return Found.NOTHING;
      }
      return found.isAdmins() && found.isOpen() && !found.isTemplate()
          ? Found.DATABASE_ALONE
          : Found.OTHER_DATABASE;
    }
    boolean hasMore =
        admin.finds(
            """
            SELECT 1 FROM pg_roles r WHERE rolname = ? AND (NOT rolcanlogin
            OR EXISTS (SELECT FROM pg_auth_members WHERE member = r.oid)
            OR EXISTS (SELECT FROM pg_database WHERE datdba = r.oid AND datname <> ?))
            """,
            names.user(),
            names.schema());
    return !hasMore && PostgresSessions.isPlainOwner(admin, names)
        ? Found.USER_WITH_DATABASE
        : Found.OTHER_USER;
  }

  @Override
  public Optional<String> tableIn(SqlSession admin, String database) throws SQLException {
    try (SqlSession session = sessions.asAdmin(database, "pg_catalog")) {
      return session.firstText(
          """
          SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
          WHERE relkind IN ('r', 'p') AND nspname <> 'information_schema' AND nspname !~ '^pg_'
          ORDER BY relname <> 'kine' LIMIT 1
          """);
    }
  }

  @Override
  public void ensure(SqlSession admin, StoreNames names, String password) throws SQLException {
    if (!hasRole(admin, names.user())) {
      admin.execute("CREATE ROLE " + quoted(names.user()));
      allowLogin(admin, names, password);
    }
    PostgresSessions.join(admin, names.user());
    Optional<Database> found = database(admin, names.schema());
    if (found.isEmpty()) {
      createDatabase(admin, names.schema(), " OWNER " + quoted(names.user()));
    } else if (!found.get().owner().equals(names.user())) {
      handOver(found.get(), names);
    }
    makePrivate(admin, names.schema());
  }

  /** On Azure, the schema public belongs to azure_pg_admin and not to the database's owner. */
  @Override
  public void letCreateTables(SqlSession tenant, StoreNames names) throws SQLException {
    if (mayCreateTables(tenant)) {
      return;
    }
    try (SqlSession admin = sessions.asAdmin(names.schema(), "pg_catalog")) {
      admin.execute("GRANT USAGE, CREATE ON SCHEMA public TO " + quoted(names.user()));
    }
    // A grant that the administrator has no right to give draws only a warning.
    if (!mayCreateTables(tenant)) {
      throw new StoreException(
          "user \"%s\" may not create tables in schema public; make the administrator a member of the role that owns that schema"
              .formatted(names.user()));
    }
  }

  @Override
  public void allowLogin(SqlSession admin, StoreNames names, String password) throws SQLException {
    PostgresSessions.setPassword(admin, new Login(names.user(), password));
    admin.execute("ALTER ROLE " + quoted(names.user()) + " LOGIN");
  }

  @Override
  public boolean isLockedOut(SqlSession admin, StoreNames names) throws SQLException {
    return !admin.finds("SELECT 1 FROM pg_roles WHERE rolname = ? AND rolcanlogin", names.user());
  }

  @Override
  public boolean isFenced(SqlSession admin, SqlSession session, StoreNames names)
      throws SQLException {
    return !PostgresTable.mayWrite(session);
  }

  @Override
  public void lockOut(SqlSession admin, StoreNames names) throws SQLException {
    if (hasRole(admin, names.user())) {
      PostgresSessions.lockOut(admin, names.user());
    }
    sessions.lockOutProxyRole(admin, names);
  }

  @Override
  public void drop(SqlSession admin, StoreNames names) throws SQLException {
    // An owner can mark its database as a template, which would stop the drop.
    if (database(admin, names.schema()).filter(Database::isTemplate).isPresent()) {
      admin.execute("ALTER DATABASE " + quoted(names.schema()) + " IS_TEMPLATE false");
    }
    admin.execute("DROP DATABASE IF EXISTS " + quoted(names.schema()) + " WITH (FORCE)");
    for (String role : List.of(PostgresSessions.proxyRoleOf(names), names.user())) {
      if (hasRole(admin, role)) {
        // Any role can create objects in the database postgres, and they would stop the drop.
        admin.execute("DROP OWNED BY " + quoted(role));
        admin.execute("DROP ROLE " + quoted(role));
      }
    }
  }

  private static boolean mayCreateTables(SqlSession tenant) throws SQLException {
    return tenant.finds("SELECT 1 WHERE has_schema_privilege(current_schema(), 'CREATE')");
  }

  /** Gives the tenant a database and table that Kamaji's migration left with the administrator. */
  private void handOver(Database found, StoreNames names) throws SQLException {
    if (!found.isAdmins()) {
      throw new StoreException(
          "database \"%s\" has been given to another role than \"%s\""
              .formatted(names.schema(), names.user()));
    }
    try (SqlSession session = sessions.asAdmin(names.schema(), "pg_catalog")) {
      session.inTransaction(
          () -> {
            session.execute(
                "ALTER DATABASE " + quoted(names.schema()) + " OWNER TO " + quoted(names.user()));
            session.execute("ALTER TABLE IF EXISTS public.kine OWNER TO " + quoted(names.user()));
          });
    }
  }

  /** It starts closed, until it is private. Any role could keep template1 busy and block a copy. */
  private static void createDatabase(SqlSession admin, String name, String owner)
      throws SQLException {
    admin.execute(
        "CREATE DATABASE " + quoted(name) + owner + " TEMPLATE template0 ALLOW_CONNECTIONS false");
  }

  private static void makePrivate(SqlSession admin, String name) throws SQLException {
    Database found =
        database(admin, name)
            .orElseThrow(
                () -> new StoreException("database \"" + name + "\" has just been dropped"));
    if (found.isPublic()) {
      admin.execute("REVOKE ALL ON DATABASE " + quoted(name) + " FROM PUBLIC");
    }
    if (!found.isOpen()) {
      admin.execute("ALTER DATABASE " + quoted(name) + " ALLOW_CONNECTIONS true");
    }
  }

  private static Optional<Database> database(SqlSession admin, String name) throws SQLException {
    return admin.first(
        row ->
            new Database(
                row.getString(1),
                row.getBoolean(2),
                row.getBoolean(3),
                row.getBoolean(4),
                row.getBoolean(5)),
        """
        SELECT pg_get_userbyid(datdba), pg_get_userbyid(datdba) = current_user, datallowconn,
        has_database_privilege('public', oid, 'CONNECT'), datistemplate FROM pg_database WHERE datname = ?::text
        """,
        name);
  }
}
