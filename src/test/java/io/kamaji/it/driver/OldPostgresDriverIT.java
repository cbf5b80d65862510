package io.kamaji.it.driver;

import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Postgres;
import io.kamaji.it.support.store.SqlServer;
import io.kamaji.it.support.store.StoreServer;
import org.junit.jupiter.api.Tag;

/** Before release 16, other rules say who may administer a role. */
@Tag("slow")
class OldPostgresDriverIT extends PostgresDriverIT {
  @Override
  SqlServer newServer(StoreServer.Security security) {
    return new Postgres(Postgres.OLD, security, TestHost.LOOPBACK);
  }
}
