package io.kamaji.metrics;

import io.kamaji.api.tenant.SleepStatus;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.stream.IntStream;

/** Counts and times the wakings of tenants. */
@Singleton
public record SleepMetrics(MeterRegistry registry) {
  private static final Duration[] BUCKETS =
      IntStream.of(3, 5, 7, 9, 12, 15, 20, 30, 60, 120)
          .mapToObj(Duration::ofSeconds)
          .toArray(Duration[]::new);

  public void woke(SleepStatus.LastWake wake) {
    Long milliseconds = wake.milliseconds();
    if (milliseconds != null) {
      Timer.builder("kamaji_tenant_wake")
          .description("Time from the start of a waking until a pod is ready.")
          .tag("cause", String.valueOf(wake.cause()))
          .serviceLevelObjectives(BUCKETS)
          .register(registry)
          .record(Duration.ofMillis(milliseconds));
    }
  }
}
