package io.kamaji.metrics;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.kamaji.api.backup.ScheduleSpec;
import io.kamaji.kube.cache.Caches;
import io.prometheus.client.Collector;
import io.prometheus.client.GaugeMetricFamily;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * The conditions of each tenant, DataStore and backup schedule, so that an alert can name the
 * cause.
 */
final class ConditionGauges extends Collector {
  private final Caches caches;
  private final BooleanSupplier leading;

  ConditionGauges(Caches caches, BooleanSupplier leading) {
    this.caches = caches;
    this.leading = leading;
  }

  @Override
  public List<MetricFamilySamples> collect() {
    if (!leading.getAsBoolean()) {
      return List.of();
    }
    GaugeMetricFamily tenants =
        conditions("kamaji_tenant_control_plane_condition", "tenant", "tcp_namespace", "tcp_name");
    caches
        .tenants
        .values()
        .forEach(
            tenant ->
                add(
                    tenants,
                    tenant.statusOrEmpty().conditions(),
                    List.of(tenant.getMetadata().getNamespace(), tenant.getMetadata().getName())));
    GaugeMetricFamily stores =
        conditions("kamaji_datastore_condition", "DataStore", "datastore_name");
    caches
        .dataStores
        .values()
        .forEach(store -> add(stores, store.conditions(), List.of(store.getMetadata().getName())));
    GaugeMetricFamily schedules =
        conditions(
            "kamaji_backup_schedule_condition",
            "backup schedule",
            "tcp_namespace",
            "tcp_name",
            "schedule");
    caches
        .schedules
        .values()
        .forEach(
            schedule ->
                add(
                    schedules,
                    schedule.statusOrEmpty().conditions(),
                    List.of(
                        schedule.getMetadata().getNamespace(),
                        Optional.ofNullable(schedule.getSpec())
                            .map(ScheduleSpec::tenant)
                            .orElse(""),
                        schedule.getMetadata().getName())));
    return List.of(tenants, stores, schedules);
  }

  private static GaugeMetricFamily conditions(String name, String subject, String... labels) {
    return new GaugeMetricFamily(
        name,
        "The conditions of each " + subject + ".",
        Stream.concat(Stream.of(labels), Stream.of("condition", "status", "reason")).toList());
  }

  private static void add(
      GaugeMetricFamily gauge, List<Condition> conditions, List<String> labels) {
    conditions.forEach(
        condition ->
            gauge.addMetric(
                Stream.concat(
                        labels.stream(),
                        Stream.of(
                            condition.getType().replace("kamaji.clastix.io/", ""),
                            condition.getStatus(),
                            requireNonNullElse(condition.getReason(), "")))
                    .toList(),
                1));
  }
}
