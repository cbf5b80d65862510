package io.kamaji.controller.shared.tenant;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.Labels;
import io.kamaji.api.capi.Cluster;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.kube.CrdMetadata;
import io.kamaji.kube.cache.Informers;
import io.kamaji.model.capi.ClusterSecret;
import io.kamaji.model.capi.TenantLink;
import io.kamaji.model.condition.Text;
import io.kamaji.model.deletion.ControlPlaneDeletion;
import io.kamaji.model.deletion.CrdState;
import io.kamaji.model.deletion.DeletionCause;
import io.kamaji.model.deletion.OrphanMarker;
import io.kamaji.model.deletion.TenantDeletion;
import io.kamaji.model.deletion.TenantDeletion.Owner;
import io.kamaji.value.SecretCreator;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/**
 * Gathers the evidence of why an object is being deleted. All of it is read live, because one watch
 * can be ahead of another, and a read that fails holds the deletion up.
 */
@Singleton
public record DeletionCauses(KubernetesClient client, ClusterApiKinds clusterApi) {
  private static final String TENANT_CRD =
      HasMetadata.getFullResourceName(TenantControlPlane.class);
  private static final String CONTROL_PLANE_CRD =
      HasMetadata.getFullResourceName(KamajiControlPlane.class);
  private static final String CLUSTER_CRD = "clusters." + ClusterApi.GROUP;

  /** The Secrets are the tenant's datastore Secrets, as read live during this pass. */
  public DeletionCause of(TenantControlPlane tenant, List<Secret> secrets) {
    return new TenantDeletion(
            tenant,
            crd(TENANT_CRD),
            secrets,
            ClusterApi.controlPlaneOf(tenant).map(reference -> owner(tenant, reference)))
        .decide();
  }

  public DeletionCause of(KamajiControlPlane controlPlane) {
    // The Cluster is read before the marker Secret. The garbage collector takes the marker's owner
    // off before the Cluster's orphan finalizer, so in this order one of them shows an orphaning.
    Optional<Cluster> cluster = clusterOf(controlPlane);
    String namespace = controlPlane.getMetadata().getNamespace();
    Optional<Secret> marker =
        clusterName(controlPlane)
            .map(OrphanMarker::nameFor)
            .map(name -> client.secrets().inNamespace(namespace).withName(name).get());
    return new ControlPlaneDeletion(
            controlPlane,
            crd(CONTROL_PLANE_CRD),
            cluster,
            crd(CLUSTER_CRD),
            orphanedCopyOf(controlPlane),
            marker)
        .decide();
  }

  private Owner owner(TenantControlPlane tenant, OwnerReference reference) {
    return clusterApi
        .controlPlanes
        .readLive(tenant.getMetadata().getNamespace(), reference.getName())
        .filter(tenant::hasOwnerReferenceFor)
        .map(found -> Json.read(Json.tree(found), KamajiControlPlane.class))
        .<Owner>map(
            found ->
                found.isMarkedForDeletion()
                    ? new Owner.Deleting(of(found))
                    : new Owner.Living(ClusterApi.isPaused(found, clusterOf(found))))
        .orElseGet(() -> new Owner.Gone(crd(CONTROL_PLANE_CRD), crd(CLUSTER_CRD)));
  }

  private static Optional<String> clusterName(KamajiControlPlane controlPlane) {
    return ClusterApi.clusterOf(controlPlane)
        .map(OwnerReference::getName)
        .or(() -> Text.given(controlPlane.getMetadata().getLabels().get(ClusterApi.CLUSTER_NAME)));
  }

  private Optional<Cluster> clusterOf(KamajiControlPlane controlPlane) {
    return clusterName(controlPlane)
        .flatMap(
            name -> clusterApi.clusters.readLive(controlPlane.getMetadata().getNamespace(), name))
        .map(found -> Json.read(Json.tree(found), Cluster.class));
  }

  /**
   * A local tenant shows by its own owner reference whether it was orphaned; for a remote one, the
   * copies of its Secrets do. The search stops at the first orphan, since that decides it and
   * anyone can label any number of Secrets.
   */
  private List<Secret> orphanedCopyOf(KamajiControlPlane controlPlane) {
    TenantLink link = new TenantLink(controlPlane);
    return link.isRemote()
        ? Informers.findLive(
                client
                    .secrets()
                    .inNamespace(controlPlane.getMetadata().getNamespace())
                    .withLabel(Labels.COMPONENT, ClusterSecret.COMPONENT)
                    .withLabel(ClusterSecret.TENANT_LABEL, link.name()),
                copy -> SecretCreator.isOrphan(copy, Labels.COMPONENT, controlPlane))
            .stream()
            .toList()
        : List.of();
  }

  private CrdState crd(String name) {
    return CrdState.of(CrdMetadata.read(client, name));
  }
}
