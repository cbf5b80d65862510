package io.kamaji.datastore.sql;

import io.kamaji.datastore.Claim;
import io.kamaji.datastore.ClientKeyChoice;
import io.kamaji.datastore.Driver;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.Provision;
import io.kamaji.datastore.SchemaState;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoredClaim;
import io.kamaji.datastore.TenantData;
import io.kamaji.value.Login;
import io.kamaji.value.StoreHealth;
import io.kamaji.value.StoreNames;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gives each tenant a database and a user, on PostgreSQL, MySQL or MariaDB. */
public final class SqlDriver implements Driver {
  /** kine puts these names into a URL, and the schema into SQL, without escaping them. */
  private static final Pattern NEW_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]*");

  private final SqlEndpoint endpoint;
  private final SqlAccounts accounts;
  private final KineTable table;
  private final SqlClientKeys keys;

  private SqlDriver(
      SqlEndpoint endpoint, SqlAccounts accounts, KineTable table, SqlClientKeys keys) {
    this.endpoint = endpoint;
    this.accounts = accounts;
    this.table = table;
    this.keys = keys;
  }

  public static SqlDriver postgres(StoreAccess access) {
    SqlEndpoint endpoint = new SqlEndpoint(access);
    PostgresSessions sessions = new PostgresSessions(endpoint);
    return new SqlDriver(
        endpoint,
        new PostgresAccounts(sessions),
        new PostgresTable(sessions),
        new SqlClientKeys(
            access, other -> new PostgresAccounts(new PostgresSessions(new SqlEndpoint(other)))));
  }

  public static SqlDriver mySql(StoreAccess access) {
    SqlEndpoint endpoint = new SqlEndpoint(access);
    MySqlSessions sessions = new MySqlSessions(endpoint);
    return new SqlDriver(
        endpoint,
        new MySqlAccounts(sessions),
        new MySqlTable(sessions),
        new SqlClientKeys(
            access, other -> new MySqlAccounts(new MySqlSessions(new SqlEndpoint(other)))));
  }

  @Override
  public ClientKeyChoice tenantKey(boolean mayShare) {
    return endpoint.call(() -> keys.choose(mayShare));
  }

  @Override
  public boolean acceptsOwnKey(StoreNames names, String password) {
    return endpoint.call(() -> keys.acceptsOwn(names, password));
  }

  @Override
  public StoreHealth probe() {
    return asAdmin(
        admin -> {
          accounts.requireAdministrable(admin);
          return new StoreHealth(
              List.of(),
              true,
              List.of(),
              List.of(),
              keys.choose(true) != ClientKeyChoice.NONE,
              Optional.empty(),
              accounts.objectionToVersion(admin));
        });
  }

  @Override
  public boolean knows(StoreNames names) {
    return asAdmin(
        admin ->
            accounts.hasDatabase(admin, names.schema())
                || !new SqlClaims(accounts, admin).on(names).isEmpty());
  }

  @Override
  public boolean hasUser(StoreNames names) {
    SqlAccounts.Found found = asAdmin(admin -> accounts.find(admin, names));
    return found == SqlAccounts.Found.USER_WITH_DATABASE || found == SqlAccounts.Found.OTHER_USER;
  }

  @Override
  public Optional<StoredClaim> claimOn(StoreNames names) {
    return asAdmin(admin -> new SqlClaims(accounts, admin).on(names)).stream()
        .map(SqlClaims.Held::claim)
        .max(Comparator.comparing(claim -> claim.schema().equals(names.schema())));
  }

  @Override
  public boolean replaceClaim(StoredClaim stored, StoredClaim wanted) {
    return asAdmin(
        admin -> {
          SqlClaims claims = new SqlClaims(accounts, admin);
          Optional<SqlClaims.Held> held =
              claims.on(new StoreNames(stored.schema(), stored.user())).stream()
                  .filter(row -> row.claim().equals(stored))
                  .findFirst();
          return held.isPresent() && claims.write(held, wanted);
        });
  }

  @Override
  public SchemaState stateOf(StoreNames names, String password) {
    return endpoint.call(() -> new SqlState(accounts, table, names).read(password));
  }

  /** The table is the tenant's alone, so any write shows a running server. */
  @Override
  public long lastRenewal(StoreNames names) {
    return asAdmin(admin -> accounts.hasDatabase(admin, names.schema()))
        ? data(names).revision()
        : 0;
  }

  @Override
  public Provision provision(Claim claim, String password) {
    StoreNames names = claim.names();
    return asAdmin(
        admin -> {
          acquire(admin, claim);
          accounts.ensure(admin, names, password);
          try (SqlSession tenant = signIn(admin, names, password)) {
            accounts.letCreateTables(tenant, names);
            boolean hasTable = table.exists(tenant);
            if (hasTable) {
              table.unfence(tenant);
            }
            return new Provision(
                hasTable && KineRows.holdsData(tenant), new Login(names.user(), password));
          }
        });
  }

  @Override
  public boolean remove(Claim claim) {
    return ifOwned(
        claim,
        admin -> {
          // The claim goes last, so that an interrupted removal can still prove its right to go on.
          accounts.lockOut(admin, claim.names());
          accounts.drop(admin, claim.names());
          new SqlClaims(accounts, admin).release(claim.names());
        });
  }

  /** Locks the user and does not drop it, so that nobody else can take its name. */
  @Override
  public boolean retain(Claim claim) {
    return ifOwned(claim, admin -> accounts.lockOut(admin, claim.names()));
  }

  @Override
  public TenantData data(StoreNames names) {
    return new SqlData(endpoint, accounts, table, names);
  }

  /** There is nothing to close, since each call closes its own connections. */
  @Override
  public void close() {}

  private <T> T asAdmin(SqlSession.Query<T> work) {
    return endpoint.callIn(accounts.sessions()::asAdmin, work);
  }

  /** Signs in as the tenant, and sets its password only if that fails. */
  private SqlSession signIn(SqlSession admin, StoreNames names, String password)
      throws SQLException {
    Optional<SqlSession> session = accounts.asTenant(names, password);
    if (session.isPresent()) {
      return session.get();
    }
    accounts.allowLogin(admin, names, password);
    return accounts.sessions().connect(new Login(names.user(), password), names.schema());
  }

  private boolean ifOwned(Claim claim, SqlSession.Update work) {
    return asAdmin(
        admin -> {
          if (new SqlClaims(accounts, admin).on(claim.names()).isEmpty()
              && (!claim.adopts()
                  || accounts.find(admin, claim.names()) == SqlAccounts.Found.NOTHING)) {
            return true;
          }
          try {
            acquire(admin, claim);
          } catch (NameRefusedException e) {
            return false;
          }
          work.on(admin);
          return true;
        });
  }

  private void acquire(SqlSession admin, Claim claim) throws SQLException {
    StoreNames names = claim.names();
    if (names.user().equals("root") || names.user().equals(endpoint.admin().user())) {
      throw new NameRefusedException("the administrator's user cannot be a tenant's");
    }
    if (Stream.of(names.schema(), names.user())
        .anyMatch(name -> name.toLowerCase(Locale.ROOT).startsWith(SqlAccounts.CLAIMS_DATABASE))) {
      throw new NameRefusedException(
          "a schema or user that starts with %s is the operator's own"
              .formatted(SqlAccounts.CLAIMS_DATABASE));
    }
    refuse(accounts.objectionTo(admin, names));
    SqlClaims claims = new SqlClaims(accounts, admin);
    List<SqlClaims.Held> held;
    do {
      held = claims.on(names);
      for (SqlClaims.Held each : held) {
        each.claim().requireHeldBy(claim, each.claim().describeOverlap(names));
      }
      if (held.isEmpty()) {
        requireUnused(admin, claim);
      }
    } while (!claims.write(held.stream().findFirst(), claim));
  }

  /** Refuses an unclaimed user or database, unless the tenant may adopt it from Kamaji. */
  private void requireUnused(SqlSession admin, Claim claim) throws SQLException {
    StoreNames names = claim.names();
    SqlAccounts.Found found = accounts.find(admin, names);
    if (found == SqlAccounts.Found.NOTHING) {
      if (!Stream.of(names.schema(), names.user()).allMatch(NEW_NAME.asMatchPredicate())) {
        throw new NameRefusedException(
            "a schema or user is letters, digits, '_', '.' or '-', starting with a letter or"
                + " digit");
      }
      refuse(accounts.objectionToNew(admin, names.schema()));
      return;
    }
    boolean mayTake =
        switch (found) {
          case USER_WITH_DATABASE -> claim.adopts();
          // A kine that is given no database, as in k3s, uses this one.
          case DATABASE_ALONE ->
              claim.takes() == Claim.Takes.LEFTOVERS && !names.schema().equals("kubernetes");
          default -> false;
        };
    if (mayTake && accounts.tableIn(admin, names.schema()).orElse("kine").equals("kine")) {
      return;
    }
    throw new NameRefusedException(
        (found == SqlAccounts.Found.OTHER_USER
                ? "user \"" + names.user()
                : "schema \"" + names.schema())
            + "\" exists in the store and was not made for this tenant");
  }

  private static void refuse(Optional<String> objection) {
    if (objection.isPresent()) {
      throw NameRefusedException.invalid(objection.get());
    }
  }
}
