package io.kamaji.controller.tenant.phase;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.gateway.Gateway;
import io.kamaji.api.gateway.TlsRoute;
import io.kamaji.api.tenant.ResourcesStatus;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.RejectedWrites;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.pass.TenantObjects;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.controller.tenant.step.SharedAddressStep;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.ondemand.OptionalKind;
import io.kamaji.kube.ondemand.PassCaches;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.exposure.AdvertisedHost;
import io.kamaji.model.exposure.ControlPlaneService;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.exposure.EndpointReconciler;
import io.kamaji.model.exposure.RouteReport;
import io.kamaji.model.exposure.Routes;
import io.kamaji.model.exposure.ServerNames;
import io.kamaji.model.exposure.SharedAddress;
import io.kamaji.model.status.Finding;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.runtime.Background;
import jakarta.inject.Singleton;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** Applies the Service and any Ingress or Gateway API routes, and derives the tenant's endpoint. */
@Singleton
public final class EndpointPhase {
  public record Exposed(
      Service service, Endpoint endpoint, AdvertisedHost host, Optional<Verdict> routeObstacle) {}

  private final Executor resolvers = Threads.unbounded("resolver");
  private final Background<ResourceID, List<String>> lookups;
  private final Map<ResourceID, AdvertisedHost> lastResolved = new ConcurrentHashMap<>();
  private final Caches caches;
  private final PassCaches passCaches;
  private final TenantObjects objects;

  EndpointPhase(
      Caches caches, PassCaches passCaches, TenantObjects objects, TenantWakeups wakeups) {
    this.lookups = new Background<>(Duration.ofMinutes(5), wakeups::wake);
    this.caches = caches;
    this.passCaches = passCaches;
    this.objects = objects;
  }

  public Result<Exposed> run(CurrentTenant start, StoragePhase.Stored stored) {
    Tenant tenant = stored.tenant();
    Optional<Verdict> move = new SharedAddress(tenant).objectionToMove();
    if (move.isPresent()) {
      return Result.waitFor(start, move.get());
    }
    passCaches.fill();
    Service service =
        objects.apply(
            ControlPlaneService.of(tenant),
            caches.services,
            ControlPlaneService.preservedFields(tenant));
    Result<Optional<Verdict>> routeObstacle =
        Result.done(start)
            .report(new Finding.ServiceApplied(service))
            .then(current -> RejectedWrites.tolerate(current, same -> ensureRoutes(same, tenant)));
    Result<Endpoint> endpoint =
        routeObstacle
            .then(current -> SharedAddressStep.admit(current, tenant, routeObstacle.value()))
            .thenApply(unused -> Endpoint.of(tenant, service))
            .report(found -> new Finding.EndpointAssigned(found.reported(tenant)));
    return endpoint
        .then(current -> lookUp(current, tenant, endpoint.value().advertised().host()))
        .thenApply(host -> new Exposed(service, endpoint.value(), host, routeObstacle.value()))
        .report(exposed -> judge(tenant, exposed));
  }

  public void forget(ResourceID tenant) {
    lastResolved.remove(tenant);
    lookups.forget(tenant);
  }

  private static Finding judge(Tenant tenant, Exposed exposed) {
    Verdict assigned =
        Verdict.yes(
            "Assigned", "The API server's address is " + exposed.endpoint().published() + ".");
    return new Finding.StageVerdict(
        Stage.EndpointReady,
        exposed.routeObstacle().or(() -> exposed.host().objection(tenant)).orElse(assigned));
  }

