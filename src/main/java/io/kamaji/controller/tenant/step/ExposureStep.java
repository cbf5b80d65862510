package io.kamaji.controller.tenant.step;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.gateway.TlsRoute;
import io.kamaji.api.tenant.ResourcesStatus;
import io.kamaji.controller.tenant.pass.TenantObjects;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.controller.tenant.pass.Undecided;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.ondemand.PassCaches;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.exposure.AdvertisedHost;
import io.kamaji.model.exposure.AdvertisedIp;
import io.kamaji.model.exposure.ControlPlaneService;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.exposure.EndpointReconciler;
import io.kamaji.model.exposure.RouteReport;
import io.kamaji.model.exposure.Routes;
import io.kamaji.model.status.Findings;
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

/** Applies the Service and what stands in front of it, and derives the endpoint. */
@Singleton
public final class ExposureStep {
  public record Exposed(Service service, Endpoint endpoint, AdvertisedHost host, Verdict verdict) {}

  private final Executor resolvers = Threads.unbounded("resolver");
  private final Background<ResourceID, List<String>> lookups;
  private final Map<ResourceID, AdvertisedHost> lastResolved = new ConcurrentHashMap<>();
  private final Caches caches;
  private final PassCaches passCaches;
  private final TenantObjects objects;

  ExposureStep(Caches caches, PassCaches passCaches, TenantObjects objects, TenantWakeups wakeups) {
    this.lookups = new Background<>(Duration.ofMinutes(5), wakeups::wake);
    this.caches = caches;
    this.passCaches = passCaches;
    this.objects = objects;
  }

  public Exposed ensure(Tenant tenant, Findings findings) {
    Service service =
        objects.apply(
            ControlPlaneService.of(tenant),
            caches.services,
            ControlPlaneService.preservedFields(tenant));
    findings.service(service);
    Optional<Verdict> obstacle = objects.despiteRefusal(() -> ensureRoutes(tenant, findings));
    Endpoint endpoint = Endpoint.of(tenant, service);
    findings.endpoint(endpoint);
    AdvertisedHost host = lookUp(tenant, endpoint.advertised().host());
    return new Exposed(
        service,
        endpoint,
        host,
        obstacle
            .or(() -> host.objection(tenant))
            .orElse(
                Verdict.yes(
                    "Assigned", "The API server's address is " + endpoint.published() + ".")));
  }

  /** The address for the pods' flags, at the version that they are to run. */
  public String forPods(Tenant target, Exposed exposed) {
    return exposed
        .host()
        .forPods(
            target,
            caches.deployments.find(target.namespace(), target.name()).flatMap(AdvertisedIp::in));
  }

  public void forget(ResourceID tenant) {
    lastResolved.remove(tenant);
    lookups.forget(tenant);
  }

  private Optional<Verdict> ensureRoutes(Tenant tenant, Findings findings) {
    Optional<Ingress> ingress =
        objects.applyOrRemove(tenant, tenant.name(), Routes.ingress(tenant), passCaches.ingresses);
    // Routes are watched only once some tenant has one, or had.
    boolean hadRoute =
        Optional.ofNullable(tenant.resource().statusOrEmpty().kubernetesResources())
            .map(ResourcesStatus::gateway)
            .isPresent();
    Optional<String> version =
        tenant.gateway().isPresent() || hadRoute
            ? passCaches.routes.openVersion()
            : Optional.empty();
    Optional<RouteReport> api =
        route(
            tenant,
            tenant.name(),
            Routes.api(tenant).flatMap(route -> version.map(route::inVersion)));
    Optional<RouteReport> tunnel =
        route(
            tenant,
            Routes.tunnelName(tenant),
            Routes.tunnel(tenant).flatMap(route -> version.map(route::inVersion)));
    findings.exposed(new Findings.Exposure(ingress, api, tunnel));
    return tenant.gateway().isPresent() && version.isEmpty()
        ? Optional.of(
            Verdict.no(
                "GatewayApiMissing",
                "This cluster does not serve TLSRoute in gateway.networking.k8s.io/v1 or v1alpha2."
                    + " The route is made once the Gateway API's CRDs are installed."))
        : api.flatMap(RouteReport::objection).or(() -> tunnel.flatMap(RouteReport::objection));
  }

  private Optional<RouteReport> route(Tenant tenant, String name, Optional<TlsRoute> wanted) {
    return objects
        .applyOrRemove(tenant, name, wanted, passCaches.routes.cache)
        .map(
            live ->
                new RouteReport(
                    live,
                    passCaches.gateways.open()
                        ? passCaches.gateways.cache.values().toList()
                        : List.of()));
  }

  private AdvertisedHost lookUp(Tenant tenant, String host) {
    ResourceID id = ResourceID.fromResource(tenant.resource());
    if (Addresses.ip(host).isPresent()
        || EndpointReconciler.of(tenant) == EndpointReconciler.USER) {
      forget(id);
      return new AdvertisedHost(host, List.of(host));
    }
    Background.Attempt<List<String>> lookup =
        lookups.poll(id, host, resolvers, () -> resolve(host)).orElseThrow(Undecided::new);
    try {
      AdvertisedHost resolved = new AdvertisedHost(host, lookup.get());
      lastResolved.put(id, resolved);
      return resolved;
    } catch (UncheckedIOException unresolved) {
      // A failure of DNS here says nothing against the addresses that the name had.
      AdvertisedHost known =
          Optional.ofNullable(lastResolved.get(id))
              .filter(last -> last.host().equals(host))
              .orElseGet(
                  () -> AdvertisedHost.unresolved(host, caches.deploymentOf(tenant.resource())));
      lastResolved.put(id, known);
      return known;
    }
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
