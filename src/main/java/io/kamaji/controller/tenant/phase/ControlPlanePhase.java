package io.kamaji.controller.tenant.phase;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.config.Settings;
import io.kamaji.controller.tenant.operation.MigrationStep;
import io.kamaji.controller.tenant.operation.RestoreHold;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.phase.CertificatePhase.TenantKeys;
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
import io.kamaji.model.operation.UpgradeCheck.Decision;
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
public record ControlPlanePhase(
    UpgradeGate upgradeGate,
    NetworkPolicyStep policy,
    WorkloadStep workload,
    MigrationStep migration,
    Caches caches,
    Settings settings,
    Clock clock) {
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

  public Result<ControlPlane> run(
      CurrentTenant start,
      TenantMode mode,
      Stored stored,
      AdvertisedHost host,
      TenantKeys keys,
      TenantAccess access) {

    var upgrade = upgradeGate.check(start, mode, access);
    var pods =
        upgrade.then(current -> deploy(current, mode, stored, host, keys, access, upgrade.value()));
    return pods.then(current -> afterDeploy(current, stored, pods.value(), upgrade.value()))
        .report(verdict -> new Finding.StageVerdict(Stage.ControlPlaneReady, verdict))
        .thenApply(unused -> pods.value());
  }

  public void forget(ResourceID tenant) {
    upgradeGate.forget(tenant);
    workload.forget(tenant);
  }

  /** The NetworkPolicy comes first, so that no pod starts without it. */
  private Result<ControlPlane> deploy(
      CurrentTenant start,
      TenantMode mode,
      Stored stored,
      AdvertisedHost host,
      TenantKeys keys,
      TenantAccess access,
      Decision upgrade) {
    Tenant tenant = stored.tenant();
    Tenant target = upgrade.heldAt().map(tenant::at).orElse(tenant);
    PodInputs inputs = podInputs(target, stored, host, keys);
    return policy
        .ensure(start, tenant, inputs.store(), stored.main().holdsData())
        .thenApply(
            unused -> workload.ensure(target, access.endpoint(), inputs, forPods(mode, stored)))
        .report(applied -> applied)
        .thenApply(
            applied -> new ControlPlane(target, applied.rollout(), access, host, inputs.store()));
  }

  /** The steps that depend on the Deployment having been applied, or on how its rollout stands. */
  private Result<Verdict> afterDeploy(
      CurrentTenant start, Stored stored, ControlPlane pods, Decision upgrade) {
    Rollout rollout = pods.rollout();
    return Result.done(RestoreHold.markResumed(start))
        .then(
            current ->
                migration.confirm(
                    current, stored.migration(), stored.verdict(), rollout, pods.access()))
        .then(current -> policy.dropEarlierStores(current, stored.tenant(), pods.store(), rollout))
        .then(current -> UpgradeGate.warnIfUnchecked(current, stored.tenant(), upgrade))
        .then(current -> workload.ensureBudget(current, pods.target(), rollout))
        .reportIfPresent(unused -> upgrade.heldAt().map(Finding.HeldAt::new))
        .thenApply(rejection -> upgrade.objection().or(() -> rejection))
        .thenApply(obstacle -> obstacle.orElseGet(() -> rollout.verdict(clock.instant())));
  }

  /** What cannot be found out now is taken from the live Deployment, so that no pod restarts. */
  private PodInputs podInputs(Tenant target, Stored stored, AdvertisedHost host, TenantKeys keys) {
    Optional<Deployment> live = caches.deployments.find(target.namespace(), target.name());
    StorageStep.MainStore main = stored.main();
    return new PodInputs(
        host.forPods(target, live.flatMap(AdvertisedIp::in)),
        new StoreWiring(
            main.place().storeName(),
            main.place().store().getSpec().driver(),
            main.place().access().endpoints(),
            main.place().names().schema(),
            stored.overrides().routes(),
            // A tenant that runs kine keeps its image when the operator's default changes.
            live.flatMap(Kine::imageIn).orElse(settings.kineImage()),
            main.kineOptions().orElse(live.map(KineOptions::in).orElse(KineOptions.DEFAULT))),
        keys.secrets());
  }

  private TenantMode forPods(TenantMode mode, Stored stored) {
    return migration.keepsPodsStopped(stored.tenant(), stored.migration(), stored.isProvisioned())
        ? mode.withPodsStopped()
        : mode;
  }
}
