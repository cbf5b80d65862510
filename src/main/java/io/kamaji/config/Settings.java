package io.kamaji.config;

import io.kamaji.value.HostPort;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The manager's command line, checked.
 *
 * @param namespace where the lease and the operator's own Secrets live
 * @param expiryDeadline how long before its expiry a tenant's certificate is renewed
 */
public record Settings(
    String namespace,
    Optional<String> defaultDataStore,
    String kineImage,
    boolean leaderElection,
    boolean installCrds,
    Duration passTimeout,
    Duration resyncPeriod,
    Duration expiryDeadline,
    Duration usageScanInterval,
    int concurrentRollouts,
    List<String> managementCidrs,
    Path spoolFolder,
    Webhook webhook,
    Platform platform,
    Optional<BundledEtcd> bundledEtcd,
    Optional<ProviderSettings> provider) {

  public boolean isProviderAlone() {
    return provider.filter(ProviderSettings::alone).isPresent();
  }

  /** What the management cluster asks of pods, and where the operator's own is. */
  public record Platform(boolean hostNetwork, boolean openShift) {}

  public record Webhook(
      HostPort address,
      String serviceName,
      String secretName,
      Path certificateFolder,
      Path authorityFile) {}

  /**
   * The chart's etcd, named as its StatefulSet is.
   *
   * @param kept present if Kamaji's chart installed it
   */
  public record BundledEtcd(
      String name,
      int replicas,
      String clusterDomain,
      int clientPort,
      Optional<KeptSecrets> kept) {}

  /** The names of the Secrets that hold the certificates of an etcd from Kamaji's chart. */
  public record KeptSecrets(Layout layout, String ca, String server, String peer, String client) {
    /** Which entries hold them, after the mode of that chart. */
    public enum Layout {
      CERT_MANAGER,
      SELF_SIGNED
    }
  }
}
