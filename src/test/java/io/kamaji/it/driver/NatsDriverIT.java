package io.kamaji.it.driver;

import static io.kamaji.it.driver.DriverContract.claimOn;
import static io.kamaji.it.driver.DriverContract.exported;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.datastore.Claim;
import io.kamaji.datastore.Driver;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.Provision;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import io.kamaji.datastore.connection.Drivers;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.store.Nats;
import io.kamaji.it.support.store.StoreServer.Security;
import io.kamaji.it.support.store.StoreUnderTest;
import io.kamaji.it.support.store.TenantSession;
import io.kamaji.value.HostPort;
import io.kamaji.value.Login;
import io.kamaji.value.StoreNames;
import io.kamaji.value.StoreUsage;
import io.nats.client.api.KeyValueConfiguration;
import java.io.IOException;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What is particular to NATS: one tenant, Kamaji's buckets, and the ways a connection fails. */
class NatsDriverIT {
  private final Nats nats = new Nats(Security.TLS);
  private final StoreUnderTest store = StoreUnderTest.of(nats);
  private final Driver driver = store.driver();
  private final Claim claim = claimOn("tenant");

  @AfterEach
  void stop() {
    store.close();
  }

  @Test
  void ofTenantsThatRaceOneGetsTheStore() {
    ExecutorService threads = Executors.newCachedThreadPool();
    List<CompletableFuture<Boolean>> outcomes =
        IntStream.range(0, 6)
            .mapToObj(i -> CompletableFuture.supplyAsync(() -> gets(claimOn("rival" + i)), threads))
            .toList();

    assertThat(outcomes.stream().map(CompletableFuture::join)).containsOnlyOnce(true);
    assertThat(nats.buckets()).hasSize(2).contains("kamaji-claims");
    threads.shutdown();
  }

  @Test
  void theStoreIsFreeAgainAfterARemovalOrAnAdministratorsRelease() {
    driver.provision(claim, "");
    driver.remove(claim);
    assertThat(nats.buckets()).containsExactly("kamaji-claims");
    Claim second = claimOn("second");
    assertThat(gets(second)).isTrue();

    driver.retain(second);
    assertThat(gets(claim)).isFalse();
    nats.asAdmin(
        connection -> {
          connection.keyValue("kamaji-claims").delete("tenants");
          return true;
        });
    assertThat(gets(claim)).isTrue();
  }

  @Test
  void aBucketOfKamajisIsAdoptedAndThenSuitsTheCurrentKine() {
    create(KeyValueConfiguration.builder("tenant"));
    try (TenantData.Import earlier = driver.data(claim.names()).startImport()) {
      earlier.write(List.of(DriverContract.key("pods/a", "kept")));
    }
    assertThat(gets(claim)).isFalse();

    Provision provision = driver.provision(adopting(claim), "ignored");

    assertThat(provision).isEqualTo(new Provision(true, nats.admin()));
    try (TenantSession tenant = store.sessions().apply(nats.admin(), "tenant")) {
      assertThat(tenant.get("pods/a")).isEqualTo("kept");
    }
  }

  @Test
  void kamajisTenantsMayShareAnAccountAndNoNewOneJoinsThem() {
    List<Claim> old = List.of(adopting(claimOn("first")), adopting(claimOn("second")));
    old.forEach(each -> create(KeyValueConfiguration.builder(each.names().schema())));

    assertThat(old).allMatch(this::gets);
    assertThat(gets(adopting(claim))).isFalse();
    assertThat(driver.remove(old.get(0))).isTrue();

    assertThat(nats.buckets()).containsExactlyInAnyOrder("kamaji-claims", "second");
    assertThat(gets(claim)).isFalse();
  }

  @Test
  void anotherProgramsBucketIsNeitherTakenNorRemoved() {
    create(KeyValueConfiguration.builder("tenant").description("orders"));

    assertThat(gets(adopting(claim))).isFalse();
    assertThat(gets(adopting(claimOn("kamaji-claims")))).isFalse();
    driver.remove(adopting(claim));

    assertThat(nats.buckets()).containsExactly("tenant");
  }

  @Test
  void provisioningAgainWritesNothingEvenUnderAnotherUser() {
    driver.provision(claim, "");
    Claim renamed =
        new Claim(
            new StoreNames("tenant", "admin"),
            claim.namespace(),
            claim.name(),
            claim.uid(),
            claim.tokenHash(),
            claim.takes());

    long writes =
        nats.asAdmin(
            connection -> {
              var updates = connection.subscribe("$JS.EVENT.ADVISORY.STREAM.>");
              var puts = connection.subscribe("$KV.>");
              connection.flush(Duration.ofSeconds(30));
              driver.provision(renamed, "");
              connection.flush(Duration.ofSeconds(30));
              return updates.getPendingMessageCount() + puts.getPendingMessageCount();
            });

    assertThat(writes).isZero();
  }

