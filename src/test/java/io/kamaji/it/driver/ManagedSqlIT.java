package io.kamaji.it.driver;

import static io.kamaji.it.driver.DriverContract.exported;
import static io.kamaji.it.driver.SqlDriverContract.PASSWORD;
import static io.kamaji.it.driver.SqlDriverContract.newClaim;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.datastore.Claim;
import io.kamaji.datastore.Driver;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.TenantData;
import io.kamaji.datastore.connection.Drivers;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.MariaDb;
import io.kamaji.it.support.store.PgBouncer;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.SqlServer;
import io.kamaji.it.support.store.StoreServer.Security;
import io.kamaji.it.support.store.TenantSession;
import io.kamaji.value.HostPort;
import io.kamaji.value.Login;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The SQL drivers on local servers that are set up as managed services are. */
class ManagedSqlIT {
  private static final Login MANAGED = new Login("managed", "managed");

  @Test
  void onAzureTheSchemaPublicIsNotTheDatabaseOwners() {
    try (Postgres server = new Postgres(Security.PLAIN)) {
      server.query(
          "",
          """
          CREATE ROLE azure_pg_admin;
          CREATE ROLE managed LOGIN CREATEDB CREATEROLE PASSWORD 'managed' IN ROLE azure_pg_admin;
          ALTER DATABASE template0 ALLOW_CONNECTIONS true;
          \\connect template0
          ALTER SCHEMA public OWNER TO azure_pg_admin;
          \\connect postgres
          ALTER DATABASE template0 ALLOW_CONNECTIONS false;
          """);

      liveAndEnd(server, server.address(), MANAGED);

      server.query("", "REVOKE azure_pg_admin FROM managed");
      server.query("_kamaji", "GRANT CREATE ON SCHEMA public TO managed");
      assertThatThrownBy(
              () -> driver(server, server.address(), MANAGED).provision(newClaim("no"), PASSWORD))
          .isInstanceOf(StoreException.class)
          .hasMessageContaining("may not create tables in schema public");
    }
  }

  @Test
  void onRdsSessionsAreEndedByAProcedure() {
    withoutTheRightToKill(MariaDb.CURRENT, "rds_kill");
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"rds_kill", "az_kill"})
  void soTheyAreOnOraclesMySql(String procedure) {
    withoutTheRightToKill(MariaDb.ORACLE, procedure);
  }

  @Test
  void behindPgBouncerAFailedLoginHasAnotherCode() {
    try (Postgres server = new Postgres(Security.PLAIN);
        PgBouncer pool = new PgBouncer(server, "");
        PgBouncer full = new PgBouncer(server, "max_client_conn = 0")) {
      liveAndEnd(server, pool.address, server.admin());

      TenantData unreached =
          driver(server, full.address, server.admin()).data(newClaim("any").names());
      assertThatThrownBy(() -> unreached.acceptsWrites(PASSWORD))
          .hasMessageContaining("no more connections");
    }
  }

  private static void withoutTheRightToKill(String binary, String procedure) {
    try (MariaDb server = new MariaDb(binary, Security.PLAIN, TestHost.LOOPBACK)) {
      server.query(
          "",
          """
          CREATE USER managed IDENTIFIED BY 'managed';
          GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, RELOAD, PROCESS, REFERENCES, INDEX, ALTER,
            SHOW DATABASES, CREATE TEMPORARY TABLES, LOCK TABLES, EXECUTE, CREATE VIEW, SHOW VIEW,
            CREATE ROUTINE, ALTER ROUTINE, CREATE USER, EVENT, TRIGGER ON *.* TO managed WITH GRANT OPTION;
          CREATE PROCEDURE mysql.%s(thread BIGINT) SQL SECURITY DEFINER KILL CONNECTION thread;
          """
              .formatted(procedure));

      liveAndEnd(server, server.address(), MANAGED);
    }
  }

  /** Takes a tenant through all that the operator does to one, with kine connected. */
  private static void liveAndEnd(SqlServer server, HostPort address, Login admin) {
    Driver driver = driver(server, address, admin);
    Claim claim = newClaim("managed");
    String schema = claim.names().schema();
    TenantData data = driver.data(claim.names());
    driver.probe();
    driver.provision(claim, "earlier");
    Login login = driver.provision(claim, PASSWORD).login();
    String endpoint =
        server.kineEndpoint(login, schema).replace(server.address().toString(), address.toString());
    try (TenantSession tenant = TenantSession.throughKine(server, endpoint)) {
      tenant.put("pods/a", "value");
      assertThat(data.acceptsWrites(PASSWORD)).isTrue();
      assertThat(data.acceptsWrites("earlier")).isFalse();
      data.fence();
      tenant.tryPut("pods/b", "lost").refusal();
      assertThat(exported(data)).containsOnlyKeys("pods/a");

      assertThat(driver.retain(claim)).isTrue();
      assertThat(driver.stateOf(claim.names(), PASSWORD).lockedOut()).isTrue();
      assertThat(driver.provision(claim, PASSWORD).holdsData()).isTrue();
      data.clear();
      assertThat(exported(data)).isEmpty();
      assertThat(driver.remove(claim)).isTrue();
    }
    assertThat(driver.knows(claim.names())).isFalse();
    assertThat(driver.hasUser(claim.names())).isFalse();
  }

  private static Driver driver(SqlServer server, HostPort address, Login admin) {
    return Drivers.open(
        new StoreAccess(server.kind(), List.of(address), Optional.of(admin), Optional.empty()));
  }
}
