package io.kamaji.metrics;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.kamaji.api.backup.ScheduleSpec;
import io.kamaji.api.backup.TenantBackupSchedule;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.kube.cache.Caches;
import io.prometheus.client.Collector;
import io.prometheus.client.GaugeMetricFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * The conditions of each tenant, class, DataStore and backup schedule, so that an alert can name
 * the cause.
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
    for (TenantControlPlane tenant : caches.tenants.values().toList()) {
      ObjectMeta metadata = tenant.getMetadata();
      add(
          tenants,
          tenant.statusOrEmpty().conditions(),
          metadata.getNamespace(),
          metadata.getName());
    }
    GaugeMetricFamily stores =
        conditions("kamaji_datastore_condition", "DataStore", "datastore_name");
    for (DataStore store : caches.dataStores.values().toList()) {
      add(stores, store.conditions(), store.getMetadata().getName());
    }
    GaugeMetricFamily schedules =
        conditions(
            "kamaji_backup_schedule_condition",
            "backup schedule",
            "tcp_namespace",
            "tcp_name",
            "schedule");
    for (TenantBackupSchedule schedule : caches.schedules.values().toList()) {
      ObjectMeta metadata = schedule.getMetadata();
      String tenant = Optional.ofNullable(schedule.getSpec()).map(ScheduleSpec::tenant).orElse("");
      List<Condition> conditions = schedule.statusOrEmpty().conditions();
      add(schedules, conditions, metadata.getNamespace(), tenant, metadata.getName());
    }
    GaugeMetricFamily classes = conditions("kamaji_tenant_class_condition", "TenantClass", "class");
    for (TenantClass found : caches.classes.values().toList()) {
      add(classes, found.statusOrEmpty().conditions(), found.getMetadata().getName());
    }
    return List.of(tenants, stores, schedules, classes);
  }

  private static GaugeMetricFamily conditions(String name, String subject, String... labels) {
    return new GaugeMetricFamily(
        name,
        "The conditions of each " + subject + ".",
        Stream.concat(Stream.of(labels), Stream.of("condition", "status", "reason")).toList());
  }

  private static void add(GaugeMetricFamily gauge, List<Condition> conditions, String... subject) {
    for (Condition condition : conditions) {
      List<String> labels = new ArrayList<>(List.of(subject));
      labels.add(condition.getType().replace("kamaji.clastix.io/", ""));
      labels.add(condition.getStatus());
      labels.add(requireNonNullElse(condition.getReason(), ""));
      gauge.addMetric(labels, 1);
    }
  }
}
