package io.kamaji.metrics;

import io.kamaji.value.SpaceSample;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.prometheus.client.Collector;
import io.prometheus.client.GaugeMetricFamily;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The latest sample of each etcd's space. Only the leader takes them, so a follower has none. */
@Singleton
public final class SpaceGauges {

  private static final String PREFIX = "kamaji_datastore_";

  private final Map<String, SpaceSample> samples = new ConcurrentHashMap<>();

  // Quarkus still builds on this registry, not on its successor.
  @SuppressWarnings("deprecation")
  SpaceGauges(PrometheusMeterRegistry registry) {
    registry
        .getPrometheusRegistry()
        .register(
            new Collector() {
              @Override
              public List<MetricFamilySamples> collect() {
                return gauges();
              }
            });
  }

  public void put(String store, SpaceSample sample) {
    samples.put(store, sample);
  }

  public void remove(String store) {
    samples.remove(store);
  }

  private List<Collector.MetricFamilySamples> gauges() {
    return List.of(
        gauge(
            "size_bytes",
            "Size of etcd's largest database file.",
            sample -> Optional.of(sample.size())),
        gauge(
            "in_use_bytes",
            "Size of its live keys and their history.",
            sample -> Optional.of(sample.inUse())),
        gauge("quota_bytes", "The size at which etcd stops taking writes.", SpaceSample::quota),
        gauge("revision", "etcd's revision.", sample -> Optional.of(sample.revision())));
  }

  private GaugeMetricFamily gauge(
      String name, String help, Function<SpaceSample, Optional<Long>> figure) {
    GaugeMetricFamily gauge = new GaugeMetricFamily(PREFIX + name, help, List.of("datastore_name"));
    samples.forEach(
        (store, sample) ->
            figure
                .apply(sample)
                .ifPresent(value -> gauge.addMetric(List.of(store), value.doubleValue())));
    return gauge;
  }
}
