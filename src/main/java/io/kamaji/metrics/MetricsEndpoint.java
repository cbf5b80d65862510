package io.kamaji.metrics;

import io.kamaji.config.Settings;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.cache.Caches;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.prometheus.client.Collector;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.vertx.http.ManagementInterface;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.stream.Stream;

/** Sets up {@code /metrics}, which Quarkus serves on its management interface. */
@Singleton
final class MetricsEndpoint {
  @SuppressWarnings("deprecation") // Quarkus still builds on this registry, not on its successor.
  void registerGauges(
      @Observes StartupEvent event,
      PrometheusMeterRegistry registry,
      Caches caches,
      Leadership leadership,
      Clock clock,
      Settings settings) {
    Stream.<Collector>of(
            new ProcessGauges(),
            new ConditionGauges(caches, leadership::isHeld),
            new BackupGauges(caches, leadership::isHeld),
            new FleetGauges(caches, leadership::isHeld, clock, settings.expiryDeadline()))
        .forEach(registry.getPrometheusRegistry()::register);
  }

  /** Kamaji answers in Prometheus's text format, while Quarkus would default to OpenMetrics. */
  void useTextFormat(@Observes ManagementInterface management) {
    management
        .router()
        .route()
        .order(Integer.MIN_VALUE)
        .handler(
            context -> {
              context.request().headers().set("Accept", "text/plain");
              context.next();
            });
  }
}
