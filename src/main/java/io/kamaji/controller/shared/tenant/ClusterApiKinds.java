package io.kamaji.controller.shared.tenant;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.capi.Cluster;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.ondemand.ForeignKind;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The KamajiControlPlanes and their Clusters, which are watched from when they are first needed.
 */
@Singleton
public final class ClusterApiKinds {
  public static final String NEW_CLUSTER_VERSION = "v1beta2";

  public final ForeignKind controlPlanes;
  public final ForeignKind clusters;

  ClusterApiKinds(KubernetesClient client) {
    // The CRD of Kamaji's provider serves only one of these, and is read while that provider runs.
    controlPlanes =
        new ForeignKind(
            client,
            ClusterApi.CONTROL_PLANE_GROUP,
            HasMetadata.getKind(KamajiControlPlane.class),
            crd -> List.of("v1alpha2", "v1alpha1"),
            new Cache<>());
    clusters =
        new ForeignKind(
            client,
            ClusterApi.GROUP,
            "Cluster",
            crd -> List.of(NEW_CLUSTER_VERSION, "v1beta1"),
            Cache.trimming(ClusterApiKinds::keepWorkersOfStatus));
  }

  public Optional<Cluster> clusterOf(HasMetadata controlPlane) {
    return owner(controlPlane, ClusterApi.clusterOf(controlPlane), clusters)
        .map(ClusterApiKinds::read);
  }

  public boolean isPaused(HasMetadata controlPlane) {
    return Annotations.on(controlPlane, ClusterApi.PAUSED).isPresent()
        || clusterOf(controlPlane).filter(Cluster::isPaused).isPresent();
  }

  /**
   * Reads live whether the control plane is not being deleted. Ask before making it the owner of an
   * existing object, since an orphaning deletion may have just removed that very reference.
   */
  public boolean isStillAlive(HasMetadata controlPlane) {
    ObjectMeta metadata = controlPlane.getMetadata();
    return controlPlanes.isAlive(metadata.getNamespace(), metadata.getName(), metadata.getUid());
  }

  /** Whether the tenant is paused with its control plane. */
  public boolean pauses(TenantControlPlane tenant) {
    if (ClusterApi.controlPlaneOf(tenant).isEmpty()
        && Annotations.on(tenant, Annotations.MAPPED).isEmpty()) {
      return false;
    }
    Optional<GenericKubernetesResource> controlPlane =
        owner(tenant, ClusterApi.controlPlaneOf(tenant), controlPlanes);
    if (controlPlane.isPresent()) {
      return isPaused(controlPlane.get());
    }
    // A control plane can be gone while its Cluster is still paused.
    String clusterName = tenant.getMetadata().getLabels().getOrDefault(ClusterApi.CLUSTER_NAME, "");
    return !clusterName.isEmpty()
        && clusters
            .find(tenant.getMetadata().getNamespace(), clusterName)
            .map(ClusterApiKinds::read)
            .filter(Cluster::isPaused)
            .isPresent();
  }

  /** Whether the Cluster of the tenant's control plane is to have at least one worker. */
  public boolean wantsWorkersFor(TenantControlPlane tenant) {
    return owner(tenant, ClusterApi.controlPlaneOf(tenant), controlPlanes)
        .flatMap(controlPlane -> owner(controlPlane, ClusterApi.clusterOf(controlPlane), clusters))
        .filter(cluster -> desiredWorkers(cluster) > 0)
        .isPresent();
  }

  /** Calls the listener for each control plane that has changed, or whose Cluster has. */
  public void onChange(Consumer<ResourceID> listener) {
    controlPlanes.cache.onChange(
        change -> listener.accept(ResourceID.fromResource(change.object())));
    onClusterChange(cluster -> controlPlanesOf(cluster).forEach(listener));
  }

  public void onClusterChange(Consumer<HasMetadata> listener) {
    clusters.cache.onChange(
        change -> {
          if (change.alters(ClusterApiKinds::passInputs)) {
            listener.accept(change.object());
          }
        });
  }

  public Stream<ResourceID> controlPlanesOf(HasMetadata cluster) {
    return controlPlanes
        .cache
        .withNamePrefix(cluster.getMetadata().getNamespace(), "")
        .filter(found -> found.hasOwnerReferenceFor(cluster))
        .map(ResourceID::fromResource);
  }

  private static int desiredWorkers(GenericKubernetesResource cluster) {
    JsonNode status = Json.tree(cluster).path("status");
    // Version v1beta1 has the newer version's fields under that version's name.
    return Math.max(
        status.at("/workers/desiredReplicas").asInt(),
        status.path(NEW_CLUSTER_VERSION).at("/workers/desiredReplicas").asInt());
  }

  /** The rest of a Cluster's status changes often, and no pass reads it. */
  private static void keepWorkersOfStatus(GenericKubernetesResource cluster) {
    cluster.setAdditionalProperty(
        "status", Map.of("workers", Map.of("desiredReplicas", desiredWorkers(cluster))));
  }

  private static Cluster read(GenericKubernetesResource cluster) {
    return Json.read(Json.tree(cluster), Cluster.class);
  }

  private static List<?> passInputs(GenericKubernetesResource cluster) {
    return List.of(
        cluster.getMetadata().getUid(),
        cluster.isMarkedForDeletion(),
        cluster.getMetadata().getAnnotations().containsKey(ClusterApi.PAUSED),
        cluster.getAdditionalProperties());
  }

  private static Optional<GenericKubernetesResource> owner(
      HasMetadata owned, Optional<OwnerReference> reference, ForeignKind kind) {
    return reference
        .flatMap(owner -> kind.find(owned.getMetadata().getNamespace(), owner.getName()))
        .filter(owned::hasOwnerReferenceFor);
  }
}
