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
    return hostname()
        .or(
            () ->
                Text.given(network().advertiseAddress())
                    .or(() -> Text.given(network().serviceAddress()))
                    .or(() -> assigned().map(HostPort::host))
                    .map(host -> new HostPort(host, port())));
  }

  /** The endpoint in the spec, unless it is the one that we filled in. */
  public Optional<HostPort> given() {
    return written()
        .filter(
            found ->
                !Annotations.on(controlPlane, Annotations.FILLED_ENDPOINT)
                    .equals(Optional.of(found.toString())));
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
    return Text.given(network().serviceAddress())
        .filter(
            wanted ->
                !balancers.isEmpty()
                    && balancers.stream()
                        .noneMatch(ip -> Addresses.ip(ip).equals(Addresses.ip(wanted))))
        .map(
            wanted ->
                Verdict.yes(
                    "AddressMismatch",
                    "spec.network.serviceAddress is %s, but the load balancer has %s. That works only if the one leads to the other."
                        .formatted(wanted, String.join(" and ", balancers))))
        .orElseGet(
            () -> Step.succeeded("The Service's address is " + assigned().orElseThrow() + "."));
  }

  public Verdict endpointVerdict() {
    String own = "The control plane's own endpoint is " + own().orElseThrow() + ".";
    return Step.succeeded(
        fronts().isEmpty()
            ? own
            : own
                + " Clients are sent to "
                + fronts().stream().map(HostPort::toString).collect(Collectors.joining(" and "))
                + ", which must lead to it.");
  }

  ControlPlaneSpec spec() {
    return controlPlane.getSpec();
  }

  List<String> certificateNames() {
    given().ifPresent(endpoint -> requireHost("spec.controlPlaneEndpoint.host", endpoint.host()));
    clusters()
        .ifPresent(
            endpoint ->
                requireHost("the Cluster's spec.controlPlaneEndpoint.host", endpoint.host()));
    return Stream.concat(
            network().certSANs().stream(),
            Stream.concat(hostname().stream(), fronts().stream()).map(HostPort::host))
        .distinct()
        .toList();
  }

  /** Joining nodes follow cluster-info, so a front address that can stand there is put there. */
  Optional<String> advertised() {
    return Text.given(network().advertiseAddress())
        .or(
            () ->
                given()
                    .filter(fronts()::contains)
                    .filter(
                        front ->
                            hostname().isEmpty()
                                && front.port() == port()
                                && Addresses.ip(front.host()).isPresent())
                    .map(HostPort::host));
  }

  /** The address to ask the load balancer for. Some refuse to be told in two ways. */
  Optional<String> requested(boolean adoptedService) {
    return Text.given(network().serviceAddress())
        .filter(unused -> network().serviceType() == ControlPlane.ServiceType.LOAD_BALANCER)
        .filter(
            address ->
                requireNonNullElse(
                    network().requestServiceAddress(), !adoptedService && !isAnnotated(address)));
  }

  Optional<ControlPlane.IngressSettings> ingress() {
    return Optional.ofNullable(network().ingress())
        .map(
            ingress ->
                new ControlPlane.IngressSettings(
                    new AdditionalMetadata(ingress.extraLabels(), ingress.extraAnnotations()),
                    ingress.className(),
                    hostname().orElseThrow().toString()));
  }

  Optional<ControlPlane.GatewaySettings> gateway() {
    return Optional.ofNullable(network().gateway())
        .map(
            gateway ->
                new ControlPlane.GatewaySettings(
                    new AdditionalMetadata(gateway.extraLabels(), gateway.extraAnnotations()),
                    List.of(
                        new ParentReference(
                            HasMetadata.getGroup(Gateway.class),
                            HasMetadata.getKind(Gateway.class),
                            gateway.namespace(),
                            gateway.name(),
                            gateway.sectionName(),
                            gateway.port())),
                    hostname().orElseThrow().host(),
                    hostname().orElseThrow().port()));
  }

  private List<HostPort> fronts() {
    return Stream.concat(given().stream(), clusters().stream())
        .filter(front -> !own().equals(Optional.of(front)))
        .distinct()
        .toList();
  }

  private Optional<HostPort> clusters() {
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
    return Optional.ofNullable(gateway)
        .map(
            found ->
                Endpoint.hostname(
                    "spec.network.gateway.hostname",
                    found.hostname(),
                    requireNonNullElse(found.port(), HTTPS)));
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
