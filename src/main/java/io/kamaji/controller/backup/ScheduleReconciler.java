package io.kamaji.controller.backup;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.backup.BackupLocation;
import io.kamaji.api.backup.BackupStatus;
import io.kamaji.api.backup.KeySecret;
import io.kamaji.api.backup.ScheduleSpec;
import io.kamaji.api.backup.ScheduleStatus;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.backup.TenantBackupSchedule;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.backup.Refused;
import io.kamaji.model.backup.Timetable;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.runtime.Requeue;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Starts a schedule's backup when it is due, and deletes those that it no longer keeps. */
@Singleton
public final class ScheduleReconciler
    extends LocationBoundReconciler<ScheduleStatus, TenantBackupSchedule> {
  /**
   * Reading a key's Secret is a request, which is too costly for each of a schedule's frequent
   * passes.
   */
  private static final Duration KEY_CHECK_INTERVAL = Duration.ofMinutes(2);

  private record Key(String namespace, KeySecret secret) {}

  private final Map<Key, Instant> keysChecked = new ConcurrentHashMap<>();
  private final SecureRandom random = new SecureRandom();
  private final BackupLocations locations;
  private final KubernetesClient client;
  private final Caches caches;
  private final BackupLookups lookups;
  private final KeptBackupKeys keptKeys;
  private final Clock clock;

  ScheduleReconciler(
      Support support,
      KeptBackupKeys keptKeys,
      KubernetesClient client,
      Caches caches,
      BackupLookups lookups,
      BackupLocations locations,
      Clock clock) {
    super(TenantBackupSchedule.class, TenantBackupSchedule::new, caches.schedules, support);
    this.keptKeys = keptKeys;
    this.client = client;
    this.caches = caches;
    this.lookups = lookups;
    this.locations = locations;
    this.clock = clock;
  }

  @Override
  protected void watch() {
    locations.cache.onChange(change -> wakeUsersOf(change.object()));
    caches.backups.onChange(change -> wakeScheduleOf(change.object()));
    caches.schedules.onChange(keptKeys::onChangeOfUser);
  }

  @Override
  protected Optional<String> locationOf(TenantBackupSchedule schedule) {
    return Optional.of(schedule.getSpec().location());
  }

  @Override
  protected Requeue run(JobContext<ScheduleStatus, TenantBackupSchedule> job) {
    TenantBackupSchedule schedule = job.resource();
    ScheduleStatus old = schedule.statusOrEmpty();
    Timetable timetable =
        Timetable.of(schedule, caches.backups.withNamePrefix(job.namespace(), ""), clock.instant());
    String lastScheduled = old.lastScheduled();
    Verdict verdict;
    try {
      verdict = timetable.verdict();
      if (!schedule.getSpec().suspend()) {
        verdict = missingPrerequisite(job.namespace(), schedule.getSpec()).orElse(verdict);
      }
      Optional<Instant> due = timetable.due();
      if (due.isPresent()) {
        create(timetable, due.get());
        lastScheduled = Conditions.timestamp(due.get());
      }
      timetable.expired().stream()
          .filter(backup -> !isBeingRestored(backup) && isReachable(backup))
          .forEach(this::delete);
    } catch (InvalidField e) {
      verdict = Verdict.no("InvalidSpec", e.getMessage());
    } catch (RuntimeException e) {
      verdict = Verdict.no("Blocked", job.explain(e).message());
    }
    job.report(
        new ScheduleStatus(
            List.of(
                new Conditions(
                        old.conditions(), schedule.getMetadata().getGeneration(), timetable.now())
                    .of(Stage.READY, verdict)),
            lastScheduled,
            timetable.lastCompleted().orElse(old.lastCompleted()),
            timetable.keep()));
    return Requeue.POLL;
  }

  private void wakeUsersOf(BackupLocation location) {
    String locationName = location.getMetadata().getName();
    wakeups.wakeWhere(
        schedule ->
            schedule.getSpec() != null && locationName.equals(schedule.getSpec().location()));
  }

  private void wakeScheduleOf(TenantBackup backup) {
    String schedule = backup.getMetadata().getLabels().get(TenantBackup.SCHEDULE);
    if (schedule != null) {
      wakeups.wake(backup.getMetadata().getNamespace(), schedule);
    }
  }

  /** What the next backup would wait for. */
  private Optional<Verdict> missingPrerequisite(String namespace, ScheduleSpec spec) {
    try {
      if (caches.tenants.find(namespace, spec.tenant()).isEmpty()) {
        throw BackupLookups.missingTenant(spec.tenant());
      }
      locations.requireUsable(namespace, spec.location());
      keysChecked
          .values()
          .removeIf(time -> time.plus(KEY_CHECK_INTERVAL).isBefore(clock.instant()));
      Key key = new Key(namespace, spec.keySecret());
      if (!keysChecked.containsKey(key)) {
        lookups.key(namespace, spec.keySecret());
        keysChecked.put(key, clock.instant());
      }
      return Optional.empty();
    } catch (Blocked | Refused e) {
      return Optional.of(Verdict.no("Waiting", String.valueOf(e.getMessage())));
    }
  }

  /** Each call to a frozen server would hold up the other schedules for a whole deadline. */
  private boolean isReachable(TenantBackup backup) {
    return backup.phase() != BackupStatus.Phase.Completed
        || Optional.ofNullable(backup.getSpec().location()).flatMap(locations::faultOf).isEmpty();
  }

  private void create(Timetable timetable, Instant time) {
    String namespace = timetable.schedule().getMetadata().getNamespace();
    if (!timetable.hasBackupFor(time)) {
      TenantBackup backup =
          timetable.backupFor(
              time, name -> caches.backups.find(namespace, name).isPresent(), random);
      caches.backups.remember(client.resource(backup).create());
    }
  }

  /** The archive goes first, since the resource is the only record of it. */
  private void delete(TenantBackup backup) {
    String location = backup.getSpec().location();
    if (location != null && backup.phase() == BackupStatus.Phase.Completed) {
      locations.bucket(backup.getMetadata().getNamespace(), location).delete(backup.archive());
    }
    client.resource(backup).delete();
  }

  private boolean isBeingRestored(TenantBackup backup) {
    return caches
        .restores
        .values()
        .filter(
            restore ->
                restore.getSpec() != null
                    && restore.sourceNamespace().equals(backup.getMetadata().getNamespace()))
        .filter(restore -> !restore.statusOrEmpty().phase().isOver())
        .map(TenantRestore::getSpec)
        .anyMatch(
            spec ->
                backup.getMetadata().getName().equals(spec.backup())
                    || backup.archive().equals(spec.archive()));
  }
}
