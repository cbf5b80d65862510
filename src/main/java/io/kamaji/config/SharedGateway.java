package io.kamaji.config;

import java.util.Map;
import java.util.Optional;

/**
 * The Gateway at which the operator gives tenants their names, as its administrator has set it.
 *
 * @param port the one that clients dial, which a load balancer may map to the listener's
 * @param labels those of each route, by which external-dns may select
 */
public record SharedGateway(
    String domain,
    String namespace,
    String name,
    Optional<String> listener,
    int port,
    Map<String, String> labels,
    Map<String, String> annotations) {
  /** Neither name can hold a dot, so no two tenants get the same host or one below another's. */
  public String hostOf(String tenantNamespace, String tenant) {
    return tenant + "." + tenantNamespace + "." + domain;
  }

  /** Whether the host is among those that {@link #hostOf} keeps for another namespace. */
  public boolean reserves(String host, String askingNamespace) {
    return host.endsWith("." + domain)
        && !("." + host).endsWith("." + askingNamespace + "." + domain);
  }
}
