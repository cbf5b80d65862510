package io.kamaji.datastore.etcd;

import io.etcd.jetcd.api.Permission;
import io.kamaji.datastore.Claim;
import io.kamaji.datastore.Driver;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.Provision;
import io.kamaji.datastore.SchemaState;
import io.kamaji.datastore.SharedSpace;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredClaim;
import io.kamaji.datastore.TenantData;
import io.kamaji.datastore.etcd.EtcdClaims.Entries;
import io.kamaji.value.Login;
import io.kamaji.value.StoreFailure;
import io.kamaji.value.StoreHealth;
import io.kamaji.value.StoreNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gives each tenant a key prefix, a role named after its schema, and a passwordless user. */
public final class EtcdDriver implements Driver {
  private static final Pattern VERSION = Pattern.compile("3\\.([0-9]{1,3})\\.([0-9]{1,4}).*");

  private final EtcdMembers etcd;
  private final EtcdAccounts accounts;
  private final EtcdClaims claims;
  private final StoreAccess access;
  private final String admin;

  public EtcdDriver(StoreAccess access) {
    this.access = access;
    etcd = new EtcdMembers(access, access.client().orElseThrow());
    accounts = new EtcdAccounts(etcd);
    claims = new EtcdClaims(etcd);
    admin = access.clientName().orElseThrow();
  }

  @Override
  public StoreHealth probe() {
    return etcd.reporting(
        () -> {
          try {
            // This read needs a quorum and, once auth is on, the role root.
            accounts.permissionsOf(EtcdAccounts.ROOT);
          } catch (StoreException e) {
            requireLeader();
            throw e;
          }
          List<String> faults = new ArrayList<>();
          SortedSet<String> weak = new TreeSet<>();
          for (EtcdMembers.Member member : etcd.all()) {
            try {
              String version = etcd.status(member).getVersion();
              if (!isolatesTenants(version)) {
                weak.add(version);
              }
              member.read();
            } catch (StoreException e) {
              faults.add(e.getMessage());
            }
          }
          return new StoreHealth(
              faults,
              accounts.isAuthEnabled(),
              List.copyOf(weak),
              etcd.alarms().distinct().sorted().toList(),
              true,
              Optional.empty(),
              Optional.empty());
        });
  }

  @Override
  public boolean knows(StoreNames names) {
    return etcd.reporting(() -> !claims.read(names).isFree() || holdsData(names));
  }

  @Override
  public boolean hasUser(StoreNames names) {
    return etcd.reporting(() -> accounts.rolesOf(names.user()).isPresent());
  }

  @Override
  public Optional<StoredClaim> claimOn(StoreNames names) {
    return etcd.reporting(() -> claims.read(names).claim());
  }

  @Override
  public boolean replaceClaim(StoredClaim stored, StoredClaim wanted) {
    return etcd.reporting(
        () -> {
          Entries entries = claims.read(new StoreNames(stored.schema(), stored.user()));
          return entries.claim().equals(Optional.of(stored)) && claims.replace(entries, wanted);
        });
  }

  @Override
  public SchemaState stateOf(StoreNames names, String password) {
    return etcd.reporting(() -> new EtcdState(etcd, names.schema()).read());
  }

  @Override
  public long lastRenewal(StoreNames names) {
    return etcd.reporting(() -> new EtcdState(etcd, names.schema()).lastRenewal());
  }

  @Override
  public Provision provision(Claim claim, String password) {
    return etcd.reporting(
        () -> {
          acquire(claim);
          accounts.ensureRole(claim.names().schema(), KeyRange.of(claim.names().schema()));
          accounts.ensureUser(claim.names().user(), claim.names().schema());
          return new Provision(holdsData(claim.names()), new Login(claim.names().user(), password));
        });
  }

  @Override
  public boolean remove(Claim claim) {
    return ifOwned(
        claim,
        () -> {
          StoreNames names = claim.names();
          // The role goes first, so that nothing is written after the wipe. The claim goes last,
          // so that an interrupted removal can still prove its right to go on.
          accounts.deleteRole(names.schema());
          data(names).clear();
          deleteUser(names);
          claims.release(claim);
        });
  }

  @Override
  public boolean retain(Claim claim) {
    return ifOwned(
        claim,
        () -> {
          accounts.deleteRole(claim.names().schema());
          deleteUser(claim.names());
        });
  }

  @Override
  public TenantData data(StoreNames names) {
    return new EtcdData(access, etcd, names);
  }

  /** Throws {@link NameRefusedException} if either name is another tenant's or namespace's. */
  public void requireOpenTo(Claim claim) {
    etcd.run(() -> claims.read(claim.names()).requireOpenTo(claim));
  }

  /** The namespace that a user's name is kept for, whether or not it has a claim. */
  public Optional<String> namespaceOfUser(String user) {
    return etcd.reporting(() -> claims.namespaceOfUser(user));
  }

