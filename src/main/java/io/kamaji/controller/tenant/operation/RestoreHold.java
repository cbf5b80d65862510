package io.kamaji.controller.tenant.operation;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.controller.shared.tenant.RunningImports;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.pass.TenantObjects;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.backup.RestorePlan;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.tenant.Tenant;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.function.Consumer;

/** Keeps a tenant's pods stopped, and its keys unchanged, for as long as a restore holds it. */
@Singleton
public record RestoreHold(
    Caches caches, MigrationPods pods, RunningImports imports, TenantObjects objects) {
  /**
   * Ends the pass if a restore holds the tenant.
   *
   * @param provisioned whether this pass has found the schema and the user in the store
   * @param endBackgroundWork is called for a tenant that is held
   */
  public Result<?> check(
      CurrentTenant current,
      TenantMode mode,
      Tenant tenant,
      boolean provisioned,
      Consumer<ResourceID> endBackgroundWork) {
    Optional<String> hold = tenant.storageState().restore();
    if (hold.isEmpty()) {
      if (!imports.isRunning(tenant.resource())) {
        return Result.done(current);
      }
      endBackgroundWork.accept(current.id());
      return Result.waitFor(
          current, Verdict.no(RestorePlan.REASON, "Waiting for a restore to stop writing."));
    }
    caches
        .deploymentOf(tenant.resource())
        .ifPresent(live -> objects.scaleToZero(live, caches.deployments));
    boolean readyForRestore =
        pods.haveStopped(tenant) && provisioned && mode.allows(Operation.RESTORE);
    CurrentTenant held =
        readyForRestore ? current.annotate(Annotations.STOPPED_FOR, hold) : current;
    endBackgroundWork.accept(current.id());
    return Result.waitFor(
        held,
        Verdict.no(
            RestorePlan.REASON,
            "The pods are stopped for TenantRestore %s. If that is gone, create another; or remove annotation %s to start on whatever data there is."
                .formatted(hold.get().replaceFirst("/.*", ""), Annotations.RESTORING)));
  }

  /** Tells a restore that the Deployment follows the spec again, with the restored keys. */
  public static CurrentTenant markResumed(CurrentTenant current) {
    return current.annotate(Annotations.STOPPED_FOR, Optional.empty());
  }
}
