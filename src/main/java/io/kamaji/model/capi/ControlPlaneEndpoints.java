package io.kamaji.model.capi;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.kamaji.api.Annotations;
import io.kamaji.api.capi.Cluster;
import io.kamaji.api.capi.ControlPlaneNetwork;
import io.kamaji.api.capi.ControlPlaneSpec;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.gateway.Gateway;
import io.kamaji.api.gateway.ParentReference;
import io.kamaji.api.tenant.AdditionalMetadata;
import io.kamaji.api.tenant.ControlPlane;
import io.kamaji.api.tenant.ResourcesStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.value.HostPort;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where a control plane is reached: at its own endpoint, and at any that users put in front. */
public record ControlPlaneEndpoints(
    KamajiControlPlane controlPlane, Cluster cluster, Optional<TenantControlPlane> tenant) {
  private static final int HTTPS = 443;
  private static final int API_SERVER = 6443;

  /** The endpoint that follows from the spec and the Service, once it is known. */
  public Optional<HostPort> own() {
    // Only the tenant's operator knows the name that it has given the tenant.
    if (hasOnlySharedAddress()) {
      return hostname().or(this::assigned);
    }
    Optional<String> host =
        Text.given(network().advertiseAddress())
            .or(() -> Text.given(network().serviceAddress()))
            .or(() -> assigned().map(HostPort::host));
    return hostname().or(() -> host.map(found -> new HostPort(found, port())));
  }

  /** The endpoint that a user put in the spec, as opposed to one that the operator filled in. */
  public Optional<HostPort> given() {
    String filled = Annotations.on(controlPlane, Annotations.FILLED_ENDPOINT).orElse("");
    return written().filter(found -> !found.toString().equals(filled));
  }

  public Optional<HostPort> written() {
    return Optional.ofNullable(spec().controlPlaneEndpoint())
        .flatMap(endpoint -> endpoint.orPort(port()));
  }

  /** Whether the Service has its address. */
  public Verdict addressVerdict() {
    TenantControlPlane found = tenant.orElseThrow();
    if (assigned().isEmpty()) {
      return TenantProgress.waitOf(found, "WaitingForAddress");
    }
    List<String> balancers =
        Optional.ofNullable(found.statusOrEmpty().kubernetesResources())
            .map(ResourcesStatus::service)
            .map(ResourcesStatus.ServiceSummary::loadBalancer)
            .map(LoadBalancerStatus::getIngress)
            .orElse(List.of())
            .stream()
            .flatMap(entry -> Text.given(entry.getIp()).stream())
            .toList();
    String wanted = Text.given(network().serviceAddress()).orElse(null);
    if (wanted == null
        || balancers.isEmpty()
        || balancers.stream().map(Addresses::ip).anyMatch(Addresses.ip(wanted)::equals)) {
      return Step.succeeded("The Service's address is " + assigned().orElseThrow() + ".");
    }
    return Verdict.yes(
        "AddressMismatch",
        "spec.network.serviceAddress is %s, but the load balancer has %s. That works only if the one leads to the other."
            .formatted(wanted, String.join(" and ", balancers)));
  }

  public Verdict endpointVerdict() {
    String own = "The control plane's own endpoint is " + own().orElseThrow() + ".";
    return Step.succeeded(
        frontEndpoints().isEmpty()
            ? own
            : own
                + " Clients are sent to "
                + frontEndpoints().stream()
                    .map(HostPort::toString)
                    .collect(Collectors.joining(" and "))
                + ", which must lead to it.");
  }

  ControlPlaneSpec spec() {
    return controlPlane.getSpec();
  }

  List<String> certificateNames() {
    given().ifPresent(endpoint -> requireHost("spec.controlPlaneEndpoint.host", endpoint.host()));
    clustersEndpoint()
        .ifPresent(
            endpoint ->
                requireHost("the Cluster's spec.controlPlaneEndpoint.host", endpoint.host()));
    return Stream.concat(
            network().certSANs().stream(),
            Stream.concat(hostname().stream(), frontEndpoints().stream()).map(HostPort::host))
        .distinct()
        .toList();
  }

  /**
   * The address to advertise. Joining nodes use the one in cluster-info, so a user's own endpoint
   * is advertised if it is an IP address on the API server's port.
   */
  Optional<String> advertised() {
    Optional<String> explicit = Text.given(network().advertiseAddress());
    if (explicit.isPresent()) {
      return explicit;
    }
    return given()
        .filter(frontEndpoints()::contains)
        .filter(front -> hostname().isEmpty() && front.port() == port())
        .map(HostPort::host)
        .filter(host -> Addresses.ip(host).isPresent());
  }

  /**
   * The Service's {@code loadBalancerIP}. By default it is left out if an annotation already names
   * the address, because some load balancers refuse to be given both.
   */
  Optional<String> requested(boolean adoptedService) {
    String address = Text.given(network().serviceAddress()).orElse(null);
    if (address == null || network().serviceType() != ControlPlane.ServiceType.LOAD_BALANCER) {
      return Optional.empty();
    }
    boolean byDefault = !adoptedService && !isAnnotated(address);
    return requireNonNullElse(network().requestServiceAddress(), byDefault)
        ? Optional.of(address)
        : Optional.empty();
  }

  Optional<ControlPlane.IngressSettings> ingress() {
    ControlPlaneNetwork.Ingress ingress = network().ingress();
    if (ingress == null) {
      return Optional.empty();
    }
    var metadata = new AdditionalMetadata(ingress.extraLabels(), ingress.extraAnnotations());
    String host = hostname().orElseThrow().toString();
    return Optional.of(new ControlPlane.IngressSettings(metadata, ingress.className(), host));
  }

  Optional<ControlPlane.GatewaySettings> gateway() {
    ControlPlaneNetwork.Gateway gateway = network().gateway();
    if (gateway == null) {
      return Optional.empty();
    }
    var metadata = new AdditionalMetadata(gateway.extraLabels(), gateway.extraAnnotations());
    ParentReference parent =
        new ParentReference(
            HasMetadata.getGroup(Gateway.class),
            HasMetadata.getKind(Gateway.class),
            gateway.namespace(),
            gateway.name(),
            gateway.sectionName(),
            gateway.port());
    HostPort address = hostname().orElseThrow();
    return Optional.of(
        new ControlPlane.GatewaySettings(
            metadata, List.of(parent), address.host(), address.port()));
  }

  /** Whether this spec or the tenant's class leaves it no address but the shared one. */
  private boolean hasOnlySharedAddress() {
    ControlPlane.ServiceType internal = ControlPlane.ServiceType.CLUSTER_IP;
    return (network().sharedAddress() != null && network().serviceType() == internal)
        || tenant
            .filter(found -> found.binding().isPresent())
            .map(found -> found.getSpec().controlPlane())
            .filter(
                plane -> plane.sharedAddress() != null && plane.service().serviceType() == internal)
            .isPresent();
  }

  private List<HostPort> frontEndpoints() {
    return Stream.concat(given().stream(), clustersEndpoint().stream())
        .filter(front -> !own().equals(Optional.of(front)))
        .distinct()
        .toList();
  }

  private Optional<HostPort> clustersEndpoint() {
    return cluster.endpoint().flatMap(endpoint -> endpoint.orPort(port()));
  }

  private Optional<HostPort> assigned() {
    return tenant
        .flatMap(found -> Text.given(found.statusOrEmpty().controlPlaneEndpoint()))
        .flatMap(HostPort::parse);
  }

  private Optional<HostPort> hostname() {
    ControlPlaneNetwork.Ingress ingress = network().ingress();
    ControlPlaneNetwork.Gateway gateway = network().gateway();
    if (ingress != null && gateway != null) {
      throw new InvalidField("spec.network", "set either ingress or gateway, not both");
    }
    if (ingress != null) {
      return Optional.of(
          Endpoint.hostname("spec.network.ingress.hostname", ingress.hostname(), HTTPS));
    }
    if (gateway == null) {
      return Optional.empty();
    }
    int port = requireNonNullElse(gateway.port(), HTTPS);
    return Optional.of(
        Endpoint.hostname("spec.network.gateway.hostname", gateway.hostname(), port));
  }

  private int port() {
    return cluster
        .network()
        .map(Cluster.Network::apiServerPort)
        .or(() -> tenant.map(TenantControlPlane::getSpec).map(spec -> spec.networkProfile().port()))
        .orElse(API_SERVER);
  }

  private boolean isAnnotated(String address) {
    return network().serviceAnnotations().values().stream()
        .flatMap(value -> Arrays.stream(value.split("[^0-9A-Fa-f.:]+", -1)))
        .anyMatch(address::equalsIgnoreCase);
  }

  private ControlPlaneNetwork network() {
    return spec().network();
  }

  private static void requireHost(String path, String host) {
    if (Addresses.ip(host).isEmpty() && !Text.isDnsName(host.toLowerCase(Locale.ROOT))) {
      throw new InvalidField(path, "\"" + host + "\" is not an IP address or a DNS name");
    }
  }
}
