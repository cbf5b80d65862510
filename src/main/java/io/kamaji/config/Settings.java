package io.kamaji.config;

import io.kamaji.api.datastore.DataStore;
import io.kamaji.value.HostPort;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The checked flags of the manager or of a provider that runs alone.
 *
 * @param namespace where the lease and the operator's own Secrets live
 * @param image the operator's own, for the pods that it runs beside tenants
 * @param waker the name of the wakers' Deployment, which is in the operator's namespace
 * @param expiryDeadline how long before its expiry a tenant's certificate is renewed
 */
public record Settings(
    String namespace,
    Optional<String> defaultDataStore,
    String kineImage,
    Optional<String> image,
    Optional<String> waker,
    SharedAddressDefaults sharedAddress,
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

  /** That takes a pod of the operator's own image. */
  public boolean canExpireWatches() {
    return image.isPresent();
  }

  public boolean isProviderAlone() {
    return provider.filter(ProviderSettings::alone).isPresent();
  }

  /** Whether the operator runs in its node's network, and whether on OpenShift. */
  public record Platform(boolean hostNetwork, boolean openShift) {}

  public record Webhook(
      HostPort address,
      String serviceName,
      String secretName,
      Path certificateFolder,
      Path authorityFile) {}

  /**
   * The etcd that the chart installs.
   *
   * @param name the name of its StatefulSet
   * @param kept present if Kamaji's chart installed this etcd and ours has taken it over
   */
  public record BundledEtcd(
      String name,
      int replicas,
      String clusterDomain,
      int clientPort,
      int peerPort,
      Optional<KeptSecrets> kept) {

    /** What follows a pod's name in its DNS name. */
    public String memberDomain(String namespace) {
      return name + "." + namespace + ".svc." + clusterDomain;
    }

    /** The names of the Service that leads to any member. */
    public List<String> clientHosts(String namespace) {
      String service = name + "-client." + namespace + ".svc";
      return List.of(service, service + "." + clusterDomain);
    }

    public boolean serves(DataStore store, String namespace) {
      return store.getSpec() != null
          && store.getSpec().endpoints().stream()
              .flatMap(endpoint -> HostPort.parse(endpoint).stream())
              .map(HostPort::host)
              .anyMatch(
                  host ->
                      host.endsWith("." + memberDomain(namespace))
                          || clientHosts(namespace).contains(host));
    }
  }

  /** The names of the Secrets that hold the certificates of an etcd from Kamaji's chart. */
  public record KeptSecrets(Layout layout, String ca, String server, String peer, String client) {
    /** How Kamaji's chart made the certificates, which decides their keys within the Secrets. */
    public enum Layout {
      CERT_MANAGER,
      SELF_SIGNED
    }
  }
}
