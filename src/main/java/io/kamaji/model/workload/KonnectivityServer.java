package io.kamaji.model.workload;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.kamaji.api.tenant.Addons;
import io.kamaji.model.certificates.LeafAddresses;
import io.kamaji.model.certificates.Leaves;
import io.kamaji.model.tenant.Flags;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The control plane's end of the tunnel to the workers. */
public final class KonnectivityServer {
  public static final String NAME = "konnectivity-server";

  public static final String AGENT = "konnectivity-agent";
  public static final String EGRESS = "konnectivity-egress-selector-configuration";
  public static final int ADMIN_PORT = 8133;
  public static final int HEALTH_PORT = 8134;

  private static final int LEASES_SINCE = 32;

  private static final String KUBECONFIG_FILE = "/etc/kubernetes/" + LeafAddresses.KONNECTIVITY;

  private static final String EGRESS_FOLDER = "/etc/kubernetes/konnectivity/configurations";
  private static final String EGRESS_KEY = "egress-selector-configuration.yaml";
  static final String EGRESS_FILE = EGRESS_FOLDER + "/" + EGRESS_KEY;

  private static final String SOCKET_FOLDER = "/run/konnectivity";
  private static final String SOCKET = SOCKET_FOLDER + "/konnectivity-server.socket";
  private static final String SOCKET_VOLUME = "konnectivity-uds";
  private static final String EGRESS_VOLUME = "egress-selector-configuration";
  private static final String KUBECONFIG_VOLUME = "konnectivity-server-kubeconfig";
  private static final String PKI_VOLUME = "konnectivity-server-pki";

  private static final String EGRESS_SELECTOR =
      """
      apiVersion: apiserver.k8s.io/v1beta1
      egressSelections:
      - connection:
          proxyProtocol: GRPC
          transport:
            uds:
              udsName: %s
        name: cluster
      kind: EgressSelectorConfiguration
      """;

  private KonnectivityServer() {}

  public static Optional<ConfigMap> egressSelector(Tenant tenant) {
    if (tenant.konnectivity().isEmpty()) {
      return Optional.empty();
    }
    Map<String, String> data = Map.of(EGRESS_KEY, EGRESS_SELECTOR.formatted(SOCKET));
    return Optional.of(HostObjects.configMap(tenant, EGRESS, data));
  }

  /**
   * Whether each server keeps a Lease, by which the agents know how many there are. Otherwise their
   * number is a flag, and scaling replaces every pod.
   */
  public static boolean isCountedByLeases(Tenant tenant) {
    Addons.Konnectivity addon = tenant.spec().addons().konnectivity();
    return addon != null
        && !tenant.adoption().keepsKamajisDefaults()
        && Stream.of(
                KonnectivityImage.minor(tenant, addon.server().version()),
                KonnectivityImage.minor(tenant, addon.agent().version()))
            .allMatch(minor -> minor.orElse(0) >= LEASES_SINCE);
  }

  public static Flags flags(Tenant tenant, Addons.Server server) {
    Map<String, String> flags = new HashMap<>();
    flags.put("--admin-port", String.valueOf(ADMIN_PORT));
    flags.put("--agent-namespace", "kube-system");
    flags.put("--agent-port", String.valueOf(server.port()));
    flags.put("--agent-service-account", AGENT);
    flags.put("--authentication-audience", Leaves.KONNECTIVITY_USER);
    flags.put("--cluster-cert", ComponentFlags.PKI + "/apiserver.crt");
    flags.put("--cluster-key", ComponentFlags.PKI + "/apiserver.key");
    flags.put("--health-port", String.valueOf(HEALTH_PORT));
    flags.put("--kubeconfig", KUBECONFIG_FILE);
    flags.put("--mode", "grpc");
    if (isCountedByLeases(tenant)) {
      flags.put("--enable-lease-controller", "true");
    } else {
      flags.put("--server-count", String.valueOf(tenant.deployment().replicas()));
    }
    flags.put("--server-port", "0");
    flags.put("--uds-name", SOCKET);
    return new Flags(Map.of(), flags);
  }

  public static Probe liveness(int delaySeconds, int timeoutSeconds) {
    return new ProbeBuilder()
        .withNewHttpGet()
        .withPath("/healthz")
        .withNewPort(HEALTH_PORT)
        .endHttpGet()
        .withInitialDelaySeconds(delaySeconds)
        .withTimeoutSeconds(timeoutSeconds)
        .build();
  }

  static Container container(Tenant tenant, Addons.Server server) {
    return new ContainerBuilder()
        .withName(NAME)
        .withImage(KonnectivityImage.of(tenant, server.image(), server.version()))
        .withImagePullPolicy("Always")
        .withCommand("/proxy-server")
        .withArgs(flags(tenant, server).with(server.extraArgs()))
        .withTerminationMessagePolicy(ControlPlaneDeployment.LOG_AS_MESSAGE)
        .withPorts(
            new ContainerPort(server.port(), null, null, "agentport", "TCP"),
            new ContainerPort(ADMIN_PORT, null, null, "adminport", "TCP"),
            new ContainerPort(HEALTH_PORT, null, null, "healthport", "TCP"))
        .withVolumeMounts(
            PodVolumes.mount(PKI_VOLUME, ComponentFlags.PKI),
            PodVolumes.mount(KUBECONFIG_VOLUME, KUBECONFIG_FILE)
                .edit()
                .withSubPath(LeafAddresses.KONNECTIVITY)
                .build(),
            socket())
        .withResources(server.resources())
        .withSecurityContext(RestrictedDefaults.sidecar(tenant, server.securityContext()))
        .withLivenessProbe(liveness(30, 60))
        .build();
  }

  static List<Volume> volumes(Tenant tenant, StoreWiring store) {
    return List.of(
        PodVolumes.inMemory(SOCKET_VOLUME),
        PodVolumes.ofConfigMap(EGRESS_VOLUME, tenant.name() + "-" + EGRESS),
        PodVolumes.ofSecret(
            KUBECONFIG_VOLUME, TenantSecret.KONNECTIVITY_KUBECONFIG.nameFor(tenant.name())),
        tenant.adoption().keepsKamajisDefaults()
            ? PodVolumes.projected(PKI_VOLUME, PodVolumes.pki(tenant.name(), store, "ca.crt"))
            : PodVolumes.projected(
                PKI_VOLUME,
                PodVolumes.keyPair(tenant.name(), TenantSecret.API_SERVER, "apiserver"),
                PodVolumes.files(tenant.name(), TenantSecret.CA, "", "ca.crt")));
  }

  static List<VolumeMount> apiServerMounts() {
    return List.of(socket(), PodVolumes.mount(EGRESS_VOLUME, EGRESS_FOLDER));
  }

  private static VolumeMount socket() {
    return PodVolumes.writable(SOCKET_VOLUME, SOCKET_FOLDER);
  }
}
