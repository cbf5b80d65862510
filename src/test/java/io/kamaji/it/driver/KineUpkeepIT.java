package io.kamaji.it.driver;

import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.kamaji.datastore.Claim;
import io.kamaji.datastore.Driver;
import io.kamaji.datastore.KeyPages;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import io.kamaji.datastore.connection.Drivers;
import io.kamaji.datastore.transfer.ImportCheck;
import io.kamaji.datastore.transfer.RestoreWriter;
import io.kamaji.it.backup.RestoreFixture;
import io.kamaji.it.support.store.MariaDb;
import io.kamaji.it.support.store.Nats;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.SqlServer;
import io.kamaji.it.support.store.StoreServer.Security;
import io.kamaji.it.support.store.StoreUnderTest;
import io.kamaji.it.support.store.TenantSession;
import io.kamaji.value.Login;
import io.nats.client.JetStreamManagement;
import io.nats.client.api.StreamConfiguration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a restore and the operator's upkeep need of the stores behind kine. */
class KineUpkeepIT {
  private static final String PASSWORD = "password";

  private final Claim claim = DriverContract.claimOn("tenant");

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mysql"})
  void aTableWithNarrowIdsIsWidenedBeforeItsRevisionRises(String kind) {
    try (SqlServer server = start(kind);
        Driver driver = Drivers.open(server.access())) {
      server
          .as(
              driver.provision(claim, PASSWORD).login(),
              "tenant",
              ("CREATE TABLE kine (id %s PRIMARY KEY, name VARCHAR(630), created INTEGER, deleted"
                      + " INTEGER, create_revision INTEGER, prev_revision INTEGER, lease INTEGER,"
                      + " value %2$s, old_value %2$s); INSERT INTO kine (name, deleted, lease)"
                      + " VALUES ('/registry/kept', 0, 0)")
                  .formatted(
                      kind.equals("mysql") ? "INTEGER AUTO_INCREMENT" : "SERIAL",
                      kind.equals("mysql") ? "MEDIUMBLOB" : "bytea"))
          .text();
      TenantData data = driver.data(claim.names());

      data.raiseRevision(5_000_000_000L);
      server.query(
          "tenant", "INSERT INTO kine (name, deleted, lease) VALUES ('/registry/b', 0, 0)");

      assertThat(data.revision()).isEqualTo(5_000_000_001L);
      assertThat(DriverContract.exported(data)).containsOnlyKeys("kept", "b");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mysql"})
  void aReplacementThatBreaksOffLeavesTheOldKeys(String kind) {
    try (SqlServer server = start(kind);
        Driver driver = Drivers.open(server.access())) {
      driver.provision(claim, PASSWORD);
      TenantData data = driver.data(claim.names());
      RestoreWriter refill = new RestoreWriter(data, 100, false);
      refill.replaceKeys(
          pages -> pages.accept(List.of(DriverContract.key("marker", "old"))), written -> {});
      KeyPages broken =
          pages -> {
            pages.accept(List.of(DriverContract.key("a", "new")));
            pages.accept(List.of(DriverContract.key("b".repeat(3000), "refused")));
          };

      assertThatThrownBy(() -> refill.replaceKeys(broken, written -> {}))
          .isInstanceOf(StoreException.class);

      assertThat(DriverContract.exported(data)).containsOnlyKeys("marker");
      try (TenantSession tenant =
          TenantSession.throughKine(
              server, server.kineEndpoint(driver.provision(claim, PASSWORD).login(), "tenant"))) {
        assertThat(tenant.put("marker", "written")).isGreaterThan(100);
        assertCreatesWhileServing(data, tenant);
      }
    }
  }

  @Test
  void aBucketWithoutRoomIsFoundBeforeItIsEmptied() {
    try (Nats nats = new Nats(Security.PLAIN);
        Driver driver = Drivers.open(nats.access())) {
      driver.provision(claim, "");
      TenantData data = driver.data(claim.names());
      nats.asAdmin(
          connection -> {
            JetStreamManagement streams = connection.jetStreamManagement();
            return streams.updateStream(
                StreamConfiguration.builder(streams.getStreamInfo("KV_tenant").getConfiguration())
                    .maxBytes(500_000)
                    .build());
          });
      IntFunction<Optional<String>> objectionToValueOf =
          bytes ->
              data.objectionTo(
                  ImportCheck.of(
                      pages -> pages.accept(List.of(RestoreFixture.key("a", bytes))), data),
                  0);

      assertThat(objectionToValueOf.apply(100_000)).isEmpty();
      assertThat(objectionToValueOf.apply(600_000)).get().asString().contains("room for 500000");
      assertThat(objectionToValueOf.apply(1_100_000)).get().asString().contains("max_payload");
    }
  }

  @Test
  void onNatsAKeyThatKineDidNotWriteExpiresToo() {
    try (StoreUnderTest store = StoreUnderTest.of(new Nats(Security.PLAIN))) {
      Login login = store.driver().provision(claim, "").login();
      TenantData data = store.driver().data(claim.names());
      ByteString value = ByteString.copyFromUtf8("value");
      try (TenantData.Import copy = data.startImport()) {
        copy.write(
            List.of(
                new StoredKey("/registry/events/brief", value, 1),
                new StoredKey("/registry/events/lasting", value, 0),
                new StoredKey("/registry/events/long", value, 3600)));
      }

      try (TenantSession tenant = store.sessions().apply(login, "tenant")) {
        eventually(
            () -> {
              data.removeExpired(() -> {});
              assertThat(tenant.keys("events/")).containsExactly("events/lasting", "events/long");
            });
        tenant.put("events/brief", "again");
        assertThat(tenant.get("events/brief")).isEqualTo("again");
        assertCreatesWhileServing(data, tenant);
      }
    }
  }

  private static void assertCreatesWhileServing(TenantData data, TenantSession tenant) {
    data.create("/registry/kamaji/mark", ByteString.copyFromUtf8("first"));
    data.create("/registry/kamaji/mark", ByteString.copyFromUtf8("second"));

    assertThat(data.find("/registry/kamaji/mark")).contains(ByteString.copyFromUtf8("first"));
    assertThat(tenant.put("after", "value")).isEqualTo(data.revision());
  }

  private static SqlServer start(String kind) {
    return kind.equals("mysql") ? new MariaDb(Security.PLAIN) : new Postgres(Security.PLAIN);
  }
}
