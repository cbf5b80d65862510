package io.kamaji.waker;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.kube.ApiErrors;
import io.kamaji.value.ClientKind;
import io.kamaji.value.HostPort;
import io.kamaji.waker.Fleet.Sleeper;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.jboss.logging.Logger;

/** Starts the tenants that clients are waiting for, a few at a time and in the order of asking. */
final class Wakes {
  private static final Logger LOG = Logger.getLogger(Wakes.class);
  private static final long ROUND_MILLIS = 50;

  /**
   * How long a wish outlasts its client, so that a write which has given up finds the tenant awake
   * at its next try. It is also the longest that a start keeps others waiting.
   */
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(30);

  private static final long BETWEEN_STARTS = TimeUnit.SECONDS.toNanos(1);

  private static final class Wake {
    final List<Connection> held = new ArrayList<>();
    final String uid;
    final String firstClient;
    long wantedUntil;
    long nextStart = System.nanoTime();
    long countsUntil = System.nanoTime() - PATIENCE;
    boolean forPerson;
    boolean busy;

    Wake(Connection first) {
      this.uid = first.tenant.uid();
      this.firstClient = first.clientAddress();
    }
  }

  private final Map<Integer, Wake> wakes = new LinkedHashMap<>();
  private final Vertx vertx;
  private final Fleet fleet;
  private final IntFunction<Optional<Sleeper>> tenantAt;
  private final ReadinessProbe probe;
  private final int limit;
  private boolean scheduled;

  Wakes(Vertx vertx, Fleet fleet, IntFunction<Optional<Sleeper>> tenantAt, int limit) {
    this.vertx = vertx;
    this.fleet = fleet;
    this.tenantAt = tenantAt;
    this.probe = new ReadinessProbe(vertx);
    this.limit = limit;
  }

  void hold(int port, Connection connection, ClientKind kind) {
    Wake wake =
        wakes.compute(
            port,
            (unused, old) ->
                old != null && old.uid.equals(connection.tenant.uid())
                    ? old
                    : new Wake(connection));
    wake.held.add(connection);
    wake.forPerson |= kind == ClientKind.PERSON;
    wake.wantedUntil = System.nanoTime() + PATIENCE;
    if (!scheduled) {
      round();
    }
  }

  private void round() {
    long now = System.nanoTime();
    // People go first, since a scan of many ports asks for every tenant that has no Nodes.
    List<Map.Entry<Integer, Wake>> queue =
        wakes.entrySet().stream()
            .sorted(Comparator.comparing(entry -> !entry.getValue().forPerson))
            .toList();
    for (Map.Entry<Integer, Wake> entry : queue) {
      Wake wake = entry.getValue();
      wake.held.removeIf(Connection::isOver);
      Optional<Sleeper> tenant =
          tenantAt.apply(entry.getKey()).filter(found -> found.uid().equals(wake.uid));
      if (tenant.isEmpty() || now - wake.wantedUntil > 0) {
        wakes.remove(entry.getKey());
      } else if (!wake.busy) {
        advance(tenant.get(), wake, now);
      }
    }
    scheduled = !wakes.isEmpty();
    if (scheduled) {
      vertx.setTimer(ROUND_MILLIS, unused -> round());
    }
  }

  private void advance(Sleeper tenant, Wake wake, long now) {
    List<Fleet.ApiServer> servers = fleet.apiServers(tenant);
    if (!servers.isEmpty()) {
      wake.busy = true;
      probe
          .firstToAnswer(servers)
          .onComplete(
              answer -> {
                wake.busy = false;
                // Until the operator has configured a new tenant, its administrator would be
                // refused.
                if (answer.succeeded() && tenant.configured()) {
                  join(wake, answer.result());
                }
              });
    } else if (now - wake.nextStart >= 0 && (counts(wake, now) || starting(now) < limit)) {
      start(tenant, wake, now);
    }
  }

  private void join(Wake wake, HostPort server) {
    wake.held.removeIf(Connection::isOver);
    wake.held.forEach(connection -> connection.join(server, /* onFailure= */ () -> {}));
    // The wish ends with its clients, or it would wake the tenant again after a sleep on command.
    if (wake.held.isEmpty()) {
      wakes.values().remove(wake);
    }
  }

  /** Repeated until a pod exists, since the pods may be stopping, or held by an operation. */
  private void start(Sleeper tenant, Wake wake, long now) {
    boolean counted = counts(wake, now);
    wake.busy = true;
    wake.countsUntil = counted ? wake.countsUntil : now + PATIENCE;
    vertx
        .executeBlocking(() -> fleet.start(tenant, wake.firstClient), /* ordered= */ false)
        .onComplete(
            started -> {
              wake.busy = false;
              wake.nextStart = System.nanoTime() + BETWEEN_STARTS;
              if (!counted && !Boolean.TRUE.equals(started.result())) {
                wake.countsUntil = now;
              }
              if (started.failed()) {
                report(tenant, started.cause());
              }
            });
  }

  private long starting(long now) {
    return wakes.values().stream().filter(wake -> counts(wake, now)).count();
  }

  private static boolean counts(Wake wake, long now) {
    return wake.countsUntil - now > 0;
  }

  private static void report(Sleeper tenant, Throwable error) {
    if (!(error instanceof KubernetesClientException refusal)) {
      LOG.errorf(error, "cannot wake %s/%s", tenant.namespace(), tenant.name());
    } else if (!ApiErrors.isConflict(refusal)) {
      LOG.warnf(
          "cannot wake %s/%s: %s", tenant.namespace(), tenant.name(), ApiErrors.describe(refusal));
    }
  }
}
