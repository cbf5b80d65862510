package io.kamaji.model.network;

import inet.ipaddr.IPAddress;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeAddress;
import io.kamaji.model.tenant.Addresses;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The addresses that belong to the management cluster.
 *
 * @param blocks the fewest CIDRs that cover them exactly, because every tenant's policy lists them
 */
public record ManagementRanges(List<IPAddress> blocks, Set<IPAddress> nodes) {
  public static final ManagementRanges UNKNOWN = new ManagementRanges(List.of(), Set.of());

  /** Each of the {@code others} is a CIDR or an address. */
  public static ManagementRanges of(List<Node> nodes, List<String> others) {
    Set<IPAddress> nodeAddresses =
        nodes.stream()
            .flatMap(node -> node.getStatus().getAddresses().stream())
            .map(NodeAddress::getAddress)
            .flatMap(text -> Addresses.ip(text).stream())
            .collect(Collectors.toUnmodifiableSet());
    Stream<IPAddress> ranges =
        Stream.concat(
                nodes.stream().flatMap(node -> node.getSpec().getPodCIDRs().stream()),
                others.stream())
            .flatMap(text -> block(text).stream());
    return new ManagementRanges(
        merged(Stream.concat(nodeAddresses.stream(), ranges).toList()), nodeAddresses);
  }

  /** Whether a NetworkPolicy accepts this CIDR; it refuses IPv4-mapped IPv6 ranges. */
  public static boolean isCidr(String text) {
    return Addresses.cidr(text)
        .filter(
            range -> range.isIPv4() || !range.toPrefixBlock().getLower().toIPv6().isIPv4Mapped())
        .isPresent();
  }

  ManagementRanges plus(List<String> ranges) {
    List<IPAddress> all = new ArrayList<>(blocks);
    ranges.forEach(text -> block(text).ifPresent(all::add));
    return ranges.isEmpty() ? this : new ManagementRanges(merged(all), nodes);
  }

  boolean contains(String address) {
    return Addresses.ip(address)
        .filter(ip -> blocks.stream().anyMatch(block -> block.contains(ip)))
        .isPresent();
  }

  boolean isNode(String address) {
    return Addresses.ip(address).filter(nodes::contains).isPresent();
  }

  public static Optional<IPAddress> block(String text) {
    return Addresses.cidr(text)
        .map(IPAddress::toPrefixBlock)
        .or(() -> Addresses.ip(text).map(IPAddress::assignPrefixForSingleBlock));
  }

  private static List<IPAddress> merged(List<IPAddress> all) {
    return Stream.of(true, false)
        .map(ipv4 -> all.stream().filter(one -> one.isIPv4() == ipv4).toArray(IPAddress[]::new))
        .filter(family -> family.length > 0)
        .flatMap(family -> Stream.of(family[0].mergeToPrefixBlocks(family)))
        .map(IPAddress::assignPrefixForSingleBlock)
        .sorted(Comparator.comparing(IPAddress::toCanonicalString))
        .toList();
  }
}
