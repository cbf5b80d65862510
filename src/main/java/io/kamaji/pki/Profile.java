package io.kamaji.pki;

import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.util.IPAddress;

/**
 * The subject, usage, names and lifetime that a leaf certificate is issued with.
 *
 * @param hosts the IP addresses and DNS names that it is valid for
 */
public record Profile(
    String commonName, List<String> groups, Usage usage, List<String> hosts, Duration validity) {
  public static final Duration YEAR = Duration.ofDays(365);
  public static final Duration DECADE = Duration.ofDays(3650);

  public enum Usage {
    CLIENT,
    SERVER,
    BOTH
  }

  public static Profile client(String commonName, String... groups) {
    return new Profile(commonName, List.of(groups), Usage.CLIENT, List.of(), YEAR);
  }

  public static Profile server(String commonName, List<String> hosts) {
    return new Profile(commonName, List.of(), Usage.SERVER, hosts, YEAR);
  }

  /** The IP addresses and DNS names that a certificate is valid for. */
  public static List<String> hostsOf(X509Certificate certificate) {
    try {
      Collection<List<?>> names = certificate.getSubjectAlternativeNames();
      return Stream.ofNullable(names)
          .flatMap(Collection::stream)
          .filter(name -> Set.of(GeneralName.dNSName, GeneralName.iPAddress).contains(name.get(0)))
          .map(name -> name.get(1).toString())
          .toList();
    } catch (CertificateParsingException e) {
      throw new InvalidPemException("a certificate's names are malformed");
    }
  }

  List<GeneralName> alternativeNames() {
    return hosts.stream()
        .map(
            host ->
                new GeneralName(
                    IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
        .distinct()
        .toList();
  }
}
