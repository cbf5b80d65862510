package io.kamaji.controller.tenant.step;

import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.kamaji.api.tenant.Egress;
import io.kamaji.config.Settings;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.RejectedWrites;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.pass.TenantObjects;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.ondemand.PassCaches;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.network.EgressRules;
import io.kamaji.model.network.TenantIsolation;
import io.kamaji.model.network.TenantNetworkPolicy;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.status.Finding;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.workload.StoreWiring;
import io.kamaji.value.HostPort;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Applies a tenant's NetworkPolicy. A tenant that is to have egress rules gets no Deployment until
 * they are in place.
 */
@Singleton
public final class NetworkPolicyStep {
  private static final Verdict APPLIED =
      Verdict.yes(
          "Applied",
          "The NetworkPolicy is in place. It has an effect only if the network plugin enforces"
              + " it.");

  private final Caches caches;
  private final PassCaches passCaches;
  private final TenantObjects objects;
  private final ManagementNetwork management;
  private final StoreRoutes routes;
  private final EgressRules.Webhook webhook;

  NetworkPolicyStep(
      Caches caches,
      PassCaches passCaches,
      TenantObjects objects,
      ManagementNetwork management,
      StoreRoutes routes,
      Settings settings) {
    this.caches = caches;
    this.passCaches = passCaches;
    this.objects = objects;
    this.management = management;
    this.routes = routes;
    this.webhook =
        new EgressRules.Webhook(
            settings.namespace(),
            settings.webhook().address().port(),
            settings.platform().hostNetwork());
  }

  /** Removes no store from the policy, because pods of an earlier template may still use it. */
  public Result<?> ensure(
      CurrentTenant start, Tenant tenant, StoreWiring store, boolean holdsData) {
    TenantIsolation isolation = new TenantIsolation(tenant);
    boolean concerned =
        isolation.hasPolicy()
            || tenant.spec().networkPolicy() != null
            || Feature.NetworkPolicyApplied.of(tenant.resource()).isPresent();
    Result<Optional<Verdict>> applied =
        concerned
            ? RejectedWrites.tolerate(start, current -> write(current, tenant, store, holdsData))
            : Result.done(start, Optional.empty());
    return applied.then(current -> judge(current, tenant, applied.value(), holdsData));
  }

  /** Removes the stores that are no longer used, once no pod of an earlier template is left. */
  public Result<?> dropEarlierStores(
      CurrentTenant start, Tenant tenant, StoreWiring store, Rollout rollout) {
    if (!rollout.isSettled()) {
      return Result.done(start);
    }
    Optional<NetworkPolicy> live = livePolicy(tenant).filter(EgressRules::areIn);
    if (live.isEmpty() || new TenantIsolation(tenant).declinesEgressRules()) {
      return Result.done(start);
    }
    return RejectedWrites.tolerate(
            start,
            current -> locate(current, store).thenApply(found -> narrow(tenant, live.get(), found)))
        .reportIfPresent(
            applied ->
                applied
                    .filter(verdict -> !verdict.holds())
                    .map(rejection -> policyVerdict(applied)));
  }

  private Result<Optional<Verdict>> write(
      CurrentTenant start, Tenant tenant, StoreWiring store, boolean holdsData) {
    Optional<NetworkPolicy> live = livePolicy(tenant);
    boolean inUse = holdsData || caches.deploymentOf(tenant.resource()).isPresent();
    if (!new TenantIsolation(tenant).hasEgressRules(live, inUse)) {
      return Result.done(start)
          .report(egressVerdict(Optional.of(EgressRules.NOT_REQUESTED)))
          .thenApply(unused -> apply(tenant, Optional.empty()));
    }
    Result<StoreRoutes.Found> found =
        Result.done(start.record(Map.of(Egress.ANNOTATION, "true")))
            .then(current -> locate(current, store));
    return found.then(current -> restrictEgress(current, tenant, live, found.value()));
  }

  private Result<Optional<Verdict>> restrictEgress(
      CurrentTenant current, Tenant tenant, Optional<NetworkPolicy> live, StoreRoutes.Found found) {
    EgressRules needed = rules(tenant, found);
    Optional<Verdict> applied =
        apply(tenant, Optional.of(live.map(needed::keepingStoresOf).orElse(needed)));
    Verdict egress =
        found.failure().orElseGet(() -> needed.verdict(caches.podsOf(tenant.resource())));
    return Result.done(current, applied).report(egressVerdict(Optional.of(egress)));
  }

  private Optional<Verdict> narrow(Tenant tenant, NetworkPolicy live, StoreRoutes.Found found) {
    EgressRules needed = rules(tenant, found);
    boolean hasSurplus = found.complete() && !needed.keepingStoresOf(live).equals(needed);
    return hasSurplus ? apply(tenant, Optional.of(needed)) : Optional.empty();
  }

  private Result<?> judge(
      CurrentTenant current, Tenant tenant, Optional<Verdict> applied, boolean holdsData) {
    Result<?> result = Result.done(current).report(policyVerdict(applied));
    if (new TenantIsolation(tenant).declinesEgressRules()) {
      result = result.report(egressVerdict(Optional.empty()));
    } else if (applied.filter(Verdict::holds).isEmpty()) {
      result = result.report(egressVerdict(Optional.of(applied.orElse(EgressRules.NOT_REQUESTED))));
    }
    boolean rejected = applied.isPresent() && !applied.get().holds();
    return rejected && wouldStartUnguarded(tenant, holdsData)
        ? result.thenWait(applied.get())
        : result;
  }

  private Result<StoreRoutes.Found> locate(CurrentTenant current, StoreWiring store) {
    return routes
        .of(endpointsOf(store))
        .map(found -> Result.done(current, found))
        .orElseGet(() -> Result.undecided(current));
  }

  private static Finding policyVerdict(Optional<Verdict> verdict) {
    return new Finding.FeatureVerdict(Feature.NetworkPolicyApplied, verdict);
  }

  private static Finding egressVerdict(Optional<Verdict> verdict) {
    return new Finding.FeatureVerdict(Feature.EgressRestricted, verdict);
  }

  /**
   * False for a tenant that has a Deployment: a rejected policy must not stop its renewals and
   * repairs.
   */
  private boolean wouldStartUnguarded(Tenant tenant, boolean holdsData) {
    Optional<NetworkPolicy> live = livePolicy(tenant);
    return caches.deploymentOf(tenant.resource()).isEmpty()
        && live.filter(EgressRules::areIn).isEmpty()
        && new TenantIsolation(tenant).hasEgressRules(live, holdsData);
  }

  private EgressRules rules(Tenant tenant, StoreRoutes.Found found) {
    return EgressRules.of(tenant, management.ranges(), webhook, found.routes());
  }

  private Optional<NetworkPolicy> livePolicy(Tenant tenant) {
    return passCaches
        .policies
        .find(tenant.namespace(), tenant.name())
        .filter(policy -> policy.hasOwnerReferenceFor(tenant.resource()));
  }

  private Optional<Verdict> apply(Tenant tenant, Optional<EgressRules> egress) {
    return objects
        .applyOrRemove(
            tenant, tenant.name(), TenantNetworkPolicy.of(tenant, egress), passCaches.policies)
        .map(unused -> APPLIED);
  }

  private static List<HostPort> endpointsOf(StoreWiring store) {
    return Stream.concat(
            store.endpoints().stream(),
            store.overrides().stream().flatMap(override -> override.endpoints().stream()))
        .toList();
  }
}
