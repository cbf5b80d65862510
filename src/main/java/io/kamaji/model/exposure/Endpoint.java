package io.kamaji.model.exposure;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.Service;
import io.kamaji.api.tenant.ControlPlane;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.HostPort;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the API server is reached.
 *
 * @param address where the Service is
 * @param advertised where workers reach the Service
 * @param published what kubeconfigs, {@code cluster-info} and kube-proxy use
 */
public record Endpoint(HostPort address, HostPort advertised, HostPort published) {
  public static Endpoint of(Tenant tenant, Service service) {
    String address =
        Text.given(tenant.network().address()).orElseGet(() -> assigned(tenant, service));
    HostPort advertised =
        new HostPort(
            Text.given(tenant.network().advertiseAddress()).orElse(address), tenant.port());
    return new Endpoint(
        new HostPort(address, tenant.port()), advertised, hostname(tenant).orElse(advertised));
  }

  /** What status reports. Behind a shared address, a cluster IP is of no use to anyone. */
  public HostPort reported(Tenant tenant) {
    return tenant.hasSharedAddress()
            && tenant.spec().controlPlane().service().serviceType()
                == ControlPlane.ServiceType.CLUSTER_IP
        ? published
        : address;
  }

  /** The same with the address that kube-proxy and konnectivity's agents are to dial. */
  public Endpoint forAddons(Tenant tenant) {
    return tenant.usesOperatorsGateway() && new SharedAddress(tenant).awaitsAgents()
        ? new Endpoint(address, advertised, advertised)
        : this;
  }

  /** The public name of the Ingress or the Gateway route, if there is one. */
  public static Optional<HostPort> hostname(Tenant tenant) {
    ControlPlane.IngressSettings ingress = tenant.spec().controlPlane().ingress();
    if (ingress != null) {
      return Optional.of(
          hostname("spec.controlPlane.ingress.hostname", ingress.hostname(), tenant.port()));
    }
    ControlPlane.GatewaySettings gateway = tenant.gateway().orElse(null);
    if (gateway == null) {
      return Optional.empty();
    }
    int port = requireNonNullElse(gateway.port(), tenant.port());
    return Optional.of(hostname("spec.controlPlane.gateway.hostname", gateway.hostname(), port));
  }

  public static HostPort hostname(String path, @Nullable String typed, int defaultPort) {
    String text =
        Text.given(typed)
            .orElseThrow(
                () -> new InvalidField(path, "is needed; give the DNS name that clients will dial"))
            .toLowerCase(Locale.ROOT);
    HostPort found =
        HostPort.parse(text.contains(":") ? text : text + ":" + defaultPort).orElse(null);
    if (found == null || !Text.isDnsName(found.host()) || Addresses.ip(found.host()).isPresent()) {
      throw new InvalidField(
          path,
          "\"" + text + "\" is not a DNS name that a client can dial, such as api.example.com");
    }
    return found;
  }

  /** The names in the API server's certificate beyond those that kubeadm adds by itself. */
  public List<String> extraNames(Tenant tenant) {
    String service = tenant.serviceAddress().host();
    return Stream.concat(
            Stream.of(
                "127.0.0.1",
                "localhost",
                tenant.name(),
                service,
                service + ".cluster.local",
                address.host(),
                advertised.host()),
            userNames(tenant).stream())
        .distinct()
        .toList();
  }

  public List<String> certificateNames(Tenant tenant) {
    return Stream.of(
            extraNames(tenant).stream(),
            Stream.of(
                published.host(),
                "kubernetes",
                "kubernetes.default",
                "kubernetes.default.svc",
                "kubernetes.default.svc." + tenant.network().clusterDomain(),
                Addresses.firstHost(tenant.networks().serviceCidrs().get(0))),
            new ServerNames(tenant).all(),
            Routes.konnectivityHost(tenant).stream())
        .flatMap(names -> names)
        .distinct()
        .toList();
  }

  public static List<String> userNames(Tenant tenant) {
    return tenant.network().certSANs().stream()
        .map(name -> name.strip().toLowerCase(Locale.ROOT))
        .toList();
  }

  // Prefers an IP address of the family that the API server can advertise, then any IP address, and
  // only then a hostname.
  private static String assigned(Tenant tenant, Service service) {
    if (ControlPlaneService.isHeadless(service)) {
      throw new Blocked(
          "ServiceHeadless",
          "Service %s has no cluster IP. Set spec.networkProfile.address, or delete the Service so that it is made again."
              .formatted(service.getMetadata().getName()));
    }
    List<String> addresses = service.getSpec().getClusterIPs();
    List<LoadBalancerIngress> ingress = List.of();
    if ("LoadBalancer".equals(service.getSpec().getType())) {
      ingress = ControlPlaneService.balancers(service);
      addresses = ingress.stream().flatMap(entry -> Text.given(entry.getIp()).stream()).toList();
    }
    List<String> candidates = new ArrayList<>(addresses);
    candidates.removeIf(address -> !AdvertisedIp.suits(tenant, address));
    candidates.addAll(addresses);
    ingress.forEach(entry -> Text.given(entry.getHostname()).ifPresent(candidates::add));
    if (candidates.isEmpty()) {
      String message =
          "Service %s has no load balancer address yet. If this cluster has no load balancers,"
              + " choose another serviceType or set spec.networkProfile.address.";
      throw new Blocked(
          "WaitingForLoadBalancer", message.formatted(service.getMetadata().getName()));
    }
    return candidates.get(0);
  }
}
