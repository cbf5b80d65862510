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
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Ingress or the Gateway API routes in front of a tenant's Service. */
public final class Routes {
  public static final String INGRESS = "ingress";
  public static final String API_ROUTE = "gateway_routes";
  public static final String TUNNEL_ROUTE = "konnectivity_gateway_routes";

  private Routes() {}

  public static Optional<Ingress> ingress(Tenant tenant) {
    return Optional.ofNullable(tenant.spec().controlPlane().ingress())
        .map(settings -> ingress(tenant, settings));
  }

  public static Optional<TlsRoute> api(Tenant tenant) {
    return tenant
        .gateway()
        .map(
            given ->
                route(
                    metadata(tenant, tenant.name(), API_ROUTE, given.additionalMetadata()),
                    given.parentRefs(),
                    apiHosts(tenant),
                    new TlsRoute.Backend(tenant.name(), tenant.port())));
  }

  /** The route that konnectivity's agents take. */
  public static Optional<TlsRoute> tunnel(Tenant tenant) {
    ControlPlane.GatewaySettings settings = tenant.spec().controlPlane().gateway();
    return settings == null
        ? Optional.empty()
        : tenant.konnectivity().map(addon -> tunnel(tenant, settings, addon.server().port()));
  }

  public static String tunnelName(Tenant tenant) {
    return tenant.name() + "-konnectivity";
  }

  private static TlsRoute tunnel(Tenant tenant, ControlPlane.GatewaySettings settings, int port) {
    String listener = ControlPlaneService.KONNECTIVITY_PORT;
    List<ParentReference> parents =
        settings.parentRefs().stream()
            .map(
                to ->
                    new ParentReference(
                        to.group(), to.kind(), to.namespace(), to.name(), listener, port))
            .distinct()
            .toList();
    return route(
        metadata(tenant, tunnelName(tenant), TUNNEL_ROUTE, settings.additionalMetadata()),
        parents,
        List.of(host(tenant)),
        new TlsRoute.Backend(tenant.name(), port));
  }

  private static TlsRoute route(
      ObjectMeta metadata,
      List<ParentReference> parents,
      List<String> hosts,
      TlsRoute.Backend backend) {
    TlsRoute route = new TlsRoute();
    route.setMetadata(metadata);
    route.setSpec(new TlsRoute.Spec(parents, hosts, List.of(new TlsRoute.Rule(List.of(backend)))));
    return route;
  }

  private static Ingress ingress(Tenant tenant, ControlPlane.IngressSettings settings) {
    HTTPIngressPath path =
        new HTTPIngressPathBuilder()
            .withPath("/")
            .withPathType("Prefix")
            .withNewBackend()
            .withNewService()
            .withName(tenant.name())
            .withNewPort(null, tenant.port())
            .endService()
            .endBackend()
            .build();
    return new IngressBuilder()
        .withMetadata(metadata(tenant, tenant.name(), INGRESS, settings.additionalMetadata()))
        .withNewSpec()
        .withIngressClassName(Text.given(settings.ingressClassName()).orElse(null))
        .withRules(
            apiHosts(tenant).stream()
                .map(host -> new IngressRule(host, new HTTPIngressRuleValue(List.of(path))))
                .toList())
        .endSpec()
        .build();
  }

  private static ObjectMeta metadata(
      Tenant tenant, String name, String component, @Nullable AdditionalMetadata additional) {
    return HostObjects.metadata(
            tenant, name, component, requireNonNullElse(additional, AdditionalMetadata.NONE))
        .build();
  }

  private static List<String> apiHosts(Tenant tenant) {
    return Stream.concat(Stream.of(host(tenant)), new ServerNames(tenant).routed()).toList();
  }

  private static String host(Tenant tenant) {
    return Endpoint.hostname(tenant).orElseThrow().host();
  }
}
