package io.kamaji.metrics;

import io.kamaji.api.backup.BackupStatus;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.backup.TenantBackupSchedule;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.backup.Timetable;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.schedule.Cron;
import io.prometheus.client.Collector;
import io.prometheus.client.GaugeMetricFamily;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * When the last good backup of each tenant and schedule completed, and when a schedule is overdue.
 */
final class BackupGauges extends Collector {
  private static final List<String> SCHEDULE = List.of("tcp_namespace", "tcp_name", "schedule");

  private final Caches caches;
  private final BooleanSupplier leading;

  BackupGauges(Caches caches, BooleanSupplier leading) {
    this.caches = caches;
    this.leading = leading;
  }

  @Override
  public List<MetricFamilySamples> collect() {
    if (!leading.getAsBoolean()) {
      return List.of();
    }
    GaugeMetricFamily completed =
        new GaugeMetricFamily(
            "kamaji_backup_schedule_last_completed_timestamp_seconds",
            "When a backup of each schedule last completed.",
            SCHEDULE);
    GaugeMetricFamily overdue =
        new GaugeMetricFamily(
            "kamaji_backup_schedule_overdue_timestamp_seconds",
            "When each schedule's last good backup is too old: the second of its times after it.",
            SCHEDULE);
    for (TenantBackupSchedule schedule : caches.schedules.values().toList()) {
      if (Unreadable.in(schedule).isEmpty()) {
        List<String> labels =
            List.of(
                schedule.getMetadata().getNamespace(),
                schedule.getSpec().tenant(),
                schedule.getMetadata().getName());
        // A time that cannot be read is left out: one odd status must not fail the whole scrape.
        Optional<Instant> last = Text.time(schedule.statusOrEmpty().lastCompleted());
        last.ifPresent(time -> add(completed, labels, time));
        last.or(() -> Text.time(schedule.getMetadata().getCreationTimestamp()))
            .flatMap(since -> overdueAt(schedule, since))
            .ifPresent(time -> add(overdue, labels, time));
      }
    }
    return List.of(completed, overdue, tenants());
  }

  private MetricFamilySamples tenants() {
    Map<List<String>, Instant> newest = new HashMap<>();
    for (TenantBackup backup : caches.backups.values().toList()) {
      if (Unreadable.in(backup).isEmpty() && backup.phase() == BackupStatus.Phase.Completed) {
        List<String> tenant =
            List.of(backup.getMetadata().getNamespace(), backup.getSpec().tenant());
        Text.time(backup.getStatus().since())
            .ifPresent(time -> newest.merge(tenant, time, (a, b) -> a.isAfter(b) ? a : b));
      }
    }
    GaugeMetricFamily gauge =
        new GaugeMetricFamily(
            "kamaji_tenant_control_plane_last_backup_timestamp_seconds",
            "When the newest of each tenant's TenantBackups completed, scheduled or not.",
            List.of("tcp_namespace", "tcp_name"));
    newest.forEach((tenant, time) -> add(gauge, tenant, time));
    return gauge;
  }

  /**
   * The second scheduled time after {@code since}: the backup that starts at the first has until
   * then to complete.
   */
  private static Optional<Instant> overdueAt(TenantBackupSchedule schedule, Instant since) {
    if (schedule.getSpec().suspend()) {
      return Optional.empty();
    }
    try {
      Cron times = Timetable.cronOf(schedule.getSpec());
      return times.after(since).flatMap(times::after);
    } catch (InvalidField reportedInItsCondition) {
      return Optional.empty();
    }
  }

  private static void add(GaugeMetricFamily gauge, List<String> labels, Instant time) {
    gauge.addMetric(labels, (double) time.getEpochSecond());
  }
}
