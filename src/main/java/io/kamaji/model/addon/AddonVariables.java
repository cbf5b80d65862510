package io.kamaji.model.addon;

import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.tenant.Networks;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.HostPort;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The values that a manifest may name as ${KAMAJI_...}. They are put into parsed text, so they stay
 * text.
 */
public record AddonVariables(Map<String, String> values) {
  private static final Pattern USE = Pattern.compile("\\$\\{(KAMAJI_[A-Z0-9_]{1,64})}");

  public static AddonVariables of(Tenant tenant, Endpoint endpoint) {
    HostPort api = endpoint.forAddons(tenant).published();
    Networks networks = tenant.networks();
    return new AddonVariables(
        Map.of(
            "KAMAJI_TENANT_NAME", tenant.name(),
            "KAMAJI_TENANT_NAMESPACE", tenant.namespace(),
            "KAMAJI_API_HOST", api.host(),
            "KAMAJI_API_PORT", String.valueOf(api.port()),
            "KAMAJI_POD_CIDR", networks.podCidrs().get(0),
            "KAMAJI_POD_CIDRS", networks.podRanges(),
            "KAMAJI_SERVICE_CIDR", networks.serviceCidrs().get(0),
            "KAMAJI_SERVICE_CIDRS", networks.serviceRanges(),
            "KAMAJI_DNS_IP", networks.dnsAddresses().get(0),
            "KAMAJI_CLUSTER_DOMAIN", tenant.network().clusterDomain()));
  }

  /** Throws {@link IllegalArgumentException} for a name that is not a variable. */
  String expand(String text) {
    return USE.matcher(text)
        .replaceAll(
            use -> {
              String value = values.get(use.group(1));
              if (value == null) {
                throw new IllegalArgumentException(
                    "uses "
                        + use.group()
                        + ", which is not one of "
                        + new TreeSet<>(values.keySet()));
              }
              return Matcher.quoteReplacement(value);
            });
  }
}
