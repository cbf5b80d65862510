package io.kamaji.controller.tenant.step;

import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.kamaji.api.Finalizers;
import io.kamaji.api.tenant.Egress;
import io.kamaji.config.Settings;
import io.kamaji.controller.tenant.pass.Progress;
import io.kamaji.controller.tenant.pass.TenantObjects;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.ondemand.PassCaches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.network.EgressRules;
import io.kamaji.model.network.TenantIsolation;
import io.kamaji.model.network.TenantNetworkPolicy;
import io.kamaji.model.status.Findings;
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
 * Keeps a tenant's NetworkPolicy. One that is due egress rules gets no Deployment before it has
 * them.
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
  private final ResourceWriter writer;
  private final ManagementNetwork management;
  private final StoreRoutes routes;
  private final EgressRules.Webhook webhook;

  NetworkPolicyStep(
      Caches caches,
      PassCaches passCaches,
      TenantObjects objects,
      ResourceWriter writer,
      ManagementNetwork management,
      StoreRoutes routes,
      Settings settings) {
    this.caches = caches;
    this.passCaches = passCaches;
    this.objects = objects;
    this.writer = writer;
    this.management = management;
    this.routes = routes;
    this.webhook =
        new EgressRules.Webhook(
            settings.namespace(),
            settings.webhook().address().port(),
            settings.platform().hostNetwork());
  }

  /** Pods of an earlier template may use another store, so this takes none out of the policy. */
  public void ensure(Progress progress, Tenant tenant, StoreWiring store, boolean holdsData) {
    TenantIsolation isolation = new TenantIsolation(tenant);
    Findings findings = progress.findings();
    Optional<Verdict> applied = Optional.empty();
    if (isolation.hasPolicy()
        || tenant.spec().networkPolicy() != null
        || Feature.NetworkPolicyApplied.of(tenant.resource()).isPresent()) {
      applied = objects.despiteRefusal(() -> write(progress, tenant, store, holdsData));
    }
    findings.judge(Feature.NetworkPolicyApplied, applied);

    if (isolation.declinesEgressRules()) {
      findings.judge(Feature.EgressRestricted, Optional.empty());
    } else if (applied.filter(Verdict::holds).isEmpty()) {
      findings.judge(
          Feature.EgressRestricted, applied.or(() -> Optional.of(EgressRules.NOT_REQUESTED)));
    }

    Optional<Verdict> refusal = applied.filter(verdict -> !verdict.holds());
    if (refusal.isPresent() && wouldStartUnguarded(tenant, holdsData)) {
      throw new Blocked(refusal.get());
    }
  }

  /** For when no pod of an earlier template is left. */
  public void dropEarlierStores(Progress progress, Tenant tenant, StoreWiring store) {
    Optional<NetworkPolicy> live = livePolicy(tenant).filter(EgressRules::areIn);
    if (live.isEmpty() || new TenantIsolation(tenant).declinesEgressRules()) {
      return;
    }
    objects
        .despiteRefusal(
            () -> {
              StoreRoutes.Found found = routes.of(endpointsOf(store));
              EgressRules needed = rules(tenant, found);
              return found.complete() && !needed.keepingStoresOf(live.get()).equals(needed)
                  ? apply(tenant, Optional.of(needed))
                  : Optional.empty();
            })
        .filter(verdict -> !verdict.holds())
        .ifPresent(
            refusal ->
                progress.findings().judge(Feature.NetworkPolicyApplied, Optional.of(refusal)));
  }

  private Optional<Verdict> write(
      Progress progress, Tenant tenant, StoreWiring store, boolean holdsData) {

    Optional<NetworkPolicy> live = livePolicy(tenant);
    boolean inUse = holdsData || caches.deploymentOf(tenant.resource()).isPresent();
    if (!new TenantIsolation(tenant).hasEgressRules(live, inUse)) {
      progress.findings().judge(Feature.EgressRestricted, Optional.of(EgressRules.NOT_REQUESTED));
      return apply(tenant, Optional.empty());
    }
    progress.wrote(
        writer.mark(
            progress.resource(),
            Finalizers.TENANT,
            Map.of(Egress.ANNOTATION, "true"),
            caches.tenants));

    StoreRoutes.Found found = routes.of(endpointsOf(store));
    EgressRules needed = rules(tenant, found);
    Optional<Verdict> applied =
        apply(tenant, Optional.of(live.map(needed::keepingStoresOf).orElse(needed)));
    progress
        .findings()
        .judge(
            Feature.EgressRestricted,
            found
                .failure()
                .or(() -> Optional.of(needed.verdict(caches.podsOf(tenant.resource())))));
    return applied;
  }

  /** A tenant that has its Deployment goes on, so that a refusal stops no renewal or repair. */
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
            store.overrides().stream().flatMap(detour -> detour.endpoints().stream()))
        .toList();
  }
}
