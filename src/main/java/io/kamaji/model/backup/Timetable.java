package io.kamaji.model.backup;

import static java.util.Objects.requireNonNullElse;

import io.kamaji.api.backup.BackupSpec;
import io.kamaji.api.backup.BackupStatus;
import io.kamaji.api.backup.BackupStatus.Phase;
import io.kamaji.api.backup.ScheduleSpec;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.backup.TenantBackupSchedule;
import io.kamaji.json.Unreadable;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.schedule.Cron;
import io.kamaji.model.tenant.HostObjects;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a schedule asks for at one moment.
 *
 * @param backups the schedule's own, newest first
 */
public record Timetable(TenantBackupSchedule schedule, List<TenantBackup> backups, Instant now) {
  private static final int DEFAULT_KEEP = 7;
  private static final int FAILURES_KEPT = 3;

  /** A backup that has not begun after this long is reported in the schedule's condition. */
  private static final Duration LONGEST_QUEUE_WAIT = Duration.ofMinutes(10);

  public static Timetable of(
      TenantBackupSchedule schedule, Stream<TenantBackup> inNamespace, Instant now) {
    return new Timetable(
        schedule,
        inNamespace
            .filter(backup -> isMadeBy(schedule, backup))
            // One that cannot be read is neither waited for nor deleted.
            .filter(backup -> Unreadable.in(backup).isEmpty())
            // Those of a tenant that the schedule named before are not its to delete.
            .filter(backup -> backup.getSpec().tenant().equals(schedule.getSpec().tenant()))
            .sorted(
                Comparator.comparing(Timetable::timeOf)
                    .thenComparing(backup -> backup.getMetadata().getName())
                    .reversed())
            .toList(),
        now);
  }

  /** Throws {@link InvalidField}. */
  public static Cron cronOf(ScheduleSpec spec) {
    return Cron.parse("spec.schedule", spec.schedule(), ZoneOffset.UTC);
  }

  /** The latest scheduled time that has had no backup. Empty while a backup is under way. */
  public Optional<Instant> due() {
    Cron times = cron();
    Instant lastScheduled =
        Instant.parse(
            requireNonNullElse(
                schedule.statusOrEmpty().lastScheduled(),
                schedule.getMetadata().getCreationTimestamp()));
    if (schedule.getSpec().suspend() || backups.stream().anyMatch(Timetable::isUnderWay)) {
      return Optional.empty();
    }
    return times.upTo(now).filter(time -> time.isAfter(lastScheduled));
  }

  /** Whether the backup for this time exists, which the schedule's status may have forgotten. */
  public boolean hasBackupFor(Instant time) {
    return backups.stream()
        .anyMatch(backup -> backup.getMetadata().getName().startsWith(nameFor(time)));
  }

  /** The backup to create. If its name is taken, it gets a random suffix, so that it still runs. */
  public TenantBackup backupFor(Instant time, Predicate<String> isTaken, RandomGenerator random) {
    String name = nameFor(time);
    String free = isTaken.test(name) ? "%s-%08x".formatted(name, random.nextInt()) : name;
    ScheduleSpec spec = schedule.getSpec();
    TenantBackup backup = new TenantBackup();
    backup.setMetadata(
        HostObjects.named(schedule.getMetadata().getNamespace(), free)
            .addToLabels(TenantBackup.SCHEDULE, schedule.getMetadata().getName())
            .build());
    backup.setSpec(new BackupSpec(spec.tenant(), spec.keySecret(), spec.location(), null));
    return backup;
  }

  /** How many backups to keep. If the spec omits it, the last value holds, so that none is lost. */
  public int keep() {
    return Stream.of(schedule.getSpec().keep(), schedule.statusOrEmpty().keep())
        .filter(keep -> keep != null && keep > 0)
        .findFirst()
        .orElse(DEFAULT_KEEP);
  }

  /**
   * The backups to delete. The last one of each cluster stays, since the tenant may be an empty
   * successor of a lost one. Failures are counted apart, so that they never push out a good backup.
   */
  public List<TenantBackup> expired() {
    if (schedule.getSpec().suspend()) {
      return List.of();
    }
    List<TenantBackup> expired = new ArrayList<>(in(Phase.Failed).skip(FAILURES_KEPT).toList());
    Set<Optional<String>> clusters = new HashSet<>();
    int newer = 0;
    for (TenantBackup backup : in(Phase.Completed).toList()) {
      boolean lastOfCluster = clusters.add(Optional.ofNullable(backup.getStatus().cluster()));
      if (newer++ >= keep() && !lastOfCluster) {
        expired.add(backup);
      }
    }
    return expired;
  }

  public Optional<String> lastCompleted() {
    return in(Phase.Completed).findFirst().map(backup -> backup.getStatus().since());
  }

  public Verdict verdict() {
    Instant next =
        cron()
            .after(now)
            .orElseThrow(() -> new InvalidField("spec.schedule", "names a day that never comes"));
    if (schedule.getSpec().suspend()) {
      return Verdict.no("Suspended", "spec.suspend is true.");
    }
    TenantBackup newest = backups.stream().filter(this::isOverOrLate).findFirst().orElse(null);
    if (newest == null || (newest.phase() != Phase.Failed && newest.phase() != Phase.Pending)) {
      return Verdict.yes("Scheduled", "The next backup is due at " + next + ".");
    }
    String cause =
        Optional.ofNullable(newest.getStatus())
            .map(BackupStatus::message)
            .orElse("it has not begun.");
    return Verdict.no(
        newest.phase() == Phase.Failed ? "BackupFailed" : "BackupWaiting",
        "TenantBackup " + newest.getMetadata().getName() + ": " + cause);
  }

  private boolean isOverOrLate(TenantBackup backup) {
    Instant created = Instant.parse(backup.getMetadata().getCreationTimestamp());
    return backup.phase().isOver() || created.plus(LONGEST_QUEUE_WAIT).isBefore(now);
  }

  private static boolean isUnderWay(TenantBackup backup) {
    return !backup.phase().isOver() && backup.written().isEmpty();
  }

  /**
   * Admission guards the label, and the name excludes a renamed copy of a backup's manifest. An
   * owner's UID would not do, since a re-created schedule goes on with its backups.
   */
  private static boolean isMadeBy(TenantBackupSchedule schedule, TenantBackup backup) {
    String name = schedule.getMetadata().getName();
    return name.equals(backup.getMetadata().getLabels().get(TenantBackup.SCHEDULE))
        && backup
            .getMetadata()
            .getName()
            .matches(Pattern.quote(name) + "-[0-9]{8}-[0-9]{4}(-[0-9a-f]{8})?");
  }

  /** A backup that was created again is as old as its archive. */
  private static String timeOf(TenantBackup backup) {
    return Optional.ofNullable(backup.getStatus())
        .map(BackupStatus::time)
        .orElse(backup.getMetadata().getCreationTimestamp());
  }

  private String nameFor(Instant time) {
    return schedule.getMetadata().getName()
        + DateTimeFormatter.ofPattern("-uuuuMMdd-HHmm").format(time.atZone(ZoneOffset.UTC));
  }

  private Stream<TenantBackup> in(Phase phase) {
    return backups.stream().filter(backup -> backup.phase() == phase);
  }

  private Cron cron() {
    return cronOf(schedule.getSpec());
  }
}
