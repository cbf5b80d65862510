package io.kamaji.model.tenant;

import inet.ipaddr.AddressStringParameters;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressNetwork;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import java.util.Optional;

/** Parses IP addresses and CIDRs, in only those notations that Kubernetes accepts. */
public final class Addresses {
  private static final IPAddressStringParameters PLAIN =
      new IPAddressStringParameters.Builder()
          .allowEmpty(false)
          .allowAll(false)
          .allowMask(false)
          .allowSingleSegment(false)
          .allow_inet_aton(false)
          .setRangeOptions(AddressStringParameters.RangeParameters.NO_RANGE)
          .getIPv4AddressParametersBuilder()
          .allowLeadingZeros(false)
          .getParentBuilder()
          .getIPv6AddressParametersBuilder()
          .allowZone(false)
          .allowBase85(false)
          .getParentBuilder()
          .toParams();

  private Addresses() {}

  public static Optional<IPAddress> ip(String text) {
    return parse(text).filter(address -> !address.isPrefixed());
  }

  public static Optional<IPAddress> cidr(String text) {
    return parse(text).filter(IPAddress::isPrefixed);
  }

  public static boolean isIpv6(String address) {
    return address.contains(":");
  }

  static boolean contains(String cidr, IPAddress address) {
    return cidr(cidr).orElseThrow().toPrefixBlock().contains(address);
  }

  /** The first usable address of a range, which the {@code kubernetes} Service gets. */
  public static String firstHost(String cidr) {
    return cidr(cidr)
        .orElseThrow()
        .toPrefixBlock()
        .getLower()
        .withoutPrefixLength()
        .increment(1)
        .toCanonicalString();
  }

  /** The default DNS address, as in Kamaji: the range's address as typed, plus .10 or ::10. */
  static String dnsAddress(String cidr) {
    IPAddress written = cidr(cidr).orElseThrow().getLower().withoutPrefixLength();
    byte[] bytes = written.getBytes();
    bytes[bytes.length - 1] = (byte) (bytes[bytes.length - 1] + (written.isIPv6() ? 16 : 10));
    return new IPAddressNetwork.IPAddressGenerator().from(bytes).toCanonicalString();
  }

  private static Optional<IPAddress> parse(String text) {
    return Optional.ofNullable(new IPAddressString(text, PLAIN).getAddress());
  }
}
