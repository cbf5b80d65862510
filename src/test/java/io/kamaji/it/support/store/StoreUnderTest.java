package io.kamaji.it.support.store;

import static java.util.Objects.requireNonNullElse;

import io.kamaji.datastore.Driver;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.connection.Drivers;
import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.StoreServer.Security;
import io.kamaji.value.Login;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A real store with its driver, and the two ways in which a tenant's credentials reach it.
 *
 * @param sessions opens a schema with a login
 * @param directRead reads a schema with a login and the store's own client; NATS, which has one
 *     tenant, has none
 */
public record StoreUnderTest(
    StoreAccess access,
    Driver driver,
    BiFunction<Login, String, TenantSession> sessions,
    Optional<BiFunction<Login, String, CommandResult>> directRead,
    Runnable release)
    implements AutoCloseable {
  private static final Map<Variant, SqlServer> SHARED = new ConcurrentHashMap<>();

  public enum Variant {
    ETCD,
    ETCD_OLD,
    POSTGRES_PLAIN,
    POSTGRES_TLS,
    MARIADB_PLAIN,
    MARIADB_TLS,
    NATS_PLAIN,
    NATS_TLS,
    NATS_CERTIFICATE_ONLY
  }

  /** Those that the variable KAMAJI_STORES, a regular expression, does not leave out. */
  public static Stream<Variant> selected(Variant... variants) {
    Pattern wanted = Pattern.compile(requireNonNullElse(System.getenv("KAMAJI_STORES"), ""));
    return Stream.of(variants).filter(variant -> wanted.matcher(variant.name()).find());
  }

  /** It has room for one more tenant. */
  public static StoreUnderTest open(Variant variant) {
    return switch (variant) {
      case ETCD -> of(Etcd.shared(Etcd.CURRENT));
      case ETCD_OLD -> of(Etcd.shared(Etcd.OLD));
      case POSTGRES_PLAIN -> shared(variant, () -> new Postgres(Security.PLAIN));
      case POSTGRES_TLS -> shared(variant, () -> new Postgres(Security.MUTUAL_TLS));
      case MARIADB_PLAIN -> shared(variant, () -> new MariaDb(Security.PLAIN));
      case MARIADB_TLS -> shared(variant, () -> new MariaDb(Security.MUTUAL_TLS));
      case NATS_PLAIN -> of(new Nats(Security.PLAIN));
      case NATS_TLS -> of(new Nats(Security.TLS));
      case NATS_CERTIFICATE_ONLY ->
          of(new Nats(Security.MUTUAL_TLS, TestHost.LOOPBACK, Login.NONE));
    };
  }

  public static StoreUnderTest of(Nats nats) {
    return new StoreUnderTest(
        nats.access(),
        Drivers.open(nats.access()),
        (login, schema) -> TenantSession.throughKine(nats, nats.kineEndpoint(login, schema)),
        Optional.empty(),
        nats::close);
  }

  private static StoreUnderTest of(Etcd etcd) {
    return new StoreUnderTest(
        Etcd.access(Etcd.ROOT, etcd.address),
        Etcd.driver(Etcd.ROOT, etcd.address),
        (login, schema) -> TenantSession.on(etcd, login, schema),
        Optional.of(
            (login, schema) -> etcd.asUser(login.user(), "get", "--prefix", "/" + schema + "/")),
        () -> {});
  }

  private static StoreUnderTest shared(Variant variant, Supplier<SqlServer> start) {
    SqlServer server = SHARED.computeIfAbsent(variant, unused -> start.get());
    return new StoreUnderTest(
        server.access(),
        Drivers.open(server.access()),
        (login, schema) -> TenantSession.throughKine(server, server.kineEndpoint(login, schema)),
        Optional.of((login, schema) -> server.as(login, schema, "SELECT name FROM kine")),
        () -> {});
  }

  @Override
  public void close() {
    driver.close();
    release.run();
  }
}
