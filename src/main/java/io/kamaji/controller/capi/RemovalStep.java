package io.kamaji.controller.capi;

import static io.kamaji.controller.capi.ControlPlaneProgress.annotate;
import static io.kamaji.controller.capi.ControlPlaneProgress.removeAnnotation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.kamaji.api.DeletionAnnotations;
import io.kamaji.api.Finalizers;
import io.kamaji.api.capi.Cluster;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.controller.shared.tenant.ClusterApiKinds;
import io.kamaji.controller.shared.tenant.DeletionCauses;
import io.kamaji.json.Json;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.capi.TenantLink;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.deletion.DeletionCause;
import io.kamaji.model.deletion.SeenOwners;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/**
 * Passes the deletion of a control plane on to its tenant. The tenant's data is destroyed only if
 * someone deleted the control plane or its Cluster directly.
 */
@Singleton
record RemovalStep(ClusterApiKinds clusterApi, DeletionCauses deletions, LocalCluster local) {
  private static final List<String> FINALIZERS =
      List.of(Finalizers.LOCAL_TENANT, Finalizers.REMOTE_TENANT);

  /** Writes on a living control plane what its deletion will need to know of its Cluster. */
  void prepare(ControlPlaneProgress progress) {
    KamajiControlPlane controlPlane = progress.controlPlane();
    Optional<Cluster> owner = clusterApi.clusterOf(controlPlane);
    Optional<CustomResourceDefinition> crd = clusterApi.clusters.definition();
    if (owner.isEmpty() || crd.isEmpty()) {
      return;
    }
    Cluster cluster = owner.get();
    progress.edit(
        tree -> {
          if (!cluster.isBeingDeleted()) {
            removeAnnotation(tree, DeletionAnnotations.RETAINED_BECAUSE);
          } else if (ClusterApi.isPaused(controlPlane, owner)) {
            annotate(tree, DeletionAnnotations.RETAINED_BECAUSE, DeletionCause.Paused.name());
          }
          if (ClusterApi.isPaused(controlPlane, owner)) {
            removeAnnotation(tree, DeletionAnnotations.OWNER_SEEN);
          } else {
            annotate(
                tree,
                DeletionAnnotations.OWNER_SEEN,
                SeenOwners.ofControlPlane(
                    controlPlane, cluster.metadata().getUid(), crd.get().getMetadata().getUid()));
          }
        });
  }

  boolean isHeld(KamajiControlPlane controlPlane) {
    return FINALIZERS.stream().anyMatch(controlPlane::hasFinalizer);
  }

  /** Why it is being deleted. A cause whose evidence may vanish is written on it. */
  DeletionCause causeOf(ControlPlaneProgress progress) {
    DeletionCause deletion = deletions.of(progress.controlPlane());
    if (deletion.mustBeRecorded()) {
      progress.edit(tree -> annotate(tree, DeletionAnnotations.RETAINED_BECAUSE, deletion.name()));
    }
    return deletion;
  }

  /**
   * Returns when the tenant has gone, and throws what it waits for until then. The tenant's
   * operator destroys data only while it can still see this control plane, which is the evidence of
   * the order.
   */
  void destroyLocal(ControlPlaneProgress progress) {
    TenantLink link = progress.link();
    // Read live: a cache may still show the owner reference that an orphaning deletion removed.
    progress.tenant =
        local
            .liveTenant(link.namespace(), link.name())
            .filter(tenant -> tenant.hasOwnerReferenceFor(progress.controlPlane()));
    progress.tenant.ifPresent(tenant -> deleteAndWait(local, tenant, ""));
  }

  /** Returns when no remote tenant is left, and throws what it waits for until then. */
  void removeRemote(ControlPlaneProgress progress, RemoteCluster host, DeletionCause deletion) {
    TenantLink link = progress.link();
    progress.tenant =
        host.watch(link.namespace())
            ? host.tenant(link.namespace(), link.name()).filter(link::owns)
            : Optional.empty();
    String place = " from the cluster at " + host.access.server();
    progress.tenant.ifPresent(
        tenant ->
            deleteAndWait(host, deletion.retains() ? retaining(host, tenant) : tenant, place));
    host.requireApiServer();
  }

  void release(ControlPlaneProgress progress) {
    progress.edit(
        tree ->
            tree.withArray("/metadata/finalizers")
                .removeIf(name -> FINALIZERS.contains(name.asText())));
  }

  /**
   * Makes a remote tenant keep its data by its deletion policy, which every release of the other
   * cluster's operator understands.
   */
  private static TenantControlPlane retaining(HostingCluster host, TenantControlPlane tenant) {
    if (tenant.retainsData()) {
      return tenant;
    }
    ObjectNode patch = Json.object();
    patch.putObject("spec").put("dataStoreDeletionPolicy", TenantSpec.DeletionPolicy.Retain.name());
    TenantControlPlane patched =
        host.call(() -> ResourceWriter.merge(host.client(), tenant, patch));
    if (!patched.retainsData()) {
      throw new Blocked(
          "TenantRefused",
          "This deletion must keep the tenant's data, but the other cluster's CRD has no"
              + " spec.dataStoreDeletionPolicy. Delete the tenant there yourself, or leave it"
              + " running and remove the finalizer "
              + Finalizers.REMOTE_TENANT
              + ".");
    }
    return patched;
  }

  private static void deleteAndWait(HostingCluster host, TenantControlPlane tenant, String place) {
    if (!tenant.isMarkedForDeletion()) {
      host.call(() -> host.client().resource(tenant).delete());
    }
    throw new Blocked(
        "Deleting",
        "Waiting for TenantControlPlane %s/%s to go%s."
            .formatted(tenant.getMetadata().getNamespace(), tenant.getMetadata().getName(), place));
  }
}
