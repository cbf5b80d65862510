package io.kamaji.model.preflight;

import inet.ipaddr.IPAddress;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Tenant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Ranges with which a component exits, or no node or Service gets an address. */
final class RangeFaults {
  private static final String PODS = "spec.networkProfile.podCidrs";
  private static final String SERVICES = "spec.networkProfile.serviceCidrs";
  private static final String MASK = "--node-cidr-mask-size";
  private static final String MASK_IPV4 = MASK + "-ipv4";
  private static final String MASK_IPV6 = MASK + "-ipv6";
  private static final Set<String> NODE_IPAM = Set.of("nodeipam", "node-ipam-controller");

  /** The controller manager keeps a bit for each node's part of an IPv6 range. */
  private static final int MOST_NODE_BITS = 16;

  /** The API server kept a bit for each Service address, before 1.34 and without these gates. */
  private static final int MOST_SERVICE_BITS = 20;

  private static final int WIDE_SERVICE_RANGES_SINCE = 34;
  private static final Set<String> WIDE_SERVICE_RANGE_GATES =
      Set.of("MultiCIDRServiceAllocator", "DisableAllocatorDualWrite");

  private RangeFaults() {}

  static Stream<String> of(Tenant tenant) {
    UserFlags manager = UserFlags.of(tenant, Component.CONTROLLER_MANAGER);
    return Stream.concat(
        ranges(tenant.networks().serviceCidrs().stream()).stream()
            .flatMap(range -> serviceFault(tenant, range).stream()),
        allocates(manager) ? podFaults(tenant, manager) : Stream.empty());
  }

  private static Optional<String> serviceFault(Tenant tenant, IPAddress range) {
    boolean wide =
        tenant.version().minor() >= WIDE_SERVICE_RANGES_SINCE
            || UserFlags.of(tenant, Component.API_SERVER)
                .gates()
                .anyMatch(WIDE_SERVICE_RANGE_GATES::contains);
    int widest = wide ? (range.isIPv6() ? 64 : 0) : range.getBitCount() - MOST_SERVICE_BITS;
    int narrowest = range.getBitCount() - 3;
    return range.getPrefixLength() >= widest && range.getPrefixLength() <= narrowest
        ? Optional.empty()
        : Optional.of(
            "%s: the API server cannot use %s; at this version it takes /%d to /%d"
                .formatted(SERVICES, range.toCanonicalString(), widest, narrowest));
  }

  private static boolean allocates(UserFlags manager) {
    List<String> controllers = manager.entries("--controllers").toList();
    // As in the controller manager: the first mention by name decides, and without one, "*" does.
    boolean runs =
        controllers.stream()
            .filter(name -> NODE_IPAM.contains(name.replaceFirst("^-", "")))
            .findFirst()
            .map(NODE_IPAM::contains)
            .orElse(controllers.isEmpty() || controllers.contains("*"));
    return runs
        && !manager.isOff("--allocate-node-cidrs")
        && manager.value("--cidr-allocator-type").orElse("RangeAllocator").equals("RangeAllocator");
  }

  private static Stream<String> podFaults(Tenant tenant, UserFlags manager) {
    List<IPAddress> pods = ranges(manager, "--cluster-cidr", tenant.networks().podCidrs());
    List<IPAddress> services =
        ranges(manager, "--service-cluster-ip-range", tenant.networks().serviceCidrs());
    String path = manager.value("--cluster-cidr").isPresent() ? manager.path() : PODS;
    Optional<String> clash = maskClash(manager, pods);
    if (clash.isPresent()) {
      return Stream.of(manager.path() + ": " + clash.get());
    }
    return pods.stream()
        .flatMap(range -> podFault(manager, range, services).stream())
        .map(cause -> path + ": " + cause);
  }

  private static Optional<String> maskClash(UserFlags manager, List<IPAddress> pods) {
    boolean ipv4 = mask(manager, MASK_IPV4).isPresent();
    boolean ipv6 = mask(manager, MASK_IPV6).isPresent();
    if (mask(manager, MASK).isPresent() && (pods.size() > 1 || ipv4 || ipv6)) {
      return Optional.of(
          "%s cannot be used with two pod ranges, or beside %s or %s; use those alone"
              .formatted(MASK, MASK_IPV4, MASK_IPV6));
    }
    return pods.size() == 1 && (pods.get(0).isIPv6() ? ipv4 : ipv6)
        ? Optional.of(
            (pods.get(0).isIPv6() ? MASK_IPV4 : MASK_IPV6) + " needs a pod range of its IP family")
        : Optional.empty();
  }

  private static Optional<String> podFault(
      UserFlags manager, IPAddress range, List<IPAddress> services) {
    String flag = mask(manager, MASK).isPresent() ? MASK : range.isIPv6() ? MASK_IPV6 : MASK_IPV4;
    int mask = mask(manager, flag).orElse(range.isIPv6() ? 64 : 24);
    String name = range.toCanonicalString();
    String remedy = "; change the range, or set " + flag + " for the controller manager";
    if (range.getPrefixLength() > mask) {
      return Optional.of(name + " is narrower than /" + mask + ", the mask of one node" + remedy);
    }
    if (range.isIPv6() && mask - range.getPrefixLength() > MOST_NODE_BITS) {
      return Optional.of(
          "%s is more than %d bits wider than /%d, the mask of one node%s"
              .formatted(name, MOST_NODE_BITS, mask, remedy));
    }
    // The controller manager skips the nodes' parts that a Service range touches.
    return services.stream()
        .filter(
            service ->
                service.contains(range)
                    || (range.getPrefixLength() == mask && range.contains(service)))
        .findFirst()
        .map(
            service ->
                "the Service range %s leaves no part of %s, the pod range, for a node; choose ranges that do not overlap"
                    .formatted(service.toCanonicalString(), name));
  }

  /** The mask size that a flag sets; zero counts as unset. */
  private static Optional<Integer> mask(UserFlags manager, String flag) {
    return manager
        .value(flag)
        .filter(text -> text.matches("[1-9][0-9]{0,2}"))
        .map(Integer::valueOf);
  }

  private static List<IPAddress> ranges(UserFlags manager, String flag, List<String> ofSpec) {
    return ranges(
        manager.value(flag).map(list -> Stream.of(list.split(","))).orElseGet(ofSpec::stream));
  }

  private static List<IPAddress> ranges(Stream<String> texts) {
    return texts
        .flatMap(text -> Addresses.cidr(text.strip()).stream())
        .map(IPAddress::toPrefixBlock)
        .toList();
  }
}
