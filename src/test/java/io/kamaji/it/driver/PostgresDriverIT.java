package io.kamaji.it.driver;

import static io.kamaji.it.driver.DriverContract.exported;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.datastore.Claim;
import io.kamaji.datastore.Driver;
import io.kamaji.datastore.TenantData;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.SqlServer;
import io.kamaji.it.support.store.StoreServer;
import io.kamaji.it.support.store.TenantSession;
import io.kamaji.value.Login;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What is particular to PostgreSQL. */
class PostgresDriverIT extends SqlDriverContract {
  @Override
  SqlServer newServer(StoreServer.Security security) {
    return new Postgres(security);
  }

  @Override
  void makeAsKamaji(String name) {
    server.query(
        "",
        """
        CREATE DATABASE NAME;
        CREATE ROLE NAME LOGIN PASSWORD 'SECRET';
        GRANT CONNECT, CREATE ON DATABASE NAME TO NAME;
        ALTER DATABASE NAME OWNER TO NAME;
        """
            .replace("NAME", name)
            .replace("SECRET", PASSWORD));
  }

  @Override
  List<String> systemDatabases() {
    return List.of("postgres", "template0", "template1");
  }

  @Test
  void adoptionClosesTheDatabaseToOtherTenants() {
    Login neighbour = driver.provision(newClaim("neighbour"), PASSWORD).login();
    Claim claim = newClaim("open");
    makeAsKamaji(claim.names().schema());
    server.as(neighbour, claim.names().schema(), "SELECT 1").text();

    driver.provision(adopting(claim), PASSWORD);

    assertThat(server.as(neighbour, claim.names().schema(), "SELECT 1").refusal())
        .contains("permission denied");
  }

  @Test
  void anAdministratorOfAManagedServerNeedsNoSuperuser() {
    server.query("", "CREATE ROLE managed LOGIN CREATEDB PASSWORD 'managed'");
    Driver managed = as(new Login("managed", "managed"));
    assertThatThrownBy(managed::probe).hasMessageContaining("CREATEROLE");
    server.query("", "ALTER ROLE managed CREATEROLE");
    driver.provision(newClaim("first"), PASSWORD);
    server.query(
        "_kamaji", "ALTER DATABASE _kamaji OWNER TO managed; ALTER TABLE claims OWNER TO managed");

    Claim claim = newClaim("managed");
    managed.provision(claim, PASSWORD);
    TenantData data = managed.data(claim.names());
    try (TenantSession tenant = kine(claim)) {
      tenant.put("pods/a", "value");
      data.fence();
      tenant.tryPut("pods/b", "lost").refusal();
      assertThat(exported(data)).containsOnlyKeys("pods/a");
      assertThat(managed.remove(claim)).isTrue();
    }
    assertThat(server.query("", "SELECT rolname FROM pg_roles"))
        .doesNotContain(claim.names().user());
  }

  @Test
  void aTriggerOfTheTenantsNeverRunsWithTheAdministratorsRights() {
    Claim claim = newClaim("triggers");
    Login login = driver.provision(claim, PASSWORD).login();
    TenantData data = driver.data(claim.names());
    data.clear();
    server
        .as(
            login,
            claim.names().schema(),
            """
            CREATE TABLE seen (powerful boolean);
            CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
              INSERT INTO seen SELECT rolsuper OR rolcreaterole FROM pg_roles
                WHERE rolname IN (session_user, current_user);
              RETURN NEW;
            END $$;
            CREATE TRIGGER note BEFORE INSERT ON kine FOR EACH ROW EXECUTE FUNCTION note();
            """)
        .text();

    data.raiseRevision(100);

    assertThat(server.query(claim.names().schema(), "SELECT DISTINCT powerful FROM seen"))
        .isEqualTo("f");
  }
}
