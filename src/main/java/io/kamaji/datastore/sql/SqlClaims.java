package io.kamaji.datastore.sql;

import io.kamaji.datastore.Claim;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredClaim;
import io.kamaji.json.Json;
import io.kamaji.value.StoreNames;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Who owns each schema and user: one row for both, in a database that no tenant can open. */
record SqlClaims(SqlAccounts accounts, SqlSession admin) {
  /** A claim with the exact text of its row, which an update compares with. */
  record Held(StoredClaim claim, String text) {}

  /** The claims on either name. */
  List<Held> on(StoreNames names) throws SQLException {
    if (!accounts.hasClaimsDatabase(admin)) {
      return List.of();
    }
    try (SqlSession session = accounts.sessions().asAdminInClaims()) {
      return session.rows(
          row -> parse(row.getString(1)),
          "SELECT claim FROM claims WHERE schema_name = ? OR user_name = ?",
          names.schema(),
          names.user());
    } catch (SQLException e) {
      if (SqlSession.isMissingTable(e)) {
        return List.of();
      }
      throw e;
    }
  }

  /** Stores the claim, unless someone has written since the read. */
  boolean write(Optional<Held> held, Claim claim) throws SQLException {
    return write(held, StoredClaim.of(claim, held.map(Held::claim)));
  }

  boolean write(Optional<Held> held, StoredClaim wanted) throws SQLException {
    if (held.map(Held::claim).equals(Optional.of(wanted))) {
      return true;
    }
    if (held.isEmpty()) {
      accounts.createClaims(admin);
    }
    try (SqlSession session = accounts.sessions().asAdminInClaims()) {
      String text = Json.write(wanted);
      if (held.isEmpty()) {
        String insert = "INSERT INTO claims (schema_name, user_name, claim) VALUES (?, ?, ?)";
        return session.execute(insert, wanted.schema(), wanted.user(), text) == 1;
      }
      String update = "UPDATE claims SET claim = ? WHERE schema_name = ? AND claim = ?";
      return session.execute(update, text, wanted.schema(), held.get().text()) == 1;
    } catch (SQLException e) {
      if (SqlSession.isDuplicate(e)) {
        return false;
      }
      throw e;
    }
  }

  void release(StoreNames names) throws SQLException {
    try (SqlSession session = accounts.sessions().asAdminInClaims()) {
      session.execute("DELETE FROM claims WHERE schema_name = ?", names.schema());
    }
  }

  private static Held parse(String text) {
    try {
      return new Held(StoredClaim.read(Json.parse(text)), text);
    } catch (IllegalArgumentException e) {
      throw new StoreException(
          "a row of table claims in database %s does not hold a claim"
              .formatted(SqlAccounts.CLAIMS_DATABASE));
    }
  }
}
