package io.kamaji.controller.tenant.step;

import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceList;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.Labels;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.network.StoreRoute;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.runtime.Background;
import io.kamaji.value.HostPort;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the Services and addresses behind each endpoint of a store, which egress rules must allow.
 * Each endpoint is looked up in the background, once for all tenants.
 */
@Singleton
final class StoreRoutes {
  /**
   * The routes to a list of endpoints.
   *
   * @param complete false if a lookup failed, or met a Service with no backend, as in a failover.
   *     The routes then include those that were found before, and a policy must not drop any.
   */
  record Found(Set<StoreRoute> routes, boolean complete, Optional<Verdict> failure) {}

  /**
   * A Service has no backend. This is thrown because a failed lookup is repeated within seconds.
   */
  private static final class NoBackend extends RuntimeException {
    final Set<StoreRoute> routes;

    NoBackend(Set<StoreRoute> routes) {
      this.routes = routes;
    }
  }

  private static final String NOT_LOCATED = "StoreNotLocated";

  /** Pages are small because the Services of all namespaces are listed, and each can be large. */
  private static final long PAGE = 25;

  private final Background<HostPort, Set<StoreRoute>> lookups =
      new Background<>(Duration.ofMinutes(5), this::refresh);
  private final Map<HostPort, Found> known = new HashMap<>();
  private final Executor threads = Threads.unbounded("store-routes");
  private final KubernetesClient client;
  private final Caches caches;
  private final TenantWakeups wakeups;

  StoreRoutes(KubernetesClient client, Caches caches, TenantWakeups wakeups) {
    this.client = client;
    this.caches = caches;
    this.wakeups = wakeups;
  }

  /** Empty until each endpoint has been looked up once. */
  synchronized Optional<Found> of(List<HostPort> endpoints) {
    endpoints.forEach(this::poll);
    if (!known.keySet().containsAll(endpoints)) {
      return Optional.empty();
    }
    List<Found> each = endpoints.stream().map(known::get).toList();
    return Optional.of(
        new Found(
            each.stream().flatMap(one -> one.routes().stream()).collect(Collectors.toSet()),
            each.stream().allMatch(Found::complete),
            each.stream().flatMap(one -> one.failure().stream()).findFirst()));
  }

  private Optional<Background.Attempt<Set<StoreRoute>>> poll(HostPort endpoint) {
    return lookups.poll(endpoint, endpoint, threads, () -> locate(endpoint));
  }

  private synchronized void refresh(HostPort endpoint) {
    Optional<Found> before = Optional.ofNullable(known.get(endpoint));
    if (before.isPresent() && !isInUse(endpoint)) {
      lookups.forget(endpoint);
      known.remove(endpoint);
      return;
    }
    Optional<Found> now =
        poll(endpoint).map(attempt -> outcome(attempt, before.map(Found::routes).orElse(Set.of())));
    if (now.isPresent() && !now.equals(before)) {
      known.put(endpoint, now.get());
      wakeups.wakeThoseWithEgressRules();
    }
  }

  private static Found outcome(Background.Attempt<Set<StoreRoute>> attempt, Set<StoreRoute> last) {
    try {
      return new Found(attempt.get(), true, Optional.empty());
    } catch (NoBackend e) {
      return new Found(
          Stream.concat(e.routes.stream(), last.stream()).collect(Collectors.toSet()),
          false,
          Optional.empty());
    } catch (RuntimeException e) {
      String cause =
          e instanceof KubernetesClientException refusal
              ? ApiErrors.describe(refusal)
              : String.valueOf(e.getMessage());
      return new Found(
          last,
          false,
          Optional.of(
              Verdict.no(
                  NOT_LOCATED,
                  "The egress rules may lack an endpoint of the DataStore: " + cause)));
    }
  }

  private boolean isInUse(HostPort endpoint) {
    return caches
        .dataStores
        .values()
        .flatMap(store -> Stream.ofNullable(store.getSpec()))
        .flatMap(spec -> spec.endpoints().stream())
        .anyMatch(text -> HostPort.parse(text).equals(Optional.of(endpoint)));
  }

  private Set<StoreRoute> locate(HostPort endpoint) {
    // A Service of type ExternalName is followed once; any further alias is left to DNS.
    HostPort target =
        named(endpoint, true)
            .flatMap(service -> Text.given(service.getSpec().getExternalName()))
            .map(host -> new HostPort(host, endpoint.port()))
            .orElse(endpoint);
    Optional<Service> certain =
        named(target, true).filter(service -> service.getSpec().getExternalName() == null);
    Set<StoreRoute> routes = new HashSet<>();
    List<String> addresses = certain.isPresent() ? List.of() : resolve(target.host());
    if (certain.isEmpty()) {
      routes.addAll(servicesAt(addresses, target.port()));
    }
    certain
        .or(() -> named(target, false))
        .ifPresent(service -> routes.addAll(behind(service, target.port())));

    boolean behindService = !routes.isEmpty();
    boolean hasBackend = routes.stream().anyMatch(StoreRoute.ToAddress.class::isInstance);
    addresses.forEach(
        address ->
            routes.add(
                new StoreRoute.ToAddress(new HostPort(address, target.port()), behindService)));
    if (behindService && !hasBackend) {
      throw new NoBackend(routes);
    }
    return routes;
  }

  private Optional<Service> named(HostPort endpoint, boolean certain) {
    return StoreRoute.ServiceName.in(endpoint.host())
        .filter(name -> name.certain() == certain)
        .map(name -> client.services().inNamespace(name.namespace()).withName(name.name()).get());
  }

  /**
   * The backends of Services that are exposed at these addresses. A node translates the address of
   * a load balancer or a node port to a pod's before it applies any policy.
   */
  private List<StoreRoute> servicesAt(List<String> addresses, int port) {
    List<StoreRoute> routes = new ArrayList<>();
    String next = null;
    do {
      ServiceList page =
          client
              .services()
              .inAnyNamespace()
              .withoutLabel(Labels.PROJECT)
              .list(new ListOptionsBuilder().withLimit(PAGE).withContinue(next).build());
      for (Service service : page.getItems()) {
        StoreRoute.portsReached(service, addresses, port)
            .forEach(reached -> routes.addAll(behind(service, reached.getPort())));
      }
      next = Text.given(page.getMetadata().getContinue()).orElse(null);
    } while (next != null);
    return routes;
  }

  private List<StoreRoute> behind(Service service, int port) {
    return StoreRoute.behind(
        service,
        port,
        client
            .resources(EndpointSlice.class)
            .inNamespace(service.getMetadata().getNamespace())
            .withLabel("kubernetes.io/service-name", service.getMetadata().getName())
            .list(new ListOptionsBuilder().withLimit(PAGE).build())
            .getItems());
  }

  private static List<String> resolve(String host) {
    try {
      return Stream.of(InetAddress.getAllByName(host))
          .flatMap(address -> Addresses.ip(address.getHostAddress()).stream())
          .map(address -> address.toCanonicalString())
          .toList();
    } catch (UnknownHostException e) {
      throw new Blocked(NOT_LOCATED, host + " does not resolve");
    }
  }
}
