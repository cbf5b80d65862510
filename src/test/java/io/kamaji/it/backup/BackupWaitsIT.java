package io.kamaji.it.backup;

import static io.kamaji.it.backup.BackupFixture.archive;
import static io.kamaji.it.backup.RestoreFixture.completed;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.MovingTenant;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Backups and restores that have to wait: for a location, a tenant or the next operator. */
class BackupWaitsIT {
  private static final Etcd ETCD = Etcd.shared(Etcd.CURRENT);

  @Order(1)
  @RegisterExtension
  static final Sandbox sandbox = Sandbox.withOperator();

  @Order(2)
  @RegisterExtension
  static final BackupFixture backupFixture = new BackupFixture(sandbox);

  @Test
  void aLocationServesOnlyTheNamespacesThatItNames() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    BackupFixture.LOCATIONS.create(
        Manifests.merged(
            backupFixture.s3.location("foreign", sandbox.namespace),
            "{spec: {namespaces: [other]}}"));

    String backup =
        backupFixture.order(
            backupFixture.backups,
            "TenantBackup",
            "{tenant: %s, location: foreign}".formatted(tenant.name()));

    eventually(
        () ->
            assertThat(backupFixture.backups.get(backup).at("/status/message").asText())
                .contains("foreign", "namespace"));
    assertThat(backupFixture.backups.get(backup).at("/status/phase").asText())
        .isIn("Pending", "Failed");
  }

  @Test
  void aRestoreGoesOnUnderTheNextOperator() {
    MovingTenant tenant = MovingTenant.create(sandbox, 1);
    String backup = Manifests.nameOf(backupFixture.backUp(tenant.name()));
    tenant.write(ETCD, "later").text();
    String restore =
        backupFixture.order(
            backupFixture.restores,
            "TenantRestore",
            "{tenant: %s, overwrite: true, backup: %s}".formatted(tenant.name(), backup));
    backupFixture.restores.awaitHolding(restore, "{status: {phase: Stopping}}");
    assertThat(tenant.tenant().awaitWaiting("Restoring")).contains(restore);

    sandbox.restartOperator(
        () -> tenant.tenant().patch("{spec: {controlPlane: {deployment: {replicas: 0}}}}"));

    completed(backupFixture.finish(tenant.name(), restore));
    assertThat(tenant.keysIn(ETCD)).containsExactly("kept");
  }

  @Test
  void aRestoreThatHasWaitedTooLongIsNotBegun() {
    MovingTenant tenant = MovingTenant.create(sandbox, 0);
    String archive = archive(backupFixture.backUp(tenant.name()));
    tenant.write(ETCD, "later").text();
    String restore =
        backupFixture.order(
            backupFixture.restores,
            "TenantRestore",
            "{tenant: %s, overwrite: true, location: late, archive: %s}"
                .formatted(tenant.name(), archive));
    String waiting = "Waiting for BackupLocation late.";
    backupFixture.restores.awaitHolding(restore, "{status: {message: '%s'}}".formatted(waiting));

    sandbox.restartOperator(
        () -> {
          backupFixture.backdate("tenantrestores", restore);
          BackupFixture.LOCATIONS.create(backupFixture.s3.location("late", sandbox.namespace));
        });

    assertThat(backupFixture.finish(tenant.name(), restore).path("message").asText())
        .contains("Given up after an hour", waiting, "Nothing was changed");
    assertThat(tenant.keysIn(ETCD)).containsExactly("kept", "later");
  }

  @Test
  void aBackupThatHasWaitedTooLongFailsWithItsCause() {
    String backup =
        backupFixture.order(
            backupFixture.backups, "TenantBackup", "{tenant: absent, location: s3}");
    backupFixture.backups.awaitHolding(backup, "{status: {phase: Pending}}");

    backupFixture.backdate("tenantbackups", backup);

    assertThat(
            backupFixture
                .backups
                .awaitHolding(backup, "{status: {phase: Failed}}")
                .at("/status/message")
                .asText())
        .contains("Given up after an hour", "TenantControlPlane absent");
  }
}
