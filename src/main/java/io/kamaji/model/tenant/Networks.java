package io.kamaji.model.tenant;

import inet.ipaddr.IPAddress;
import io.kamaji.api.tenant.NetworkProfile;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import java.util.ArrayList;
import java.util.List;

/**
 * A tenant's validated Service ranges, pod ranges and DNS addresses. The deprecated singular fields
 * apply where the lists are empty.
 */
public record Networks(
    List<String> serviceCidrs, List<String> podCidrs, List<String> dnsAddresses) {
  private static final String PATH = "spec.networkProfile.";

  /** Keeps the order of the spec; {@code PrimaryFamily} decides the order that the pods get. */
  public static Networks of(NetworkProfile profile) {
    List<String> services = ranges("serviceCidr", profile.serviceCidrs(), profile.serviceCidr());
    List<String> pods = ranges("podCidr", profile.podCidrs(), profile.podCidr());
    List<String> dns =
        profile.dnsServiceIPs().isEmpty()
            ? services.stream().map(Addresses::dnsAddress).toList()
            : profile.dnsServiceIPs().stream().map(String::strip).toList();
    for (String text : dns) {
      IPAddress address = Addresses.ip(text).orElse(null);
      if (address == null) {
        throw new InvalidField(PATH + "dnsServiceIPs", "\"" + text + "\" is not an IP address");
      }
      if (services.stream().noneMatch(range -> Addresses.contains(range, address))) {
        throw new InvalidField(
            PATH + "dnsServiceIPs", text + " lies outside the Service ranges " + services);
      }
    }
    return new Networks(services, pods, dns);
  }

  /** The management cluster's pod ranges from the spec, validated and in canonical form. */
  public static List<String> managementPods(TenantSpec.Isolation isolation) {
    List<String> ranges = new ArrayList<>();
    for (String text : isolation.managementPodCidrs()) {
      IPAddress range = Addresses.cidr(text.strip()).orElse(null);
      if (range == null || range.getPrefixLength() == 0) {
        throw new InvalidField(
            "spec.networkPolicy.managementPodCidrs",
            "\"" + text + "\" is not a CIDR smaller than the whole address space");
      }
      ranges.add(range.toPrefixBlock().toCanonicalString());
    }
    return ranges;
  }

  public String serviceRanges() {
    return String.join(",", serviceCidrs);
  }

  public String podRanges() {
    return String.join(",", podCidrs);
  }

  private static List<String> ranges(String field, List<String> plural, String singular) {
    List<String> ranges =
        plural.isEmpty()
            ? Text.given(singular).stream().toList()
            : plural.stream().distinct().toList();
    String path = PATH + field + (plural.isEmpty() ? "" : "s");
    if (ranges.isEmpty()) {
      throw new InvalidField(path, "is empty and " + field + "s is not set; give a range");
    }
    for (String range : ranges) {
      if (Addresses.cidr(range).isEmpty()) {
        throw new InvalidField(path, "\"" + range + "\" is not a CIDR");
      }
    }
    if (ranges.stream().map(Addresses::isIpv6).distinct().count() < ranges.size()) {
      throw new InvalidField(path, "two ranges must be one IPv4 and one IPv6");
    }
    return ranges;
  }
}
