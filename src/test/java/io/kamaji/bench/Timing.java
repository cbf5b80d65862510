package io.kamaji.bench;

import io.kamaji.it.support.Eventually;
import io.kamaji.it.support.TestHost;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.awaitility.core.ConditionFactory;

/** The clocks and waits that the scenarios share. */
final class Timing {
  /** How long the operator is left alone before its memory is read. */
  static final Duration REST =
      Duration.ofSeconds(Long.parseLong(System.getenv().getOrDefault("KAMAJI_BENCH_REST", "60")));

  private Timing() {}

  static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  static double seconds(Instant from, Instant to) {
    return Duration.between(from, to).toMillis() / 1000.0;
  }

  static double median(List<Double> samples) {
    List<Double> sorted = samples.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  /** The interval bounds the error of a time, and a short one takes CPU from what is timed. */
  static ConditionFactory pollingEvery(int millis) {
    return Eventually.patiently()
        .atMost(Duration.ofMinutes(10))
        .pollInterval(Duration.ofMillis(millis));
  }

  /** A span to measure over or to rest for, and never a wait for something to happen. */
  static void pause(Duration span) {
    TestHost.unchecked(
        () -> {
          Thread.sleep(span.toMillis());
          return true;
        });
  }
}
