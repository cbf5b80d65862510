package io.kamaji.datastore.sql;

import static io.kamaji.datastore.sql.MySqlSessions.quoted;

import io.kamaji.value.StoreNames;
import java.sql.SQLException;
import java.util.List;

/**
 * A user's rights to its database. A grant names that by a pattern, which Kamaji left unescaped.
 */
record MySqlGrant(SqlSession admin, StoreNames names) {
  private static final String ALL_BUT_ALTER = "SELECT, INSERT, UPDATE, DELETE, CREATE, INDEX";

  private record Held(String pattern, boolean isWhole) {}

  /** Makes the grant, or lifts a fence. A whole one is left in the form that it has. */
  void ensure() throws SQLException {
    List<Held> held = onSchema();
    if (held.isEmpty()) {
      change("GRANT ALTER, " + ALL_BUT_ALTER, pattern(admin, names.schema()), "TO");
    }
    for (Held each : held) {
      if (!each.isWhole()) {
        // The grant is whole only after the fenced sessions have ended, so a crash loses no step.
        change("GRANT " + ALL_BUT_ALTER, each.pattern(), "TO");
        MySqlSessions.endSessions(admin, names.user());
        change("GRANT ALTER", each.pattern(), "TO");
      }
    }
  }

  /** CREATE and INDEX stay, because older releases of kine need them in order to start. */
  void revokeWrites() throws SQLException {
    for (Held each : onSchema()) {
      change("REVOKE INSERT, UPDATE, DELETE, ALTER", each.pattern(), "FROM");
    }
    MySqlSessions.endSessions(admin, names.user());
  }

  boolean isReduced() throws SQLException {
    return onSchema().stream().anyMatch(held -> !held.isWhole());
  }

  /** Whether the user has rights to this database, and to no other. */
  boolean isOnlyOne() throws SQLException {
    List<Held> held = onSchema();
    return !held.isEmpty() && held.size() == all().size();
  }

  /** What matches this database alone. With partial_revokes, MySQL has no wildcards to escape. */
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

  private List<Held> onSchema() throws SQLException {
    List<String> forms = List.of(names.schema(), escaped(names.schema()));
    return all().stream().filter(held -> forms.contains(held.pattern())).toList();
  }

  private List<Held> all() throws SQLException {
    return admin.rows(
        row -> new Held(row.getString(1), row.getBoolean(2)),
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
