package io.kamaji.metrics;

import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.vertx.http.ManagementInterface;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** Sets up {@code /metrics}, which Quarkus serves on its management interface. */
@Singleton
final class MetricsEndpoint {
  @SuppressWarnings("deprecation") // Quarkus still builds on this registry, not on its successor.
  void registerGauges(@Observes StartupEvent event, PrometheusMeterRegistry registry) {
    registry.getPrometheusRegistry().register(new ProcessGauges());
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
