package io.kamaji.model.certificates;

import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.pki.Profile;
import io.kamaji.value.CertificateFormat;
import io.kamaji.value.HostPort;
import io.kamaji.value.Kubeconfig;
import io.kamaji.value.SecretData;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The names and URLs that a tenant's leaf certificates and kubeconfigs contain.
 *
 * @param hosts the names of the API server's certificate
 * @param servers the URL in each kubeconfig, by its entry in a Secret
 */
public record LeafAddresses(String tenant, List<String> hosts, Map<String, String> servers) {
  static final String ADMIN = "admin.conf";
  static final String ADMIN_INSIDE = "admin.svc";
  static final String SUPER_ADMIN = "super-admin.conf";
  static final String SUPER_ADMIN_INSIDE = "super-admin.svc";
  static final String CONTROLLER_MANAGER = "controller-manager.conf";
  public static final String SCHEDULER = "scheduler.conf";
  public static final String KONNECTIVITY = "konnectivity-server.conf";

  public static LeafAddresses of(Tenant tenant, Endpoint endpoint) {
    String local = new HostPort("127.0.0.1", tenant.port()).url();
    return new LeafAddresses(
        tenant.name(),
        endpoint.certificateNames(tenant),
        Map.of(
            ADMIN, endpoint.published().url(),
            ADMIN_INSIDE, tenant.serviceAddress().url(),
            SUPER_ADMIN, endpoint.published().url(),
            SUPER_ADMIN_INSIDE, tenant.serviceAddress().url(),
            CONTROLLER_MANAGER, local,
            SCHEDULER, local));
  }

  /** Reads the addresses back from a Secret, to renew it while the spec cannot be used. */
  public static LeafAddresses in(String tenant, SecretData stored) {
    Map<String, String> servers = new HashMap<>();
    for (String entry : stored.encoded().keySet()) {
      Kubeconfig.parse(stored.text(entry)).ifPresent(found -> servers.put(entry, found.server()));
    }
    return new LeafAddresses(
        tenant,
        CertificateFormat.X509.certificates(stored).stream()
            .flatMap(certificate -> Profile.hostsOf(certificate).stream())
            .toList(),
        servers);
  }
}
