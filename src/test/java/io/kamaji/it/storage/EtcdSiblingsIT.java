package io.kamaji.it.storage;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.datastore.Claim;
import io.kamaji.datastore.Driver;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.connection.Drivers;
import io.kamaji.datastore.connection.SiblingStores;
import io.kamaji.it.driver.DriverContract;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TeamNamespaces;
import io.kamaji.it.support.TeamNamespaces.Owned;
import io.kamaji.it.support.TeamNamespaces.Team;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.pki.Credential;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which names a namespace's user gets, when two etcds accept the same certificates. */
class EtcdSiblingsIT {
  @Order(1)
  @RegisterExtension
  static final Sandbox SANDBOX = Sandbox.withOperator();

  @Order(2)
  @RegisterExtension
  static final TeamNamespaces TEAMS = new TeamNamespaces();

  private static final Credential CA = Certificates.issuer().authority("siblings");

  private static Etcd first;
  private static Etcd second;
  private static Team owner;
  private static Team other;

  private final String name = TestHost.uniqueName("name") + "x";

  @BeforeAll
  static void startStores() {
    first = store("first", CA);
    second = store("second", CA);
    owner = TEAMS.add();
    other = TEAMS.add();
  }

  @AfterAll
  static void stopStores() {
    first.close();
    second.close();
  }

  @Test
  void aUserOfOneStoreIsRefusedInTheOther() {
    String generated = owner.served(on("first")).user();
    owner.served(named("first"));

    for (String user : List.of(generated, name)) {
      Owned intruder = other.create("{dataStore: second, dataStoreUsername: '%s'}".formatted(user));

      assertThat(intruder.awaitRefused("NameRefused")).contains("user \"" + user + "\"");
      assertThat(intruder.secrets()).noneMatch(secret -> secret.has("server.key"));
      assertThat(second.users()).doesNotContain(user);
    }
    owner.create(named("second")).awaitRefused("NameRefused");
    other.served("{dataStore: second, dataStoreUsername: %s-free}".formatted(name));
  }

  @Test
  void underAnotherAuthorityTheNameIsFree() {
    owner.served(named("first"));

    other.served(named(Sandbox.DEFAULT_STORE));
  }

  @Test
  void anAdministratorOfTheOtherStoreIsRefused() {
    first.run("user", "add", name, "--no-password");
    first.run("user", "grant-role", name, "root");

    other.create(named("second")).awaitRefused("NameRefused");
  }

  @Test
  void aRetiredUserStaysWithItsNamespaceInBoth() {
    owner.served("{dataStore: first, dataStoreUsername: %s}".formatted(name)).delete();

    assertThat(other.create(named("second")).awaitRefused("NameRefused")).contains("namespace");
    owner.served(named("second"));
  }

  @Test
  void aChosenUserThatLooksLikeAUidIsRetiredToo() {
    String spec = "{dataStore: first, dataStoreUsername: '%s'}".formatted(UUID.randomUUID());
    other.served(spec).delete();

    owner.create(spec).awaitRefused("NameRefused");
  }

  @Test
  void theUidOfATenantThatStillWaitsIsRefused() {
    Owned waiting = owner.create("{dataStoreSelector: {matchLabels: {pool: none}}}");
    String uid = waiting.get().at("/metadata/uid").asText();

    other
        .create("{dataStore: second, dataStoreUsername: '%s'}".formatted(uid))
        .awaitRefused("NameRefused");
  }

  /** etcd checks a watch's rights only when it starts, and keeps deleted keys in its history. */
  @Test
  void aRetiredSchemaStaysWithItsNamespace() {
    for (String spec : List.of("{dataStore: first, dataStoreSchema: " + name + "}", on("first"))) {
      Owned deleted = owner.served(spec);
      String again = "{dataStore: first, dataStoreSchema: '%s'}".formatted(deleted.schema());
      deleted.delete();

      Owned refused = other.create(again);
      assertThat(refused.awaitRefused("NameRefused")).contains("namespace");
      refused.delete();
      owner.served(again);
    }
  }