  /** Keeps a user's name for this namespace, unless it is kept for one already. */
  public void reserveUser(String user, String namespace) {
    etcd.run(() -> claims.reserveUser(user, namespace));
  }

  @Override
  public Set<String> namespaces() {
    return etcd.reporting(claims::namespaces);
  }

  @Override
  public Set<String> formerNamespaces() {
    return etcd.reporting(claims::formerNamespaces);
  }

  @Override
  public Optional<SharedSpace> openSpace(boolean everyMember) {
    return Optional.of(new EtcdSpace(access, everyMember));
  }

  @Override
  public void close() {
    etcd.close();
  }

  /** Before 3.5.33, 3.6.14 and 3.7.1, a crafted request gets past a role's key range. */
  static boolean isolatesTenants(String version) {
    Matcher match = VERSION.matcher(version);
    if (!match.matches()) {
      return !version.startsWith("2.");
    }
    int minor = Integer.parseInt(match.group(1));
    int patch = Integer.parseInt(match.group(2));
    return minor > 7
        || (minor == 7 && patch >= 1)
        || (minor == 6 && patch >= 14)
        || (minor == 5 && patch >= 33);
  }

  /** Throws if members answer, and none of them has a leader. */
  private void requireLeader() {
    List<Long> leaders = new ArrayList<>();
    for (EtcdMembers.Member member : etcd.all()) {
      try {
        leaders.add(etcd.status(member).getLeader());
      } catch (StoreException | EtcdMembers.Refusal expected) {
        // The caller already has a failure to report.
      }
    }
    if (!leaders.isEmpty() && leaders.stream().allMatch(leader -> leader == 0)) {
      throw new StoreException(
          StoreFailure.NoQuorum,
          "etcd has lost its quorum and has no leader; bring a majority of its members back");
    }
  }

  /**
   * While a claim lacks its user key, only the user's existence keeps the name from another
   * namespace, whose data this tenant's old certificate would then open.
   */
  private void deleteUser(StoreNames names) {
    claims.restoreUserKey(names);
    accounts.deleteRole(EtcdFences.roleOf(names.schema()));
    accounts.deleteUser(names.user());
  }

  private boolean ifOwned(Claim claim, Runnable work) {
    return etcd.reporting(
        () -> {
          if (!claim.adopts() && claims.read(claim.names()).isFree()) {
            return true;
          }
          try {
            acquire(claim);
          } catch (NameRefusedException e) {
            return false;
          }
          work.run();
          return true;
        });
  }

  private void acquire(Claim claim) {
    StoreNames names = claim.names();
    if (List.of(EtcdAccounts.ROOT, admin).contains(names.user())
        || names.schema().equals(EtcdAccounts.ROOT)) {
      throw new NameRefusedException("the administrator's user and role cannot be a tenant's");
    }
    if (names.schema().contains("/")) {
      throw new NameRefusedException("a schema with a '/' would lie inside another's prefix");
    }
    Entries entries;
    do {
      entries = claims.read(names);
      entries.requireOpenTo(claim);
      if (entries.schema().isEmpty()
          || (entries.user().isEmpty() && !entries.wasMarkedByDeletion())) {
        requireUnused(claim);
      }
    } while (!claims.write(entries, claim));
  }

  /** Refuses an unclaimed user, role or keys, unless the tenant may adopt them from Kamaji. */
  private void requireUnused(Claim claim) {
    StoreNames names = claim.names();
    KeyRange range = KeyRange.of(names.schema());
    Optional<List<String>> roles = accounts.rolesOf(names.user());
    Optional<List<Permission>> permissions = accounts.permissionsOf(names.schema());
    if (claim.adopts()
        && roles.equals(Optional.of(List.of(names.schema())))
        && permissions.filter(granted -> isKamajisGrant(granted, range)).isPresent()) {
      return;
    }
    if (roles.isPresent()) {
      throw new NameRefusedException(
          "user \"" + names.user() + "\" exists in the store and was not made for this tenant");
    }
    // An API server with the default prefix keeps its own keys under /registry.
    boolean takesKeys =
        claim.takes() == Claim.Takes.LEFTOVERS && !names.schema().equals("registry");
    if (permissions.isPresent() || (!takesKeys && holdsData(names))) {
      throw new NameRefusedException(
          "schema \"%s\" has a role or keys in the store that were not made for this tenant"
              .formatted(names.schema()));
    }
  }

  private static boolean isKamajisGrant(List<Permission> permissions, KeyRange range) {
    return Stream.of(range, range.asInFirstKamaji())
        .anyMatch(granted -> permissions.equals(List.of(EtcdAccounts.readWrite(granted))));
  }

  private boolean holdsData(StoreNames names) {
    return new EtcdState(etcd, names.schema()).holdsData();
  }
}
