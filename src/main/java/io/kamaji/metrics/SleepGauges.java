package io.kamaji.metrics;

import io.kamaji.api.tenant.SleepStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.ondemand.PassCaches;
import io.kamaji.model.condition.Text;
import io.kamaji.model.exposure.ControlPlaneService;
import io.prometheus.client.Collector;
import io.prometheus.client.GaugeMetricFamily;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Which tenants sleep and why, how each last woke, and how many wakers could wake them. */
final class SleepGauges extends Collector {
  private static final List<String> LABELS = List.of("tcp_namespace", "tcp_name", "cause");

  private final Caches caches;
  private final PassCaches passCaches;
  private final BooleanSupplier leading;

  SleepGauges(Caches caches, PassCaches passCaches, BooleanSupplier leading) {
    this.caches = caches;
    this.passCaches = passCaches;
    this.leading = leading;
  }

  @Override
  public List<MetricFamilySamples> collect() {
    if (!leading.getAsBoolean()) {
      return List.of();
    }
    GaugeMetricFamily asleep =
        new GaugeMetricFamily(
            "kamaji_tenant_asleep_since_timestamp_seconds",
            "When each sleeping tenant fell asleep, and why.",
            LABELS);
    GaugeMetricFamily wakes =
        new GaugeMetricFamily(
            "kamaji_tenant_last_wake_seconds",
            "How long each tenant's last waking took, and what caused it.",
            LABELS);
    for (TenantControlPlane tenant : caches.tenants.values().toList()) {
      SleepStatus sleep = tenant.statusOrEmpty().sleep();
      if (sleep != null && sleep.phase() == SleepStatus.Phase.Asleep) {
        Text.time(sleep.since())
            .ifPresent(
                since ->
                    asleep.addMetric(
                        labels(tenant, sleep.cause()), (double) since.getEpochSecond()));
      }
      Optional<SleepStatus.LastWake> wake = Optional.ofNullable(sleep).map(SleepStatus::lastWake);
      wake.map(SleepStatus.LastWake::milliseconds)
          .ifPresent(took -> wakes.addMetric(labels(tenant, wake.get().cause()), took / 1000.0));
    }
    long ready = passCaches.wakers.values().filter(ControlPlaneService::isReady).count();
    return List.of(
        asleep,
        wakes,
        new GaugeMetricFamily("kamaji_wakers_ready", "Wakers that are ready.", (double) ready));
  }

  private static List<String> labels(TenantControlPlane tenant, SleepStatus.@Nullable Cause cause) {
    return List.of(
        tenant.getMetadata().getNamespace(), tenant.getMetadata().getName(), String.valueOf(cause));
  }
}
