package io.kamaji.model.exposure;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fabric8.kubernetes.api.model.ServiceSpecBuilder;
import io.fabric8.kubernetes.api.model.ServiceStatus;
import io.kamaji.api.Labels;
import io.kamaji.api.tenant.ControlPlane.ServiceSettings;
import io.kamaji.api.tenant.ControlPlane.ServiceType;
import io.kamaji.api.tenant.NetworkProfile;
import io.kamaji.api.tenant.SleepStatus.Phase;
import io.kamaji.json.Json;
import io.kamaji.model.condition.Text;
import io.kamaji.model.operation.WatchExpiry;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.SetOnce;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.PreservedField;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** The Service in front of a tenant's API server. */
public final class ControlPlaneService {
  /** The name of the Service's port, and of a Gateway's listener, for konnectivity's agents. */
  static final String KONNECTIVITY_PORT = "konnectivity-server";

  public static final String API_PORT = "kube-apiserver";

  private static final String NO_CLUSTER_IP = "None";

  private ControlPlaneService() {}

  static boolean isHeadless(Service service) {
    return NO_CLUSTER_IP.equals(service.getSpec().getClusterIP());
  }

  /** What the Service's load balancer reports; empty until it has an address. */
  public static List<LoadBalancerIngress> balancers(Service service) {
    return Optional.ofNullable(service.getStatus())
        .map(ServiceStatus::getLoadBalancer)
        .map(LoadBalancerStatus::getIngress)
        .orElse(List.of());
  }

  /** Where the pods are reached: at the cluster IP if that leads to them, or else at their own. */
  public static List<String> ips(Service service, List<Pod> pods) {
    return isHeadless(service) || service.getSpec().getSelector().containsKey(Labels.WITHHELD)
        ? readyIps(pods)
        : List.of(service.getSpec().getClusterIP());
  }

  public static List<String> readyIps(List<Pod> pods) {
    return pods.stream()
        .filter(ControlPlaneService::isReady)
        .flatMap(pod -> Text.given(pod.getStatus().getPodIP()).stream())
        .toList();
  }

  public static Service of(Tenant tenant) {
    ServiceSettings settings = tenant.spec().controlPlane().service();
    NetworkProfile network = tenant.network();
    ServiceSpecBuilder spec =
        new ServiceSpecBuilder()
            .withType(Json.tree(settings.serviceType()).asText())
            .withSelector(HostObjects.selector(tenant))
            .withPorts(ports(tenant, settings));
    if (withholdsPods(tenant)) {
      spec.addToSelector(Labels.WITHHELD, "until-configured");
    }
    if (tenant.networks().serviceCidrs().stream().anyMatch(Addresses::isIpv6)
        && !tenant.adoption().keepsKamajisDefaults()) {
      spec.withIpFamilyPolicy("PreferDualStack");
    }
    if (settings.serviceType() == ServiceType.LOAD_BALANCER) {
      spec.withLoadBalancerClass(network.loadBalancerClass())
          .withLoadBalancerIP(settings.loadBalancerIP())
          .withLoadBalancerSourceRanges(network.loadBalancerSourceRanges())
          .withAllocateLoadBalancerNodePorts(
              requireNonNullElse(settings.allocateLoadBalancerNodePorts(), true));
    } else if (settings.omitsClusterIp()) {
      spec.withClusterIP(NO_CLUSTER_IP);
    } else if (network.allowAddressAsExternalIP()) {
      spec.withExternalIPs(Text.given(network.address()).stream().toList());
    }
    return new ServiceBuilder()
        .withMetadata(
            HostObjects.metadata(
                    tenant, tenant.name(), HostObjects.SERVICE, settings.additionalMetadata())
                .build())
        .withSpec(spec.build())
        .build();
  }

  /** Keeps the {@code loadBalancerIP} that older Kamaji releases set, or the address may move. */
  public static List<PreservedField> preservedFields(Tenant tenant) {
    ServiceSettings settings = tenant.spec().controlPlane().service();
    return tenant.adoption().time().isPresent()
            && settings.serviceType() == ServiceType.LOAD_BALANCER
            && settings.loadBalancerIP() == null
        ? List.of(SetOnce.of("loadBalancerIP"))
        : List.of();
  }

  /** Whether a Service would send new connections to the pod. */
  public static boolean isReady(Pod pod) {
    return !pod.isMarkedForDeletion()
        && pod.getStatus().getConditions().stream()
            .anyMatch(found -> "Ready".equals(found.getType()) && "True".equals(found.getStatus()));
  }

  /**
   * A tenant that was born asleep refuses its administrator until the operator has configured it.
   * Until then only the wakers, who hold their clients, may be behind the Service. The pod that
   * expires watches must be behind it at all times.
   */
  private static boolean withholdsPods(Tenant tenant) {
    return !tenant.resource().wasConfigured()
        && (tenant.sleep().isIn(Phase.Asleep) || tenant.sleep().isIn(Phase.Waking))
        && !new WatchExpiry(tenant.resource()).isPending();
  }

  private static List<ServicePort> ports(Tenant tenant, ServiceSettings settings) {
    // Zero releases a node port that was allocated earlier; null lets the API server choose.
    Integer nodePort =
        Boolean.FALSE.equals(settings.allocateLoadBalancerNodePorts()) ? Integer.valueOf(0) : null;
    BiFunction<String, Integer, ServicePort> ours =
        (name, port) ->
            new ServicePortBuilder()
                .withName(name)
                .withProtocol("TCP")
                .withPort(port)
                .withNewTargetPort(port)
                .withNodePort(settings.serviceType() == ServiceType.NODE_PORT ? port : nodePort)
                .build();
    List<ServicePort> ports = new ArrayList<>(List.of(ours.apply(API_PORT, tenant.port())));
    tenant
        .konnectivity()
        .ifPresent(addon -> ports.add(ours.apply(KONNECTIVITY_PORT, addon.server().port())));
    if (tenant.hasSharedAddress()) {
      // Every tenant has the same number here, so it cannot also be the node port.
      ports.add(
          ours.apply(SharedAddress.TUNNEL, SharedAddress.TUNNEL_PORT)
              .edit()
              .withNodePort(nodePort)
              .build());
    }
    for (var port : settings.additionalPorts()) {
      ports.add(
          new ServicePortBuilder()
              .withName(port.name())
              .withProtocol(port.protocol().name())
              .withAppProtocol(port.appProtocol())
              .withPort(port.port())
              .withTargetPort(port.targetPort())
              .withNodePort(nodePort)
              .build());
    }
    return ports;
  }
}
