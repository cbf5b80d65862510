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
 * The IP address, or the load balancer's DNS name, at which workers reach the API server.
 *
 * @param offered the IP addresses behind the host; empty for a name that does not resolve
 */
public record AdvertisedHost(String host, List<String> offered) {
  private static final String UNRESOLVED = "LoadBalancerNotResolved";
  private static final String OTHER_FAMILY = "AddressFamilyMismatch";
  private static final int MOST_ADDRESSES = 16;

  /**
   * A name that does not resolve. If the live pods still run the API server's own endpoint
   * reconciler, their advertised IP stands in for it: those pods empty the {@code kubernetes}
   * Service as they stop, and no other address is known to refill it.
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

  /** Behind a shared address, the agent on each node stands for the host. */
  public static Optional<AdvertisedHost> ofAgents(Tenant tenant, String host) {
    return Optional.of(new SharedAddress(tenant))
        .filter(SharedAddress::carriesNodes)
        .map(shared -> new AdvertisedHost(host, List.of(shared.agent().host())));
  }

  /** Why the {@code kubernetes} Service cannot be pointed at this host, if it cannot. */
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

  /** The endpoints for the {@code kubernetes} Service, which must be routable addresses. */
  public List<String> endpoints(Tenant tenant) {
    return suitable(tenant).stream()
        .filter(AdvertisedHost::isRoutable)
        .limit(MOST_ADDRESSES)
        .toList();
  }

  /**
   * The address that the API server advertises. Only its own endpoint reconciler needs an IP
   * address in place of a name. It then keeps the one in use if it can, because a change restarts
   * the pods.
   */
  public String forPods(Tenant tenant, Optional<String> inUse) {
    if (EndpointReconciler.of(tenant) != EndpointReconciler.API_SERVER) {
      return host;
    }
    List<String> suitable = suitable(tenant);
    if (Addresses.ip(host).isPresent() && !suitable.isEmpty()) {
      return host;
    }
    return inUse
        .filter(offered.isEmpty() ? AdvertisedHost::isRoutable : suitable::contains)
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

  public static boolean isRoutable(String address) {
    return Addresses.ip(address)
        .filter(ip -> !ip.isLoopback() && !ip.isLinkLocal() && !ip.isZero())
        .isPresent();
  }
}
