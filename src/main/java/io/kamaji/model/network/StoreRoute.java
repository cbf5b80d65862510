package io.kamaji.model.network;

import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.discovery.v1.Endpoint;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointPort;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyEgressRule;
import io.kamaji.model.condition.Text;
import io.kamaji.value.HostPort;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One destination that a connection to a store's endpoint can end up at. A NetworkPolicy sees a
 * connection after a Service's address and port are translated, so the endpoint is not enough.
 */
public sealed interface StoreRoute {
  /** Empty if another route's rule covers it. */
  Optional<NetworkPolicyEgressRule> rule(ManagementRanges management);

  /** Every pod of a namespace, not only the Service's, because a failover may select others. */
  record ToPods(String namespace, IntOrString port) implements StoreRoute {
    @Override
    public Optional<NetworkPolicyEgressRule> rule(ManagementRanges management) {
      return Optional.of(Peers.tcp(List.of(Peers.pods(namespace, Map.of())), port));
    }
  }

  /**
   * An address and a port.
   *
   * @param selected whether it belongs to a pod that a {@link ToPods} covers, which is enough
   *     unless the pod uses its node's network
   */
  record ToAddress(HostPort address, boolean selected) implements StoreRoute {
    @Override
    public Optional<NetworkPolicyEgressRule> rule(ManagementRanges management) {
      IntOrString port = new IntOrString(address.port());
      if (selected ? management.isNode(address.host()) : management.contains(address.host())) {
        return Optional.of(Peers.tcp(Peers.ANYONE, port));
      }
      return selected
          ? Optional.empty()
          : Optional.of(Peers.tcp(List.of(Peers.range(address.host(), List.of())), port));
    }
  }

  /**
   * The Service that a host would name.
   *
   * @param certain false for a short form, which may as well be a name outside the cluster
   */
  record ServiceName(String namespace, String name, boolean certain) {
    /** Reads [POD.]SERVICE.NAMESPACE[.svc[.DOMAIN]]. */
    public static Optional<ServiceName> in(String host) {
      List<String> labels = List.of(host.toLowerCase(Locale.ROOT).split("\\."));
      int marker = labels.lastIndexOf("svc");
      int end = marker >= 2 ? marker : labels.size();
      if (end != 2 && end != 3) {
        return Optional.empty();
      }
      ServiceName found = new ServiceName(labels.get(end - 1), labels.get(end - 2), marker >= 2);
      return Text.isDnsName(found.name + "." + found.namespace)
          ? Optional.of(found)
          : Optional.empty();
    }
  }

  /** The ports of the Service that take a connection to one of these addresses, on that port. */
  static List<ServicePort> portsReached(Service service, List<String> addresses, int port) {
    Stream<String> balancers =
        service.getStatus().getLoadBalancer().getIngress().stream().map(LoadBalancerIngress::getIp);
    boolean atItsAddress =
        Stream.concat(service.getSpec().getClusterIPs().stream(), balancers)
            .anyMatch(own -> own != null && addresses.contains(own));
    return service.getSpec().getPorts().stream()
        .filter(
            own -> Integer.valueOf(port).equals(atItsAddress ? own.getPort() : own.getNodePort()))
        .toList();
  }

  /** The destinations behind the Service's name, on this port. */
  static List<StoreRoute> behind(Service service, int port, List<EndpointSlice> slices) {
    // A headless Service translates nothing, whatever ports it declares.
    boolean headless = "None".equals(service.getSpec().getClusterIP());
    Optional<ServicePort> declared =
        service.getSpec().getPorts().stream().filter(own -> own.getPort() == port).findFirst();
    String namespace = service.getMetadata().getNamespace();
    IntOrString target =
        headless
            ? new IntOrString(port)
            : declared.map(ServicePort::getTargetPort).orElse(new IntOrString(port));

    List<StoreRoute> routes = new ArrayList<>(List.of(new ToPods(namespace, target)));
    for (EndpointSlice slice : slices) {
      int number = headless ? port : portIn(slice, declared).orElse(port);
      for (Endpoint backend : slice.getEndpoints()) {
        ObjectReference pod = backend.getTargetRef();
        boolean inNamespace = pod != null && namespace.equals(pod.getNamespace());
        if (inNamespace) {
          routes.add(new ToPods(namespace, new IntOrString(number)));
        }
        backend
            .getAddresses()
            .forEach(host -> routes.add(new ToAddress(new HostPort(host, number), inNamespace)));
      }
    }
    return routes;
  }

  private static Optional<Integer> portIn(EndpointSlice slice, Optional<ServicePort> declared) {
    Optional<String> name = declared.flatMap(port -> Text.given(port.getName()));
    return slice.getPorts().stream()
        .filter(port -> Text.given(port.getName()).equals(name))
        .findFirst()
        .map(EndpointPort::getPort);
  }
}
