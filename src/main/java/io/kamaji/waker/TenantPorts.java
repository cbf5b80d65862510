package io.kamaji.waker;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import io.kamaji.config.WakerSettings;
import io.kamaji.value.ClientKind;
import io.kamaji.waker.Fleet.Sleeper;
import io.kamaji.waker.WakerMetrics.Outcome;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.NetSocket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jboss.logging.Logger;

/**
 * Listens on the port of each tenant that may sleep, and bounds their connections. This and all
 * that it starts run on one event loop, so nothing in the package needs a lock.
 */
public final class TenantPorts {
  private static final Logger LOG = Logger.getLogger(TenantPorts.class);
  private static final int RETRY_MILLIS = 1000;

  private final Map<Integer, NetServer> servers = new HashMap<>();

  /** By their tenants' UIDs, the oldest first. */
  private final SetMultimap<String, Connection> connections = LinkedHashMultimap.create();

  private final AtomicBoolean changed = new AtomicBoolean();
  private final Vertx vertx;
  private final Context loop;
  private final Fleet fleet;
  private final WakerSettings settings;
  private final WakerMetrics metrics;
  private final Wakes wakes;
  private final NetClient dialler;
  private Map<Integer, Sleeper> tenants = Map.of();

  public TenantPorts(Vertx vertx, Fleet fleet, WakerSettings settings, MeterRegistry registry) {
    this.vertx = vertx;
    this.loop = vertx.getOrCreateContext();
    this.fleet = fleet;
    this.settings = settings;
    this.metrics = new WakerMetrics(registry, connections::size);
    this.wakes = new Wakes(vertx, fleet, this::current, settings.concurrentWakes());
    this.dialler =
        vertx.createNetClient(new NetClientOptions().setConnectTimeout(2000).setTcpKeepAlive(true));
  }

  /**
   * Opens and closes ports to match the fleet. Changes that come close together share one round.
   */
  public Future<Void> follow() {
    changed.set(true);
    Promise<Void> done = Promise.promise();
    loop.runOnContext(
        unused -> {
          if (changed.getAndSet(false)) {
            match(fleet.tenants());
          }
          done.complete();
        });
    return done.future();
  }

  private void match(Map<Integer, Sleeper> wanted) {
    tenants = wanted;
    for (int port : List.copyOf(servers.keySet())) {
      // Closing a port cuts its connections, also those that are joined to a running tenant.
      if (!wanted.containsKey(port)) {
        requireNonNull(servers.remove(port)).close();
      }
    }
    wanted.keySet().forEach(port -> servers.computeIfAbsent(port, this::open));
  }

  private NetServer open(int port) {
    NetServer server =
        vertx
            .createNetServer(new NetServerOptions().setTcpKeepAlive(true))
            .connectHandler(socket -> accept(port, socket));
    server
        .listen(port)
        .onFailure(
            error -> {
              LOG.warnf("cannot listen on port %d: %s", port, error.getMessage());
              vertx.setTimer(
                  RETRY_MILLIS,
                  unused -> {
                    servers.remove(port, server);
                    follow();
                  });
            });
    return server;
  }

  private void accept(int port, NetSocket socket) {
    socket.exceptionHandler(clientsFault -> {});
    Sleeper tenant = tenants.get(port);
    if (tenant == null || !makeRoomFor(tenant)) {
      metrics.ended(Outcome.OVER_LIMIT);
      socket.close();
      return;
    }
    Connection connection = new Connection(vertx, socket, tenant, dialler, metrics);
    connections.put(tenant.uid(), connection);
    connection.start(
        kind -> route(port, connection, kind), () -> connections.remove(tenant.uid(), connection));
  }

  /** At a limit the oldest silent connection gives way, so that silence shuts nobody out. */
  private boolean makeRoomFor(Sleeper tenant) {
    Set<Connection> own = connections.get(tenant.uid());
    boolean ownFull = own.size() >= settings.connectionsPerTenant();
    if (!ownFull && connections.size() < settings.connections()) {
      return true;
    }
    Optional<Connection> silent =
        (ownFull ? own : connections.values()).stream().filter(Connection::awaitsHello).findFirst();
    silent.ifPresent(
        oldest -> {
          connections.remove(oldest.tenant.uid(), oldest);
          oldest.end(Outcome.OVER_LIMIT);
        });
    return silent.isPresent();
  }

  private void route(int port, Connection connection, ClientKind kind) {
    Sleeper tenant = connection.tenant;
    // A waker must not be a way round the NetworkPolicy that keeps tenants from one another.
    if (fleet.isOtherTenant(tenant, connection.clientAddress())) {
      connection.end(Outcome.NOT_WAKING);
      return;
    }
    if (kind.wakes(tenant.hasNodes())) {
      wakes.hold(port, connection, kind);
      return;
    }
    // The wakers are also behind the Service for a moment while its pods serve.
    fleet.apiServers(tenant).stream()
        .filter(Fleet.ApiServer::ready)
        .findFirst()
        .ifPresentOrElse(
            server -> connection.join(server.address(), () -> connection.end(Outcome.NOT_WAKING)),
            () -> connection.end(Outcome.NOT_WAKING));
  }

  private Optional<Sleeper> current(int port) {
    return Optional.ofNullable(tenants.get(port));
  }
}
