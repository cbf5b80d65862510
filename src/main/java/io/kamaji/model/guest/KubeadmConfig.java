package io.kamaji.model.guest;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.json.Json;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.Networks;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.HostPort;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The cluster as kubeadm describes it, in the API version that the tenant's own kubeadm reads. */
public final class KubeadmConfig {
  private KubeadmConfig() {}

  public record Cluster(
      String apiVersion,
      String kind,
      String clusterName,
      String kubernetesVersion,
      String controlPlaneEndpoint,
      Networking networking,
      ApiServer apiServer,
      Etcd etcd,
      String certificatesDir,
      String imageRepository,
      TenantSpec.@Nullable Algorithm encryptionAlgorithm) {}

  public record Networking(String dnsDomain, String podSubnet, String serviceSubnet) {}

  public record ApiServer(List<String> certSANs) {}

  public record Etcd(ExternalEtcd external) {}

  public record ExternalEtcd(
      List<String> endpoints, String caFile, String certFile, String keyFile) {}

  public record Init(String apiVersion, String kind, LocalEndpoint localAPIEndpoint) {}

  public record LocalEndpoint(String advertiseAddress, int bindPort) {}

  /** The ConfigMap in the management cluster, with the name and keys that Kamaji gives it. */
  public static ConfigMap configMap(
      Tenant tenant, Endpoint endpoint, List<HostPort> storeEndpoints) {
    return HostObjects.configMap(
        tenant,
        "kubeadmconfig",
        Map.of(
            "InitConfiguration", Json.write(init(tenant, endpoint)),
            "ClusterConfiguration", Json.write(cluster(tenant, endpoint, storeEndpoints))));
  }

  static Cluster cluster(Tenant tenant, Endpoint endpoint, List<HostPort> storeEndpoints) {
    Networks networks = tenant.networks();
    return new Cluster(
        apiVersion(tenant),
        "ClusterConfiguration",
        tenant.name(),
        tenant.version().tag(),
        endpoint.published().toString(),
        new Networking(
            tenant.network().clusterDomain(), networks.podRanges(), networks.serviceRanges()),
        new ApiServer(endpoint.extraNames(tenant)),
        new Etcd(
            new ExternalEtcd(storeEndpoints.stream().map(HostPort::toString).toList(), "", "", "")),
        "/etc/kubernetes/pki",
        "registry.k8s.io",
        readsV1beta4(tenant) ? TenantSpec.Algorithm.valueOf(tenant.keyAlgorithm().name()) : null);
  }

  private static Init init(Tenant tenant, Endpoint endpoint) {
    return new Init(
        apiVersion(tenant),
        "InitConfiguration",
        new LocalEndpoint(endpoint.advertised().host(), tenant.port()));
  }

  private static String apiVersion(Tenant tenant) {
    return "kubeadm.k8s.io/" + (readsV1beta4(tenant) ? "v1beta4" : "v1beta3");
  }

  private static boolean readsV1beta4(Tenant tenant) {
    return tenant.version().minor() >= 31;
  }
}
