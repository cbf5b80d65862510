package io.kamaji.it.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kamaji.datastore.Claim;
import io.kamaji.datastore.DataMark;
import io.kamaji.datastore.Driver;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredClaim;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.value.StoreNames;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The claim of a tenant that has moved off an etcd while that took no writes but deletions. */
class FullEtcdIT {
  private final Etcd etcd =
      new Etcd(Etcd.CURRENT, TestHost.LOOPBACK, "--quota-backend-bytes=4000000");
  private final Driver driver = Etcd.driver(Etcd.ROOT, etcd.address);
  private final Claim claim = DriverContract.claimOn("chosen");

  @BeforeEach
  void moveAwayWhileFull() {
    etcd.enableAuth();
    driver.provision(claim, "");
    driver.replaceClaim(stored(), stored().marked(DataMark.of(DataMark.Role.Live)));
    etcd.fill();
    assertThat(driver.replaceClaim(stored(), stored().switching())).isTrue();
  }

  @AfterEach
  void stop() {
    driver.close();
    etcd.close();
  }

  /** The first namespace may have kept a certificate of that name, which etcd cannot revoke. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theUserOfADeletedTenantNeverPassesToAnotherNamespace(boolean retains) {
    BooleanSupplier deletion = () -> retains ? driver.retain(claim) : driver.remove(claim);
    Claim stranger =
        new Claim(
            new StoreNames("other", "chosen"),
            "elsewhere",
            "other",
            "other-uid",
            "other-token",
            Claim.Takes.NOTHING);

    Throwable whileFull = catchThrowable(deletion::getAsBoolean);
    etcd.free();

    assertThatThrownBy(() -> driver.provision(stranger, ""))
        .isInstanceOf(NameRefusedException.class);
    assertThat(whileFull).hasMessageContaining("space exceeded");
    assertThat(deletion.getAsBoolean()).isTrue();
    assertThat(etcd.users()).containsExactly("root");
    assertThatThrownBy(() -> driver.provision(stranger, ""))
        .isInstanceOf(NameRefusedException.class);
  }

  @Test
  void aChangeThatCannotBeStoredIsNotReportedAsStored() {
    assertThat(
            driver.replaceClaim(
                stored(), stored().marked(stored().data().as(DataMark.Role.Switching, "target"))))
        .as("a repeated step of the move")
        .isTrue();

    assertThatThrownBy(() -> driver.replaceClaim(stored(), stored().releasedBy(claim)))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("space exceeded");
  }

  private StoredClaim stored() {
    return driver.claimOn(claim.names()).orElseThrow();
  }
}
