package io.kamaji.model.certificates;

import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.exposure.ServerNames;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tunnel.TunnelServer;
import io.kamaji.model.workload.Scraping;
import io.kamaji.pki.Profile;
import io.kamaji.value.CertificateFormat;
import io.kamaji.value.ClientKind;
import io.kamaji.value.HostPort;
import io.kamaji.value.Kubeconfig;
import io.kamaji.value.SecretData;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The names and URLs that a tenant's leaf certificates and kubeconfigs contain.
 *
 * @param hosts the names of the API server's certificate
 * @param servers the server in each kubeconfig, by its entry in a Secret
 * @param sidePairs the stems of the further key pairs in the API server's Secret
 */
public record LeafAddresses(
    String tenant, List<String> hosts, Map<String, Server> servers, Set<String> sidePairs) {
  /** A URL, and the {@code tls-server-name} to send to it, which may be empty. */
  public record Server(String url, String name) {
    static Server in(Kubeconfig kubeconfig) {
      return new Server(kubeconfig.server(), kubeconfig.serverName());
    }
  }

  static final String ADMIN = "admin.conf";
  static final String ADMIN_INSIDE = "admin.svc";
  static final String SUPER_ADMIN = "super-admin.conf";
  static final String SUPER_ADMIN_INSIDE = "super-admin.svc";
  static final String BACKGROUND = "background.conf";
  static final String BACKGROUND_INSIDE = "background.svc";
  static final String CONTROLLER_MANAGER = "controller-manager.conf";
  public static final String SCHEDULER = "scheduler.conf";
  public static final String KONNECTIVITY = "konnectivity-server.conf";

  public static LeafAddresses of(Tenant tenant, Endpoint endpoint) {
    ServerNames names = new ServerNames(tenant);
    String published = endpoint.published().url();
    String service = tenant.serviceAddress().url();
    Server outside = new Server(published, names.outside(ClientKind.PERSON).orElse(""));
    Server inside = new Server(service, names.inside(ClientKind.PERSON).orElse(""));
    Server local = new Server(new HostPort("127.0.0.1", tenant.port()).url(), "");
    Map<String, Server> servers =
        new HashMap<>(
            Map.of(
                ADMIN, outside,
                ADMIN_INSIDE, inside,
                SUPER_ADMIN, outside,
                SUPER_ADMIN_INSIDE, inside,
                CONTROLLER_MANAGER, local,
                SCHEDULER, local));
    names
        .outside(ClientKind.BACKGROUND)
        .ifPresent(name -> servers.put(BACKGROUND, new Server(published, name)));
    names
        .inside(ClientKind.BACKGROUND)
        .ifPresent(name -> servers.put(BACKGROUND_INSIDE, new Server(service, name)));
    Set<String> sidePairs = new HashSet<>();
    if (tenant.hasSharedAddress()) {
      sidePairs.add(TunnelServer.STEM);
    }
    if (tenant.spec().exposesMetrics()) {
      sidePairs.add(Scraping.STEM);
    }
    return new LeafAddresses(tenant.name(), endpoint.certificateNames(tenant), servers, sidePairs);
  }

  /** The entry with the same server and rights as this one, whose user does not count as use. */
  public static Optional<String> backgroundFormOf(String entry) {
    return Optional.ofNullable(
        Map.of(ADMIN, BACKGROUND, ADMIN_INSIDE, BACKGROUND_INSIDE).get(entry));
  }

  /** Reads the addresses back from a Secret, to renew it while the spec cannot be used. */
  public static LeafAddresses in(String tenant, SecretData stored) {
    Map<String, Server> servers = new HashMap<>();
    for (String entry : stored.encoded().keySet()) {
      Kubeconfig.parse(stored.text(entry)).ifPresent(found -> servers.put(entry, Server.in(found)));
    }
    return new LeafAddresses(
        tenant,
        CertificateFormat.X509.certificates(stored).stream()
            .flatMap(certificate -> Profile.hostsOf(certificate).stream())
            .filter(host -> !Leaves.SIDE_PAIRS.containsValue(host))
            .toList(),
        servers,
        Leaves.SIDE_PAIRS.keySet().stream()
            .filter(stem -> stored.has(stem + ".crt"))
            .collect(Collectors.toSet()));
  }
}