  @Test
  void anEmptyBucketsRevisionRisesInOneWrite() {
    driver.provision(claim, "");
    TenantData data = driver.data(claim.names());

    assertThat(data.writesToReach(5_000_000_000L)).isOne();
    data.raiseRevision(5_000_000_000L);
    nats.stop();
    nats.start();

    try (TenantSession tenant = store.sessions().apply(nats.admin(), "tenant")) {
      assertThat(tenant.put("pods/a", "value")).isGreaterThan(5_000_000_000L);
    }
    eventually(() -> assertThat(driver.probe().faults()).isEmpty());
    assertThat(exported(data)).containsOnlyKeys("pods/a");
  }

  /** Busy cores widen the moment between a message's arrival and its hand-over to the reader. */
  @Test
  void scansOnABusyMachineMissNoKey() {
    driver.provision(claim, "");
    TenantData data = driver.data(claim.names());
    try (TenantData.Import copy = data.startImport()) {
      copy.write(
          IntStream.range(0, 2000).mapToObj(i -> DriverContract.key("a/" + i, "v")).toList());
    }
    ExecutorService threads = Executors.newFixedThreadPool(4);

    List<CompletableFuture<StoreUsage>> scans =
        IntStream.range(0, 100)
            .mapToObj(i -> CompletableFuture.supplyAsync(() -> data.usage(() -> {}), threads))
            .toList();
    threads.shutdown();

    assertThat(scans.stream().map(CompletableFuture::join))
        .containsOnly(new StoreUsage(2000, 2000));
  }

  @Test
  void aKeyThatDoesNotFitIsNamed() {
    driver.provision(claim, "");

    try (TenantData.Import copy = driver.data(claim.names()).startImport()) {
      List<StoredKey> page = List.of(DriverContract.key("big", DriverContract.noise(0, 1 << 20)));
      assertThatThrownBy(() -> copy.write(page))
          .isInstanceOf(StoreException.class)
          .hasMessageContainingAll("/registry/big", "max_payload");
    }
  }

  @Test
  void eachWayToFailIsToldApart() throws IOException {
    StoreAccess good = nats.access();
    Optional<StoreAccess.Tls> otherCa =
        Optional.of(
            new StoreAccess.Tls(Etcd.CA.certificatePem(), Optional.empty(), Optional.empty()));

    assertThat(fault(nats.address(), Optional.of(new Login("admin", "wrong")), good.tls()))
        .isEqualTo("refuses the login");
    assertThat(fault(nats.address(), Optional.empty(), good.tls())).isEqualTo("refuses the login");
    assertThat(fault(nats.address(), good.login(), Optional.empty())).startsWith("requires TLS");
    assertThat(fault(nats.address(), good.login(), otherCa)).startsWith("fails the TLS handshake");
    assertThat(fault(new HostPort("localhost", nats.address().port()), good.login(), good.tls()))
        .startsWith("fails the TLS handshake")
        .contains("localhost");
    assertThat(fault(TestHost.freeAddress(), good.login(), good.tls()))
        .startsWith("cannot be reached");
    try (Nats plain = new Nats(Security.PLAIN);
        ServerSocket silent = TestHost.silentServer()) {
      assertThat(fault(plain.address(), good.login(), good.tls())).isEqualTo("does not offer TLS");
      assertThat(fault(TestHost.addressOf(silent), good.login(), good.tls()))
          .startsWith("did not answer");
    }
  }

  @Test
  void aDeadEndpointIsReportedAndPassedOver() {
    HostPort dead = TestHost.freeAddress();
    StoreAccess good = nats.access();

    try (Driver two =
        Drivers.open(
            new StoreAccess(
                good.kind(), List.of(dead, nats.address()), good.login(), good.tls()))) {
      assertThat(two.probe().faults()).singleElement().asString().startsWith(dead.toString());
      assertThat(two.provision(claim, "").holdsData()).isFalse();
    }
  }

  private String fault(HostPort address, Optional<Login> login, Optional<StoreAccess.Tls> tls) {
    try (Driver other = Drivers.open(new StoreAccess(nats.kind(), List.of(address), login, tls))) {
      return "answers: " + other.probe();
    } catch (StoreException e) {
      return String.valueOf(e.getMessage()).replace(address + " ", "");
    }
  }

  private boolean gets(Claim wanted) {
    try {
      driver.provision(wanted, "");
      return true;
    } catch (NameRefusedException e) {
      return false;
    }
  }

  private void create(KeyValueConfiguration.Builder bucket) {
    nats.asAdmin(connection -> connection.keyValueManagement().create(bucket.build()));
  }

  private static Claim adopting(Claim claim) {
    return new Claim(
        claim.names(),
        claim.namespace(),
        claim.name(),
        claim.uid(),
        claim.tokenHash(),
        Claim.Takes.KAMAJIS);
  }
}
