package io.kamaji.it.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.datastore.Claim;
import io.kamaji.datastore.Driver;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import io.kamaji.datastore.connection.Drivers;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.SqlServer;
import io.kamaji.it.support.store.StoreServer;
import io.kamaji.it.support.store.TenantSession;
import io.kamaji.value.HostPort;
import io.kamaji.value.Login;
import io.kamaji.value.StoreFailure;
import io.kamaji.value.StoreNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What both SQL drivers promise beyond {@link DriverContract}, on one server for each class. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SqlDriverContract {
  static final String PASSWORD = "p@ss/w:rd";

  SqlServer server;
  Driver driver;

  abstract SqlServer newServer(StoreServer.Security security);

  /** The database, the user with {@link #PASSWORD} and the grant, in Kamaji's own form. */
  abstract void makeAsKamaji(String name);

  abstract List<String> systemDatabases();

  @BeforeAll
  void startServer() {
    server = newServer(StoreServer.Security.PLAIN);
    driver = Drivers.open(server.access());
  }

  @AfterAll
  void stopServer() {
    server.close();
  }

  @Test
  void aTenantOfKamajisIsAdoptedWhileItServesAndLaterRemovedWhole() {
    Claim claim = newClaim("team_old");
    String name = claim.names().schema();
    makeAsKamaji(name);
    try (TenantSession running = kine(claim)) {
      running.put("pods/a", "kept");
      assertThatThrownBy(() -> driver.provision(claim, "other"))
          .isInstanceOf(NameRefusedException.class)
          .hasMessageContaining("was not made for this tenant");

      assertThat(driver.provision(adopting(claim), PASSWORD).holdsData()).isTrue();
      running.put("pods/b", "kept");
      TenantData data = driver.data(claim.names());
      assertThat(exported(data)).containsOnlyKeys("pods/a", "pods/b");
      data.fence();
      assertThat(data.acceptsWrites(PASSWORD)).isFalse();
    }
    assertThat(driver.remove(claim)).isTrue();
    assertThat(driver.provision(claim, PASSWORD).holdsData()).isFalse();
  }

  @Test
  void whatIsTheServersOrAnotherApplicationsIsNeitherTakenNorRemoved() {
    String shop = TestHost.uniqueName("shop").replace('-', '_');
    makeAsKamaji(shop);
    Login keeper = new Login(shop, PASSWORD);
    server.as(keeper, shop, "CREATE TABLE orders (id integer)").text();

    List<StoreNames> taken = new ArrayList<>();
    systemDatabases().forEach(name -> taken.add(new StoreNames(name, "fresh")));
    taken.addAll(
        List.of(
            new StoreNames("_kamaji", "fresh"),
            new StoreNames("fresh", "root"),
            new StoreNames("fresh", server.admin().user()),
            new StoreNames("fresh", shop),
            new StoreNames(shop, "fresh"),
            new StoreNames(shop, shop)));
    for (StoreNames names : taken) {
      Claim claim = new Claim(names, "team", "greedy", "uid", "token", Claim.Takes.LEFTOVERS);
      assertThatThrownBy(() -> driver.provision(claim, "other"), "%s", names)
          .isInstanceOf(NameRefusedException.class);
      driver.remove(claim);
    }

    assertThat(server.as(keeper, shop, "SELECT COUNT(*) FROM orders").text()).isEqualTo("0\n");
    assertThat(driver.probe().faults()).isEmpty();
  }

  @Test
  void aTenantCannotOpenTheClaims() {
    Login login = driver.provision(newClaim("curious"), PASSWORD).login();
    assertThat(server.query("_kamaji", "SELECT schema_name FROM claims")).contains(login.user());
    assertThat(server.as(login, "_kamaji", "SELECT 1").refusal()).containsIgnoringCase("denied");
  }

  @Test
  void aNewPasswordReplacesTheOld() {
    Claim claim = newClaim("renewed");
    Login old = driver.provision(claim, PASSWORD).login();
    Login renewed = driver.provision(claim, SqlServer.AWKWARD_PASSWORD).login();

    server.as(renewed, claim.names().schema(), "SELECT 1").text();
    server.as(old, claim.names().schema(), "SELECT 1").refusal();
  }

  @Test
  void aWrongAdministratorsPasswordIsReportedWithoutIt() {
    assertThatThrownBy(() -> as(new Login(server.admin().user(), "wrong-secret")).probe())
        .isInstanceOf(StoreException.class)
        .hasMessageContaining(server.address().toString())
        .hasMessageNotContaining("wrong-secret")
        .hasFieldOrPropertyWithValue("failure", StoreFailure.LoginRefused);
  }

  @Test
  void aServerIsTrustedOnlyUnderItsOwnNameAndCa() {
    try (SqlServer secure = newServer(StoreServer.Security.TLS)) {
      StoreAccess good = secure.access();
      assertThat(Drivers.open(good).probe().faults()).isEmpty();
      List<StoreAccess> bad =
          List.of(
              new StoreAccess(
                  good.kind(),
                  List.of(new HostPort("localhost", secure.address().port())),
                  good.login(),
                  good.tls()),
              new StoreAccess(
                  good.kind(),
                  good.endpoints(),
                  good.login(),
                  Optional.of(
                      new StoreAccess.Tls(
                          Etcd.CA.certificatePem(), Optional.empty(), Optional.empty()))));
      assertThat(bad)
          .allSatisfy(
              access ->
                  assertThatThrownBy(Drivers.open(access)::probe)
                      .isInstanceOf(StoreException.class)
                      .hasMessageFindingMatch("(?i)ssl|verif|certif"));
    }
  }

  @Test
  void aKeyThatDoesNotFitIsRefusedByName() {
    assertThatThrownBy(() -> importing("pods/" + "a".repeat(3000)))
        .isInstanceOf(StoreException.class)
        .hasMessageContainingAll("pods/aaa", "cannot be stored");
  }

  void importing(String... keys) {
    Claim claim = newClaim("target");
    driver.provision(claim, PASSWORD);
    TenantData data = driver.data(claim.names());
    data.clear();
    try (TenantData.Import copy = data.startImport()) {
      copy.write(Stream.of(keys).map(name -> DriverContract.key(name, "value")).toList());
    }
  }

  Driver as(Login admin) {
    StoreAccess access = server.access();
    return Drivers.open(
        new StoreAccess(access.kind(), access.endpoints(), Optional.of(admin), access.tls()));
  }

  TenantSession kine(Claim claim) {
    return TenantSession.throughKine(
        server,
        server.kineEndpoint(new Login(claim.names().user(), PASSWORD), claim.names().schema()));
  }

  /** Its names need no quotes in SQL. */
  static Claim newClaim(String stem) {
    return DriverContract.claimOn(TestHost.uniqueName(stem).replace('-', '_'));
  }

  static Map<String, StoredKey> exported(TenantData data) {
    return DriverContract.exported(data);
  }

  static Claim adopting(Claim claim) {
    return new Claim(
        claim.names(),
        claim.namespace(),
        claim.name(),
        claim.uid(),
        claim.tokenHash(),
        Claim.Takes.KAMAJIS);
  }
}
