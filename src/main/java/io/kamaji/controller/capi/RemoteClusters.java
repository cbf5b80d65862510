package io.kamaji.controller.capi;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.ProviderSettings;
import io.kamaji.kube.SharedEventLoops;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.WatchedSecrets;
import io.kamaji.model.capi.RemoteAccess;
import io.kamaji.model.capi.TenantLink;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Text;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The remote clusters: one client for each kubeconfig, for as long as a control plane names it. */
@Singleton
final class RemoteClusters {
  /** Where a kubeconfig is stored. */
  record Key(WatchedSecrets.Name secret, String key) {
    static Optional<Key> of(KamajiControlPlane controlPlane) {
      var remote = controlPlane.remote().orElse(null);
      if (remote == null) {
        return Optional.empty();
      }
      String namespace =
          Text.given(remote.kubeconfigSecretNamespace())
              .orElse(controlPlane.getMetadata().getNamespace());
      WatchedSecrets.Name secret =
          new WatchedSecrets.Name(namespace, remote.kubeconfigSecretName());
      return Optional.of(new Key(secret, remote.kubeconfigSecretKey()));
    }

    String title() {
      return "key \"%s\" of Secret %s/%s".formatted(key, secret.namespace(), secret.name());
    }
  }

  private final Map<Key, RemoteCluster> hosts = new ConcurrentHashMap<>();
  private final Map<Key, Executor> lanes = new ConcurrentHashMap<>();
  private final List<Consumer<TenantControlPlane>> listeners = new CopyOnWriteArrayList<>();
  private final KubernetesClient client;
  private final Vertx vertx;
  private final ProviderSettings settings;

  /** Not the shared bean, which stops watching every Secret that no DataStore names. */
  final WatchedSecrets secrets;

  RemoteClusters(KubernetesClient client, Vertx vertx, ProviderSettings settings) {
    this.client = client;
    this.vertx = vertx;
    this.settings = settings;
    this.secrets = new WatchedSecrets(client);
  }

  void onTenantChange(Consumer<TenantControlPlane> listener) {
    listeners.add(listener);
  }

  /**
   * Passes that use a kubeconfig run here, one at a time, so a cluster that hangs holds up no
   * other.
   */
  Executor lane(Key key) {
    return lanes.computeIfAbsent(key, unused -> Threads.pool("remote-cluster", 1));
  }

  RemoteCluster open(KamajiControlPlane controlPlane) {
    Key key = Key.of(controlPlane).orElseThrow();
    require(
        ProviderSettings.Gate.ExternalClusterReference, "spec.deployment.externalClusterReference");
    if (!key.secret().namespace().equals(controlPlane.getMetadata().getNamespace())) {
      require(
          ProviderSettings.Gate.ExternalClusterReferenceCrossNamespace,
          "A kubeconfig in another namespace");
    }
    RemoteCluster last = hosts.get(key);
    Optional<String> kubeconfig =
        secrets
            .read(key.secret())
            .filter(data -> data.has(key.key()))
            .map(data -> data.text(key.key()));
    // Deleting a namespace takes the Secret away together with the control plane.
    if (kubeconfig.isEmpty() && last != null && controlPlane.isMarkedForDeletion()) {
      return last;
    }
    try {
      RemoteAccess access =
          RemoteAccess.parse(
              kubeconfig.orElseThrow(
                  () -> new Blocked("KubeconfigNotFound", "Waiting for " + key.title() + ".")));
      if (last != null && last.access.equals(access)) {
        return last;
      }
      KubernetesClientBuilder builder =
          new KubernetesClientBuilder()
              .withKubernetesSerialization(client.getKubernetesSerialization())
              .withHttpClientFactory(new SharedEventLoops(vertx));
      RemoteCluster host =
          new RemoteCluster(
              access, builder, tenant -> listeners.forEach(listener -> listener.accept(tenant)));
      Optional.ofNullable(hosts.put(key, host)).ifPresent(RemoteCluster::close);
      return host;
    } catch (IllegalArgumentException e) {
      throw new Blocked("KubeconfigRefused", "The " + key.title() + " " + e.getMessage() + ".");
    }
  }

  /** Closes what none of these control planes uses. */
  void keepOnly(List<KamajiControlPlane> controlPlanes) {
    Map<Key, Set<String>> used = new HashMap<>();
    for (KamajiControlPlane controlPlane : controlPlanes) {
      Key.of(controlPlane)
          .map(key -> used.computeIfAbsent(key, unused -> new HashSet<>()))
          .ifPresent(namespaces -> namespaces.add(new TenantLink(controlPlane).namespace()));
    }
    lanes.keySet().retainAll(used.keySet());
    secrets.keepOnly(used.keySet().stream().map(Key::secret).collect(Collectors.toSet()));
    hosts.forEach(
        (key, host) -> {
          if (used.containsKey(key)) {
            host.keepOnly(used.get(key));
          } else if (hosts.remove(key, host)) {
            host.close();
          }
        });
  }

  private void require(ProviderSettings.Gate gate, String what) {
    if (!settings.has(gate)) {
      throw new Blocked(
          "FeatureGateOff", what + " needs the provider's --feature-gates=" + gate + "=true.");
    }
  }
}
