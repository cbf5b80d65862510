package io.kamaji.controller.backup;

import io.fabric8.kubernetes.client.KubernetesClient;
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
import io.kamaji.runtime.WorkQueue.Next;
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
final class ScheduleReconciler {
  /** Each look at a key is a request, and each schedule has a pass every few seconds. */
  private static final Duration KEY_TRUSTED = Duration.ofMinutes(2);

  private record Key(String namespace, KeySecret secret) {}

  private final Map<Key, Instant> keysSeen = new ConcurrentHashMap<>();
  private final SecureRandom random = new SecureRandom();
  private final BackupLocations locations;
  private final KubernetesClient client;
  private final Caches caches;
  private final BackupLookups lookups;
  private final Clock clock;

  ScheduleReconciler(
      KubernetesClient client,
      Caches caches,
      BackupLookups lookups,
      BackupLocations locations,
      Clock clock) {
    this.client = client;
    this.caches = caches;
    this.lookups = lookups;
    this.locations = locations;
    this.clock = clock;
  }

  Next run(JobContext<ScheduleStatus, TenantBackupSchedule> job) {
    TenantBackupSchedule schedule = job.resource();
    ScheduleStatus old = schedule.statusOrEmpty();
    Timetable timetable =
        Timetable.of(schedule, caches.backups.withNamePrefix(job.namespace(), ""), clock.instant());
    String lastScheduled = old.lastScheduled();
    Verdict verdict;
    try {
      verdict = timetable.verdict();
      if (!schedule.getSpec().suspend()) {
        verdict = lack(job.namespace(), schedule.getSpec()).orElse(verdict);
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
      verdict = Verdict.no("Blocked", job.setback(e).message());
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
    return Next.POLL;
  }

  /** What the next backup would wait for. */
  private Optional<Verdict> lack(String namespace, ScheduleSpec spec) {
    try {
      if (caches.tenants.find(namespace, spec.tenant()).isEmpty()) {
        throw BackupLookups.missingTenant(spec.tenant());
      }
      locations.requireUsable(namespace, spec.location());
      keysSeen.values().removeIf(time -> time.plus(KEY_TRUSTED).isBefore(clock.instant()));
      Key key = new Key(namespace, spec.keySecret());
      if (!keysSeen.containsKey(key)) {
        lookups.key(namespace, spec.keySecret());
        keysSeen.put(key, clock.instant());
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
      lookups.bucket(backup.getMetadata().getNamespace(), location).delete(backup.archive());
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
