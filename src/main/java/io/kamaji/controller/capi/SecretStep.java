package io.kamaji.controller.capi;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.kamaji.api.Labels;
import io.kamaji.api.capi.Cluster;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.shared.tenant.ClusterApiKinds;
import io.kamaji.json.Json;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.cache.Informers;
import io.kamaji.model.capi.ClusterSecret;
import io.kamaji.model.capi.Step;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.deletion.OrphanMarker;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.value.SecretCreator;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Keeps the kubeconfig and the CA where Cluster API looks for them. */
@Singleton
final class SecretStep {
  final Cache<Secret> copies = new Cache<>();

  private final KubernetesClient client;
  private final Caches caches;
  private final ClusterApiKinds clusterApi;
  private boolean watching;

  SecretStep(KubernetesClient client, Caches caches, ClusterApiKinds clusterApi) {
    this.clusterApi = clusterApi;
    this.client = client;
    this.caches = caches;
  }

  Verdict ensure(
      KamajiControlPlane controlPlane,
      Cluster cluster,
      TenantControlPlane tenant,
      HostingCluster host) {
    openCache();
    List<ClusterSecret> secrets =
        Arrays.stream(ClusterSecret.Kind.values())
            .map(kind -> new ClusterSecret(kind, controlPlane, cluster, tenant))
            .toList();
    // A fault in one Secret must not stop the other from following a rotation.
    List<Verdict> faults = new ArrayList<>();
    for (ClusterSecret secret : secrets) {
      try {
        ensure(secret, host);
      } catch (Blocked e) {
        faults.add(e.verdict());
      }
    }
    ClusterApi.clusterOf(controlPlane)
        .ifPresent(owner -> ensureMarker(cluster.metadata().getNamespace(), owner));
    return faults.stream()
        .findFirst()
        .orElse(
            Step.succeeded(
                "Secrets "
                    + secrets.stream().map(ClusterSecret::name).collect(Collectors.joining(" and "))
                    + " are up to date."));
  }

  private void ensure(ClusterSecret secret, HostingCluster host) {
    // Until the tenant has keys, a Secret of that name may be one that an earlier tenant left.
    if (!new TenantStorageState(secret.tenant()).hasKeys()) {
      throw secret.waiting();
    }
    Secret source =
        host.secret(secret.tenant().getMetadata().getNamespace(), secret.sourceName())
            .orElseThrow(secret::waiting);
    String namespace = secret.cluster().metadata().getNamespace();
    Optional<Secret> live =
        secret.isSource()
            ? Optional.of(source)
            : copies
                .find(namespace, secret.name())
                .filter(cached -> SecretCreator.recordedOn(cached).isPresent())
                .or(() -> readLive(namespace, secret.name()));
    Secret wanted = secret.wanted(source, live);
    KamajiControlPlane owner = secret.controlPlane();
    if (wanted.hasOwnerReferenceFor(owner)
        && live.filter(found -> !found.hasOwnerReferenceFor(owner)).isPresent()
        && !clusterApi.isStillAlive(owner)) {
      throw new Blocked("Deleting", "This control plane is being deleted.");
    }
    if (!live.map(Json::tree).equals(Optional.of(Json.tree(wanted)))) {
      (secret.isSource() ? caches.secrets : copies)
          .remember(
              live.isEmpty() ? client.resource(wanted).create() : client.resource(wanted).update());
    }
  }

  private void ensureMarker(String namespace, OwnerReference cluster) {
    String name = OrphanMarker.nameFor(cluster.getName());
    Optional<Secret> stored = copies.find(namespace, name).or(() -> readLive(namespace, name));
    Optional<Secret> repaired = OrphanMarker.repair(namespace, cluster, stored);
    // Checked live, so that an owner which a deletion has just removed is not put back.
    if (repaired.isPresent()
        && clusterApi.clusters.isAlive(namespace, cluster.getName(), cluster.getUid())) {
      Resource<Secret> marker = client.resource(repaired.get());
      copies.remember(stored.isEmpty() ? marker.create() : marker.update());
    }
  }

  private Optional<Secret> readLive(String namespace, String name) {
    return Optional.ofNullable(client.secrets().inNamespace(namespace).withName(name).get());
  }

  private synchronized void openCache() {
    if (!watching) {
      Informers.run(
          client.secrets().inAnyNamespace().withLabel(Labels.COMPONENT, ClusterSecret.COMPONENT),
          copies);
      watching = true;
    }
  }
}