  /** The value says why a route does not work, if one does not. */
  private Result<Optional<Verdict>> ensureRoutes(CurrentTenant current, Tenant tenant) {
    Optional<Ingress> ingress =
        objects.applyOrRemove(tenant, tenant.name(), Routes.ingress(tenant), passCaches.ingresses);
    // The watch on TLSRoutes is opened only for a tenant that has a route, or had one to remove.
    boolean hadRoute =
        Optional.ofNullable(tenant.resource().statusOrEmpty().kubernetesResources())
            .map(ResourcesStatus::gateway)
            .isPresent();
    Optional<String> version =
        tenant.gateway().isPresent() || hadRoute
            ? passCaches.routes.openVersion()
            : Optional.empty();
    Optional<RouteReport> api = route(tenant, tenant.name(), Routes.api(tenant), version);
    Optional<RouteReport> konnectivity =
        route(tenant, Routes.konnectivityName(tenant), Routes.konnectivity(tenant), version);
    Optional<RouteReport> sharedKonnectivity =
        route(
            tenant,
            Routes.sharedKonnectivityName(tenant),
            Routes.sharedKonnectivity(tenant),
            version);
    Optional<RouteReport> tunnel =
        route(tenant, Routes.tunnelName(tenant), Routes.tunnel(tenant), version);
    Optional<Verdict> obstacle =
        tenant.gateway().isPresent() && version.isEmpty()
            ? Optional.of(
                Verdict.no(
                    "GatewayApiMissing",
                    "This cluster does not serve TLSRoute in gateway.networking.k8s.io/v1 or"
                        + " v1alpha2. The route is made once the Gateway API's CRDs are"
                        + " installed."))
            : Stream.of(api, konnectivity, sharedKonnectivity, tunnel)
                .flatMap(route -> route.flatMap(RouteReport::objection).stream())
                .findFirst();
    return Result.done(current)
        .report(new Finding.RoutesApplied(ingress, api, konnectivity.or(() -> sharedKonnectivity)))
        .then(same -> admitServerNames(same, tenant, api))
        .thenApply(tooNarrow -> obstacle.or(() -> tooNarrow));
  }

  /** Keeps the kubeconfigs as they are for as long as the names of sleep would lead nowhere. */
  private static Result<Optional<Verdict>> admitServerNames(
      CurrentTenant current, Tenant tenant, Optional<RouteReport> api) {
    if (!tenant.sleep().isEnabled()) {
      return Result.done(current, Optional.empty());
    }
    Optional<Verdict> objection = api.flatMap(RouteReport::objectionToSleep);
    return objection.isPresent() && !new ServerNames(tenant).areIssued()
        ? Result.waitFor(current, objection.get())
        : Result.done(current.flag(Annotations.SERVER_NAMES, true), objection);
  }

  private Optional<RouteReport> route(
      Tenant tenant, String name, Optional<TlsRoute> wanted, Optional<String> version) {
    OptionalKind<Gateway> gateways = passCaches.gateways;
    return objects
        .applyOrRemove(
            tenant,
            name,
            wanted.flatMap(route -> version.map(route::inVersion)),
            passCaches.routes.cache)
        .map(
            live ->
                new RouteReport(
                    live, gateways.open() ? gateways.cache.values().toList() : List.of()));
  }

  private Result<AdvertisedHost> lookUp(CurrentTenant current, Tenant tenant, String host) {
    ResourceID id = current.id();
    Optional<AdvertisedHost> agents = AdvertisedHost.ofAgents(tenant, host);
    if (agents.isPresent()
        || Addresses.ip(host).isPresent()
        || EndpointReconciler.of(tenant) == EndpointReconciler.USER) {
      forget(id);
      return Result.done(current, agents.orElse(new AdvertisedHost(host, List.of(host))));
    }
    Optional<Background.Attempt<List<String>>> lookup =
        lookups.poll(id, host, resolvers, () -> resolve(host));
    if (lookup.isEmpty()) {
      return Result.undecided(current);
    }
    AdvertisedHost known;
    try {
      known = new AdvertisedHost(host, lookup.get().get());
    } catch (UncheckedIOException unresolved) {
      // A failure of the operator's DNS does not show that the last known addresses are wrong.
      known = lastResolved.get(id);
      if (known == null || !known.host().equals(host)) {
        known = AdvertisedHost.unresolved(host, caches.deploymentOf(tenant.resource()));
      }
    }
    lastResolved.put(id, known);
    return Result.done(current, known);
  }

  private static List<String> resolve(String host) {
    try {
      return Arrays.stream(InetAddress.getAllByName(host))
          .map(InetAddress::getHostAddress)
          .toList();
    } catch (UnknownHostException e) {
      throw new UncheckedIOException(e);
    }
  }
}
