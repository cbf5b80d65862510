package io.kamaji.controller.backup;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.backup.BackupStatus;
import io.kamaji.api.backup.ScheduleStatus;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.backup.TenantBackupSchedule;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.controller.WorkQueue.Next;
import io.kamaji.kube.Caches;
import io.kamaji.model.Conditions;
import io.kamaji.model.InvalidField;
import io.kamaji.model.Stage;
import io.kamaji.model.Verdict;
import io.kamaji.model.backup.Timetable;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Starts a schedule's backup when it is due, and deletes those that it no longer keeps. */
@Singleton
final class SchedulePass {
  private final KubernetesClient client;
  private final Caches caches;
  private final Lookups lookups;
  private final Clock clock;

  SchedulePass(KubernetesClient client, Caches caches, Lookups lookups, Clock clock) {
    this.client = client;
    this.caches = caches;
    this.lookups = lookups;
    this.clock = clock;
  }

  Next run(Job<ScheduleStatus, TenantBackupSchedule> job) {
    TenantBackupSchedule schedule = job.resource();
    ScheduleStatus old = schedule.statusOrEmpty();
    Timetable timetable =
        Timetable.of(schedule, caches.backups.withNamePrefix(job.namespace(), ""), clock.instant());
    String lastScheduled = old.lastScheduled();
    Verdict verdict;
    try {
      verdict = timetable.verdict();
      Optional<Instant> due = timetable.due();
      if (due.isPresent()) {
        create(timetable.backupFor(due.get()));
        lastScheduled = Conditions.timestamp(due.get());
      }
      timetable.expired().stream().filter(backup -> !isBeingRestored(backup)).forEach(this::delete);
    } catch (InvalidField e) {
      verdict = Verdict.no("InvalidSpec", e.getMessage());
    } catch (RuntimeException e) {
      verdict = Verdict.no("Blocked", Setback.of(e).message());
    }
    job.report(
        new ScheduleStatus(
            List.of(
                new Conditions(
                        old.conditions(), schedule.getMetadata().getGeneration(), timetable.now())
                    .of(Stage.READY, verdict)),
            lastScheduled,
            timetable.lastCompleted().orElse(old.lastCompleted())));
    return Next.POLL;
  }

  private void create(TenantBackup backup) {
    if (caches
        .backups
        .find(backup.getMetadata().getNamespace(), backup.getMetadata().getName())
        .isEmpty()) {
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
        .withNamePrefix(backup.getMetadata().getNamespace(), "")
        .filter(restore -> !restore.statusOrEmpty().phase().isOver())
        .map(TenantRestore::getSpec)
        .anyMatch(
            spec ->
                backup.getMetadata().getName().equals(spec.backup())
                    || backup.archive().equals(spec.archive()));
  }
}
