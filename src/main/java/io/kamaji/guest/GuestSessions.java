package io.kamaji.guest;

import io.kamaji.metrics.ControllerMetrics;
import io.kamaji.value.GuestPlan;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Holds a {@link GuestSession} for each tenant whose objects the operator keeps repaired. */
@Singleton
public final class GuestSessions {

  private final Map<String, GuestSession> sessions = new ConcurrentHashMap<>();
  private final Vertx vertx;
  private final OwnRequests counts;
  private final ControllerMetrics metrics;

  GuestSessions(Vertx vertx, OwnRequests counts, ControllerMetrics metrics) {
    this.vertx = vertx;
    this.counts = counts;
    this.metrics = metrics;
  }

  /**
   * Keeps a tenant in line with the plan until it is forgotten.
   *
   * @param onNews called when there is a first outcome for a plan, or a different one
   */
  public Optional<GuestOutcome> keep(
      String key, GuestAccess access, GuestPlan plan, Runnable onNews) {
    return follow(key, new GuestSession.Plan(access, GuestObject.of(plan)), onNews);
  }

  /** The same for add-ons, of which there must be at least one object. */
  public Optional<GuestOutcome> keep(
      String key, GuestAccess access, InstalledAddons addons, Runnable onNews) {
    return follow(key, new GuestSession.Plan(access, addons.objects), onNews);
  }

  private Optional<GuestOutcome> follow(String key, GuestSession.Plan plan, Runnable onNews) {
    return sessions
        .computeIfAbsent(key, unused -> new GuestSession(vertx, counts, onNews, metrics::stepTook))
        .follow(plan);
  }

  /** Whether the session has had an outcome. Until then, the stored status must stand. */
  public boolean hasReported(String key) {
    GuestSession session = sessions.get(key);
    return session != null && session.hasReported();
  }

  public void forget(String key) {
    Optional.ofNullable(sessions.remove(key)).ifPresent(GuestSession::close);
  }
}
