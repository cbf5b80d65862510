package io.kamaji.waker;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** Counts a waker's connections. */
final class WakerMetrics {
  /** What became of a connection. */
  enum Outcome {
    JOINED,
    /** No API server answered in time. The waking goes on, and most clients try again. */
    TIMED_OUT,
    /** Its client may not wake the tenant. */
    NOT_WAKING,
    /** It sent no ClientHello, or more than one can be. */
    NO_HELLO,
    OVER_LIMIT
  }

  private final Map<Outcome, Counter> outcomes = new EnumMap<>(Outcome.class);

  WakerMetrics(MeterRegistry registry, Supplier<Number> open) {
    Gauge.builder("kamaji_waker_open_connections", open)
        .description("Connections that are held or joined.")
        .register(registry);
    for (Outcome outcome : Outcome.values()) {
      outcomes.put(
          outcome,
          Counter.builder("kamaji_waker_connections")
              .description("Connections, by what became of them.")
              .tag("outcome", outcome.name().toLowerCase(Locale.ROOT))
              .register(registry));
    }
  }

  void ended(Outcome outcome) {
    requireNonNull(outcomes.get(outcome)).increment();
  }
}