  @Test
  void aMoveCannotBringATakenUserUnderTheAuthority() {
    owner.served(named("first"));
    Owned mover = other.served(named(Sandbox.DEFAULT_STORE));

    mover.patch("{spec: {dataStore: second}}");

    mover.awaitMoveHeld("user \"" + name + "\" has been given to another namespace");
    assertThat(second.users()).doesNotContain(name);
  }

  @Test
  void aTenantKeepsItsNamesThroughAMoveAnOverrideAndALostCertificate() {
    Owned mover = owner.served(named("first"));
    mover.patch("{spec: {dataStore: second}}");
    mover.awaitMovedTo("second");
    Owned split =
        owner.served(
            "{dataStore: first, dataStoreUsername: %s-split, dataStoreOverrides: [{resource: /events, dataStore: second}]}"
                .formatted(name));

    for (Owned tenant : List.of(mover, split)) {
      loseCertificate(tenant);
      eventually(() -> assertThat(write(tenant, second).status()).isZero());
    }
  }

  @Test
  void aTenantThatIsCreatedAgainTakesBackItsRetainedData() {
    Owned original = owner.served(named("first"));
    write(original, first).text();
    Supplier<Owned> backup = original.retain();
    other.create(named("second")).awaitRefused("NameRefused");

    Owned again = backup.get();

    again.awaitServed();
    write(again, first).text();
    assertThat(first.keys("/" + name + "/")).hasSize(2);
  }

  @Test
  void aStoreThatIsAwayHoldsUpOnlyNamesThatAreNew() {
    Credential ca = Certificates.issuer().authority("pair");
    try (Etcd staying = store(name + "-staying", ca)) {
      try (Etcd leaving = store(name + "-leaving", ca)) {
        owner.served(named(name + "-leaving")).delete();
        assertThat(leaving.users()).doesNotContain(name);
      }

      owner.served(on(name + "-staying"));
      other.create(named(name + "-staying")).awaitRefused("NameRefused");
      owner.served(named(name + "-staying"));
      assertThat(
              other
                  .create("{dataStore: %1$s-staying, dataStoreUsername: %1$s-new}".formatted(name))
                  .awaitRefused("DataStoreUnreachable"))
          .contains(name + "-leaving");
      assertThat(staying.users()).doesNotContain(name + "-new");
    }
  }

  /** A restore that took "not known" for "taken" would give the tenant other names for good. */
  @Test
  void aStoreThatIsAwayIsNoAnswerOnWhetherNamesAreFree() {
    StoreAccess access = Etcd.access(Etcd.ROOT, Etcd.shared(Etcd.CURRENT).address);
    ExecutorService lane = Executors.newSingleThreadExecutor();
    try (Driver driver = Drivers.open(access)) {
      StoreConnection own = new StoreConnection(access, driver, lane);
      Claim claim = DriverContract.claimOn(name);

      assertThat(new SiblingStores(own, List.of(), List.of()).wouldGive(claim)).isTrue();
      assertThatThrownBy(() -> new SiblingStores(own, List.of(), List.of("away")).wouldGive(claim))
          .isInstanceOf(StoreException.class)
          .hasMessageContaining("DataStore away");
    } finally {
      lane.shutdown();
    }
  }

  private static void loseCertificate(Owned tenant) {
    tenant.team().secrets().erase(tenant.name() + "-datastore-certificate");
  }

  private static CommandResult write(Owned tenant, Etcd etcd) {
    return etcd.as(
        Certificates.in(tenant.secret("datastore-certificate"), "server"),
        "",
        "put",
        "/" + tenant.schema() + "/" + TestHost.uniqueName("key"),
        "data");
  }

  private static String on(String store) {
    return "{dataStore: " + store + "}";
  }

  private String named(String store) {
    return "{dataStore: %s, dataStoreSchema: %s, dataStoreUsername: %2$s}".formatted(store, name);
  }

  private static Etcd store(String name, Credential ca) {
    Etcd etcd = new Etcd(Etcd.CURRENT, ca);
    etcd.enableAuth();
    SANDBOX.addDataStore(name, etcd.spec());
    return etcd;
  }
}
