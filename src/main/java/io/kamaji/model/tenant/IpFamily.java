package io.kamaji.model.tenant;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** An IP family, spelt as in Kubernetes' API. */
public enum IpFamily {
  IPv4,
  IPv6;

  public static IpFamily of(String addressOrRange) {
    return Addresses.isIpv6(addressOrRange) ? IPv6 : IPv4;
  }

  public static Optional<IpFamily> named(String text) {
    return Arrays.stream(values()).filter(family -> family.name().equals(text)).findFirst();
  }

  /** The same ranges, with this family's first. */
  public List<String> leading(List<String> ranges) {
    return ranges.stream().sorted(Comparator.comparing(range -> of(range) != this)).toList();
  }

  public boolean isIn(List<String> ranges) {
    return ranges.stream().anyMatch(range -> of(range) == this);
  }
}
