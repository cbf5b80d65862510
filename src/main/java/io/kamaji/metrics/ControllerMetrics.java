package io.kamaji.metrics;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Counts and times passes and their steps, under the names that Kamaji's dashboards use. */
@Singleton
public record ControllerMetrics(MeterRegistry registry) {
  static final Duration[] BUCKETS =
      IntStream.of(
              5, 10, 25, 50, 100, 150, 200, 250, 300, 350, 400, 450, 500, 600, 700, 800, 900, 1000,
              1250, 1500, 1750, 2000, 2500, 3000, 3500, 4000, 4500, 5000, 6000, 7000, 8000, 9000,
              10_000, 15_000, 20_000, 25_000, 30_000, 40_000, 50_000, 60_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  public enum Result {
    SUCCESS,
    ERROR,
    REQUEUE,
    REQUEUE_AFTER
  }

  /** Starts a controller's counters at zero, so that a rate sees their first rise. */
  public void declare(String controller) {
    Arrays.stream(Result.values()).forEach(result -> passes(controller, result));
    errors(controller);
  }

  public void pass(String controller, Result result, Duration took) {
    passes(controller, result).increment();
    if (result == Result.ERROR) {
      error(controller);
    }
    histogram("controller_runtime_reconcile_time", "Duration of a pass.", "controller", controller)
        .record(took);
  }

  public void error(String controller) {
    errors(controller).increment();
  }

  public <T> T step(String handler, Supplier<T> step) {
    return requireNonNull(steps(handler).record(step));
  }

  public void stepTook(String handler, Duration took) {
    steps(handler).record(took);
  }

  private Timer steps(String handler) {
    return histogram("kamaji_handler_time", "Duration of one step of a pass.", "handler", handler);
  }

  private Counter passes(String controller, Result result) {
    return Counter.builder("controller_runtime_reconcile")
        .description("Passes, by result.")
        .tags("controller", controller, "result", result.name().toLowerCase(Locale.ROOT))
        .register(registry);
  }

  private Counter errors(String controller) {
    return Counter.builder("controller_runtime_reconcile_errors")
        .description("Passes that failed.")
        .tag("controller", controller)
        .register(registry);
  }

  private Timer histogram(String name, String help, String label, String value) {
    return Timer.builder(name)
        .description(help)
        .tag(label, value)
        .serviceLevelObjectives(BUCKETS)
        .register(registry);
  }
}
