package io.kamaji.e2e.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Stores;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.it.support.store.MariaDb;
import io.kamaji.it.support.store.Nats;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.StoreServer;
import io.kamaji.value.Login;
import java.util.UUID;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A real tenant moves between stores while a client writes to it and watches it. */
class MigrationIT {
  @RegisterExtension
  @Order(1)
  static final Stores stores = new Stores();

  @RegisterExtension
  @Order(2)
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @Test
  void fromTheBundledEtcdToPostgres() throws InterruptedException {
    Stores.Store<Postgres> postgres =
        stores.start(host -> new Postgres(StoreServer.Security.MUTUAL_TLS, host));
    Tenant tenant = namespace.tenant("mover").create().awaitReady();

    MigrationUnderLoad.to(postgres.name(), tenant);

    assertThat(
            postgres
                .server()
                .query(tenant.field("/status/storage/setup/schema"), "SELECT name FROM kine"))
        .contains("/registry/configmaps/kube-system/kamaji-migration");
    assertThat(
            namespace
                .kubectl()
                .names("events", "--field-selector=reason=Migrated,involvedObject.name=mover"))
        .hasSize(1);
    tenant.delete();
  }

  @Test
  @Tag("slow")
  void fromMariaDbToEtcdAndBack() throws InterruptedException {
    String mariaDb = stores.start(host -> new MariaDb(StoreServer.Security.TLS, host)).name();
    Tenant tenant = namespace.tenant("maria").with("dataStore: " + mariaDb).create().awaitReady();

    MigrationUnderLoad.to("default", tenant);
    MigrationUnderLoad.to(mariaDb, tenant);

    tenant.delete();
  }

  @Test
  @Tag("slow")
  void fromNatsToNats() throws InterruptedException {
    Tenant tenant =
        namespace.tenant("nats").with("dataStore: " + nats("first")).create().awaitReady();

    MigrationUnderLoad.to(nats("second"), tenant);

    tenant.delete();
  }

  private static String nats(String user) {
    return stores
        .start(
            host ->
                new Nats(
                    StoreServer.Security.TLS, host, new Login(user, UUID.randomUUID().toString())))
        .name();
  }
}
