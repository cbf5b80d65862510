package io.kamaji.metrics;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.storage.Quota;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.value.StoreUsage;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.prometheus.client.Collector;
import io.prometheus.client.GaugeMetricFamily;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The latest measurements of each tenant's storage, and their gauges. Only the leader measures, so
 * a follower has none.
 */
@Singleton
public final class StorageMeasurements {
  private static final String PREFIX = "kamaji_tenant_control_plane_storage_";

  /** One tenant's data in one store. */
  public record TenantInStore(String tenantUid, String store) {}

  /**
   * One scan's result.
   *
   * @param started whether an API server had written its first objects before the scan
   */
  public record Measurement(StoreUsage usage, Instant time, boolean started) {}

  private final Map<TenantInStore, Measurement> measurements = new ConcurrentHashMap<>();
  private final Caches caches;

  // Quarkus still builds on this registry, not on its successor.
  @SuppressWarnings("deprecation")
  StorageMeasurements(Caches caches, PrometheusMeterRegistry registry) {
    this.caches = caches;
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

  /** The tenant's own store and those of its overrides, but no copy that a migration makes. */
  public static List<TenantInStore> storesOf(TenantControlPlane tenant) {
    return new TenantStorageState(tenant)
        .storesUsedByPods().stream()
            .map(store -> new TenantInStore(tenant.getMetadata().getUid(), store))
            .toList();
  }

  public void put(TenantInStore inStore, Measurement measurement) {
    measurements.put(inStore, measurement);
  }

  public Optional<Measurement> find(TenantInStore inStore) {
    return Optional.ofNullable(measurements.get(inStore));
  }

  public void keepOnly(Set<TenantInStore> stores) {
    measurements.keySet().retainAll(stores);
  }

  /**
   * The tenant's total usage, if every store has been measured and the total differs enough from
   * its status to be written.
   */
  public Optional<StoreUsage> usageToReport(TenantControlPlane tenant) {
    List<TenantInStore> stores = storesOf(tenant);
    List<Measurement> parts = stores.stream().flatMap(inStore -> find(inStore).stream()).toList();
    if (stores.isEmpty() || parts.size() < stores.size()) {
      return Optional.empty();
    }
    StoreUsage sum =
        new StoreUsage(
            parts.stream().mapToLong(part -> part.usage().keys()).sum(),
            parts.stream().mapToLong(part -> part.usage().bytes()).sum());
    boolean started = parts.stream().allMatch(Measurement::started);
    return Quota.of(tenant, caches::dataStore).isNews(sum, started)
        ? Optional.of(sum)
        : Optional.empty();
  }

  private List<Collector.MetricFamilySamples> gauges() {
    List<String> ofTenant = List.of("tcp_namespace", "tcp_name");
    List<String> ofTenantInStore = List.of("tcp_namespace", "tcp_name", "datastore_name");
    GaugeMetricFamily bytes =
        new GaugeMetricFamily(PREFIX + "bytes", "Size of a tenant's live values.", ofTenantInStore);
    GaugeMetricFamily keys =
        new GaugeMetricFamily(PREFIX + "keys", "Number of a tenant's live keys.", ofTenantInStore);
    GaugeMetricFamily times =
        new GaugeMetricFamily(
            PREFIX + "scan_timestamp_seconds", "When they were last counted.", ofTenantInStore);
    GaugeMetricFamily quotaBytes =
        new GaugeMetricFamily(
            PREFIX + "quota_bytes", "The size that a tenant's quota allows.", ofTenant);
    GaugeMetricFamily quotaKeys =
        new GaugeMetricFamily(
            PREFIX + "quota_keys", "The keys that a tenant's quota allows.", ofTenant);
    for (TenantControlPlane tenant : caches.tenants.values().toList()) {
      ObjectMeta metadata = tenant.getMetadata();
      List<TenantInStore> stores = storesOf(tenant);
      for (TenantInStore inStore : stores) {
        List<String> labels = List.of(metadata.getNamespace(), metadata.getName(), inStore.store());
        Measurement found = measurements.get(inStore);
        if (found != null) {
          bytes.addMetric(labels, (double) found.usage().bytes());
          keys.addMetric(labels, (double) found.usage().keys());
          times.addMetric(labels, (double) found.time().getEpochSecond());
        }
      }
      if (stores.stream().anyMatch(measurements::containsKey)) {
        List<String> labels = List.of(metadata.getNamespace(), metadata.getName());
        Quota quota = Quota.of(tenant, caches::dataStore);
        quota.size().ifPresent(limit -> quotaBytes.addMetric(labels, limit.doubleValue()));
        quota.keys().ifPresent(limit -> quotaKeys.addMetric(labels, limit.doubleValue()));
      }
    }
    return List.of(bytes, keys, times, quotaBytes, quotaKeys);
  }
}
