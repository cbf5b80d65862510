package io.kamaji.it.backup;

import static io.kamaji.it.backup.Backups.archive;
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
  static final Backups desk = new Backups(sandbox);

  @Test
  void aScheduleKeepsItsNewestArchives() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    String schedule =
        desk.order(
            desk.schedules,
            "TenantBackupSchedule",
            "{tenant: %s, location: s3, keep: 1, schedule: '0 0 1 1 *'}"
                .formatted(tenant.tenant().name()));
    desk.schedules.awaitCondition(schedule, "Ready", "Scheduled");
    JsonNode first = overdue(schedule, "0101-0000");
    assertThat(desk.s3.has(sandbox.namespace, archive(first))).isTrue();
    // Creation times are whole seconds.
    eventually(
        () ->
            assertThat(Instant.now())
                .isAfter(
                    Instant.parse(first.at("/metadata/creationTimestamp").asText())
                        .plusSeconds(1)));

    desk.schedules.patch(schedule, "{spec: {schedule: '1 0 1 1 *'}}");
    desk.schedules.awaitCondition(schedule, "Ready", "Scheduled");
    JsonNode second = overdue(schedule, "0101-0001");

    desk.backups.awaitGone(Manifests.nameOf(first));
    assertThat(desk.s3.has(sandbox.namespace, archive(first))).isFalse();
    assertThat(desk.s3.has(sandbox.namespace, archive(second))).isTrue();
  }

  @Test
  void anothersBackupNeitherPushesOutNorTakesThePlaceOfASchedulesOwn() {
    String spec =
        "{tenant: %s, location: s3}".formatted(MovingTenant.create(sandbox, 0).tenant().name());
    String schedule =
        desk.order(
            desk.schedules,
            "TenantBackupSchedule",
            spec.replace("}", ", keep: 1, schedule: '0 0 1 1 *'}"));
    desk.schedules.awaitCondition(schedule, "Ready", "Scheduled");
    String due = schedule + "-" + Year.now(ZoneOffset.UTC) + "0101-0000";
    desk.backups.create(Backups.manifest("TenantBackup", due, spec));
    Backups.awaitEnd(desk.backups, due, () -> {});

    desk.schedules.patch(schedule + "/status", "{status: {lastScheduled: '2001-01-01T00:00:00Z'}}");

    String label = "kamaji.clastix.io/schedule";
    eventually(() -> assertThat(desk.backups.listLabelled(label + "=" + schedule)).hasSize(1));
    String own = Manifests.nameOf(desk.backups.listLabelled(label + "=" + schedule).get(0));
    Backups.awaitEnd(desk.backups, own, () -> {});
    // As a copy of its manifest would be.
    desk.backups.create(
        Manifests.merged(
            Backups.manifest("TenantBackup", schedule + "-manual", spec),
            "{metadata: {labels: {%s: %s}}}".formatted(label, schedule)));
    Backups.awaitEnd(desk.backups, schedule + "-manual", () -> {});
    desk.schedules.patch(schedule, "{spec: {schedule: '@yearly'}}");
    desk.schedules.awaitCondition(schedule, "Ready", "Scheduled");

    assertThat(
            desk.backups.list().stream()
                .filter(backup -> Manifests.nameOf(backup).startsWith(schedule + "-")))
        .hasSize(3)
        .allMatch(backup -> desk.s3.has(sandbox.namespace, archive(backup)));
  }

  @Test
  void aScheduleSaysWhatIsWrongWithItsTimes() {
    String schedule =
        desk.order(
            desk.schedules,
            "TenantBackupSchedule",
            "{tenant: any, location: s3, schedule: nightly}");

    assertThat(
            desk.schedules
                .awaitCondition(schedule, "Ready", "InvalidSpec")
                .path("message")
                .asText())
        .contains("spec.schedule", "nightly");
  }

  private static JsonNode overdue(String schedule, String suffix) {
    desk.schedules.patch(schedule + "/status", "{status: {lastScheduled: '2001-01-01T00:00:00Z'}}");
    Supplier<List<String>> made =
        () ->
            desk.backups.names().stream()
                .filter(name -> name.startsWith(schedule + "-") && name.endsWith(suffix))
                .toList();
    eventually(() -> assertThat(made.get()).hasSize(1));
    return desk.backups.awaitHolding(made.get().get(0), "{status: {phase: Completed}}");
  }
}
