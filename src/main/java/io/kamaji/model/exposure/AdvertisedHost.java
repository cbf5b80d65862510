package io.kamaji.model.exposure;

import inet.ipaddr.IPAddress;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.model.tenant.Tenant;
import java.util.List;
import java.util.Optional;

/**
 * The IP address or load balancer's name at which workers reach the API server.
 *
 * @param offered the IP addresses that it stands for; none for a name that does not resolve
 */
public record AdvertisedHost(String host, List<String> offered) {
  private static final String UNRESOLVED = "LoadBalancerNotResolved";
  private static final String OTHER_FAMILY = "AddressFamilyMismatch";
  private static final int MOST_ADDRESSES = 16;

  /**
   * A name that does not resolve, with the IP address that pods with a reconciler of their own have
   * for it. They empty the {@code kubernetes} Service as they stop, and only this can refill it.
   */
  public static AdvertisedHost unresolved(String name, Optional<Deployment> live) {
    return new AdvertisedHost(
        name,
        live
            .filter(deployment -> !EndpointReconciler.isOperatorIn(deployment))
            .flatMap(AdvertisedIp::in)
            .filter(AdvertisedHost::isRoutable)
            .stream()
            .toList());
  }

  /** Why pods in the tenant cannot be led to the API server, if they cannot. */
  public Optional<Verdict> objection(Tenant tenant) {
    if (EndpointReconciler.of(tenant) == EndpointReconciler.USER || !suitable(tenant).isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        offered.isEmpty()
            ? Verdict.no(
                UNRESOLVED,
                "The load balancer reports only the hostname "
                    + host
                    + ", which does not resolve yet. If it never will from here, set"
                    + " spec.networkProfile.advertiseAddress.")
            : Verdict.no(
                OTHER_FAMILY,
                "The API server's address "
                    + AdvertisedIp.mismatch(tenant)
                    + ". Set spec.networkProfile.advertiseAddress to one that is."));
  }

  public static boolean isObjectionIn(List<Condition> conditions) {
    return Conditions.find(conditions, Stage.EndpointReady.name())
        .map(Condition::getReason)
        .filter(List.of(UNRESOLVED, OTHER_FAMILY)::contains)
        .isPresent();
  }

  /** Where the {@code kubernetes} Service is to lead. Kubernetes refuses other addresses there. */
  public List<String> endpoints(Tenant tenant) {
    return suitable(tenant).stream()
        .filter(AdvertisedHost::isRoutable)
        .limit(MOST_ADDRESSES)
        .toList();
  }

  /**
   * What the pods are told. Only the API server's own reconciler needs an IP address for a name; it
   * stays with the one in use while it can, since a change replaces the pods.
   */
  public String forPods(Tenant tenant, Optional<String> inUse) {
    if (EndpointReconciler.of(tenant) != EndpointReconciler.API_SERVER) {
      return host;
    }
    List<String> suitable = suitable(tenant);
    return Optional.of(host)
        .filter(given -> Addresses.ip(given).isPresent() && !suitable.isEmpty())
        .or(() -> inUse.filter(offered.isEmpty() ? AdvertisedHost::isRoutable : suitable::contains))
        .or(() -> suitable.stream().findFirst())
        .orElseThrow(() -> new Blocked(objection(tenant).orElseThrow()));
  }

  private List<String> suitable(Tenant tenant) {
    return offered.stream()
        .flatMap(address -> Addresses.ip(address).stream())
        .map(IPAddress::toCanonicalString)
        .filter(address -> AdvertisedIp.suits(tenant, address))
        .distinct()
        .sorted()
        .toList();
  }

  private static boolean isRoutable(String address) {
    return Addresses.ip(address)
        .filter(ip -> !ip.isLoopback() && !ip.isLinkLocal() && !ip.isZero())
        .isPresent();
  }
}
