package io.kamaji.controller.capi;

import io.kamaji.api.Annotations;
import io.kamaji.api.Finalizers;
import io.kamaji.api.capi.ApiEndpoint;
import io.kamaji.api.capi.Cluster;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.controller.shared.tenant.ClusterApiKinds;
import io.kamaji.json.Json;
import io.kamaji.json.MergePatch;
import io.kamaji.model.capi.ControlPlaneEndpoints;
import io.kamaji.model.capi.ControlPlaneRules;
import io.kamaji.model.capi.Step;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.deletion.DeletionCause;
import io.kamaji.value.HostPort;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The order of steps for a control plane. One that fails stops only those that depend on it. */
@Singleton
record ControlPlanePass(
    ClusterApiKinds clusterApi,
    LocalCluster local,
    RemoteClusters remotes,
    TenantStep tenants,
    InfrastructureStep infrastructure,
    SecretStep secrets,
    RemovalStep removal) {
  void run(ControlPlaneProgress progress) {
    Optional<HostingCluster> host =
        progress.link().isRemote()
            ? attempt(progress, Step.FoundExternalReferenceClient, () -> connect(progress))
            : Optional.of(local);
    host.ifPresent(
        found ->
            attempt(progress, Step.TenantControlPlaneCreated, () -> prepare(progress, found))
                .ifPresent(cluster -> run(progress, found, cluster)));
  }

  private void run(ControlPlaneProgress progress, HostingCluster host, Cluster cluster) {
    Optional<Verdict> applied =
        runStep(
            progress,
            Step.TenantControlPlaneCreated,
            () -> tenants.ensure(progress, cluster, host));
    if (progress.tenant.isEmpty()) {
      return;
    }
    boolean addressed =
        runStep(
                progress,
                Step.TenantControlPlaneAddressReady,
                () -> exposure(progress, cluster).addressVerdict())
            .filter(Verdict::holds)
            .isPresent();
    // An endpoint that follows from a spec that the tenant refused would lead nowhere.
    if (addressed && applied.isPresent()) {
      runStep(progress, Step.ControlPlaneEndpointPatched, () -> publish(progress, cluster));
    }
    Step patched = Step.InfrastructureClusterPatched;
    attempt(
            progress,
            patched,
            () -> infrastructure.ensure(cluster, exposure(progress, cluster).written()))
        .flatMap(Function.identity())
        .ifPresent(verdict -> progress.verdicts.put(patched, verdict));
    runStep(
        progress,
        Step.KubeadmResourcesCreated,
        () ->
            secrets.ensure(progress.controlPlane(), cluster, progress.tenant.orElseThrow(), host));
  }

  /** Returns whether the control plane is paused, in which case the pass ends here. */
  boolean begin(ControlPlaneProgress progress) {
    KamajiControlPlane controlPlane = progress.controlPlane();
    boolean paused = clusterApi.isPaused(controlPlane);
    if (!controlPlane.isMarkedForDeletion()) {
      removal.prepare(progress);
      return paused;
    }
    // A paused control plane may be released if its tenant is local, since that is paused too and
    // stays as it is. A remote tenant would have to be written to, so the deletion waits.
    if (paused && controlPlane.hasFinalizer(Finalizers.REMOTE_TENANT)) {
      removal.causeOf(progress);
      return true;
    }
    return false;
  }

  /** Takes the deletion one step on. True once none of our finalizers is left. */
  boolean remove(ControlPlaneProgress progress) {
    if (!removal.isHeld(progress.controlPlane())) {
      return true;
    }
    attempt(progress, Step.TenantControlPlaneCreated, () -> removal.causeOf(progress))
        .ifPresent(deletion -> removeTenant(progress, deletion));
    if (!progress.verdicts.isEmpty()) {
      return false;
    }
    removal.release(progress);
    return true;
  }

  private void removeTenant(ControlPlaneProgress progress, DeletionCause deletion) {
    if (!progress.link().isRemote()) {
      // A tenant that is to keep its data is left to the garbage collector: once its control plane
      // has gone, nothing shows an order to destroy, so it retains.
      if (!deletion.retains()) {
        runRemoval(progress, () -> removal.destroyLocal(progress));
      }
    } else if (deletion != DeletionCause.Moved && deletion != DeletionCause.Orphaned) {
      attempt(
              progress,
              Step.FoundExternalReferenceClient,
              () -> remotes.open(progress.controlPlane()))
          .ifPresent(
              host -> runRemoval(progress, () -> removal.removeRemote(progress, host, deletion)));
    }
  }

  private void runRemoval(ControlPlaneProgress progress, Runnable work) {
    attempt(
        progress,
        Step.TenantControlPlaneCreated,
        () -> {
          work.run();
          return true;
        });
  }

  private HostingCluster connect(ControlPlaneProgress progress) {
    RemoteCluster host = remotes.open(progress.controlPlane());
    if (!host.watch(progress.link().namespace())) {
      throw new Blocked(
          "TenantCrdMissing",
          "The cluster at "
              + host.access.server()
              + " has no TenantControlPlane CRD. Install the chart there.");
    }
    progress.verdicts.put(
        Step.FoundExternalReferenceClient,
        Step.succeeded("The tenant lives in the cluster at " + host.access.server() + "."));
    return host;
  }

  private Cluster prepare(ControlPlaneProgress progress, HostingCluster host) {
    ControlPlaneRules.requireSpec(progress.controlPlane());
    // Before the Cluster is looked up, so that status shows a running tenant even without one.
    tenants.find(progress, host);
    return clusterApi
        .clusterOf(progress.controlPlane())
        .orElseThrow(
            () ->
                new Blocked(
                    "WaitingForCluster",
                    (clusterApi.clusters.open().isPresent()
                            ? "No Cluster owns this control plane yet. Add"
                            : "Cluster API is not installed. Install it and add")
                        + " a Cluster whose controlPlaneRef names it (infrastructureRef is"
                        + " optional), or use a TenantControlPlane instead."));
  }

  private static Verdict publish(ControlPlaneProgress progress, Cluster cluster) {
    ControlPlaneEndpoints exposure = exposure(progress, cluster);
    if (exposure.given().isEmpty()) {
      HostPort own = exposure.own().orElseThrow();
      progress.edit(
          tree -> {
            MergePatch.put(tree, "/spec/controlPlaneEndpoint", Json.tree(ApiEndpoint.of(own)));
            ControlPlaneProgress.annotate(tree, Annotations.FILLED_ENDPOINT, own.toString());
          });
    }
    return exposure.endpointVerdict();
  }

  private static ControlPlaneEndpoints exposure(ControlPlaneProgress progress, Cluster cluster) {
    return new ControlPlaneEndpoints(progress.controlPlane(), cluster, progress.tenant);
  }

  /** Records the step's verdict; gives it only if the step ran to its end. */
  private Optional<Verdict> runStep(
      ControlPlaneProgress progress, Step step, Supplier<Verdict> work) {
    Optional<Verdict> verdict = attempt(progress, step, work);
    verdict.ifPresent(found -> progress.verdicts.put(step, found));
    return verdict;
  }

  /** Gives the step's result, or records why it has none. */
  private <T> Optional<T> attempt(ControlPlaneProgress progress, Step step, Supplier<T> work) {
    try {
      return Optional.of(local.call(work));
    } catch (Blocked e) {
      boolean cutOff = e.verdict().reason().equals(RemoteCluster.UNREACHABLE);
      progress.verdicts.put(cutOff ? Step.FoundExternalReferenceClient : step, e.verdict());
    } catch (InvalidField e) {
      progress.verdicts.put(step, Verdict.no("InvalidSpec", e.getMessage()));
    }
    return Optional.empty();
  }
}
