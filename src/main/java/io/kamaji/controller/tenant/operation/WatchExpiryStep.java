package io.kamaji.controller.tenant.operation;

import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.config.Settings;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.pass.TenantObjects;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.guest.KubeletProbes;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.WatchExpiry;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.status.Finding;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.workload.ExpiryDeployment;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Carries out a {@link WatchExpiry}, and then checks that each Node follows the tenant again. */
@Singleton
public final class WatchExpiryStep {

  private static final Duration PROBE_INTERVAL = Duration.ofSeconds(15);

  private final GuestCheck checks;
  private final KubeletProbes probes;
  private final MigrationPods pods;
  private final TenantObjects objects;
  private final Caches caches;
  private final Settings settings;
  private final Clock clock;

  WatchExpiryStep(
      TenantWakeups wakeups,
      KubeletProbes probes,
      MigrationPods pods,
      TenantObjects objects,
      Caches caches,
      Settings settings,
      Clock clock) {
    this.checks = new GuestCheck("kubelet-probes", PROBE_INTERVAL, wakeups);
    this.probes = probes;
    this.pods = pods;
    this.objects = objects;
    this.caches = caches;
    this.settings = settings;
    this.clock = clock;
  }

  /** Ends the pass while the expiry is pending. The tenant's own pods are then scaled to zero. */
  public Result<?> run(CurrentTenant current, Rollout rollout, TenantAccess access) {
    Tenant tenant = access.tenant();
    WatchExpiry expiry = new WatchExpiry(tenant.resource());
    // The second case is a user's request that waits for a rollout.
    if (!expiry.isPending() || rollout.deployment().getSpec().getReplicas() > 0) {
      removePod(tenant);
      return Result.done(current)
          .report(
              unused ->
                  new Finding.FeatureVerdict(
                      Feature.WatchesResumed, checkNodes(expiry, rollout, access)));
    }
    checks.forget(current.id());
    return Result.done(current)
        .report(new Finding.FeatureVerdict(Feature.WatchesResumed, Optional.of(notChecked())))
        .then(same -> expire(same, tenant, expiry, rollout));
  }

  public void forget(ResourceID tenant) {
    checks.forget(tenant);
  }

  private Result<Boolean> expire(
      CurrentTenant current, Tenant tenant, WatchExpiry expiry, Rollout rollout) {
    if (settings.image().isEmpty()) {
      return Result.waitFor(current, expiry.waiting("an operator that has the flag --image"));
    }
    // The time counts only while no API server can hand out another revision of the old store.
    Optional<Deployment> live =
        caches.deployments.find(tenant.namespace(), ExpiryDeployment.nameFor(tenant));
    if (!pods.haveStopped(tenant)
        || live.filter(found -> !ExpiryDeployment.isCurrent(tenant, found)).isPresent()) {
      removePod(tenant);
      return Result.waitFor(current, expiry.waiting("the pods to stop"));
    }
    PodSpec controlPlane = rollout.deployment().getSpec().getTemplate().getSpec();
    Deployment standIn =
        objects.apply(
            ExpiryDeployment.of(tenant, settings.image().get(), controlPlane),
            caches.deployments,
            List.of());
    Optional<Instant> end =
        ExpiryDeployment.servingSince(standIn).map(since -> since.plus(WatchExpiry.WINDOW));
    if (end.isEmpty()) {
      String what = "the pod of Deployment " + ExpiryDeployment.nameFor(tenant);
      return Result.waitFor(current, expiry.waiting(what));
    }
    if (clock.instant().isBefore(end.get())) {
      return Result.waitFor(current, WatchExpiry.underWay(end.get()));
    }
    // These writes start the next pass, which removes the pod and starts the tenant's own.
    return Result.undecided(
        current
            .record(expiry.fulfilment(clock.instant()))
            .annotate(StoreAnnotations.EXPIRING_WATCHES, Optional.empty()));
  }

  private Optional<Verdict> checkNodes(WatchExpiry expiry, Rollout rollout, TenantAccess access) {
    Optional<Verdict> last = Feature.WatchesResumed.of(expiry.tenant()).map(Verdict::of);
    Verdict done = expiry.checked(List.of());
    if (expiry.checkMark().isEmpty() || last.equals(Optional.of(done))) {
      checks.forget(ResourceID.fromResource(expiry.tenant()));
      return expiry.checkMark().map(unused -> done);
    }
    Optional<Verdict> meanwhile =
        Optional.of(last.filter(verdict -> !verdict.holds()).orElse(notChecked()));
    if (!rollout.isServing()) {
      return meanwhile;
    }
    String mark = expiry.checkMark().get();
    return checks.ask(
        access,
        mark,
        admin -> Optional.of(expiry.checked(probes.nodesNotSeen(admin, mark))),
        meanwhile,
        e ->
            GuestCheck.failed(
                "CheckFailed", "Kubelets may be missing changes, and cannot be checked:", e));
  }

  private static Verdict notChecked() {
    return Verdict.unknown("NotChecked", "The Nodes are checked once the API serves again.");
  }

  private void removePod(Tenant tenant) {
    objects.remove(tenant, ExpiryDeployment.nameFor(tenant), caches.deployments);
  }
}
