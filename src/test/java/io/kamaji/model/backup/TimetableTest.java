package io.kamaji.model.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.api.backup.BackupStatus;
import io.kamaji.api.backup.BackupStatus.Phase;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.backup.TenantBackupSchedule;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class TimetableTest {
  private static final Instant NOON = Instant.parse("2030-03-01T12:00:00Z");

  @Test
  void theLastArchiveOfEachClusterOutlastsKeep() {
    assertThat(
            expired(
                "1",
                "null",
                Stream.of(
                    backup(1, "null"),
                    backup(2, "null"),
                    backup(3, "lost"),
                    backup(4, "lost"),
                    backup(5, "empty"),
                    backup(6, "empty"))))
        .containsExactlyInAnyOrder("b1", "b3", "b5");
  }

  @Test
  void anOmittedKeepIsTheLastOneAndSevenAtFirst() {
    List<TenantBackup> nine =
        IntStream.rangeClosed(1, 9).mapToObj(day -> backup(day, "a")).toList();

    assertThat(expired("null", "30", nine.stream())).isEmpty();
    assertThat(expired("null", "null", nine.stream())).containsExactlyInAnyOrder("b1", "b2");
    assertThat(expired("8", "30", nine.stream())).containsExactly("b1");
  }

  @Test
  void aBackupThatOnlyHasTheLabelIsNeitherCountedNorDeleted() {
    TenantBackup older = backup(1, "a");
    TenantBackup newer = backup(4, "a");
    older.getMetadata().setName("before-the-upgrade");
    newer.getMetadata().setName("nightly-manual");

    assertThat(expired("1", "null", Stream.of(older, backup(2, "a"), backup(3, "a"), newer)))
        .containsExactly("b2");
  }

  /** Whatever the history, exactly the backups that no rule protects expire. */
  @Property(seed = "1", tries = 100)
  void retentionKeepsTheNewestAndTheLastOfEachCluster(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 5) int keep) {
    Random random = new Random(seed);
    List<Phase> phases = List.of(Phase.values());
    List<TenantBackup> newestFirst =
        IntStream.range(0, random.nextInt(20))
            .mapToObj(
                age ->
                    backup(
                        NOON.minusSeconds(3600L * age),
                        phases.get(random.nextInt(phases.size())),
                        "c" + random.nextInt(3)))
            .toList();
    List<TenantBackup> shuffled = new ArrayList<>(newestFirst);
    Collections.shuffle(shuffled, random);

    List<TenantBackup> expired =
        Timetable.of(schedule("keep: " + keep, ""), shuffled.stream(), NOON).expired();

    for (int age = 0; age < newestFirst.size(); age++) {
      TenantBackup backup = newestFirst.get(age);
      List<String> newer =
          newestFirst.subList(0, age).stream()
              .filter(other -> other.phase() == backup.phase())
              .map(other -> other.getStatus().cluster())
              .toList();
      assertThat(expired.contains(backup))
          .isEqualTo(
              switch (backup.phase()) {
                case Completed ->
                    newer.size() >= keep && newer.contains(backup.getStatus().cluster());
                case Failed -> newer.size() >= 3;
                default -> false;
              });
    }
  }

  @Property(seed = "2", tries = 100)
  void afterAnyOutageOnlyTheLatestTimeIsDueAndOnlyOnce(
      @ForAll @IntRange(max = 100 * 3600) int seconds) {
    Instant now = NOON.plusSeconds(seconds).plusMillis(500);
    Instant latest = now.truncatedTo(ChronoUnit.HOURS);

    assertThat(Timetable.of(schedule("", ""), Stream.of(), now).due()).contains(latest);
    assertThat(
            Timetable.of(schedule("", "lastScheduled: '" + latest + "'"), Stream.of(), now).due())
        .isEmpty();
  }

  @Test
  void nothingIsDueForATimeBeforeTheScheduleWasCreatedOrWhileABackupIsUnderWay() {
    TenantBackup earlier = backup(NOON.minusSeconds(3600), Phase.Pending, "a");

    assertThat(Timetable.of(schedule("", ""), Stream.of(), NOON.minusSeconds(1)).due()).isEmpty();
    assertThat(atNoon(earlier).due()).isEmpty();

    earlier
        .getMetadata()
        .getAnnotations()
        .put(TenantBackup.WRITTEN, earlier.archiveStem() + "0123abcd");
    assertThat(atNoon(earlier).due()).as("beside a copy of a finished backup").contains(NOON);
  }

  @Test
  void aSuspendedScheduleMakesAndDeletesNothing() {
    Timetable suspended =
        Timetable.of(
            schedule("suspend: true, keep: 1", ""),
            Stream.of(backup(1, "a"), backup(2, "a")),
            NOON);

    assertThat(suspended.due()).isEmpty();
    assertThat(suspended.expired()).isEmpty();
    assertThat(suspended.verdict().reason()).isEqualTo("Suspended");
  }

  @Test
  void aBackupIsRecognisedAsTheSchedulesOwnEvenIfItsNameWasTaken() {
    TenantBackup plain = atNoon().backupFor(NOON, name -> false, new Random(1));
    TenantBackup renamed = atNoon().backupFor(NOON, name -> true, new Random(1));

    assertThat(plain.getMetadata().getName()).isEqualTo("nightly-20300301-1200");
    assertThat(renamed.getMetadata().getName()).matches("nightly-20300301-1200-[0-9a-f]{8}");
    assertThat(atNoon(renamed).hasBackupFor(NOON)).isTrue();
    assertThat(atNoon(renamed).hasBackupFor(NOON.plusSeconds(3600))).isFalse();
  }

  @Test
  void theBackupsOfATenantThatTheScheduleNamedBeforeAreLeftAlone() {
    TenantBackup former = backup(1, "a");
    former.setSpec(Manifests.object("spec: {tenant: former}", TenantBackup.class).getSpec());

    assertThat(expired("1", "null", Stream.of(former, backup(2, "a")))).isEmpty();
  }

  @Test
  void theVerdictFollowsTheNewestBackupThatHasEndedOrWaitedTenMinutes() {
    TenantBackup failed = backup(NOON.minusSeconds(3600), Phase.Failed, "a");

    assertThat(atNoon().verdict().message()).contains("2030-03-01T13:00:00Z");
    assertThat(
            atNoon(failed, backup(NOON.minusSeconds(599), Phase.Pending, "a")).verdict().reason())
        .isEqualTo("BackupFailed");
    assertThat(
            atNoon(failed, backup(NOON.minusSeconds(601), Phase.Pending, "a")).verdict().reason())
        .isEqualTo("BackupWaiting");
    assertThat(atNoon(failed, backup(NOON, Phase.Completed, "a")).verdict().reason())
        .isEqualTo("Scheduled");
  }

  private static Timetable atNoon(TenantBackup... backups) {
    return Timetable.of(schedule("", ""), Stream.of(backups), NOON);
  }

  /** Hourly, and created half an hour before noon. */
  private static TenantBackupSchedule schedule(String spec, String status) {
    return Manifests.object(
        """
        metadata: {name: nightly, creationTimestamp: '2030-03-01T11:30:00Z'}
        spec: {tenant: alpha, schedule: '@hourly', %s}
        status: {%s}
        """
            .formatted(spec, status),
        TenantBackupSchedule.class);
  }

  private static TenantBackup backup(Instant time, Phase phase, String cluster) {
    TenantBackup backup = atNoon().backupFor(time, name -> false, new Random(1));
    backup.getMetadata().setCreationTimestamp(time.toString());
    backup.setStatus(
        Manifests.object(
            "{phase: %s, cluster: %s, message: why}".formatted(phase, cluster),
            BackupStatus.class));
    return backup;
  }

  /** Created again in the reverse order, as a restore of the management cluster may. */
  private static TenantBackup backup(int day, String cluster) {
    return Json.read(
        Manifests.yaml(
            """
            metadata:
              name: nightly-2030010%d-0000
              creationTimestamp: '2030-02-01T00:00:0%dZ'
              labels: {kamaji.clastix.io/schedule: nightly}
            spec: {tenant: alpha}
            status: {phase: Completed, time: '2030-01-0%1$dT00:00:00Z', cluster: %3$s}
            """
                .formatted(day, 9 - day, cluster)),
        TenantBackup.class);
  }

  private static List<String> expired(
      String keep, String keptBefore, Stream<TenantBackup> backups) {
    TenantBackupSchedule schedule = schedule("keep: " + keep, "keep: " + keptBefore);
    return Timetable.of(schedule, backups, Instant.EPOCH).expired().stream()
        .map(
            backup ->
                "b"
                    + Instant.parse(backup.getStatus().time())
                        .atZone(ZoneOffset.UTC)
                        .getDayOfMonth())
        .toList();
  }
}
