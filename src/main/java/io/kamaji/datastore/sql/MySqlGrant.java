package io.kamaji.datastore.sql;

import static io.kamaji.datastore.sql.MySqlSessions.quoted;

import io.kamaji.value.StoreNames;
import java.sql.SQLException;
import java.util.List;

/** A user's rights to its database. A grant names it by a pattern, which Kamaji left unescaped. */
record MySqlGrant(SqlSession admin, StoreNames names) {
  private static final String ALL_BUT_ALTER = "SELECT, INSERT, UPDATE, DELETE, CREATE, INDEX";

  private record Grant(String pattern, boolean isComplete) {}

  /** Makes the grant, or lifts a fence. A complete grant keeps its pattern, escaped or not. */
  void ensure() throws SQLException {
    List<Grant> grants = onSchema();
    if (grants.isEmpty()) {
      change("GRANT ALTER, " + ALL_BUT_ALTER, pattern(admin, names.schema()), "TO");
    }
    for (Grant grant : grants) {
      if (!grant.isComplete()) {
        // ALTER comes last, so that after a crash the grant still looks fenced and this is
        // repeated.
        change("GRANT " + ALL_BUT_ALTER, grant.pattern(), "TO");
        MySqlSessions.endSessions(admin, names.user());
        change("GRANT ALTER", grant.pattern(), "TO");
      }
    }
  }

  /** CREATE and INDEX stay, because older releases of kine need them in order to start. */
  void revokeWrites() throws SQLException {
    for (Grant grant : onSchema()) {
      change("REVOKE INSERT, UPDATE, DELETE, ALTER", grant.pattern(), "FROM");
    }
    MySqlSessions.endSessions(admin, names.user());
  }

  boolean isReduced() throws SQLException {
    return onSchema().stream().anyMatch(grant -> !grant.isComplete());
  }

  /** Whether the user has rights to this database, and to no other. */
  boolean isOnlyOne() throws SQLException {
    List<Grant> grants = onSchema();
    return !grants.isEmpty() && grants.size() == all().size();
  }

  /** The pattern for this database alone. With partial_revokes, MySQL has no wildcards. */
  static String pattern(SqlSession admin, String schema) throws SQLException {
    return hasWildcards(admin) ? escaped(schema) : schema;
  }

  /** Whether a grant to everybody, or an unescaped one to another database, matches this name. */
  static boolean isReachedByOthers(SqlSession admin, String schema) throws SQLException {
    return admin.finds(
        """
        SELECT 1 FROM mysql.db WHERE ? LIKE Db AND (User IN ('', 'PUBLIC') OR (? AND CAST(Db AS BINARY) IN
        (SELECT CAST(schema_name AS BINARY) FROM information_schema.schemata)))
        """,
        schema,
        hasWildcards(admin));
  }

  static String escaped(String schema) {
    return schema.replaceAll("[\\\\_%]", "\\\\$0");
  }

  private static boolean hasWildcards(SqlSession admin) throws SQLException {
    return !admin
        .rows(row -> row.getString(2), "SHOW GLOBAL VARIABLES LIKE 'partial_revokes'")
        .contains("ON");
  }

  private List<Grant> onSchema() throws SQLException {
    List<String> forms = List.of(names.schema(), escaped(names.schema()));
    return all().stream().filter(grant -> forms.contains(grant.pattern())).toList();
  }

  private List<Grant> all() throws SQLException {
    return admin.rows(
        row -> new Grant(row.getString(1), row.getBoolean(2)),
        """
        SELECT Db, 'N' NOT IN (Select_priv, Insert_priv, Update_priv, Delete_priv, Create_priv, Alter_priv, Index_priv)
        FROM mysql.db WHERE User = ? AND Host = '%'
        """,
        names.user());
  }

  private void change(String rights, String pattern, String direction) throws SQLException {
    admin.execute(rights + " ON " + quoted(pattern) + ".* " + direction + " ?@'%'", names.user());
  }
}
