package io.kamaji.model.validation;

import inet.ipaddr.IPAddress;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.ControlPlane;
import io.kamaji.api.tenant.SharedAddressSettings;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.config.SharedGateway;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.exposure.AdvertisedHost;
import io.kamaji.model.exposure.AdvertisedIp;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.exposure.EndpointReconciler;
import io.kamaji.model.exposure.Routes;
import io.kamaji.model.exposure.SharedAddress;
import io.kamaji.model.network.ManagementRanges;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.model.tenant.SleepState;
import io.kamaji.model.tenant.Tenant;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The rules for {@code spec.controlPlane.sharedAddress}, and for names in the shared domain. */
public final class SharedAddressRules {
  private static final String FIELD = "spec.controlPlane.sharedAddress";

  private SharedAddressRules() {}

  static void check(Tenant tenant) {
    if (!tenant.hasSharedAddress()) {
      return;
    }
    if (EndpointReconciler.of(tenant) != EndpointReconciler.OPERATOR) {
      throw new InvalidField(
          FIELD,
          "needs Kubernetes 1.28 or newer, and no "
              + EndpointReconciler.FLAG
              + ", since the operator must write the addresses of the Service kubernetes");
    }
    checkAgentAddress(tenant);
    if (Endpoint.hostname(tenant).isPresent()) {
      String longest = new SharedAddress(tenant).konnectivityHost();
      if (!Text.isDnsName(longest)) {
        throw new InvalidField(
            FIELD, "needs a shorter host name, so that " + longest + " is a DNS name");
      }
    }
  }

  /** Needs a tenant that was validated with the operator's defaults. */
  public static void requireHost(Tenant tenant) {
    if (tenant.hasSharedAddress() && Endpoint.hostname(tenant).isEmpty()) {
      throw new InvalidField(
          FIELD,
          "needs a gateway or an ingress with a host name, since the chart's sharedAddress.domain"
              + " is not set");
    }
  }

  /**
   * The chart's admission policy refuses the routes too, but that would come later. A host name
   * from before the domain was set does not keep the rest of the spec from being edited.
   */
  public static void refuseOthersHosts(Optional<TenantSpec> before, Tenant tenant) {
    SharedGateway gateway = tenant.shared().gateway().orElse(null);
    Optional<String> chosen = hostnameOf(tenant.spec().controlPlane());
    if (gateway == null || chosen.equals(before.flatMap(spec -> hostnameOf(spec.controlPlane())))) {
      return;
    }
    if (Routes.hosts(tenant).anyMatch(host -> gateway.reserves(host, tenant.namespace()))) {
      throw new InvalidField(
          "spec.controlPlane."
              + (tenant.gateway().isPresent() ? "gateway" : "ingress")
              + ".hostname",
          "in the domain %1$s, this namespace may only use names that end in .%2$s.%1$s"
              .formatted(gateway.domain(), tenant.namespace()));
    }
  }

  /** Refuses an edit that takes away the address which the tenant's Nodes use. */
  static void checkUpdate(TenantControlPlane old, Tenant tenant) {
    String generation = String.valueOf(old.getMetadata().getGeneration());
    if (old.getSpec() == null
        || !new SleepState(old).hasNodes()
        || Annotations.on(tenant.resource(), Annotations.ACCEPT_CUT_OFF)
            .equals(Optional.of(generation))) {
      return;
    }
    Optional<String> loss = lossOfAddress(old, tenant.spec().controlPlane());
    if (loss.isPresent()) {
      throw new InvalidField(
          FIELD,
          "%s. To do it anyway, set the annotation %s to \"%s\""
              .formatted(loss.get(), Annotations.ACCEPT_CUT_OFF, generation));
    }
  }

  private static Optional<String> lossOfAddress(TenantControlPlane old, ControlPlane now) {
    ControlPlane before = old.getSpec().controlPlane();
    SharedAddressSettings used =
        Annotations.isTrue(old, Annotations.AWAITING_AGENTS) ? null : before.sharedAddress();
    SharedAddressSettings wanted = now.sharedAddress();
    if (used == null) {
      boolean givesUp =
          before.service().serviceType() != now.service().serviceType()
              || !hostnameOf(before).equals(hostnameOf(now));
      return Optional.of(
              "the Nodes need their present address until they have changed to this one, so change"
                  + " the Service's type or the host name in a later edit")
          .filter(unused -> wanted != null && givesUp);
    }
    if (wanted == null) {
      return Optional.of("without it, the Nodes that use it are cut off");
    }
    return Optional.of(
            "with another agentAddress or agentPort, pods lose the API until their Node's agent is"
                + " replaced")
        .filter(
            unused ->
                !Objects.equals(used.agentAddress(), wanted.agentAddress())
                    || !Objects.equals(used.agentPort(), wanted.agentPort()));
  }

  private static Optional<String> hostnameOf(ControlPlane plane) {
    return Optional.ofNullable(plane.gateway())
        .map(ControlPlane.GatewaySettings::hostname)
        .or(() -> Optional.ofNullable(plane.ingress()).map(ControlPlane.IngressSettings::hostname));
  }

  private static void checkAgentAddress(Tenant tenant) {
    String text = new SharedAddress(tenant).agent().host();
    String field = FIELD + ".agentAddress";
    IPAddress address =
        Addresses.ip(text)
            .filter(ip -> AdvertisedHost.isRoutable(text) && !ip.isMulticast())
            .orElseThrow(
                () ->
                    new InvalidField(
                        field,
                        "must be an IP address that is not loopback, link-local or multicast"));
    if (!AdvertisedIp.suits(tenant, text)) {
      throw new InvalidField(field, AdvertisedIp.mismatch(tenant));
    }
    Stream.concat(tenant.networks().serviceCidrs().stream(), tenant.networks().podCidrs().stream())
        .filter(
            range ->
                ManagementRanges.block(range).filter(block -> block.contains(address)).isPresent())
        .findFirst()
        .ifPresent(
            range -> {
              throw new InvalidField(field, "is " + text + ", and must lie outside " + range);
            });
  }
}
