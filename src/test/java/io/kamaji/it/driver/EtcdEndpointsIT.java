package io.kamaji.it.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.datastore.Claim;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.etcd.EtcdCluster;
import io.kamaji.datastore.etcd.EtcdDriver;
import io.kamaji.it.support.Certificates;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.value.HostPort;
import io.kamaji.value.StoreNames;
import java.io.IOException;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The driver when endpoints or credentials are at fault. */
class EtcdEndpointsIT {
  private final Etcd etcd = Etcd.shared(Etcd.CURRENT);
  private final String name = TestHost.uniqueName("tenant");
  private final Claim claim =
      new Claim(new StoreNames(name, name), "namespace", name, "uid", "token", Claim.Takes.NOTHING);

  @Test
  void goesOnPastADeadEndpointAndNamesIt() {
    HostPort dead = TestHost.freeAddress();
    try (EtcdDriver driver = Etcd.driver(Etcd.ROOT, dead, etcd.address)) {
      driver.provision(claim, "");

      assertThat(etcd.users()).contains(name);
      assertThat(driver.probe().faults()).containsExactly(dead + " does not accept connections");
    }
  }

  @Test
  void goesOnPastAHungEndpoint() throws IOException {
    try (ServerSocket hung = TestHost.silentServer();
        EtcdDriver driver = Etcd.driver(Etcd.ROOT, TestHost.addressOf(hung), etcd.address)) {
      driver.provision(claim, "");

      assertThat(etcd.users()).contains(name);
    }
  }

  @Test
  void refusesEveryCallWhileEndpointsBelongToDifferentClusters() {
    try (Etcd empty = new Etcd(Etcd.CURRENT);
        EtcdDriver driver = Etcd.driver(Etcd.ROOT, empty.address, etcd.address)) {
      assertThat(
              List.<Runnable>of(
                  () -> driver.provision(claim, ""),
                  () -> driver.knows(claim.names()),
                  () -> driver.data(claim.names()).clear(),
                  () -> driver.remove(claim),
                  driver::probe))
          .allSatisfy(
              call ->
                  assertThatThrownBy(call::run)
                      .isInstanceOf(StoreException.class)
                      .hasMessageContaining("different etcd clusters"));
      assertThat(empty.keys("")).isEmpty();
    }
  }

  @Test
  void doesNotFailOverToAnotherClusterThatCameUpLater() {
    try (Etcd first = new Etcd(Etcd.CURRENT);
        Etcd late = new Etcd(Etcd.CURRENT);
        EtcdDriver driver = Etcd.driver(Etcd.ROOT, first.address, late.address)) {
      late.daemon.signal("STOP");
      driver.provision(claim, "");
      first.daemon.close();
      late.daemon.signal("CONT");

      assertThatThrownBy(() -> driver.provision(claim, ""))
          .hasMessageContaining("different etcd clusters");
      assertThat(late.keys("")).isEmpty();
    }
  }

  @Test
  void theProbeFindsAnotherClusterThatCameUpLater() {
    try (Etcd late = new Etcd(Etcd.CURRENT);
        EtcdDriver driver = Etcd.driver(Etcd.ROOT, etcd.address, late.address)) {
      late.daemon.signal("STOP");
      driver.provision(claim, "");
      late.daemon.signal("CONT");

      assertThatThrownBy(driver::probe).hasMessageContaining("different etcd clusters");
    }
  }

  @Test
  void namesEveryEndpointWhenNoneAnswers() {
    HostPort first = TestHost.freeAddress();
    HostPort second = TestHost.freeAddress();
    try (EtcdDriver driver = Etcd.driver(Etcd.ROOT, first, second)) {
      assertThatThrownBy(() -> driver.provision(claim, ""))
          .isInstanceOf(StoreException.class)
          .hasMessageContainingAll(first.toString(), second.toString());
    }
  }

  @Test
  void saysWhenTheClientIsNoAdministrator() {
    try (EtcdDriver driver = Etcd.driver(Certificates.client(Etcd.CA, "visitor"), etcd.address)) {
      assertThatThrownBy(driver::probe)
          .isInstanceOf(StoreException.class)
          .hasMessageContainingAll("visitor", "role root");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {Etcd.CURRENT, Etcd.OLD})
  void turnsAuthOnOnce(String binary) {
    try (Etcd open = new Etcd(binary);
        EtcdDriver driver = Etcd.driver(Etcd.ROOT, open.address);
        EtcdCluster cluster = new EtcdCluster(Etcd.access(Etcd.ROOT, open.address))) {
      assertThat(driver.probe().authEnabled()).isFalse();

      cluster.enableAuth();
      cluster.enableAuth();

      assertThat(driver.probe().authEnabled()).isTrue();
      assertThat(open.asUser("visitor", "get", "any").refusal()).contains("permission denied");
    }
  }
}
