package io.kamaji.model.tunnel;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeProjectionBuilder;
import io.kamaji.model.exposure.SharedAddress;
import io.kamaji.model.tenant.Addresses;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import java.util.Map;
import java.util.Optional;

/** The container beside the API server that takes the outer TLS off the agents' connections. */
public record TunnelServer(Tenant tenant) {
  /** Of the key pair in the API server's Secret, which is valid for none of that server's names. */
  public static final String STEM = "tunnel";

  private static final int CONNECTIONS = 20_000;

  /** As long as the API server goes on accepting, while the Service drops the pod. */
  private static final long DRAIN_SECONDS = 3;

  private static final String SECTIONS =
      """
      listen tunnel
        bind %s ssl crt %s/%s.crt
        server api 127.0.0.1:%d
      """;

  public static Optional<TunnelServer> of(Tenant tenant) {
    return Optional.of(tenant).filter(Tenant::hasSharedAddress).map(TunnelServer::new);
  }

  public Map<String, String> podAnnotations() {
    // A kernel may lack IPv6, so the wildcard of both families is only for a tenant that has it.
    String address =
        tenant.networks().serviceCidrs().stream().anyMatch(Addresses::isIpv6)
            ? ":::%d v4v6"
            : "\"${POD_IP}:%d\"";
    String bind = address.formatted(SharedAddress.TUNNEL_PORT);
    return Map.of(
        HaProxy.ANNOTATION,
        HaProxy.configuration(
            CONNECTIONS, SECTIONS.formatted(bind, HaProxy.FOLDER, STEM, tenant.port())));
  }

  public Container container(SecurityContext security) {
    return HaProxy.container(tenant.shared().image())
        .addNewEnv()
        .withName("POD_IP")
        .withNewValueFrom()
        .withNewFieldRef("v1", "status.podIP")
        .endValueFrom()
        .endEnv()
        .withPorts(
            new ContainerPort(SharedAddress.TUNNEL_PORT, null, null, SharedAddress.TUNNEL, "TCP"))
        .withSecurityContext(security)
        .withNewStartupProbe()
        .withNewTcpSocket()
        .withNewPort(SharedAddress.TUNNEL_PORT)
        .endTcpSocket()
        .withPeriodSeconds(1)
        .withFailureThreshold(300)
        .endStartupProbe()
        .withNewLifecycle()
        .withNewPreStop()
        .withNewSleep(DRAIN_SECONDS)
        .endPreStop()
        .endLifecycle()
        .build();
  }

  /** HAProxy looks for a certificate's key under that file's name and ".key". */
  public Volume volume() {
    return HaProxy.volume(
        new VolumeProjectionBuilder()
            .withNewSecret()
            .withName(TenantSecret.API_SERVER.nameFor(tenant.name()))
            .withItems(
                new KeyToPath(STEM + ".crt", null, STEM + ".crt"),
                new KeyToPath(STEM + ".key", null, STEM + ".crt.key"))
            .endSecret()
            .build());
  }
}
