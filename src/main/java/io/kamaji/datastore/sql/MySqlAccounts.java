package io.kamaji.datastore.sql;

import static io.kamaji.datastore.sql.MySqlSessions.quoted;

import io.kamaji.api.Annotations;
import io.kamaji.datastore.StoreException;
import io.kamaji.value.StoreFailure;
import io.kamaji.value.StoreNames;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** On MySQL and MariaDB a tenant's user, at any host, has a grant on its database. */
record MySqlAccounts(MySqlSessions sessions) implements SqlAccounts {
  private static final int LONGEST_SCHEMA = 64;
  private static final int LONGEST_MYSQL_USER = 32;
  private static final int LONGEST_MARIADB_USER = 80;
  private static final int SYNTAX_ERROR = 1064;
  private static final int AGAINST_POLICY = 1819;
  private static final Set<String> SYSTEM_DATABASES =
      Set.of(
          "mysql",
          "sys",
          "information_schema",
          "performance_schema",
          "mysql_innodb_cluster_metadata",
          "ndbinfo",
          "defaultdb");
  private static final Pattern OLD_MYSQL = Pattern.compile("(5\\.[0-9])\\.");
  private static final Pattern OLD_MARIADB = Pattern.compile("(5\\.[0-9]|10\\.[0-3])\\.");
  private static final Pattern SYSTEM_USERS =
      Pattern.compile("(?i)(mysql|mariadb)(\\..*)?|public|");

  @Override
  public void requireAdministrable(SqlSession admin) throws SQLException {
    List<String> switches =
        admin.texts(
            """
            SHOW GLOBAL VARIABLES WHERE Value <> 'OFF' AND Variable_name IN
            ('read_only', 'innodb_read_only', 'transaction_read_only', 'tx_read_only')
            """);
    if (!switches.isEmpty()) {
      throw new StoreException(
          StoreFailure.ReadOnly,
          "the server is read-only through %s; the first endpoint must be the primary, with room on its disk"
              .formatted(switches.get(0)));
    }
    admin.execute("SELECT 1 FROM mysql.db LIMIT 1");
  }

  /** kine needs MySQL 8.0 for its WITH clause, and we need MariaDB 10.4 to lock accounts. */
  @Override
  public Optional<String> objectionToVersion(SqlSession admin) throws SQLException {
    String version = admin.texts("SELECT VERSION()").get(0);
    boolean mariaDb = version.contains("MariaDB");
    Matcher old = (mariaDb ? OLD_MARIADB : OLD_MYSQL).matcher(version);
    return old.lookingAt()
        ? Optional.of(
            "%s %s is too old; upgrade it to %s or newer"
                .formatted(mariaDb ? "MariaDB" : "MySQL", old.group(1), mariaDb ? "10.4" : "8.0"))
        : Optional.empty();
  }

  @Override
  public Optional<String> objectionTo(SqlSession admin, StoreNames names) throws SQLException {
    int longestUser =
        admin.finds("SELECT 1 FROM DUAL WHERE VERSION() LIKE '%MariaDB%'")
            ? LONGEST_MARIADB_USER
            : LONGEST_MYSQL_USER;
    if (names.user().length() > longestUser) {
      return Optional.of(
          "on this server a user has at most %d characters, and \"%s\" has %d"
              .formatted(longestUser, names.user(), names.user().length()));
    }
    if (names.schema().length() > LONGEST_SCHEMA) {
      return Optional.of("on MySQL a schema has at most " + LONGEST_SCHEMA + " characters");
    }
    if (SYSTEM_DATABASES.contains(names.schema().toLowerCase(Locale.ROOT))) {
      return Optional.of("schema \"" + names.schema() + "\" is one of the server's own databases");
    }
    return SYSTEM_USERS.matcher(names.user()).matches()
        ? Optional.of("user \"" + names.user() + "\" is a name that the server keeps for itself")
        : Optional.empty();
  }

  @Override
  public Optional<String> objectionToNew(SqlSession admin, String schema) throws SQLException {
    if (MySqlGrant.pattern(admin, schema).length() > LONGEST_SCHEMA) {
      return Optional.of(
          "on MySQL a schema has at most "
              + LONGEST_SCHEMA
              + " characters, with each '_' counted twice");
    }
    if (!schema.equals(schema.toLowerCase(Locale.ROOT))
        && admin.finds("SELECT 1 FROM DUAL WHERE @@lower_case_table_names <> 0")) {
      return Optional.of(
          "on this server a schema has no capitals, because of lower_case_table_names");
    }
    return MySqlGrant.isReachedByOthers(admin, schema)
        ? Optional.of(
            "schema \""
                + schema
                + "\" would be open to another user, whose grant in mysql.db matches it")
        : Optional.empty();
  }

  @Override
  public boolean hasDatabase(SqlSession admin, String name) throws SQLException {
    return name.length() <= LONGEST_SCHEMA
        && admin.finds("SELECT 1 FROM information_schema.schemata WHERE schema_name = ?", name);
  }

