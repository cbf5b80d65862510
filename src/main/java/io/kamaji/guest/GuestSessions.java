package io.kamaji.guest;

import io.kamaji.metrics.ControllerMetrics;
import io.kamaji.value.GuestPlan;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The operator's presence inside tenants: a session for each that is being kept in line. */
@Singleton
public final class GuestSessions {

  private final Map<String, GuestSession> sessions = new ConcurrentHashMap<>();
  private final Vertx vertx;
  private final ControllerMetrics metrics;

  GuestSessions(Vertx vertx, ControllerMetrics metrics) {
    this.vertx = vertx;
    this.metrics = metrics;
  }

  /**
   * Keeps a tenant in line with the plan until it is forgotten.
   *
   * @param onNews called when there is a first outcome for a plan, or a different one
   */
  public Optional<GuestOutcome> keep(
      String key, GuestAccess access, GuestPlan plan, Runnable onNews) {
    return sessions
        .computeIfAbsent(key, unused -> new GuestSession(vertx, onNews, metrics::stepTook))
        .follow(new GuestSession.Plan(access, GuestObject.of(plan)));
  }

  /** Until then, what the last operator reported is the best we know. */
  public boolean hasReported(String key) {
    return Optional.ofNullable(sessions.get(key)).filter(GuestSession::hasReported).isPresent();
  }

  public void forget(String key) {
    Optional.ofNullable(sessions.remove(key)).ifPresent(GuestSession::close);
  }
}
