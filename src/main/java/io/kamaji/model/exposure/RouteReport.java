package io.kamaji.model.exposure;

import static java.util.Objects.requireNonNullElse;

import io.kamaji.api.gateway.Gateway;
import io.kamaji.api.gateway.GatewayStatus;
import io.kamaji.api.gateway.ParentReference;
import io.kamaji.api.gateway.TlsRoute;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.value.HostPort;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the Gateways say of one of a tenant's routes. */
public record RouteReport(TlsRoute route, List<Gateway> gateways) {
  public static final String LISTENER_TOO_NARROW = "ListenerTooNarrow";

  public GatewayStatus status() {
    return new GatewayStatus(
        new GatewayStatus.RouteReference(route.getMetadata().getName()),
        parents(),
        parents().stream()
            .filter(parent -> Conditions.isTrue(parent.conditions(), "Accepted"))
            .flatMap(parent -> accessPoints(parent.parentRef()))
            .distinct()
            .toList());
  }

  /** Why no Gateway carries traffic for this route, if none does. */
  public Optional<Verdict> objection() {
    String name = "TLSRoute " + route.getMetadata().getName();
    if (route.getSpec().parentRefs().isEmpty()) {
      String message = name + " has no Gateway. Name one in spec.controlPlane.gateway.parentRefs.";
      return Optional.of(Verdict.no("RouteNotAccepted", message));
    }
    if (parents().stream().anyMatch(parent -> Conditions.isTrue(parent.conditions(), "Accepted"))) {
      return Optional.empty();
    }
    String cause = "none has answered. Check that they exist and have a controller.";
    for (GatewayStatus.Parent parent : parents()) {
      Verdict refusal =
          Conditions.find(parent.conditions(), "Accepted").map(Verdict::of).orElse(null);
      if (refusal != null) {
        cause =
            "%s says %s: %s"
                .formatted(parent.parentRef().name(), refusal.reason(), refusal.message());
        break;
      }
    }
    return Optional.of(
        Verdict.no("RouteNotAccepted", "Waiting for a Gateway to accept " + name + "; " + cause));
  }

  private List<GatewayStatus.Parent> parents() {
    return route.getStatus() == null
        ? List.of()
        : route.getStatus().parents().stream()
            .filter(parent -> parent.conditions() != null && !parent.conditions().isEmpty())
            .toList();
  }

  /**
   * Why the server names of sleep, which follow the route's first host name, would not reach the
   * tenant. A Gateway accepts a route if it can carry any one of its names.
   */
  public Optional<Verdict> objectionToSleep() {
    List<Gateway.Listener> listeners =
        route.getSpec().parentRefs().stream().flatMap(this::listeners).toList();
    return route.getSpec().hostnames().stream()
        .skip(1)
        .filter(
            host ->
                !listeners.isEmpty()
                    && listeners.stream().noneMatch(listener -> carries(listener, host)))
        .findFirst()
        .map(
            host ->
                Verdict.no(
                    LISTENER_TOO_NARROW,
                    "No listener of the Gateway matches %s, the name in the kubeconfigs of a tenant that may sleep. Give the listener a wildcard host name, or remove spec.sleep."
                        .formatted(host)));
  }

  private static boolean carries(Gateway.Listener listener, String host) {
    String pattern = Text.given(listener.hostname()).orElse("*");
    return pattern.startsWith("*") ? host.endsWith(pattern.substring(1)) : host.equals(pattern);
  }

  private Stream<GatewayStatus.AccessPoint> accessPoints(ParentReference parent) {
    String host = route.getSpec().hostnames().get(0);
    return listeners(parent)
        .map(
            listener ->
                new GatewayStatus.AccessPoint(
                    "Hostname",
                    new HostPort(host, listener.port()).url(),
                    listener.port(),
                    List.of()));
  }

  private Stream<Gateway.Listener> listeners(ParentReference parent) {
    String namespace = requireNonNullElse(parent.namespace(), route.getMetadata().getNamespace());
    return gateways.stream()
        .filter(gateway -> gateway.getMetadata().getNamespace().equals(namespace))
        .filter(gateway -> gateway.getMetadata().getName().equals(parent.name()))
        .filter(gateway -> gateway.getSpec() != null && gateway.getStatus() != null)
        .filter(gateway -> Conditions.isTrue(gateway.getStatus().conditions(), "Programmed"))
        .flatMap(gateway -> gateway.getSpec().listeners().stream())
        .filter(listener -> listener.protocol().equals("TLS"))
        .filter(
            listener ->
                parent.sectionName() == null || parent.sectionName().equals(listener.name()))
        .filter(listener -> requireNonNullElse(parent.port(), listener.port()) == listener.port());
  }
}
