package io.kamaji.controller.tenant.sleep;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.SleepStatus;
import io.kamaji.api.tenant.SleepStatus.Phase;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.controller.shared.tenant.ClusterApiKinds;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.operation.WatchExpiry;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.sleep.OperationNeeds;
import io.kamaji.model.sleep.PortOwners;
import io.kamaji.model.sleep.SleepMachine;
import io.kamaji.model.sleep.SleepPolicy;
import io.kamaji.model.sleep.UseHistory;
import io.kamaji.model.status.Finding;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.HostPort;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Advances a tenant between being awake and asleep. The order is: see every waker listen, put the
 * wakers behind the Service, see one answer there, and only then stop the pods.
 */
@Singleton
public record SleepStep(
    UseWatch use,
    WakerPorts ports,
    WakerEndpoints endpoints,
    WakerChecks checks,
    WakeBudget budget,
    ClusterApiKinds clusterApi,
    Caches caches,
    Settings settings,
    Clock clock) {
  private static final Duration WHILE_WAKERS_REMAIN = Duration.ofSeconds(1);

  /**
   * What the rest of the pass is to do.
   *
   * @param recheck when the step needs its next pass, if no event brings one
   */
  public record Outcome(TenantMode mode, Optional<Instant> recheck) {}

  public Result<Outcome> run(CurrentTenant current, TenantMode mode, TenantAccess access) {
    Tenant tenant = access.tenant();
    SleepStatus stored = tenant.sleep().status().orElse(null);
    if (stored == null) {
      forget(current.id());
      endpoints.remove(tenant);
      return Result.done(record(current, Optional.empty()), new Outcome(mode, Optional.empty()))
          .report(new Finding.SleepProgress(Optional.empty()))
          .report(new Finding.FeatureVerdict(Feature.Asleep, Optional.empty()));
    }
    Instant now = clock.instant();
    Optional<Deployment> deployment = caches.deploymentOf(tenant.resource());
    Optional<Rollout> rollout = deployment.map(live -> new Rollout(live, access.pods()));
    Observations seen = new Observations(access);
    SleepMachine machine =
        new SleepMachine(
            new OperationNeeds(tenant, mode, rollout),
            SleepPolicy.of(tenant.sleep().settings().orElseThrow(), now),
            seen,
            now);
    SleepMachine.Step step =
        machine.next(stored.withWakerPort(ports.portOf(tenant.resource()).orElse(null)));
    SleepStatus next = step.status();
    seen.endTheRest(next);
    // The wakers join the Service only once the phase is stored, and stay until the pods are in it.
    boolean remain = !route(access, stored, next) && rollout.filter(Rollout::isServing).isPresent();
    Optional<Instant> recheck =
        Stream.of(
                machine.nextDeadline(next),
                seen.nextSample,
                Optional.of(now.plus(WHILE_WAKERS_REMAIN)).filter(unused -> remain))
            .flatMap(Optional::stream)
            .filter(now::isBefore)
            .min(Comparator.naturalOrder());
    // A waking takes effect in this pass. If its phase is lost, the next pass finds the pod.
    TenantMode effective =
        stored.phase() == Phase.Asleep && next.phase() != Phase.Asleep
            ? TenantMode.of(tenant.resource(), deployment, mode.paused(), /* waking= */ true)
            : mode;
    return Result.done(record(current, Optional.of(stored)), new Outcome(effective, recheck))
        .report(new Finding.SleepProgress(Optional.of(next)))
        .report(new Finding.FeatureVerdict(Feature.Asleep, Optional.of(step.verdict())));
  }

  public void forget(ResourceID tenant) {
    use.forget(tenant);
    checks.forget(tenant);
    budget.end(tenant);
    ports.forget(tenant);
  }

  /** Keeps in annotations what a sleeping tenant must know after it has lost its status. */
  private static CurrentTenant record(CurrentTenant current, Optional<SleepStatus> status) {
    Optional<String> cause =
        status
            .filter(found -> found.phase() == Phase.Asleep)
            .map(SleepStatus::cause)
            .map(Enum::name);
    return current
        .flag(Annotations.CONFIGURED, status.isPresent() && current.resource().wasConfigured())
        .annotate(Annotations.ASLEEP, cause);
  }

  /** Returns false if the wakers are still to be taken out of the Service. */
  private boolean route(TenantAccess access, SleepStatus stored, SleepStatus next) {
    Tenant tenant = access.tenant();
    Integer port = next.wakerPort();
    // During a watch expiry, every client must reach the pod that stands in for the API server.
    if (port == null
        || settings.waker().isEmpty()
        || tenant.deployment().replicas() == 0
        || new WatchExpiry(tenant.resource()).isPending()) {
      endpoints.remove(tenant);
      return true;
    }
    if (stored.phase() == Phase.Awake) {
      return endpoints.removeOncePodsAreListed(tenant);
    }
    endpoints.add(tenant, access.service(), port);
    return true;
  }

  /** Answers the machine's questions in one pass, and remembers which it has asked. */
  private final class Observations implements SleepMachine.Observer {
    private final TenantAccess access;
    private final TenantControlPlane tenant;
    private Optional<Instant> nextSample = Optional.empty();
    private boolean askedForUse;
    private boolean askedWakers;
    private boolean askedToWake;

    Observations(TenantAccess access) {
      this.access = access;
      this.tenant = access.tenant().resource();
    }

    @Override
    public Optional<UseHistory> use(Duration idleLimit, boolean despiteNodes) {
      askedForUse = true;
      Optional<UseHistory> history = use.poll(access, idleLimit, despiteNodes);
      nextSample = history.map(found -> found.nextSample(idleLimit));
      return history;
    }

    @Override
    public Optional<String> missingWaker() {
      if (!operatorHasWakers()) {
        return Optional.of("an operator that has wakers: set the chart's value waker.enabled");
      }
      Optional<Integer> port = PortOwners.claimedBy(tenant);
      if (port.isEmpty()) {
        return Optional.of("a port of the wakers, who have 10,000");
      }
      List<HostPort> wakers =
          endpoints.addresses().stream().map(ip -> new HostPort(ip, port.get())).toList();
      if (wakers.isEmpty()) {
        return Optional.of(
            "a pod of Deployment %s/%s to be ready"
                .formatted(settings.namespace(), settings.waker().get()));
      }
      askedWakers = true;
      return checks.allAnswer(tenant, wakers)
          ? Optional.empty()
          : Optional.of("every waker to answer on port " + port.get());
    }

    @Override
    public boolean wakerAnswersAtService() {
      askedWakers = true;
      return checks.answersAtService(tenant, access.asSuperAdmin().addresses());
    }

    @Override
    public boolean operatorHasWakers() {
      return settings.waker().isPresent();
    }

    @Override
    public boolean expectsNodes() {
      return clusterApi.wantsWorkersFor(tenant);
    }

    @Override
    public boolean mayWake() {
      askedToWake = true;
      return budget.admits(ResourceID.fromResource(tenant));
    }

    /** Ends the background work whose answers are no longer needed. */
    void endTheRest(SleepStatus next) {
      ResourceID id = ResourceID.fromResource(tenant);
      if (!askedForUse) {
        use.forget(id);
      }
      if (!askedWakers) {
        checks.forget(id);
      }
      if (!askedToWake && next.phase() != Phase.Waking) {
        budget.end(id);
      }
    }
  }
}
