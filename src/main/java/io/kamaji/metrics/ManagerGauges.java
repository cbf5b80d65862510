package io.kamaji.metrics;

import io.kamaji.config.Settings;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.ondemand.PassCaches;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.prometheus.client.Collector;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.stream.Stream;

/** The gauges that only the manager has, all computed from its caches. */
@Singleton
@SuppressWarnings("deprecation") // Quarkus still builds on this registry, not on its successor.
public record ManagerGauges(
    PrometheusMeterRegistry registry,
    Caches caches,
    PassCaches passCaches,
    Leadership leadership,
    Clock clock,
    Settings settings) {
  public void register() {
    Stream.<Collector>of(
            new ConditionGauges(caches, leadership::isHeld),
            new BackupGauges(caches, leadership::isHeld),
            new SleepGauges(caches, passCaches, leadership::isHeld),
            new FleetGauges(caches, leadership::isHeld, clock, settings.expiryDeadline()))
        .forEach(registry.getPrometheusRegistry()::register);
  }
}
