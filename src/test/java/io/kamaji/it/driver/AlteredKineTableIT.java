package io.kamaji.it.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.datastore.Claim;
import io.kamaji.datastore.Driver;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.TenantData;
import io.kamaji.datastore.connection.Drivers;
import io.kamaji.it.support.store.MariaDb;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.SqlServer;
import io.kamaji.it.support.store.StoreServer;
import io.kamaji.it.support.store.StoreUnderTest;
import io.kamaji.value.Login;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A tenant's login may alter its own table, and so lift the limits of kine's columns. */
class AlteredKineTableIT {
  static Stream<StoreUnderTest.Variant> servers() {
    return StoreUnderTest.selected(
        StoreUnderTest.Variant.MARIADB_PLAIN, StoreUnderTest.Variant.POSTGRES_PLAIN);
  }

  @ParameterizedTest
  @MethodSource("servers")
  void aLongNameOrARepeatedRevisionIsRefusedUnread(StoreUnderTest.Variant variant) {
    boolean mysql = variant == StoreUnderTest.Variant.MARIADB_PLAIN;
    try (SqlServer server =
            mysql
                ? new MariaDb(StoreServer.Security.PLAIN)
                : new Postgres(StoreServer.Security.PLAIN);
        Driver driver = Drivers.open(server.access())) {
      Claim claim = SqlDriverContract.newClaim("altered");
      String schema = claim.names().schema();
      Login login = driver.provision(claim, SqlDriverContract.PASSWORD).login();
      TenantData data = driver.data(claim.names());
      server
          .as(
              login,
              schema,
              """
              CREATE TABLE kine (id BIGINT, name %s, deleted INTEGER, lease INTEGER, value %s);
              INSERT INTO kine VALUES (1, '/registry/a', 0, 0, 'a');
              """
                  .formatted(mysql ? "LONGTEXT" : "TEXT", mysql ? "LONGBLOB" : "BYTEA"))
          .text();
      assertThat(DriverContract.exported(data)).containsOnlyKeys("a");

      server
          .as(
              login,
              schema,
              "INSERT INTO kine VALUES (2, CONCAT('/registry/', REPEAT('b', 100000)), 0, 0, 'b')")
          .text();
      assertThatThrownBy(() -> DriverContract.exported(data))
          .isInstanceOf(StoreException.class)
          .hasMessageContaining("the key at revision 2 has more than 8192 characters");

      server.as(login, schema, "UPDATE kine SET id = 1, name = '/registry/a'").text();
      assertThatThrownBy(() -> DriverContract.exported(data))
          .isInstanceOf(StoreException.class)
          .hasMessageContaining("several rows");
    }
  }
}
