package io.kamaji.controller.capi;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Informers;
import io.kamaji.model.capi.RemoteAccess;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Verdict;
import io.kamaji.pki.Pem;
import java.net.URI;
import java.security.PrivateKey;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * A cluster other than the management cluster. It is read live, so that one that has stopped
 * answering is noticed; its watches only start passes.
 */
final class RemoteCluster implements HostingCluster, AutoCloseable {
  static final String UNREACHABLE = "RemoteUnreachable";

  final RemoteAccess access;

  private final KubernetesClient client;
  private final Consumer<TenantControlPlane> onChange;
  private final Map<String, SharedIndexInformer<TenantControlPlane>> watches =
      new ConcurrentHashMap<>();

  /** Throws {@link IllegalArgumentException} if the keys or addresses cannot be used. */
  RemoteCluster(
      RemoteAccess access, KubernetesClientBuilder builder, Consumer<TenantControlPlane> onChange) {
    this.access = access;
    this.onChange = onChange;
    try {
      this.client = builder.withConfig(config(access)).build();
    } catch (RuntimeException e) {
      // The cause may quote a key.
      throw new IllegalArgumentException(
          "has a certificate, a key or an address that cannot be read");
    }
  }

  /** False if the cluster has no TenantControlPlane CRD. */
  boolean watch(String namespace) {
    return call(
        () -> {
          try {
            if (!watches.containsKey(namespace)) {
              Cache<TenantControlPlane> cache = Cache.trimming(RemoteCluster::keepMetadata);
              cache.onChange(change -> onChange.accept(change.object()));
              watches.put(
                  namespace,
                  Informers.runChecked(
                      client.resources(TenantControlPlane.class).inNamespace(namespace), cache));
            }
            return true;
          } catch (KubernetesClientException e) {
            if (ApiErrors.isGone(e)) {
              requireApiServer();
              return false;
            }
            throw e;
          }
        });
  }

  /** Call before believing a "not found", which a proxy that has lost its route also answers. */
  void requireApiServer() {
    if (call(() -> Optional.ofNullable(client.raw("/api"))).isEmpty()) {
      throw new Blocked(unreachable());
    }
  }

  void keepOnly(Set<String> namespaces) {
    for (String namespace : Set.copyOf(watches.keySet())) {
      if (!namespaces.contains(namespace)) {
        Optional.ofNullable(watches.remove(namespace)).ifPresent(SharedIndexInformer::close);
      }
    }
  }

  @Override
  public KubernetesClient client() {
    return client;
  }

  @Override
  public Optional<TenantControlPlane> tenant(String namespace, String name) {
    return call(() -> liveTenant(namespace, name));
  }

  @Override
  public Optional<Secret> secret(String namespace, String name) {
    return call(
        () -> Optional.ofNullable(client.secrets().inNamespace(namespace).withName(name).get()));
  }

  @Override
  public TenantControlPlane wrote(TenantControlPlane tenant) {
    return tenant;
  }

  // A user chose the address, so only an API server's own message is quoted. Anything else would
  // let them read the answers of other services that the operator can reach.
  @Override
  public Verdict explain(KubernetesClientException error) {
    Status status = error.getStatus();
    return status != null && status.getReason() != null
        ? Verdict.no(
            "RequestFailed",
            "The cluster at " + access.server() + " refuses a request: " + status.getMessage())
        : unreachable();
  }

  private Verdict unreachable() {
    return Verdict.no(
        UNREACHABLE,
        "No API server that the kubeconfig trusts answers at " + access.server() + ".");
  }

  @Override
  public void close() {
    keepOnly(Set.of());
    client.close();
  }

  private static void keepMetadata(TenantControlPlane tenant) {
    tenant.specify(null);
    tenant.setStatus(null);
  }

  // Starts from Config.empty(), since any other Config picks up the operator's own credentials.
  private static Config config(RemoteAccess access) {
    Config config = Config.empty();
    config.setMasterUrl(URI.create(access.server().replaceFirst("/*$", "/")).toString());
    config.setTrustCerts(access.insecure());
    config.setDisableHostnameVerification(access.insecure());
    config.setConnectionTimeout(3_000);
    config.setRequestTimeout(10_000);
    config.setRequestRetryBackoffLimit(1);
    access.proxy().ifPresent(config::setHttpsProxy);
    access.authorityData().ifPresent(config::setCaCertData);
    access.certificateData().ifPresent(config::setClientCertData);
    access.token().ifPresent(config::setOauthToken);
    if (access.keyData().isPresent()) {
      String data = access.keyData().get();
      PrivateKey key = Pem.privateKey(new String(Base64.getMimeDecoder().decode(data), UTF_8));
      config.setClientKeyData(data);
      config.setClientKeyAlgo(key.getAlgorithm());
    }
    return config;
  }
}
