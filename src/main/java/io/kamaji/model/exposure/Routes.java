package io.kamaji.model.exposure;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.networking.v1.HTTPIngressPath;
import io.fabric8.kubernetes.api.model.networking.v1.HTTPIngressPathBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.HTTPIngressRuleValue;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.fabric8.kubernetes.api.model.networking.v1.IngressBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.IngressRule;
import io.kamaji.api.gateway.ParentReference;
import io.kamaji.api.gateway.TlsRoute;
import io.kamaji.api.tenant.AdditionalMetadata;
import io.kamaji.api.tenant.ControlPlane;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.HostPort;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Ingress or the Gateway API routes in front of a tenant's Service. */
public final class Routes {
  public static final String INGRESS = "ingress";
  public static final String API_ROUTE = "gateway_routes";
  private static final String KONNECTIVITY_ROUTE = "konnectivity_gateway_routes";
  private static final String TUNNEL_ROUTE = "tunnel_gateway_routes";

  private Routes() {}

  public static Optional<Ingress> ingress(Tenant tenant) {
    return Optional.ofNullable(tenant.spec().controlPlane().ingress())
        .map(settings -> ingress(tenant, settings));
  }

  public static Optional<TlsRoute> api(Tenant tenant) {
    return route(tenant, tenant.name(), API_ROUTE, apiHosts(tenant).toList(), tenant.port());
  }

  /** Konnectivity's route at a listener of its own, which a shared address makes needless. */
  public static Optional<TlsRoute> konnectivity(Tenant tenant) {
    if (tenant.usesOperatorsGateway() || new SharedAddress(tenant).carriesNodes()) {
      return Optional.empty();
    }
    List<String> host = Endpoint.hostname(tenant).map(HostPort::host).stream().toList();
    return konnectivityPort(tenant)
        .flatMap(
            port ->
                route(tenant, konnectivityName(tenant), KONNECTIVITY_ROUTE, host, port)
                    .map(route -> atOwnListener(route, port)));
  }

  public static Optional<TlsRoute> sharedKonnectivity(Tenant tenant) {
    return konnectivityHost(tenant)
        .flatMap(
            host ->
                route(
                    tenant,
                    sharedKonnectivityName(tenant),
                    KONNECTIVITY_ROUTE,
                    List.of(host),
                    konnectivityPort(tenant).orElseThrow()));
  }

  /** The route that the agents of a shared address take. */
  public static Optional<TlsRoute> tunnel(Tenant tenant) {
    return tunnelHost(tenant)
        .flatMap(
            host ->
                route(
                    tenant,
                    tunnelName(tenant),
                    TUNNEL_ROUTE,
                    List.of(host),
                    SharedAddress.TUNNEL_PORT));
  }

  public static String konnectivityName(Tenant tenant) {
    return tenant.name() + "-konnectivity";
  }

  /** No tenant's name has a dot, so this is never another tenant's route. */
  public static String tunnelName(Tenant tenant) {
    return tenant.name() + "." + SharedAddress.TUNNEL;
  }

  public static String sharedKonnectivityName(Tenant tenant) {
    return tenant.name() + ".konnectivity";
  }

  /** Every name that the Ingress or the routes claim. */
  public static Stream<String> hosts(Tenant tenant) {
    return Stream.of(
            apiHosts(tenant), konnectivityHost(tenant).stream(), tunnelHost(tenant).stream())
        .flatMap(hosts -> hosts);
  }

  /** Konnectivity's name at a shared address. */
  static Optional<String> konnectivityHost(Tenant tenant) {
    return Endpoint.hostname(tenant)
        .filter(unused -> tenant.hasSharedAddress() && tenant.konnectivity().isPresent())
        .map(unused -> new SharedAddress(tenant).konnectivityHost());
  }

  private static Optional<Integer> konnectivityPort(Tenant tenant) {
    return tenant.konnectivity().map(addon -> addon.server().port());
  }

  private static Optional<String> tunnelHost(Tenant tenant) {
    return Endpoint.hostname(tenant)
        .filter(unused -> tenant.hasSharedAddress())
        .map(unused -> new SharedAddress(tenant).tunnelHost());
  }

  private static Optional<TlsRoute> route(
      Tenant tenant, String name, String component, List<String> hosts, int port) {
    return tenant
        .gateway()
        .map(
            settings -> {
              var rule = new TlsRoute.Rule(List.of(new TlsRoute.Backend(tenant.name(), port)));
              TlsRoute route = new TlsRoute();
              route.setMetadata(metadata(tenant, name, component, settings.additionalMetadata()));
              route.setSpec(new TlsRoute.Spec(settings.parentRefs(), hosts, List.of(rule)));
              return route;
            });
  }

  private static TlsRoute atOwnListener(TlsRoute route, int port) {
    String listener = ControlPlaneService.KONNECTIVITY_PORT;
    TlsRoute.Spec spec = route.getSpec();
    List<ParentReference> parents =
        spec.parentRefs().stream()
            .map(
                to ->
                    new ParentReference(
                        to.group(), to.kind(), to.namespace(), to.name(), listener, port))
            .distinct()
            .toList();
    route.setSpec(new TlsRoute.Spec(parents, spec.hostnames(), spec.rules()));
    return route;
  }

  private static Ingress ingress(Tenant tenant, ControlPlane.IngressSettings settings) {
    List<IngressRule> rules = new ArrayList<>();
    apiHosts(tenant).forEach(host -> rules.add(rule(tenant, host, tenant.port())));
    if (tenant.hasSharedAddress()) {
      SharedAddress shared = new SharedAddress(tenant);
      tenant
          .konnectivity()
          .ifPresent(
              addon -> rules.add(rule(tenant, shared.konnectivityHost(), addon.server().port())));
      rules.add(rule(tenant, shared.tunnelHost(), SharedAddress.TUNNEL_PORT));
    }
    return new IngressBuilder()
        .withMetadata(metadata(tenant, tenant.name(), INGRESS, settings.additionalMetadata()))
        .withNewSpec()
        .withIngressClassName(Text.given(settings.ingressClassName()).orElse(null))
        .withRules(rules)
        .endSpec()
        .build();
  }

  private static IngressRule rule(Tenant tenant, String host, int port) {
    HTTPIngressPath path =
        new HTTPIngressPathBuilder()
            .withPath("/")
            .withPathType("Prefix")
            .withNewBackend()
            .withNewService()
            .withName(tenant.name())
            .withNewPort(null, port)
            .endService()
            .endBackend()
            .build();
    return new IngressRule(host, new HTTPIngressRuleValue(List.of(path)));
  }

  private static ObjectMeta metadata(
      Tenant tenant, String name, String component, @Nullable AdditionalMetadata additional) {
    return HostObjects.metadata(
            tenant, name, component, requireNonNullElse(additional, AdditionalMetadata.NONE))
        .build();
  }

  private static Stream<String> apiHosts(Tenant tenant) {
    return Endpoint.hostname(tenant).stream()
        .flatMap(entry -> Stream.concat(Stream.of(entry.host()), new ServerNames(tenant).routed()));
  }
}
