package io.kamaji.guest;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.value.GuestPlan.ReadyPods;
import io.kamaji.value.HostPort;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one tenant in line with its plan: watches each kind, and repairs what an event names. It
 * runs on one event loop and never blocks, so a tenant that hangs holds up no other.
 */
final class GuestSession {
  private static final Logger LOG = Logger.getLogger(GuestSession.class);
  private static final long FIRST_RETRY_MILLIS = 250;
  private static final long SLOWEST_RETRY_MILLIS = 5000;

  /** This many failures in a row go unreported, since replacing a pod breaks the connection. */
  private static final int UNREPORTED_FAILURES = 3;

  /** Repair rounds slow to one a second after this many, in case something keeps undoing them. */
  private static final int BURST = 30;

  record Plan(GuestAccess access, List<GuestObject> objects) {
    /** A headless Service's addresses change with its pods, which does not outdate an outcome. */
    boolean hasOutcomeOf(Plan other) {
      return objects.equals(other.objects)
          && access.at(other.access.addresses()).equals(other.access);
    }
  }

  private record Report(Plan plan, GuestOutcome outcome) {}

  private final Vertx vertx;
  private final OwnRequests counts;
  private final Context context;
  private final Runnable onReport;
  private final BiConsumer<String, Duration> timings;
  private volatile @Nullable Plan requested;
  private volatile @Nullable Report report;

  // Only the event loop touches the fields below.
  private final Set<String> watched = new HashSet<>();
  private final Set<GuestObject> dirty = new HashSet<>();
  private final Map<GuestObject, GuestException> refused = new LinkedHashMap<>();
  private final Map<String, String> revisions = new HashMap<>();
  private final Map<String, String> serviceAddresses = new HashMap<>();
  private final Set<String> unhealthy = new TreeSet<>();
  private Optional<ReadyPods> counted = Optional.empty();
  private @Nullable Plan plan;
  private @Nullable GuestClient client;
  private boolean busy;
  private boolean retryPending;
  private int failures;
  private int addressIndex;
  private long burstSpentUntil = System.nanoTime();

  GuestSession(
      Vertx vertx, OwnRequests counts, Runnable onReport, BiConsumer<String, Duration> timings) {
    this.vertx = vertx;
    this.counts = counts;
    this.context = vertx.getOrCreateContext();
    this.onReport = onReport;
    this.timings = timings;
  }

  /** Switches to this plan, and returns its outcome once known. Not for concurrent callers. */
  Optional<GuestOutcome> follow(Plan next) {
    if (!next.equals(requested)) {
      requested = next;
      context.runOnContext(unused -> start());
    }
    return Optional.ofNullable(report)
        .filter(last -> last.plan().hasOutcomeOf(next))
        .map(Report::outcome);
  }

  boolean hasReported() {
    return report != null;
  }

  void close() {
    requested = null;
    context.runOnContext(unused -> disconnect());
  }

  private void start() {
    Plan next = requested;
    if (busy || next == null) {
      return;
    }
    if (!next.equals(plan)) {
      if (plan == null || !plan.access().equals(next.access())) {
        disconnect();
      }
      plan = next;
      failures = 0;
      refused.clear();
      serviceAddresses.clear();
      unhealthy.clear();
      counted = Optional.empty();
      dirty.clear();
      dirty.addAll(next.objects());
    }
    if (dirty.isEmpty()) {
      return;
    }
    busy = true;
    long now = System.nanoTime();
    burstSpentUntil = Math.max(burstSpentUntil, now) + TimeUnit.SECONDS.toNanos(1);
    long wait = TimeUnit.NANOSECONDS.toMillis(burstSpentUntil - now) - BURST * 1000L;
    vertx.setTimer(
        Math.max(wait, 1),
        unused -> round(next).onComplete(result -> finish(next, result.cause())));
  }

  private Future<Void> round(Plan current) {
    if (requested == null) {
      return Future.succeededFuture();
    }
    if (client == null) {
      List<HostPort> addresses = current.access().addresses();
      client =
          new GuestClient(
              vertx, counts, current.access(), addresses.get(addressIndex % addresses.size()));
    }
    GuestClient connection = client;
    // One request at a time, or each would open a connection of its own.
    Future<Void> steps = Future.succeededFuture();
    for (GuestObject object : current.objects()) {
      if (dirty.contains(object)) {
        steps =
            steps
                .compose(unused -> watch(connection, object))
                .compose(unused -> repair(connection, object));
      }
    }
    return steps;
  }

