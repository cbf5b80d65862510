package io.kamaji.controller.capi;

import static io.kamaji.controller.capi.ControlPlaneProgress.annotate;
import static io.kamaji.controller.capi.ControlPlaneProgress.removeAnnotation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.FieldValidateable;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.kamaji.api.Annotations;
import io.kamaji.api.DeletionAnnotations;
import io.kamaji.api.Finalizers;
import io.kamaji.api.capi.Cluster;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.shared.tenant.ClusterApiKinds;
import io.kamaji.json.MergePatch;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.write.Desired;
import io.kamaji.model.capi.ControlPlaneEndpoints;
import io.kamaji.model.capi.Mapping;
import io.kamaji.model.capi.TenantLink;
import io.kamaji.model.capi.TenantPlan;
import io.kamaji.model.capi.TenantReplacement;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Verdict;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Creates a control plane's TenantControlPlane and keeps its mapped fields up to date. */
@Singleton
record TenantStep(LocalCluster local, ClusterApiKinds clusterApi) {
  // A cluster whose CRD lacks a field would otherwise drop it in silence.
  private static final PatchContext STRICT =
      new PatchContext.Builder()
          .withPatchType(PatchType.JSON_MERGE)
          .withFieldManager(Desired.FIELD_MANAGER)
          .withFieldValidation("Strict")
          .build();

  void find(ControlPlaneProgress progress, HostingCluster host) {
    TenantLink link = progress.link();
    Optional<TenantControlPlane> found = host.tenant(link.namespace(), link.name());
    if (found.isPresent() && !link.owns(found.get())) {
      throw link.conflictOverTenant(found.get());
    }
    progress.tenant = found;
    recordHistory(progress);
  }

  Verdict ensure(ControlPlaneProgress progress, Cluster cluster, HostingCluster host) {
    TenantLink link = progress.link();
    String title = "TenantControlPlane " + link.namespace() + "/" + link.name();
    Optional<TenantControlPlane> live = progress.tenant;
    Optional<String> fault = live.flatMap(Unreadable::in);
    if (fault.isPresent()) {
      throw new Blocked("TenantUnreadable", title + " cannot be read: " + fault.get() + ".");
    }
    if (live.filter(HasMetadata::isMarkedForDeletion).isPresent()) {
      throw new Blocked("TenantDeleting", title + " is being deleted.");
    }
    if (!link.isRemote() && live.filter(local::hasYetToAdopt).isPresent()) {
      throw new Blocked(
          "WaitingForAdoption", "Waiting for the operator to take " + title + " over from Kamaji.");
    }
    KamajiControlPlane controlPlane = progress.controlPlane();
    if (live.isEmpty()) {
      new TenantReplacement(controlPlane).requireAllowed();
    }
    if (!link.isRemote()
        && live.filter(tenant -> !tenant.hasOwnerReferenceFor(controlPlane)).isPresent()
        && !clusterApi.isStillAlive(controlPlane)) {
      throw new Blocked("Deleting", "This control plane is being deleted.");
    }
    markControlPlane(progress, cluster);
    TenantPlan plan =
        TenantPlan.of(new ControlPlaneEndpoints(progress.controlPlane(), cluster, live));
    progress.tenant = Optional.of(host.call(() -> write(host, plan, live)));
    recordHistory(progress);
    return plan.verdict();
  }

  private static void recordHistory(ControlPlaneProgress progress) {
    TenantReplacement replacement = new TenantReplacement(progress.controlPlane());
    progress.edit(
        tree -> {
          if (replacement.hasServed(progress.tenant)) {
            annotate(tree, DeletionAnnotations.SERVED, "true");
          }
          if (replacement.isRequestSpent(progress.tenant)) {
            annotate(tree, DeletionAnnotations.REPLACEMENT_SPENT, "true");
          } else {
            removeAnnotation(tree, DeletionAnnotations.REPLACEMENT_SPENT);
          }
        });
  }

  /**
   * Writes the finalizer and annotations before the tenant, so that a crash between the two leaves
   * no tenant that nothing tracks.
   */
  private static void markControlPlane(ControlPlaneProgress progress, Cluster cluster) {
    TenantLink link = progress.link();
    KamajiControlPlane controlPlane = progress.controlPlane();
    progress.edit(
        tree -> {
          if (link.isRemote()) {
            annotate(tree, Annotations.REMOTE_NAME, link.name());
          }
          String finalizer = link.isRemote() ? Finalizers.REMOTE_TENANT : Finalizers.LOCAL_TENANT;
          if (!controlPlane.hasFinalizer(finalizer)) {
            tree.withArray("/metadata/finalizers").add(finalizer);
          }
          // Kamaji's provider overwrote the endpoint, so none that it left is a user's own.
          if (progress.tenant.filter(link::inherits).isPresent()
              && Annotations.on(controlPlane, Annotations.FILLED_ENDPOINT).isEmpty()) {
            new ControlPlaneEndpoints(controlPlane, cluster, progress.tenant)
                .written()
                .ifPresent(
                    endpoint -> annotate(tree, Annotations.FILLED_ENDPOINT, endpoint.toString()));
          }
        });
  }

  private static TenantControlPlane write(
      HostingCluster host, TenantPlan plan, Optional<TenantControlPlane> live) {
    try {
      if (live.isEmpty()) {
        return host.wrote(
            host.client()
                .resource(plan.wanted())
                .fieldValidation(FieldValidateable.Validation.STRICT)
                .create());
      }
      ObjectNode patch = plan.patchFor(live.get());
      return patch.isEmpty()
          ? live.get()
          : host.wrote(
              host.client()
                  .resource(live.get())
                  .patch(STRICT, MergePatch.atVersionOf(live.get(), patch).toString()));
    } catch (KubernetesClientException e) {
      String cause = ApiErrors.describe(e);
      if (ApiErrors.isInvalid(e)
          || cause.contains("denied the request")
          || cause.contains("unknown field")) {
        throw new Blocked(
            "TenantRefused", "The TenantControlPlane is refused: " + Mapping.reword(cause));
      }
      throw e;
    }
  }
}
