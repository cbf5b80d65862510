package io.kamaji.it.driver;

import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.MariaDb;
import io.kamaji.it.support.store.SqlServer;
import io.kamaji.it.support.store.StoreServer;
import org.junit.jupiter.api.Tag;

/** Oracle's MySQL has other logins, grants and limits than MariaDB. */
@Tag("slow")
class OracleMySqlDriverIT extends MySqlDriverIT {
  @Override
  SqlServer newServer(StoreServer.Security security) {
    return new MariaDb(MariaDb.ORACLE, security, TestHost.LOOPBACK);
  }
}
