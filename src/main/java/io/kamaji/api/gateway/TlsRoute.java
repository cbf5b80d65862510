package io.kamaji.api.gateway;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import io.kamaji.json.EmptyIfAbsent;
import java.util.List;

/** The Gateway API's TLSRoute, with only the fields that we write or read. */
@Group("gateway.networking.k8s.io")
@Version("v1")
@Kind("TLSRoute")
@Plural("tlsroutes")
public sealed class TlsRoute extends CustomResource<TlsRoute.Spec, TlsRoute.Status>
    implements Namespaced {
  /** The versions that we can use, best first. Gateway API 1.4 and older have no v1. */
  public static final List<String> VERSIONS = List.of("v1", "v1alpha2");

  /** The client takes an object's version from its class. Our fields are the same in both. */
  @Group("gateway.networking.k8s.io")
  @Version("v1alpha2")
  @Kind("TLSRoute")
  @Plural("tlsroutes")
  public static final class V1alpha2 extends TlsRoute {}

  /** An empty route of one of {@link #VERSIONS}. */
  public static TlsRoute of(String version) {
    return version.equals("v1") ? new TlsRoute() : new V1alpha2();
  }

  public TlsRoute inVersion(String version) {
    TlsRoute route = of(version);
    route.setMetadata(getMetadata());
    route.setSpec(getSpec());
    return route;
  }

  public record Spec(
      @EmptyIfAbsent List<ParentReference> parentRefs,
      @EmptyIfAbsent List<String> hostnames,
      @EmptyIfAbsent List<Rule> rules) {}

  public record Rule(@EmptyIfAbsent List<Backend> backendRefs) {}

  public record Backend(String name, int port) {}

  public record Status(@EmptyIfAbsent List<GatewayStatus.Parent> parents) {}
}
