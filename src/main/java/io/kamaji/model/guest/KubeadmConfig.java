package io.kamaji.model.guest;

import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.model.exposure.Endpoint;
import io.kamaji.model.tenant.Networks;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.HostPort;
import java.util.List;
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

  public static Cluster cluster(Tenant tenant, Endpoint endpoint, List<HostPort> storeEndpoints) {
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

  public static Init init(Tenant tenant, Endpoint endpoint) {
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
