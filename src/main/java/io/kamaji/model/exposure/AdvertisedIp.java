package io.kamaji.model.exposure;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.Flags;
import io.kamaji.model.tenant.Tenant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The flags that tell an API server its address, and the IP family that the address must have. */
public final class AdvertisedIp {
  public static final String FLAG = "--advertise-address";

  private static final String NAME_FLAG = "--external-hostname";

  /**
   * A placeholder for {@link #FLAG}, which takes no DNS name. Nothing reads it while the endpoint
   * reconciler is off and the name is in {@link #NAME_FLAG}.
   */
  private static final String PLACEHOLDER = "127.0.0.1";

  private AdvertisedIp() {}

  public static String flagValue(String host) {
    return isName(host) ? PLACEHOLDER : host;
  }

  /** The flag for a DNS name, which appears in the tenant's OpenID configuration. */
  public static Map<String, String> nameFlags(String host) {
    return isName(host) ? Map.of(NAME_FLAG, host) : Map.of();
  }

  public static Optional<String> in(Deployment deployment) {
    return values(FLAG, deployment).stream().findFirst();
  }

  /**
   * Whether both Deployments advertise the same host. Pods with the API server's own reconciler
   * have a load balancer's IP address in place of its name, which counts as the same.
   */
  public static boolean isSameIn(Deployment live, Deployment wanted) {
    boolean nameInPlaceOfItsIp =
        in(wanted).equals(Optional.of(PLACEHOLDER)) && !EndpointReconciler.isOperatorIn(live);
    return nameInPlaceOfItsIp
        || (in(live).equals(in(wanted))
            && values(NAME_FLAG, live).equals(values(NAME_FLAG, wanted)));
  }

  /** Whether the address is of the primary IP family, as the {@code kubernetes} Service needs. */
  public static boolean suits(Tenant tenant, String address) {
    return Addresses.isIpv6(address) == Addresses.isIpv6(tenant.networks().serviceCidrs().get(0))
        || EndpointReconciler.of(tenant) == EndpointReconciler.USER;
  }

  public static String mismatch(Tenant tenant) {
    return "is not of the IP family of the first Service range, "
        + tenant.networks().serviceCidrs().get(0)
        + ", as Kubernetes demands";
  }

  private static boolean isName(String host) {
    return !host.isEmpty() && Addresses.ip(host).isEmpty();
  }

  private static List<String> values(String flag, Deployment deployment) {
    return Flags.valuesOf(flag, Component.API_SERVER.argsIn(deployment));
  }
}
