package io.kamaji.controller.tenant.fleet;

import io.kamaji.api.backup.TenantBackupSchedule;
import io.kamaji.api.tenant.ClassTemplate;
import io.kamaji.controller.tenant.pass.TenantObjects;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.SecretKeeper;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.fleet.ClassBackups;
import io.kamaji.model.tenant.Tenant;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;

/** Keeps the TenantBackupSchedule that a tenant's class asks for, and makes its key. */
@Singleton
public final class BackupScheduleStep {
  private final SecureRandom random = new SecureRandom();
  private final TenantObjects objects;
  private final SecretKeeper keeper;
  private final Caches caches;

  BackupScheduleStep(TenantObjects objects, SecretKeeper keeper, Caches caches) {
    this.objects = objects;
    this.keeper = keeper;
    this.caches = caches;
  }

  /** Gives the condition BackupScheduled. */
  public Optional<Verdict> ensure(Tenant tenant) {
    ClassBackups backups = new ClassBackups(tenant);
    ClassTemplate.Backup settings = backups.settings().orElse(null);
    if (settings == null) {
      objects.remove(tenant, backups.name(), caches.schedules);
      return Optional.empty();
    }
    // Each backup of a tenant that was born asleep would fail for lack of data.
    if (!tenant.storageState().hasServed()) {
      return Optional.of(Verdict.no("NoData", "Backups begin once the tenant has run."));
    }
    keeper.ensure(backups.keyMetadata(), ClassBackups.key(random));
    TenantBackupSchedule schedule =
        objects.apply(backups.schedule(settings), caches.schedules, List.of(ClassBackups.SUSPEND));
    String title = "TenantBackupSchedule " + backups.name();
    return Optional.of(
        Conditions.find(schedule.statusOrEmpty().conditions(), Stage.READY)
            .map(Verdict::of)
            .filter(ready -> !ready.holds())
            .map(ready -> Verdict.no(ready.reason(), title + ": " + ready.message()))
            .orElse(Verdict.yes("Scheduled", title + " has the times of the class.")));
  }
}
