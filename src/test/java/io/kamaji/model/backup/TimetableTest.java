package io.kamaji.model.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.backup.TenantBackupSchedule;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TimetableTest {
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
    TenantBackupSchedule schedule =
        Json.read(
            Manifests.yaml(
                "{metadata: {name: nightly}, spec: {tenant: alpha, keep: %s}, status: {keep: %s}}"
                    .formatted(keep, keptBefore)),
            TenantBackupSchedule.class);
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
