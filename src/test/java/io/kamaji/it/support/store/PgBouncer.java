package io.kamaji.it.support.store;

import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.TestHost;
import io.kamaji.value.HostPort;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real PgBouncer in session mode, which looks up each user's password in the server. */
public final class PgBouncer implements AutoCloseable {
  public final HostPort address = TestHost.freeAddress();

  private final Daemon daemon;

  public PgBouncer(Postgres server, String moreSettings) {
    Path users =
        TestHost.file(
            "\"%s\" \"%s\"\n"
                .formatted(server.admin().user(), server.admin().password().replace("\"", "\"\"")));
    Path settings =
        TestHost.file(
            """
            [databases]
            * = host=%s port=%d auth_user=%s
            [pgbouncer]
            listen_addr = %s
            listen_port = %d
            unix_socket_dir =
            auth_type = scram-sha-256
            auth_file = %s
            ignore_startup_parameters = extra_float_digits
            %s
            """
                .formatted(
                    server.address().host(),
                    server.address().port(),
                    server.admin().user(),
                    address.host(),
                    address.port(),
                    users,
                    moreSettings));
    daemon =
        new Daemon(
            "pgbouncer",
            Postgres.unprivileged(List.of(TestHost.tool("pgbouncer"), settings.toString())),
            Map.of());
    daemon.awaitUntil(() -> daemon.log().contains("process up"));
  }

  @Override
  public void close() {
    daemon.close();
  }
}