  private Future<Void> watch(GuestClient connection, GuestObject object) {
    String kind = object.kindPath();
    if (!object.isWanted() || !watched.add(kind)) {
      return Future.succeededFuture();
    }
    return connection.watch(
        kind,
        event -> onEvent(kind, event),
        () -> {
          if (connection.equals(client)) {
            watched.remove(kind);
            // Changes may go unseen until the next watch starts.
            markDirty(other -> other.kindPath().equals(kind));
          }
        });
  }

  private void onEvent(String kind, JsonNode event) {
    JsonNode metadata = event.at("/object/metadata");
    boolean deleted = event.path("type").asText().equals("DELETED");
    markDirty(
        object ->
            object.kindPath().equals(kind)
                && object.isNamedIn(metadata)
                && (deleted || !object.revisionOf(metadata).equals(revisions.get(object.path()))));
  }

  private void markDirty(Predicate<GuestObject> affected) {
    if (plan != null) {
      plan.objects().stream().filter(affected).forEach(dirty::add);
      start();
    }
  }

  private Future<Void> repair(GuestClient connection, GuestObject object) {
    long start = System.nanoTime();
    dirty.remove(object);
    return new ObjectRepair(connection, object)
        .run()
        .transform(
            result -> {
              timings.accept(object.handler(), Duration.ofNanos(System.nanoTime() - start));
              if (result.succeeded()) {
                refused.remove(object);
                observe(object, result.result());
              } else if (result.cause() instanceof GuestException refusal && refusal.answered()) {
                // One object that the tenant refuses must not keep the others from being repaired.
                refused.put(object, refusal);
              } else {
                return Future.failedFuture(result.cause());
              }
              return Future.succeededFuture();
            });
  }

  private void observe(GuestObject object, JsonNode live) {
    revisions.put(object.path(), object.revisionOf(live.path("metadata")));
    Optional.ofNullable(live.at("/spec/clusterIP").textValue())
        .ifPresent(address -> serviceAddresses.put(object.path(), address));
    if (object.countsPods()) {
      counted = GuestObject.podsOf(live);
    }
    if (object.reportsHealth() && !ObjectHealth.isHealthy(object.kindPath(), live)) {
      unhealthy.add(object.title());
    } else {
      unhealthy.remove(object.title());
    }
  }

  private void finish(Plan current, @Nullable Throwable broken) {
    Optional<GuestException> failure =
        Optional.ofNullable(broken)
            .map(GuestSession::explain)
            .or(() -> refused.values().stream().findFirst());
    failures = failure.isPresent() ? failures + 1 : 0;
    if (failures == 0 || failures > UNREPORTED_FAILURES) {
      publish(
          new Report(
              current,
              new GuestOutcome(
                  failure,
                  List.copyOf(serviceAddresses.values()),
                  counted,
                  List.copyOf(unhealthy))));
    }
    long delay =
        Math.min(
            FIRST_RETRY_MILLIS << Math.min(Math.max(failures - 1, 0), 10), SLOWEST_RETRY_MILLIS);
    if (broken != null) {
      disconnect();
      addressIndex++;
      dirty.addAll(current.objects());
      vertx.setTimer(
          delay,
          unused -> {
            busy = false;
            start();
          });
      return;
    }
    if (failure.isPresent() && !retryPending) {
      retryPending = true;
      vertx.setTimer(
          delay,
          unused -> {
            retryPending = false;
            markDirty(refused::containsKey);
          });
    }
    busy = false;
    start();
  }

  private void publish(Report next) {
    Report last = report;
    report = next;
    if (last == null
        || !last.plan().equals(next.plan())
        || !last.outcome().saysTheSameAs(next.outcome())) {
      onReport.run();
    }
  }

  private void disconnect() {
    GuestClient old = client;
    client = null;
    watched.clear();
    if (old != null) {
      old.close();
    }
  }

  private static GuestException explain(Throwable error) {
    if (error instanceof GuestException known) {
      return known;
    }
    LOG.error("cannot repair an object inside a tenant", error);
    return new GuestException(
        "failed; its log has the details", HttpURLConnection.HTTP_INTERNAL_ERROR);
  }
}
