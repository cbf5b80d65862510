package io.kamaji.it.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.datastore.Claim;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.etcd.EtcdDriver;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.value.StoreNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who gets a schema or a user, on the newest etcd and on the oldest. */
@ParameterizedClass
@ValueSource(strings = {Etcd.CURRENT, Etcd.OLD})
class EtcdNamesIT {
  private static final int RACERS = 16;

  private final Etcd etcd;
  private final EtcdDriver driver;
  private final String name = TestHost.uniqueName("name") + "x";

  EtcdNamesIT(String binary) {
    etcd = Etcd.shared(binary);
    driver = Etcd.driver(Etcd.ROOT, etcd.address);
  }

  @AfterEach
  void disconnect() {
    driver.close();
  }

  @Test
  void oneOfManyRacersGetsASchema() throws Exception {
    List<Claim> winners = race(index -> claim(name, name + index));

    assertThat(winners).hasSize(1);
    assertThat(etcd.users())
        .filteredOn(user -> user.startsWith(name))
        .containsExactly(winners.get(0).names().user());
    assertThat(etcd.keys("kamaji/claims/user/" + name)).hasSize(1);
  }

  @Test
  void oneOfManyRacersGetsAUser() throws Exception {
    List<Claim> winners = race(index -> claim(name + index, name));

    assertThat(winners).hasSize(1);
    assertThat(etcd.roles())
        .filteredOn(role -> role.startsWith(name))
        .containsExactly(winners.get(0).names().schema());
    assertThat(etcd.keys("kamaji/claims/schema/" + name)).hasSize(1);
  }

  @Test
  void racersForDifferentNamesAllWin() throws Exception {
    assertThat(race(index -> claim(name + index, name + index))).hasSize(RACERS);
  }

  @Test
  void refusesRoot() {
    assertRefused(driver, claim(name, "root"), "administrator");
    assertRefused(driver, claim("root", name), "administrator");
  }

  @Test
  void refusesAnAdministratorOfAnotherName() {
    etcd.run("user", "add", name, "--no-password");
    etcd.run("user", "grant-role", name, "root");

    try (EtcdDriver asAdmin = Etcd.driver(Certificates.client(Etcd.CA, name), etcd.address)) {
      assertRefused(asAdmin, claim(name, name), "administrator");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"user add NAME --no-password", "role add NAME", "put /NAME/key data"})
  void refusesWhatSomeoneElseMade(String command) {
    etcd.run(command.replace("NAME", name).split(" ", -1));

    assertRefused(driver, claim(name, name), "not made for this tenant");
  }

  @Test
  void refusesASchemaInsideAnothersPrefix() {
    driver.provision(claim(name, name), "");
    etcd.run("put", "/" + name + "/secrets/key", "data");

    assertRefused(driver, claim(name + "/secrets", name + "2"), "inside another's prefix");
  }

  @Test
  void adoptsWhatKamajiMade() {
    etcd.run("user", "add", name, "--no-password");
    etcd.run("role", "add", name);
    etcd.run("role", "grant-permission", name, "readwrite", "--prefix", "/" + name + "/");
    etcd.run("user", "grant-role", name, name);
    etcd.run("put", "/" + name + "/key", "data");
    assertRefused(driver, claim(name, name), "not made for this tenant");

    driver.provision(
        new Claim(
            new StoreNames(name, name), "namespace", "adopted", "uid", "", Claim.Takes.KAMAJIS),
        "");

    assertThat(etcd.asUser(name, "get", "/" + name + "/key").text()).contains("data");
    assertRefused(driver, claim(name, name), "belongs to another tenant");
  }

  /**
   * Kamaji 1.0.0 ends the range with a backslash and a zero, which lie beyond every later prefix.
   */
  @Test
  void adoptsAndNarrowsARoleThatReachesOtherTenants() {
    etcd.run("user", "add", name, "--no-password");
    etcd.run("role", "add", name);
    etcd.run("role", "grant-permission", name, "readwrite", "/" + name + "/", "\\0");
    etcd.run("user", "grant-role", name, name);
    etcd.run("put", "/" + name + "/key", "data");
    etcd.asUser(name, "get", "/zebra/key").text();

    driver.provision(
        new Claim(
            new StoreNames(name, name), "namespace", "adopted", "uid", "", Claim.Takes.KAMAJIS),
        "");

    assertThat(etcd.asUser(name, "get", "/" + name + "/key").text()).contains("data");
    assertThat(etcd.asUser(name, "get", "/zebra/key").refusal()).contains("permission denied");
  }

  /** Neither making nor deleting such a tenant may change the store. */
  private void assertRefused(EtcdDriver through, Claim claim, String cause) {
    List<List<String>> before = contents();

    assertThatThrownBy(() -> through.provision(claim, ""))
        .isInstanceOf(NameRefusedException.class)
        .hasMessageContaining(cause);
    through.remove(claim);

    assertThat(contents()).isEqualTo(before);
  }

  private List<List<String>> contents() {
    return List.of(etcd.users(), etcd.roles(), etcd.keys(""));
  }

  private List<Claim> race(IntFunction<Claim> claims) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(RACERS);
    CyclicBarrier start = new CyclicBarrier(RACERS);
    try {
      List<Future<Optional<Claim>>> racers =
          IntStream.range(0, RACERS)
              .mapToObj(claims)
              .map(claim -> threads.submit(() -> attempt(claim, start)))
              .toList();
      List<Claim> winners = new ArrayList<>();
      for (Future<Optional<Claim>> racer : racers) {
        racer.get(1, TimeUnit.MINUTES).ifPresent(winners::add);
      }
      return winners;
    } finally {
      threads.shutdownNow();
    }
  }

  private Optional<Claim> attempt(Claim claim, CyclicBarrier start) throws Exception {
    start.await();
    try {
      driver.provision(claim, "");
      return Optional.of(claim);
    } catch (NameRefusedException e) {
      return Optional.empty();
    }
  }

  /** The claim of a tenant that has made no other. */
  private static Claim claim(String schema, String user) {
    String tenant = TestHost.uniqueName("tenant");
    return new Claim(
        new StoreNames(schema, user), "namespace", tenant, tenant, tenant, Claim.Takes.NOTHING);
  }
}
