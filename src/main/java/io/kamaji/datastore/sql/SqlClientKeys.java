package io.kamaji.datastore.sql;

import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.datastore.ClientKeyChoice;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.value.Login;
import io.kamaji.value.StoreNames;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Finds out which client key a tenant can be given. Only the server knows whether a certificate
 * signs in by itself, so it is tried with no password.
 */
final class SqlClientKeys {
  /** A refused attempt is a line in the server's log, so an answer is used for this long. */
  private static final Duration ANSWER_LIFETIME = Duration.ofMinutes(10);

  /** The SQL state with which PostgreSQL's driver reports that the server wants a password. */
  private static final String PASSWORD_WANTED = "08004";

  /** No such host, another way to sign in, and each server's "locked". */
  private static final Set<Integer> MYSQL_REFUSALS = Set.of(1130, 1251, 3118, 4151);

  private record Answer(boolean needsPassword, long nanoTime) {}

  private final StoreAccess access;
  private final Function<StoreAccess, SqlAccounts> accounts;
  private final Map<ClientKeyChoice, Answer> answers = new ConcurrentHashMap<>();

  SqlClientKeys(StoreAccess access, Function<StoreAccess, SqlAccounts> accounts) {
    this.access = access;
    this.accounts = accounts;
  }

  /** The key that tenants can safely have. Throws if the server has never given a clear answer. */
  ClientKeyChoice choose(boolean mayShare) throws SQLException {
    Optional<StoreAccess.Client> shared = access.client();
    if (shared.isEmpty() || (mayShare && needsPassword(ClientKeyChoice.SHARED, shared::get))) {
      return ClientKeyChoice.SHARED;
    }
    return access.tls().flatMap(StoreAccess.Tls::signer).isPresent()
            && needsPassword(ClientKeyChoice.OWN, this::sampleTenantKey)
        ? ClientKeyChoice.OWN
        : ClientKeyChoice.NONE;
  }

  /** Tries a key like a tenant's own, since a server may accept only the DataStore's. */
  boolean acceptsOwn(StoreNames names, String password) throws SQLException {
    Optional<SqlSession> session =
        accounts
            .apply(access.as(new Login(names.user(), password), sampleTenantKey()))
            .asTenant(names, password);
    session.ifPresent(SqlSession::close);
    return session.isPresent();
  }

  private boolean needsPassword(ClientKeyChoice kind, Supplier<StoreAccess.Client> key)
      throws SQLException {
    Answer last = answers.get(kind);
    if (last != null && System.nanoTime() - last.nanoTime() < ANSWER_LIFETIME.toNanos()) {
      return last.needsPassword();
    }
    try {
      boolean needsPassword = !signsInAsAdministrator(key.get());
      answers.put(kind, new Answer(needsPassword, System.nanoTime()));
      return needsPassword;
    } catch (SQLException undecided) {
      // Keep the last answer. A tenant can use up the server's connections, and that must neither
      // win it a key nor replace the keys of others.
      if (last == null) {
        throw undecided;
      }
      return last.needsPassword();
    }
  }

  private boolean signsInAsAdministrator(StoreAccess.Client key) throws SQLException {
    for (String user : access.administrators()) {
      try {
        accounts.apply(access.as(new Login(user, ""), key)).sessions().asAdmin().close();
        return true;
      } catch (SQLException e) {
        if (!isRefusal(e)) {
          throw e;
        }
      }
    }
    return false;
  }

  private boolean isRefusal(SQLException failure) {
    return SqlEndpoint.isLoginRefusal(failure)
        || (access.kind() == DataStoreSpec.Kind.PostgreSQL
            ? PASSWORD_WANTED.equals(failure.getSQLState())
            : MYSQL_REFUSALS.contains(failure.getErrorCode()));
  }

  private StoreAccess.Client sampleTenantKey() {
    return access.issueClient(ClientKeyChoice.COMMON_NAME);
  }
}
