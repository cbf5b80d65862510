package io.kamaji.model.exposure;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.NetworkProfile;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Flags;
import io.kamaji.model.tenant.IpFamily;
import io.kamaji.model.tenant.Networks;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.tenant.VersionRule;
import io.kamaji.value.SecretData;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Which of a dual-stack tenant's two ranges comes first. A new tenant has the spec's order. One
 * that has run keeps the order it ran with, because its {@code kubernetes} Service and each Node's
 * pod ranges were allocated in it.
 */
public enum PrimaryFamily {
  SERVICES(Annotations.SERVICE_IP_FAMILY, Component.API_SERVER, "--service-cluster-ip-range"),
  PODS(Annotations.POD_IP_FAMILY, Component.CONTROLLER_MANAGER, "--cluster-cidr");

  private final String annotation;
  private final Component component;
  private final String flag;

  PrimaryFamily(String annotation, Component component, String flag) {
    this.annotation = annotation;
    this.component = component;
    this.flag = flag;
  }

  /** Orders the ranges by the resource alone: its annotations, else its address, else its spec. */
  public static Networks order(Tenant asTyped) {
    Optional<IpFamily> addressed = familyOfAddress(asTyped);
    boolean hasRun = hasStarted(asTyped);
    Networks networks = asTyped.networks();
    return ordered(
        networks,
        ranges ->
            ranges
                .recordedOn(asTyped.resource())
                .or(() -> addressed)
                .orElse(hasRun ? ranges.sorted(networks) : ranges.first(networks)));
  }

  /**
   * Orders the ranges of a tenant that has run. If it has lost its annotations, its Deployment or
   * its claim Secret may still show the order.
   */
  public static Networks afterRunning(
      Tenant tenant, Optional<Deployment> deployment, SecretData claim) {
    return ordered(
        tenant.networks(),
        ranges ->
            ranges
                .recordedOn(tenant.resource())
                .or(() -> deployment.flatMap(ranges::givenTo))
                .or(() -> IpFamily.named(claim.text(ranges.claimEntry())))
                .orElse(ranges.sorted(tenant.networks())));
  }

  /** Orders the ranges as they were when an archive's data was written. */
  public static Networks ofArchive(
      Networks networks, Networks archived, Map<String, String> annotations) {
    return ordered(
        networks,
        ranges ->
            IpFamily.named(annotations.getOrDefault(ranges.annotation, ""))
                .orElse(ranges.sorted(archived)));
  }

  /** The annotations that record this order. A tenant with only IPv4 needs none. */
  public static Map<String, String> annotations(Networks networks) {
    Map<String, String> record = new HashMap<>();
    for (PrimaryFamily ranges : values()) {
      if (IpFamily.IPv6.isIn(ranges.in(networks))) {
        record.put(ranges.annotation, ranges.first(networks).name());
      }
    }
    return record;
  }

  /** Records the order in the claim Secret too, which survives re-creating the tenant from Git. */
  public static SecretData recordedIn(SecretData claim, Networks networks) {
    SecretData recorded = claim;
    for (PrimaryFamily ranges : values()) {
      if (IpFamily.IPv6.isIn(ranges.in(networks))) {
        recorded = recorded.with(ranges.claimEntry(), ranges.first(networks).name());
      }
    }
    return recorded;
  }

  /** Whether the spec's address, if it has one, can be advertised under these networks. */
  public static boolean allowsAddress(Tenant tenant, Networks networks) {
    return address(tenant).stream()
        .allMatch(address -> AdvertisedIp.suits(tenant.with(networks), address));
  }

  /** Refuses an edit that takes away the family of a live cluster's {@code kubernetes} Service. */
  public static void checkUpdate(TenantControlPlane old, NetworkProfile was, Tenant tenant) {
    List<String> before =
        was.serviceCidrs().isEmpty()
            ? Text.given(was.serviceCidr()).stream().toList()
            : was.serviceCidrs();
    Optional<IpFamily> primary =
        SERVICES
            .recordedOn(old)
            .or(() -> before.stream().sorted().findFirst().map(IpFamily::of))
            .filter(family -> new TenantStorageState(old).hasServed() && family.isIn(before));
    if (primary.isEmpty()) {
      return;
    }
    String reason = ", since a cluster that has run cannot change its primary IP family";
    if (!primary.get().isIn(tenant.networks().serviceCidrs())) {
      throw new InvalidField(
          "spec.networkProfile.serviceCidrs", "must keep an " + primary.get() + " range" + reason);
    }
    if (!allowsAddress(tenant, ordered(tenant.networks(), ranges -> primary.get()))) {
      throw new InvalidField(
          "spec.networkProfile", "the advertised address must be " + primary.get() + reason);
    }
  }

  public static List<String> warnings(Tenant tenant) {
    IpFamily primary = SERVICES.first(tenant.networks());
    if (primary == SERVICES.first(Networks.of(tenant.network()))) {
      return List.of();
    }
    return List.of(
        "spec.networkProfile.serviceCidrs: "
            + (hasStarted(tenant)
                ? "a tenant that has run keeps its primary IP family, whatever the order"
                : primary + " comes first, because the API server's address is of that family"));
  }

  public static boolean hasStarted(Tenant tenant) {
    return VersionRule.highestStarted(tenant.resource(), List.of()).isPresent();
  }

  /** The family that must come first because the spec's address is of that family. */
  private static Optional<IpFamily> familyOfAddress(Tenant asTyped) {
    if (EndpointReconciler.of(asTyped) == EndpointReconciler.USER) {
      return Optional.empty();
    }
    return address(asTyped)
        .map(IpFamily::of)
        .filter(family -> hasStarted(asTyped) || family != SERVICES.first(asTyped.networks()));
  }

  private static Optional<String> address(Tenant tenant) {
    return Text.given(tenant.network().advertiseAddress())
        .or(() -> Text.given(tenant.network().address()));
  }

  private static Networks ordered(Networks networks, Function<PrimaryFamily, IpFamily> primary) {
    return new Networks(
        primary.apply(SERVICES).leading(networks.serviceCidrs()),
        primary.apply(PODS).leading(networks.podCidrs()),
        networks.dnsAddresses());
  }

  private List<String> in(Networks networks) {
    return this == SERVICES ? networks.serviceCidrs() : networks.podCidrs();
  }

  private IpFamily first(Networks networks) {
    return IpFamily.of(in(networks).get(0));
  }

  /** The primary family of a tenant that ran without a record: Kamaji sorts the ranges as text. */
  private IpFamily sorted(Networks networks) {
    return IpFamily.of(Collections.min(in(networks)));
  }

  private Optional<IpFamily> recordedOn(TenantControlPlane resource) {
    return Annotations.on(resource, annotation).flatMap(IpFamily::named);
  }

  private Optional<IpFamily> givenTo(Deployment deployment) {
    return Flags.valuesOf(flag, component.argsIn(deployment)).stream()
        .findFirst()
        .map(ranges -> IpFamily.of(ranges.split(",", 2)[0]));
  }

  private String claimEntry() {
    return annotation.substring(annotation.indexOf('/') + 1);
  }
}
