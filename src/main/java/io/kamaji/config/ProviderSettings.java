package io.kamaji.config;

import java.util.Optional;
import java.util.Set;

/**
 * The checked flags of the Cluster API provider.
 *
 * @param alone whether this process runs no other controller
 * @param watched the only namespace whose control planes it reconciles, if there is one
 */
public record ProviderSettings(
    boolean alone,
    Set<Gate> gates,
    Set<String> dynamicKinds,
    String leaseNamespace,
    Optional<String> watched) {
  /** The webhook configuration of a provider that was installed apart from the chart. */
  public static final String OWN_WEBHOOKS = "kamaji-control-plane-provider";

  public enum Gate {
    SkipInfraClusterPatch,
    DynamicInfrastructureClusterPatch,
    ExternalClusterReference,
    ExternalClusterReferenceCrossNamespace
  }

  public boolean has(Gate gate) {
    return gates.contains(gate);
  }

  public boolean covers(String namespace) {
    return watched.orElse(namespace).equals(namespace);
  }
}
