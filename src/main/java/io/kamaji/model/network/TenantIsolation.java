package io.kamaji.model.network;

import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.Egress;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.Networks;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.VersionRule;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Whether a tenant has a NetworkPolicy, and whether that has egress rules. */
public record TenantIsolation(Tenant tenant) {
  private static final String EGRESS = "spec.networkPolicy.egress";
  private static final String WORD = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
  private static final Pattern LABEL =
      Pattern.compile("([-a-z0-9.]{1,253}/)?" + WORD + "=(" + WORD + ")?");

  public boolean hasPolicy() {
    return section()
        .map(TenantSpec.Isolation::enabled)
        .orElseGet(
            () ->
                !tenant.adoption().keepsKamajisDefaults() || egressRequested().orElse(hadEgress()));
  }

  /**
   * Whether the policy has egress rules. They are the default only for a new tenant, because they
   * could cut an existing one off from its workers or its OIDC issuer.
   *
   * @param live the current policy, which still tells if a replaced manifest has lost the
   *     annotation
   * @param inUse whether the tenant has a Deployment, or data in its store
   */
  public boolean hasEgressRules(Optional<NetworkPolicy> live, boolean inUse) {
    boolean isNew =
        !inUse
            && tenant.adoption().time().isEmpty()
            && VersionRule.highestStarted(tenant.resource(), List.of()).isEmpty();
    boolean inForce = live.filter(EgressRules::areIn).isPresent();
    return hasPolicy() && egressRequested().orElse(isNew || inForce || hadEgress());
  }

  public boolean declinesEgressRules() {
    return isOff() || !egressRequested().orElse(true);
  }

  public void check() {
    if (!managementPods().stream().allMatch(ManagementRanges::isCidr)) {
      throw new InvalidField(
          "spec.networkPolicy.managementPodCidrs", "write an IPv4 range without ::ffff:");
    }
    if (isOff() && egress().map(Egress::enabled).orElse(false)) {
      throw new InvalidField(
          EGRESS + ".enabled", "cannot be true while networkPolicy.enabled is false");
    }
    for (int index = 0; index < peers().size(); index++) {
      check(EGRESS + ".peers[" + index + "]", peers().get(index));
    }
  }

  List<Egress.Peer> peers() {
    return egress().map(Egress::peers).orElse(List.of());
  }

  List<String> managementPods() {
    return section().map(Networks::managementPods).orElse(List.of());
  }

  private static void check(String path, Egress.Peer peer) {
    Optional<String> cidr = Text.given(peer.cidr());
    Optional<String> namespace = Text.given(peer.namespace());
    if (cidr.isPresent() && namespace.isPresent()) {
      throw new InvalidField(path, "has both cidr and namespace; give each an entry of its own");
    }
    if (cidr.isPresent() && !ManagementRanges.isCidr(cidr.get())) {
      throw new InvalidField(path + ".cidr", "\"" + cidr.get() + "\" is not a CIDR");
    }
    if (namespace.filter(name -> !Text.isDnsName(name) || name.contains(".")).isPresent()) {
      throw new InvalidField(path + ".namespace", "is not the name of a namespace");
    }
    if (namespace.isEmpty() && !peer.podLabels().isEmpty()) {
      throw new InvalidField(path + ".podLabels", "needs a namespace");
    }
    for (Map.Entry<String, String> label : peer.podLabels().entrySet()) {
      if (!LABEL.matcher(label.getKey() + "=" + label.getValue()).matches()) {
        throw new InvalidField(
            path + ".podLabels", "\"" + label.getKey() + "\" is not a valid label");
      }
    }
    if (peer.ports().stream().anyMatch(port -> port < 1 || port > 65535)) {
      throw new InvalidField(path + ".ports", "must be from 1 to 65535");
    }
    if (cidr.isEmpty() && namespace.isEmpty() && peer.ports().isEmpty()) {
      throw new InvalidField(path, "needs a cidr, a namespace or ports");
    }
  }

  private Optional<Boolean> egressRequested() {
    return egress()
        .map(Egress::enabled)
        .or(() -> peers().isEmpty() ? Optional.empty() : Optional.of(true));
  }

  private boolean hadEgress() {
    return Annotations.isTrue(tenant.resource(), Egress.ANNOTATION);
  }

  private boolean isOff() {
    return !section().map(TenantSpec.Isolation::enabled).orElse(true);
  }

  private Optional<Egress> egress() {
    return section().map(TenantSpec.Isolation::egress);
  }

  private Optional<TenantSpec.Isolation> section() {
    return Optional.ofNullable(tenant.spec().networkPolicy());
  }
}
