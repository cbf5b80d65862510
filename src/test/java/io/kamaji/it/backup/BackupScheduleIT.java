package io.kamaji.it.backup;

import static io.kamaji.it.backup.BackupFixture.archive;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.tenant.MovingTenant;
import java.time.Instant;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Scheduled backups and their retention, on a real S3 server. */
class BackupScheduleIT {
  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withOperator();

  @Order(2)
  @RegisterExtension
  static final BackupFixture backupFixture = new BackupFixture(sandbox);

  @Test
  void aScheduleKeepsItsNewestArchives() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    String schedule =
        backupFixture.order(
            backupFixture.schedules,
            "TenantBackupSchedule",
            "{tenant: %s, location: s3, keep: 1, schedule: '0 0 1 1 *'}"
                .formatted(tenant.tenant().name()));
    backupFixture.schedules.awaitCondition(schedule, "Ready", "Scheduled");
    JsonNode first = overdue(schedule, "0101-0000");
    assertThat(backupFixture.s3.has(sandbox.namespace, archive(first))).isTrue();
    // Creation times are whole seconds.
    eventually(
        () ->
            assertThat(Instant.now())
                .isAfter(
                    Instant.parse(first.at("/metadata/creationTimestamp").asText())
                        .plusSeconds(1)));

    backupFixture.schedules.patch(schedule, "{spec: {schedule: '1 0 1 1 *'}}");
    backupFixture.schedules.awaitCondition(schedule, "Ready", "Scheduled");
    JsonNode second = overdue(schedule, "0101-0001");

    backupFixture.backups.awaitGone(Manifests.nameOf(first));
    assertThat(backupFixture.s3.has(sandbox.namespace, archive(first))).isFalse();
    assertThat(backupFixture.s3.has(sandbox.namespace, archive(second))).isTrue();
  }

  @Test
  void anothersBackupNeitherPushesOutNorTakesThePlaceOfASchedulesOwn() {
    String spec =
        "{tenant: %s, location: s3}".formatted(MovingTenant.create(sandbox, 0).tenant().name());
    String schedule =
        backupFixture.order(
            backupFixture.schedules,
            "TenantBackupSchedule",
            spec.replace("}", ", keep: 1, schedule: '0 0 1 1 *'}"));
    backupFixture.schedules.awaitCondition(schedule, "Ready", "Scheduled");
    String due = schedule + "-" + Year.now(ZoneOffset.UTC) + "0101-0000";
    backupFixture.backups.create(BackupFixture.manifest("TenantBackup", due, spec));
    BackupFixture.awaitEnd(backupFixture.backups, due, () -> {});

    backupFixture.schedules.patch(
        schedule + "/status", "{status: {lastScheduled: '2001-01-01T00:00:00Z'}}");

    String label = "kamaji.clastix.io/schedule";
    eventually(
        () -> assertThat(backupFixture.backups.listLabelled(label + "=" + schedule)).hasSize(1));
    String own =
        Manifests.nameOf(backupFixture.backups.listLabelled(label + "=" + schedule).get(0));
    BackupFixture.awaitEnd(backupFixture.backups, own, () -> {});
    // As a copy of its manifest would be.
    backupFixture.backups.create(
        Manifests.merged(
            BackupFixture.manifest("TenantBackup", schedule + "-manual", spec),
            "{metadata: {labels: {%s: %s}}}".formatted(label, schedule)));
    BackupFixture.awaitEnd(backupFixture.backups, schedule + "-manual", () -> {});
    backupFixture.schedules.patch(schedule, "{spec: {schedule: '@yearly'}}");
    backupFixture.schedules.awaitCondition(schedule, "Ready", "Scheduled");

    assertThat(
            backupFixture.backups.list().stream()
                .filter(backup -> Manifests.nameOf(backup).startsWith(schedule + "-")))
        .hasSize(3)
        .allMatch(backup -> backupFixture.s3.has(sandbox.namespace, archive(backup)));
  }

  @Test
  void aScheduleSaysWhatIsWrongWithItsTimes() {
    String schedule =
        backupFixture.order(
            backupFixture.schedules,
            "TenantBackupSchedule",
            "{tenant: any, location: s3, schedule: nightly}");

    assertThat(
            backupFixture
                .schedules
                .awaitCondition(schedule, "Ready", "InvalidSpec")
                .path("message")
                .asText())
        .contains("spec.schedule", "nightly");
  }

  private static JsonNode overdue(String schedule, String suffix) {
    backupFixture.schedules.patch(
        schedule + "/status", "{status: {lastScheduled: '2001-01-01T00:00:00Z'}}");
    Supplier<List<String>> made =
        () ->
            backupFixture.backups.names().stream()
                .filter(name -> name.startsWith(schedule + "-") && name.endsWith(suffix))
                .toList();
    eventually(() -> assertThat(made.get()).hasSize(1));
    return backupFixture.backups.awaitHolding(made.get().get(0), "{status: {phase: Completed}}");
  }
}
