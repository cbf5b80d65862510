package io.kamaji.model.workload;

import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.kamaji.api.monitoring.PodMonitor;
import io.kamaji.api.tenant.AdditionalMetadata;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.Selectors;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What lets a Prometheus scrape a tenant's three components with verified TLS. The controller
 * manager and the scheduler would otherwise serve certificates that they sign themselves.
 */
public final class Scraping {
  /** The user of the credential, whose only right is to get /metrics. */
  public static final String USER = "kamaji-metrics";

  /** Of the key pair in the API server's Secret with which the other two components serve. */
  public static final String STEM = "components";

  /** Only a scraper asks for this name, so the key pair cannot pose as the API server. */
  public static final String SERVER_NAME = "kamaji-components.invalid";

  private static final String VOLUME = "kamaji-serving-certificate";
  private static final String FOLDER = "/var/run/kamaji-serving";

  private Scraping() {}

  public static Optional<PodMonitor> podMonitor(Tenant tenant) {
    TenantSpec.Metrics metrics = tenant.spec().metrics();
    if (metrics == null || !tenant.spec().exposesMetrics()) {
      return Optional.empty();
    }
    Map<String, String> labels = new HashMap<>(metrics.labels());
    labels.putAll(HostObjects.labels(tenant, "pod-monitor"));
    PodMonitor monitor = new PodMonitor();
    monitor.setMetadata(
        HostObjects.metadata(
                tenant, tenant.name(), "pod-monitor", new AdditionalMetadata(labels, Map.of()))
            .build());
    monitor.setSpec(
        new PodMonitor.Spec(
            Selectors.matching(HostObjects.selector(tenant)),
            Stream.of(Component.values()).map(component -> endpoint(tenant, component)).toList()));
    return Optional.of(monitor);
  }

  static Map<String, String> flags(Tenant tenant) {
    return tenant.spec().exposesMetrics()
        ? Map.of(
            "--tls-cert-file",
            FOLDER + "/" + STEM + ".crt",
            "--tls-private-key-file",
            FOLDER + "/" + STEM + ".key")
        : Map.of();
  }

  static Optional<Volume> volume(Tenant tenant) {
    return tenant.spec().exposesMetrics()
        ? Optional.of(
            PodVolumes.projected(
                VOLUME, PodVolumes.keyPair(tenant.name(), TenantSecret.API_SERVER, STEM)))
        : Optional.empty();
  }

  static Optional<VolumeMount> mount(Tenant tenant) {
    return volume(tenant).map(unused -> PodVolumes.mount(VOLUME, FOLDER));
  }

  /** A PodMonitor finds only the ports that a container declares. */
  static List<ContainerPort> ports(Tenant tenant, Component component) {
    return tenant.spec().exposesMetrics()
        ? List.of(new ContainerPort(component.port(tenant), null, null, portName(component), "TCP"))
        : List.of();
  }

  private static PodMonitor.ScrapeEndpoint endpoint(Tenant tenant, Component component) {
    String secret = TenantSecret.METRICS.nameFor(tenant.name());
    return new PodMonitor.ScrapeEndpoint(
        portName(component),
        "https",
        new PodMonitor.Tls(
            component == Component.API_SERVER ? "kubernetes" : SERVER_NAME,
            new PodMonitor.Source(new PodMonitor.SecretEntry(secret, "ca.crt")),
            new PodMonitor.Source(new PodMonitor.SecretEntry(secret, "tls.crt")),
            new PodMonitor.SecretEntry(secret, "tls.key")),
        List.of(
            new PodMonitor.Relabeling("tcp_namespace", tenant.namespace()),
            new PodMonitor.Relabeling("tcp_name", tenant.name())));
  }

  private static String portName(Component component) {
    return switch (component) {
      case API_SERVER -> "apiserver";
      case SCHEDULER -> "scheduler";
      case CONTROLLER_MANAGER -> "controllers";
    };
  }
}
