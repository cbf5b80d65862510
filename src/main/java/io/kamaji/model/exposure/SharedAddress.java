package io.kamaji.model.exposure;

import inet.ipaddr.IPAddress;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.SharedAddressSettings;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.HostPort;
import java.util.Optional;

/**
 * The names and addresses of a tenant whose clients all come through one port of a Gateway or an
 * Ingress. Pods send no name to route by, so an agent on each node wraps their connections in TLS
 * under the tunnel's name, and a container beside the API server unwraps them.
 */
public record SharedAddress(Tenant tenant) {
  public static final String TUNNEL = "tunnel";
  public static final int TUNNEL_PORT = 8135;

  /** Reserved, so that no network has it, and yet accepted in an EndpointSlice. */
  private static final String AGENT_IPV4 = "240.0.0.10";

  private static final String AGENT_IPV6 = "fd6b:616d:616a::10";

  /** The one that NetworkPolicies inside a cluster usually allow for its API server. */
  private static final int AGENT_PORT = 6443;

  /** Where people, kubelets and the agents dial. */
  public HostPort entry() {
    return Endpoint.hostname(tenant).orElseThrow();
  }

  public String konnectivityHost() {
    return "konnectivity." + entry().host();
  }

  /** Only a server name: the agents dial {@link #entry}, so it need not be in DNS. */
  public String tunnelHost() {
    return TUNNEL + "." + entry().host();
  }

  /** Where the agent listens, which is the same on every node. */
  public HostPort agent() {
    boolean ipv6 = Addresses.isIpv6(tenant.networks().serviceCidrs().get(0));
    String address =
        settings()
            .flatMap(given -> Text.given(given.agentAddress()))
            .orElse(ipv6 ? AGENT_IPV6 : AGENT_IPV4);
    return new HostPort(
        Addresses.ip(address).map(IPAddress::toCanonicalString).orElse(address),
        settings().map(SharedAddressSettings::agentPort).orElse(AGENT_PORT));
  }

  public String agentImage() {
    return settings()
        .flatMap(given -> Text.given(given.agentImage()))
        .orElse(tenant.shared().image());
  }

  /**
   * Whether a tenant that has served at another address is only now being given this one. Its Nodes
   * then stay on the earlier address until their agents show that they reach this one.
   */
  public static boolean beginsChange(TenantControlPlane resource) {
    return resource.getSpec() != null
        && resource.getSpec().controlPlane().sharedAddress() != null
        && resource.wasConfigured()
        && Feature.SharedAddressReady.of(resource).isEmpty()
        && Annotations.on(resource, Annotations.SHARED_ADDRESS).isEmpty();
  }

  public boolean awaitsAgents() {
    return tenant.hasSharedAddress()
        && Annotations.isTrue(tenant.resource(), Annotations.AWAITING_AGENTS);
  }

  /** Whether pods, kube-proxy and konnectivity's agents are sent through this address. */
  public boolean carriesNodes() {
    return tenant.hasSharedAddress() && !awaitsAgents();
  }

  /** Why the operator's name for the tenant may not be used, if its workers know another. */
  public Optional<Verdict> objectionToMove() {
    return Annotations.on(tenant.resource(), Annotations.SHARED_ADDRESS)
        .filter(known -> tenant.usesOperatorsGateway() && !known.equals(entry().toString()))
        .map(
            known ->
                Verdict.no(
                    "SharedAddressChanged",
                    "The tenant's workers dial %s, and would be cut off by a move to %s. Set the chart's sharedAddress back; or, to move, set the annotation %s to the new address, and then join the workers again."
                        .formatted(known, entry(), Annotations.SHARED_ADDRESS)));
  }

  private Optional<SharedAddressSettings> settings() {
    return Optional.ofNullable(tenant.spec().controlPlane().sharedAddress());
  }
}
