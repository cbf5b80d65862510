package io.kamaji.controller.tenant.step;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.kube.Threads;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.exposure.SharedAddress;
import io.kamaji.model.exposure.SharedAddressReport;
import io.kamaji.model.status.Finding;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.runtime.Background;
import io.kamaji.value.GuestPlan.ReadyPods;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** Gives a tenant its shared address, reports what that lacks, and lets its Nodes change to it. */
@Singleton
public final class SharedAddressStep {
  private final Executor resolvers = Threads.unbounded("shared-names");
  private final Background<ResourceID, List<String>> lookups;

  SharedAddressStep(TenantWakeups wakeups) {
    this.lookups = new Background<>(Duration.ofMinutes(2), wakeups::wake);
  }

  /**
   * Records the address before any kubeconfig has it. A tenant that serves elsewhere keeps its
   * kubeconfigs until the routes work.
   */
  public static Result<?> admit(
      CurrentTenant current, Tenant tenant, Optional<Verdict> routeObstacle) {
    if (!tenant.hasSharedAddress()) {
      return Result.done(current.flag(Annotations.AWAITING_AGENTS, false))
          .thenWrite(same -> same.annotate(Annotations.SHARED_ADDRESS, Optional.empty()));
    }
    if (routeObstacle.isPresent() && SharedAddress.beginsChange(tenant.resource())) {
      return Result.waitFor(current, routeObstacle.get());
    }
    String entry = new SharedAddress(tenant).entry().toString();
    return Result.done(current.annotate(Annotations.SHARED_ADDRESS, Optional.of(entry)));
  }

  /** Without the agents' count, as while the tenant sleeps, the condition stays as it was. */
  public Result<?> run(
      CurrentTenant current,
      Tenant tenant,
      Optional<Verdict> routeObstacle,
      Optional<ReadyPods> agents) {
    if (!tenant.hasSharedAddress()) {
      forget(current.id());
      return Result.done(current).report(condition(Optional.empty()));
    }
    if (agents.isEmpty()) {
      forget(current.id());
      return Result.done(current).reportIf(routeObstacle.isPresent(), condition(routeObstacle));
    }
    SharedAddress shared = new SharedAddress(tenant);
    Optional<Verdict> verdict =
        unresolvedNames(current.id(), shared)
            .map(
                names ->
                    new SharedAddressReport(shared, routeObstacle, names, agents.get()).verdict());
    // The annotation's removal brings the pass that moves the Nodes, and that one reports.
    return shared.awaitsAgents() && verdict.filter(Verdict::holds).isPresent()
        ? Result.done(current.flag(Annotations.AWAITING_AGENTS, false))
        : Result.done(current).reportIf(verdict.isPresent(), condition(verdict));
  }

  public void forget(ResourceID tenant) {
    lookups.forget(tenant);
  }

  private Optional<List<String>> unresolvedNames(ResourceID tenant, SharedAddress shared) {
    List<String> dialled =
        Stream.concat(
                Stream.of(shared.entry().host()),
                shared.tenant().konnectivity().map(unused -> shared.konnectivityHost()).stream())
            .toList();
    return lookups
        .poll(
            tenant,
            dialled,
            resolvers,
            () -> dialled.stream().filter(host -> !resolves(host)).toList())
        .map(Background.Attempt::get);
  }

  private static boolean resolves(String host) {
    try {
      return InetAddress.getAllByName(host).length > 0;
    } catch (UnknownHostException e) {
      return false;
    }
  }

  private static Finding condition(Optional<Verdict> verdict) {
    return new Finding.FeatureVerdict(Feature.SharedAddressReady, verdict);
  }
}
