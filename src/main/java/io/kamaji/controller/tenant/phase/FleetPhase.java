package io.kamaji.controller.tenant.phase;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.controller.tenant.fleet.AddonStep;
import io.kamaji.controller.tenant.fleet.BackupScheduleStep;
import io.kamaji.controller.tenant.fleet.PodMonitorStep;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.RejectedWrites;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.guest.CoreDns;
import io.kamaji.model.status.Finding;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.Tenant;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.function.Supplier;

/** Add-ons, metrics and a class's backups. Each has a condition, and none holds up the others. */
@Singleton
public record FleetPhase(AddonStep addons, PodMonitorStep metrics, BackupScheduleStep backups) {
  public Result<?> run(
      CurrentTenant start, ControlPlanePhase.ControlPlane pods, Verdict configured) {
    Tenant tenant = pods.access().tenant();
    return Result.done(start)
        .reportIfPresent(
            unused -> addons.ensure(pods.access(), pods.rollout(), CoreDns.isApplied(configured)))
        .then(current -> judge(current, Feature.MetricsExposed, () -> metrics.ensure(tenant)))
        .then(current -> judge(current, Feature.BackupScheduled, () -> backups.ensure(tenant)));
  }

  public void forget(ResourceID tenant) {
    addons.forget(tenant);
  }

  private static Result<Optional<Verdict>> judge(
      CurrentTenant start, Feature feature, Supplier<Optional<Verdict>> step) {
    return RejectedWrites.tolerate(start, current -> Result.done(current, step.get()))
        .report(verdict -> new Finding.FeatureVerdict(feature, verdict));
  }
}
