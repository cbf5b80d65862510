package io.kamaji.model.backup;

import static java.util.Objects.requireNonNullElse;

import com.cronutils.model.time.ExecutionTime;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.kamaji.api.backup.BackupSpec;
import io.kamaji.api.backup.BackupStatus;
import io.kamaji.api.backup.BackupStatus.Phase;
import io.kamaji.api.backup.ScheduleSpec;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.backup.TenantBackupSchedule;
import io.kamaji.json.Unreadable;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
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

  /** Long enough for a queue, after which a backup that has not begun is news. */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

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

  /** The latest time that has come and has had no backup. It waits for one that is under way. */
  public Optional<Instant> due() {
    Instant served =
        Instant.parse(
            requireNonNullElse(
                schedule.statusOrEmpty().lastScheduled(),
                schedule.getMetadata().getCreationTimestamp()));
    return times()
        .lastExecution(now.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1).atZone(ZoneOffset.UTC))
        .map(ZonedDateTime::toInstant)
        .filter(time -> time.isAfter(served) && !schedule.getSpec().suspend())
        .filter(
            unused ->
                backups.stream()
                    .allMatch(backup -> backup.phase().isOver() || backup.written().isPresent()));
  }

  /** Whether it has made the backup of this time, which a lost status does not say. */
  public boolean hasBackupFor(Instant time) {
    return backups.stream()
        .anyMatch(backup -> backup.getMetadata().getName().startsWith(nameFor(time)));
  }

  /**
   * It gets a random suffix if another's backup has its name, which must not keep it from running.
   */
  public TenantBackup backupFor(Instant time, Predicate<String> isTaken, RandomGenerator random) {
    String name = nameFor(time);
    ScheduleSpec spec = schedule.getSpec();
    TenantBackup backup = new TenantBackup();
    backup.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(schedule.getMetadata().getNamespace())
            .withName(isTaken.test(name) ? "%s-%08x".formatted(name, random.nextInt()) : name)
            .addToLabels(TenantBackup.SCHEDULE, schedule.getMetadata().getName())
            .build());
    backup.setSpec(new BackupSpec(spec.tenant(), spec.keySecret(), spec.location(), null));
    return backup;
  }

  /** An edit that only omits the field must not delete archives. */
  public int keep() {
    return Stream.of(schedule.getSpec().keep(), schedule.statusOrEmpty().keep())
        .filter(keep -> keep != null && keep > 0)
        .findFirst()
        .orElse(DEFAULT_KEEP);
  }

  /**
   * The last archive of each cluster stays, since the tenant of this name may be an empty successor
   * of one that was lost. Failures are counted apart, so that they never push out a good backup.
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
        times()
            .nextExecution(now.atZone(ZoneOffset.UTC))
            .map(ZonedDateTime::toInstant)
            .orElseThrow(() -> new InvalidField("spec.schedule", "names a day that never comes"));
    if (schedule.getSpec().suspend()) {
      return Verdict.no("Suspended", "spec.suspend is true.");
    }
    return backups.stream()
        .filter(
            backup ->
                backup.phase().isOver()
                    || Instant.parse(backup.getMetadata().getCreationTimestamp())
                        .plus(PATIENCE)
                        .isBefore(now))
        .findFirst()
        .filter(backup -> backup.phase() == Phase.Failed || backup.phase() == Phase.Pending)
        .map(
            backup ->
                Verdict.no(
                    backup.phase() == Phase.Failed ? "BackupFailed" : "BackupWaiting",
                    "TenantBackup "
                        + backup.getMetadata().getName()
                        + ": "
                        + Optional.ofNullable(backup.getStatus())
                            .map(BackupStatus::message)
                            .orElse("it has not begun.")))
        .orElse(Verdict.yes("Scheduled", "The next backup is due at " + next + "."));
  }

  /**
   * Admission guards the label, and the name tells a copy of a manifest from the original. A UID
   * would not do, since a schedule that is created again goes on with its backups.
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

  private ExecutionTime times() {
    return Cron.parse(schedule.getSpec().schedule()).times();
  }
}