  @Override
  public boolean hasClaimsDatabase(SqlSession admin) throws SQLException {
    return hasDatabase(admin, CLAIMS_DATABASE);
  }

  @Override
  public void createClaims(SqlSession admin) throws SQLException {
    admin.execute("CREATE DATABASE IF NOT EXISTS " + CLAIMS_DATABASE);
    admin.execute(
        "CREATE TABLE IF NOT EXISTS "
            + CLAIMS_DATABASE
            + ".claims (schema_name VARCHAR(64) PRIMARY KEY, user_name VARCHAR(128) NOT NULL"
            + " UNIQUE, claim MEDIUMTEXT NOT NULL) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE"
            + " utf8mb4_bin");
  }

  @Override
  public Found find(SqlSession admin, StoreNames names) throws SQLException {
    List<String> hosts = admin.texts("SELECT Host FROM mysql.user WHERE User = ?", names.user());
    boolean hasDatabase = hasDatabase(admin, names.schema());
    if (hosts.isEmpty() && !hasDatabase) {
      return Found.NOTHING;
    }
    if (hosts.isEmpty()) {
      return admin.finds(
              "SELECT 1 FROM mysql.db WHERE Db IN (?, ?)",
              names.schema(),
              MySqlGrant.escaped(names.schema()))
          ? Found.OTHER_DATABASE
          : Found.DATABASE_ALONE;
    }
    // Beside USAGE and the grant, any line is a right to a table, a role or the like.
    boolean isKamajis =
        hasDatabase
            && hosts.equals(List.of("%"))
            && new MySqlGrant(admin, names).isOnlyOne()
            && admin.texts("SHOW GRANTS FOR ?@'%'", names.user()).stream()
                    .filter(line -> !line.startsWith("GRANT USAGE ON *.* TO "))
                    .count()
                == 1;
    return isKamajis ? Found.USER_WITH_DATABASE : Found.OTHER_USER;
  }

  @Override
  public Optional<String> tableIn(SqlSession admin, String database) throws SQLException {
    return admin.firstText(
        "SELECT table_name FROM information_schema.tables WHERE table_schema = ? ORDER BY"
            + " table_name <> 'kine' LIMIT 1",
        database);
  }

  @Override
  public void ensure(SqlSession admin, StoreNames names, String password) throws SQLException {
    if (!hasUser(admin, names)) {
      withPassword(admin, "CREATE USER ?@'%' IDENTIFIED BY ?", names, password);
    }
    if (!hasDatabase(admin, names.schema())) {
      admin.execute("CREATE DATABASE " + quoted(names.schema()));
    }
    new MySqlGrant(admin, names).ensure();
  }

  @Override
  public void allowLogin(SqlSession admin, StoreNames names, String password) throws SQLException {
    withPassword(admin, "ALTER USER ?@'%' IDENTIFIED BY ? ACCOUNT UNLOCK", names, password);
  }

  /** MySQL and MariaDB keep the flag in different tables, but SHOW CREATE USER has it on both. */
  @Override
  public boolean isLockedOut(SqlSession admin, StoreNames names) throws SQLException {
    return !hasUser(admin, names)
        || admin.texts("SHOW CREATE USER ?@'%'", names.user()).get(0).contains(" ACCOUNT LOCK");
  }

  @Override
  public boolean isFenced(SqlSession admin, SqlSession session, StoreNames names)
      throws SQLException {
    return new MySqlGrant(admin, names).isReduced();
  }

  @Override
  public void lockOut(SqlSession admin, StoreNames names) throws SQLException {
    if (hasUser(admin, names)) {
      admin.execute("ALTER USER ?@'%' ACCOUNT LOCK", names.user());
    }
    MySqlSessions.endSessions(admin, names.user());
  }

  @Override
  public void drop(SqlSession admin, StoreNames names) throws SQLException {
    admin.execute("DROP DATABASE IF EXISTS " + quoted(names.schema()));
    admin.execute("DROP USER IF EXISTS ?@'%'", names.user());
  }

  private static boolean hasUser(SqlSession admin, StoreNames names) throws SQLException {
    return admin.finds("SELECT 1 FROM mysql.user WHERE User = ? AND Host = '%'", names.user());
  }

  private static void withPassword(SqlSession admin, String sql, StoreNames names, String password)
      throws SQLException {
    try {
      admin.execute(sql, names.user(), password);
    } catch (SQLException e) {
      if (e.getErrorCode() == AGAINST_POLICY) {
        throw new SQLException(
            "the server's password policy refuses the tenant's password. Set DB_PASSWORD in its"
                + " Secret NAME-datastore-config, or give that Secret the empty annotation "
                + Annotations.ROTATE);
      }
      // Only a syntax error quotes the statement, and with it the password.
      throw e.getErrorCode() == SYNTAX_ERROR
          ? new SQLException("the server does not understand " + sql)
          : e;
    }
  }
}
