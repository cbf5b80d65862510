package io.kamaji.it.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.StoreException;
import io.kamaji.it.support.store.MariaDb;
import io.kamaji.it.support.store.SqlServer;
import io.kamaji.it.support.store.StoreServer;
import io.kamaji.value.StoreFailure;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What is particular to MySQL, on MariaDB. */
class MySqlDriverIT extends SqlDriverContract {
  @Override
  SqlServer newServer(StoreServer.Security security) {
    return new MariaDb(security);
  }

  @Override
  void makeAsKamaji(String name) {
    server.query(
        "",
        """
        CREATE DATABASE NAME;
        CREATE USER NAME@'%' IDENTIFIED BY 'SECRET';
        GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, INDEX ON NAME.* TO NAME@'%';
        """
            .replace("NAME", name)
            .replace("SECRET", PASSWORD));
  }

  @Override
  List<String> systemDatabases() {
    return List.of("mysql", "MySQL", "sys", "information_schema", "performance_schema");
  }

  @Test
  void aNewSchemaThatAGrantOfKamajisWouldMatchIsRefused() {
    String old = newClaim("a_b").names().schema();
    makeAsKamaji(old);

    assertThatThrownBy(
            () -> driver.provision(DriverContract.claimOn(old.replace('_', 'x')), PASSWORD))
        .isInstanceOf(NameRefusedException.class)
        .hasMessageContaining("would be open to another user");
  }

  @Test
  void aReadOnlyServerSaysWhichSettingMakesItSo() {
    server.query("", "SET GLOBAL read_only = ON");
    try {
      assertThatThrownBy(driver::probe)
          .hasMessageContaining("read_only")
          .hasFieldOrPropertyWithValue("failure", StoreFailure.ReadOnly);
    } finally {
      server.query("", "SET GLOBAL read_only = OFF");
    }
    assertThat(driver.probe().tooOld()).isEmpty();
  }

  @Test
  void keysThatTheServerCannotKeepApartAreRefused() {
    assertThatThrownBy(() -> importing("clusterroles/View", "clusterroles/view"))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("collide");
    assertThatThrownBy(() -> importing("clusterroles/café"))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("ASCII");
  }
}
