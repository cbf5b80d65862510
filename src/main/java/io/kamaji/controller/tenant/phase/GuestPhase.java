package io.kamaji.controller.tenant.phase;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.step.GuestStep;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.guest.CoreDns;
import io.kamaji.model.guest.JoinObjects;
import io.kamaji.model.preflight.PatchFaults;
import io.kamaji.model.status.Finding;
import io.kamaji.model.storage.Quota;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Has the objects inside the tenant cluster written, and reports how far that has got. */
@Singleton
public final class GuestPhase {
  private final GuestStep step;

  GuestPhase(GuestStep step) {
    this.step = step;
  }

  /** The value says whether every object is in place. */
  public Result<Boolean> run(
      CurrentTenant current, ControlPlanePhase.ControlPlane pods, ValidationPhase.Validated valid) {
    TenantAccess access = pods.access();
    Quota quota = new Quota(access.tenant().resource());
    boolean overQuota = valid.usage().map(quota::isExceededBy).orElseGet(quota::isExceeded);
    return step.ensure(
            current,
            pods.target(),
            pods.rollout(),
            access,
            pods.host(),
            pods.store().endpoints(),
            overQuota)
        .reportIfPresent(
            verdict ->
                CoreDns.isApplied(verdict)
                    ? Optional.of(
                        new Finding.GuestConfigured(
                            JoinObjects.clusterInfo(
                                access.endpoint(), access.issued().ca().bundle())))
                    : Optional.empty())
        .report(
            verdict ->
                new Finding.StageVerdict(
                    Stage.TenantConfigured,
                    verdict.holds() ? PatchFaults.verdict(pods.target()).orElse(verdict) : verdict))
        .thenApply(Verdict::holds);
  }

  public void forget(ResourceID tenant) {
    step.forget(tenant);
  }
}
