package io.kamaji.model.validation;

import io.kamaji.api.tenant.ControlPlane.ServiceSettings;
import io.kamaji.api.tenant.ControlPlane.ServiceType;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.exposure.AdvertisedIp;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.exposure.SharedAddress;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.workload.KonnectivityServer;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** The rules for the addresses, ports and hostnames at which a tenant is reached. */
final class ExposureRules {
  private static final String NETWORK = "spec.networkProfile.";

  private ExposureRules() {}

  static void check(Tenant tenant) {
    checkAddress(tenant);
    checkHeadless(tenant);
    checkBalancer(tenant);
    checkPorts(tenant);
    Endpoint.hostname(tenant);
  }

  static Optional<String> warning(Tenant tenant) {
    return tenant.spec().controlPlane().service().omitsClusterIp()
            && tenant.network().allowAddressAsExternalIP()
        ? Optional.of(
            NETWORK + "allowAddressAsExternalIP: is ignored, as a headless Service has no proxy")
        : Optional.empty();
  }

  /** The CRD has these rules too, but cannot see a type of Service that a class has given. */
  private static void checkBalancer(Tenant tenant) {
    ServiceSettings service = tenant.spec().controlPlane().service();
    if (tenant.resource().binding().isEmpty()
        || service.serviceType() == ServiceType.LOAD_BALANCER) {
      return;
    }
    if (service.loadBalancerIP() != null
        || service.allocateLoadBalancerNodePorts() != null
        || tenant.network().loadBalancerClass() != null
        || !tenant.network().loadBalancerSourceRanges().isEmpty()) {
      throw new InvalidField(
          "spec.controlPlane.service.serviceType",
          "must be LoadBalancer, since the spec has settings for a load balancer");
    }
  }

  private static void checkHeadless(Tenant tenant) {
    ServiceSettings service = tenant.spec().controlPlane().service();
    if (!service.omitsClusterIp()) {
      return;
    }
    if (service.serviceType() != ServiceType.CLUSTER_IP) {
      throw new InvalidField("spec.controlPlane.service.headless", "needs serviceType ClusterIP");
    }
    if (Text.given(tenant.network().address()).isEmpty()) {
      throw new InvalidField(
          NETWORK + "address",
          "is needed with a headless Service; give the IP address at which clients reach the pods");
    }
  }

  private static void checkAddress(Tenant tenant) {
    Optional<String> address = Text.given(tenant.network().address());
    if (address.isPresent() && Addresses.ip(address.get()).isEmpty()) {
      throw new InvalidField(
          NETWORK + "address",
          "\"" + address.get() + "\" is not an IP address; DNS names go in certSANs");
    }
    if (address.isEmpty()
        && tenant.spec().controlPlane().service().serviceType() == ServiceType.NODE_PORT) {
      throw new InvalidField(
          NETWORK + "address",
          "is needed with serviceType NodePort; give the IP address of a node");
    }
    Optional<String> advertised = Text.given(tenant.network().advertiseAddress());
    Optional<String> effective = advertised.or(() -> address);
    if (effective.isPresent() && !AdvertisedIp.suits(tenant, effective.get())) {
      throw new InvalidField(
          NETWORK + (advertised.isPresent() ? "advertiseAddress" : "address"),
          AdvertisedIp.mismatch(tenant));
    }
  }

  private static void checkPorts(Tenant tenant) {
    Set<Integer> taken =
        new HashSet<>(Set.of(Component.SCHEDULER_PORT, Component.CONTROLLER_MANAGER_PORT));
    if (tenant.konnectivity().isPresent()) {
      taken.addAll(Set.of(KonnectivityServer.ADMIN_PORT, KonnectivityServer.HEALTH_PORT));
    }
    if (tenant.hasSharedAddress()) {
      taken.add(SharedAddress.TUNNEL_PORT);
    }
    take(NETWORK + "port", tenant.port(), taken);
    if (tenant.konnectivity().isPresent()) {
      int port = tenant.konnectivity().get().server().port();
      take("spec.addons.konnectivity.server.port", port, taken);
    }
  }

  private static void take(String path, int port, Set<Integer> taken) {
    if (port < 1 || port > 65535) {
      throw new InvalidField(path, "must be from 1 to 65535");
    }
    if (!taken.add(port)) {
      throw new InvalidField(path, port + " is taken by another container of the pod");
    }
  }
}
