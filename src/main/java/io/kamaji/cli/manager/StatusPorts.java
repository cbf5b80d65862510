package io.kamaji.cli.manager;

import io.kamaji.config.Settings;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.cache.Caches;
import io.kamaji.metrics.BackupGauges;
import io.kamaji.metrics.ConditionGauges;
import io.kamaji.metrics.FleetGauges;
import io.kamaji.metrics.ProcessGauges;
import io.kamaji.webhook.Listeners;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.prometheus.client.exporter.common.TextFormat;
import io.smallrye.health.SmallRyeHealth;
import io.smallrye.health.SmallRyeHealthReporter;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Clock;

/** Serves {@code /metrics}, {@code /healthz} and {@code /readyz} on the ports that Kamaji uses. */
@Singleton
// Quarkus still builds on this registry, not on its successor.
@SuppressWarnings("deprecation")
final class StatusPorts {
  private final Vertx vertx;
  private final PrometheusMeterRegistry registry;
  private final SmallRyeHealthReporter health;
  private final Settings settings;

  StatusPorts(
      Vertx vertx,
      PrometheusMeterRegistry registry,
      SmallRyeHealthReporter health,
      Settings settings,
      Caches caches,
      Leadership leadership,
      Clock clock) {
    this.vertx = vertx;
    this.registry = registry;
    this.health = health;
    this.settings = settings;
    registry.getPrometheusRegistry().register(new ProcessGauges());
    registry.getPrometheusRegistry().register(new ConditionGauges(caches, leadership::isHeld));
    registry.getPrometheusRegistry().register(new BackupGauges(caches, leadership::isHeld));
    registry
        .getPrometheusRegistry()
        .register(new FleetGauges(caches, leadership::isHeld, clock, settings.expiryDeadline()));
  }

  void open() {
    settings
        .metricsAddress()
        .ifPresent(
            address -> {
              Router router = Router.router(vertx);
              router
                  .get("/metrics")
                  .blockingHandler(
                      context ->
                          context
                              .response()
                              .putHeader("Content-Type", TextFormat.CONTENT_TYPE_004)
                              .end(registry.scrape()),
                      false);
              Listeners.open(vertx.createHttpServer().requestHandler(router), address);
            });
    settings
        .probeAddress()
        .ifPresent(
            address -> {
              Router router = Router.router(vertx);
              router
                  .get("/healthz")
                  .blockingHandler(context -> answer(context, health.getLiveness()), false);
              router
                  .get("/readyz")
                  .blockingHandler(context -> answer(context, health.getReadiness()), false);
              Listeners.open(vertx.createHttpServer().requestHandler(router), address);
            });
  }

  private static void answer(RoutingContext context, SmallRyeHealth health) {
    context
        .response()
        .setStatusCode(health.isDown() ? 503 : 200)
        .end(health.isDown() ? health.getPayload().toString() : "ok");
  }
}
