package io.kamaji.controller.capi;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Labels;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.config.ProviderSettings;
import io.kamaji.controller.shared.tenant.ClusterApiKinds;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.capi.ClusterSecret;
import io.kamaji.model.capi.MappingRecord;
import io.kamaji.runtime.WorkQueue;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Everything that starts a pass over a control plane, and the lanes on which passes run. */
@Singleton
final class ControlPlaneQueue {
  private final Executor localLane = Threads.pool("control-planes", 4);
  private final WorkQueue<ResourceID> queue = new WorkQueue<>(this::lane, this::pass);
  private final Cache<GenericKubernetesResource> controlPlanes;
  private final ControlPlaneReconciler reconciler;
  private final RemoteClusters remotes;
  private final ProviderSettings settings;
  private volatile BooleanSupplier mayAct = () -> false;

  ControlPlaneQueue(
      ClusterApiKinds clusterApi,
      ControlPlaneReconciler reconciler,
      LocalCluster local,
      RemoteClusters remotes,
      InfrastructureStep infrastructure,
      SecretStep secrets,
      Caches caches,
      ProviderSettings settings) {
    this.controlPlanes = clusterApi.controlPlanes.cache;
    this.reconciler = reconciler;
    this.remotes = remotes;
    this.settings = settings;

    clusterApi.onChange(this::wake);
    clusterApi.clusters.onDefinitionChange(this::wakeAll);
    infrastructure.onChange(this::wake);
    local.tenants.onDefinitionChange(this::wakeAll);
    // A local tenant has its control plane's name.
    caches.tenants.onChange(change -> wake(ResourceID.fromResource(change.object())));
    caches.secrets.onChange(
        change -> {
          ObjectMeta secret = change.object().getMetadata();
          if (ProviderActivation.SOURCES.contains(
              secret.getLabels().getOrDefault(Labels.COMPONENT, ""))) {
            wake(
                new ResourceID(
                    secret.getLabels().getOrDefault(Labels.NAME, ""), secret.getNamespace()));
          }
        });
    secrets.copies.onChange(
        change ->
            Stream.concat(change.before().stream(), change.after().stream())
                .forEach(
                    secret ->
                        ClusterApi.controlPlaneOf(secret)
                            .map(OwnerReference::getName)
                            // A user's own Secret has no owner.
                            .or(
                                () ->
                                    Optional.ofNullable(
                                        secret
                                            .getMetadata()
                                            .getLabels()
                                            .get(ClusterSecret.TENANT_LABEL)))
                            .ifPresent(
                                name ->
                                    wake(
                                        new ResourceID(
                                            name, secret.getMetadata().getNamespace())))));
    remotes.secrets.onChange(
        () ->
            controlPlanes
                .values()
                .filter(ControlPlaneQueue::isRemote)
                .map(ResourceID::fromResource)
                .forEach(this::wake));
    remotes.onTenantChange(
        tenant ->
            MappingRecord.of(tenant)
                .map(mapped -> controlPlanes.get(mapped.controlPlane()))
                .map(ResourceID::fromResource)
                .ifPresent(this::wake));
    controlPlanes.onChange(
        change -> {
          if (change.before().filter(ControlPlaneQueue::isRemote).isPresent()
              && !change
                  .before()
                  .flatMap(ControlPlaneQueue::reference)
                  .equals(change.after().flatMap(ControlPlaneQueue::reference))) {
            localLane.execute(
                () ->
                    remotes.keepOnly(
                        controlPlanes
                            .values()
                            .filter(ControlPlaneQueue::isRemote)
                            .map(ControlPlaneProgress::read)
                            .toList()));
          }
        });
  }

  /** Passes run while the condition holds. */
  void open(BooleanSupplier condition) {
    mayAct = condition;
    wakeAll();
  }

  void close() {
    mayAct = () -> false;
    remotes.keepOnly(List.of());
  }

  private void wakeAll() {
    controlPlanes.values().map(ResourceID::fromResource).forEach(this::wake);
  }

  private void wake(ResourceID id) {
    if (find(id).isPresent()) {
      queue.wake(id);
    }
  }

  private WorkQueue.Next pass(ResourceID id) {
    return find(id).map(reconciler::reconcile).orElse(WorkQueue.Next.NEVER);
  }

  private Executor lane(ResourceID id) {
    return find(id)
        .filter(ControlPlaneQueue::isRemote)
        .map(ControlPlaneProgress::read)
        .flatMap(RemoteClusters.Key::of)
        .map(remotes::lane)
        .orElse(localLane);
  }

  private Optional<GenericKubernetesResource> find(ResourceID id) {
    return id.getNamespace()
        .filter(namespace -> mayAct.getAsBoolean() && settings.covers(namespace))
        .flatMap(namespace -> controlPlanes.find(namespace, id.getName()));
  }

  private static boolean isRemote(GenericKubernetesResource controlPlane) {
    return reference(controlPlane).isPresent();
  }

  private static Optional<Object> reference(GenericKubernetesResource controlPlane) {
    return Optional.ofNullable(controlPlane.get("spec", "deployment", "externalClusterReference"));
  }
}
