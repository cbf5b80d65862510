package io.kamaji.controller.tenant.phase;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.config.Settings;
import io.kamaji.controller.tenant.operation.MigrationStep;
import io.kamaji.controller.tenant.operation.RestoreHold;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.phase.CertificatePhase.TenantKeys;
import io.kamaji.controller.tenant.phase.EndpointPhase.Exposed;
import io.kamaji.controller.tenant.phase.StoragePhase.Stored;
import io.kamaji.controller.tenant.step.NetworkPolicyStep;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.controller.tenant.step.UpgradeGate;
import io.kamaji.controller.tenant.step.WorkloadStep;
import io.kamaji.controller.tenant.storage.StorageStep;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.exposure.AdvertisedHost;
import io.kamaji.model.exposure.AdvertisedIp;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.operation.UpgradeCheck;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.status.Finding;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.workload.Kine;
import io.kamaji.model.workload.KineOptions;
import io.kamaji.model.workload.PodInputs;
import io.kamaji.model.workload.StoreWiring;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Optional;

/** Decides which version the pods are to run, and applies their Deployment and what guards it. */
@Singleton
public final class ControlPlanePhase {
  /**
   * The control plane as it was applied.
   *
   * @param target the tenant at the version that its pods are to run, which is not the spec's while
   *     an upgrade is held back
   */
  public record ControlPlane(
      Tenant target,
      Rollout rollout,
      TenantAccess access,
      AdvertisedHost host,
      StoreWiring store) {}

  private final UpgradeGate upgradeGate;
  private final NetworkPolicyStep policy;
  private final WorkloadStep workload;
  private final MigrationStep migration;
  private final Caches caches;
  private final Settings settings;
  private final Clock clock;

  ControlPlanePhase(
      UpgradeGate upgradeGate,
      NetworkPolicyStep policy,
      WorkloadStep workload,
      MigrationStep migration,
      Caches caches,
      Settings settings,
      Clock clock) {
    this.upgradeGate = upgradeGate;
    this.policy = policy;
    this.workload = workload;
    this.migration = migration;
    this.caches = caches;
    this.settings = settings;
    this.clock = clock;
  }

  public Result<ControlPlane> run(
      CurrentTenant start, TenantMode mode, Stored stored, Exposed exposed, TenantKeys keys) {
    Tenant tenant = stored.tenant();
    TenantAccess access =
        new TenantAccess(
            tenant,
            exposed.service(),
            caches.podsOf(tenant.resource()),
            exposed.endpoint(),
            keys.issued());

    var upgrade = upgradeGate.check(start, mode, access);
    var target = upgrade.thenApply(decision -> decision.heldAt().map(tenant::at).orElse(tenant));
    var inputs = target.thenApply(atVersion -> podInputs(atVersion, stored, exposed, keys));
    var rollout =
        inputs
            .then(
                current ->
                    policy.ensure(
                        current, tenant, inputs.value().store(), stored.main().holdsData()))
            .thenApply(
                unused ->
                    workload.ensure(
                        target.value(), exposed.endpoint(), inputs.value(), replicas(mode, stored)))
            .report(applied -> applied)
            .thenApply(Finding.WorkloadApplied::rollout);
    return rollout
        .thenWrite(RestoreHold::markResumed)
        .then(
            current ->
                migration.confirm(
                    current, stored.migration(), stored.verdict(), rollout.value(), access))
        .then(
            current ->
                policy.dropEarlierStores(current, tenant, inputs.value().store(), rollout.value()))
        .then(current -> UpgradeGate.warnIfUnchecked(current, tenant, upgrade.value()))
        .then(current -> workload.ensureBudget(current, target.value(), rollout.value()))
        .reportIfPresent(unused -> upgrade.value().heldAt().map(Finding.HeldAt::new))
        .report(budgetRejection -> judge(upgrade.value(), budgetRejection, rollout.value()))
        .thenApply(
            unused ->
                new ControlPlane(
                    target.value(),
                    rollout.value(),
                    access,
                    exposed.host(),
                    inputs.value().store()));
  }

  public void forget(ResourceID tenant) {
    upgradeGate.forget(tenant);
    workload.forget(tenant);
  }

  /** What cannot be found out now is taken from the live Deployment, so that no pod restarts. */
  private PodInputs podInputs(Tenant target, Stored stored, Exposed exposed, TenantKeys keys) {
    Optional<Deployment> live = caches.deployments.find(target.namespace(), target.name());
    StorageStep.MainStore main = stored.main();
    return new PodInputs(
        exposed.host().forPods(target, live.flatMap(AdvertisedIp::in)),
        new StoreWiring(
            main.store().getMetadata().getName(),
            main.store().getSpec().driver(),
            main.endpoints(),
            main.names().schema(),
            stored.overrides().routes(),
            // A tenant that runs kine keeps its image when the operator's default changes.
            live.flatMap(Kine::imageIn).orElse(settings.kineImage()),
            main.kineOptions().orElse(live.map(KineOptions::in).orElse(KineOptions.DEFAULT))),
        keys.secrets());
  }

  private int replicas(TenantMode mode, Stored stored) {
    return migration.keepsPodsStopped(stored.tenant(), stored.migration(), stored.isProvisioned())
        ? 0
        : mode.pods();
  }

  private Finding judge(
      UpgradeCheck.Decision upgrade, Optional<Verdict> budgetRejection, Rollout rollout) {
    return new Finding.StageVerdict(
        Stage.ControlPlaneReady,
        upgrade
            .objection()
            .or(() -> budgetRejection)
            .orElseGet(() -> rollout.verdict(clock.instant())));
  }
}
