package io.kamaji.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.vertx.core.Handler;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;

/** Counts and times admission requests, under the names that Kamaji's dashboards use. */
@Singleton
public record WebhookMetrics(MeterRegistry registry) {
  /** The first handler of a route. It records each request once that has been answered. */
  public Handler<RoutingContext> measure(String path) {
    return context -> {
      Timer.Sample sample = Timer.start(registry);
      context.addBodyEndHandler(unused -> record(path, context.response().getStatusCode(), sample));
      context.next();
    };
  }

  private void record(String path, int code, Timer.Sample sample) {
    Counter.builder("controller_runtime_webhook_requests")
        .description("Admission requests, by HTTP status.")
        .tags("webhook", path, "code", String.valueOf(code))
        .register(registry)
        .increment();
    sample.stop(
        Timer.builder("controller_runtime_webhook_latency")
            .description("Duration of an admission request.")
            .tag("webhook", path)
            .serviceLevelObjectives(ControllerMetrics.BUCKETS)
            .register(registry));
  }
}
