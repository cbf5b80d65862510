package io.kamaji.controller.tenant.phase;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.step.GuestStep;
import io.kamaji.controller.tenant.step.LeaseStep;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.guest.CoreDns;
import io.kamaji.model.guest.JoinObjects;
import io.kamaji.model.preflight.PatchFaults;
import io.kamaji.model.status.Finding;
import io.kamaji.model.storage.Quota;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.HostPort;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** Has the objects inside the tenant cluster written, and reports how far that has got. */
@Singleton
public record GuestPhase(GuestStep step, LeaseStep leases, Caches caches) {
  public Result<GuestStep.Configured> run(
      CurrentTenant current, ControlPlanePhase.ControlPlane pods, ValidationPhase.Validated valid) {
    TenantAccess access = pods.access();
    Quota quota = Quota.of(access.tenant().resource(), caches::dataStore);
    boolean overQuota = valid.usage().map(quota::isExceededBy).orElseGet(quota::isExceeded);
    List<HostPort> stores = pods.store().endpoints();
    return step.ensure(
            current, pods.target(), pods.rollout(), access, pods.host(), stores, overQuota)
        .reportIfPresent(
            found ->
                CoreDns.isApplied(found.verdict())
                    ? Optional.of(configured(access))
                    : Optional.empty())
        .report(found -> judge(pods.target(), found.verdict()))
        .thenAccept(found -> releaseLeases(pods, found.verdict()));
  }

  private void releaseLeases(ControlPlanePhase.ControlPlane pods, Verdict configured) {
    if (CoreDns.isApplied(configured)) {
      leases.ensure(pods.access(), pods.rollout());
    } else {
      leases.forget(ResourceID.fromResource(pods.target().resource()));
    }
  }

  private static Finding configured(TenantAccess access) {
    return new Finding.GuestConfigured(
        JoinObjects.clusterInfo(access.endpoint(), access.issued().ca().bundle()));
  }

  private static Finding judge(Tenant target, Verdict verdict) {
    return new Finding.StageVerdict(
        Stage.TenantConfigured,
        verdict.holds() ? PatchFaults.verdict(target).orElse(verdict) : verdict);
  }

  public void forget(ResourceID tenant) {
    step.forget(tenant);
    leases.forget(tenant);
  }
}
