package io.kamaji.controller.capi;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Labels;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.ProviderSettings;
import io.kamaji.controller.shared.tenant.ClusterApiKinds;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.capi.ClusterSecret;
import io.kamaji.model.capi.ControlPlaneReport;
import io.kamaji.model.capi.MappingRecord;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Verdict;
import io.kamaji.runtime.KindReconciler;
import io.kamaji.runtime.Requeue;
import io.kamaji.runtime.UnreadableObjects;
import io.kamaji.runtime.Wakeups;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a pass over a control plane and writes its status once, however the pass ends. */
@Singleton
final class ControlPlaneReconciler extends KindReconciler<GenericKubernetesResource> {
  private static final String CONDITIONS = "/status/conditions";

  /** Apart from the controller's workers, whose interruption a pass would report as a fault. */
  private final Executor localLane = Threads.pool("control-planes", 4);

  private final ClusterApiKinds clusterApi;
  private final ControlPlanePass pass;
  private final LocalCluster local;
  private final RemoteClusters remotes;
  private final InfrastructureStep infrastructure;
  private final SecretStep secrets;
  private final Caches caches;
  private final ResourceWriter writer;
  private final UnreadableObjects unreadable;
  private final ProviderSettings settings;
  private final Clock clock;

  ControlPlaneReconciler(
      ClusterApiKinds clusterApi,
      ControlPlanePass pass,
      LocalCluster local,
      RemoteClusters remotes,
      InfrastructureStep infrastructure,
      SecretStep secrets,
      Caches caches,
      ResourceWriter writer,
      UnreadableObjects unreadable,
      ProviderSettings settings,
      Clock clock) {
    super(
        "kamajicontrolplane",
        GenericKubernetesResource.class,
        new Wakeups<>(clusterApi.controlPlanes.cache));
    this.clusterApi = clusterApi;
    this.pass = pass;
    this.local = local;
    this.remotes = remotes;
    this.infrastructure = infrastructure;
    this.secrets = secrets;
    this.caches = caches;
    this.writer = writer;
    this.unreadable = unreadable;
    this.settings = settings;
    this.clock = clock;
  }

  @Override
  protected void watch() {
    clusterApi.onChange(wakeups::wake);
    clusterApi.clusters.onDefinitionChange(wakeups::wakeAll);
    infrastructure.onChange(wakeups::wake);
    local.tenants.onDefinitionChange(wakeups::wakeAll);
    // A local tenant has its control plane's name.
    caches.tenants.onChange(change -> wakeups.wake(ResourceID.fromResource(change.object())));
    caches.secrets.onChange(change -> wakeIfCopied(change.object().getMetadata()));
    secrets.copies.onChange(
        change ->
            Stream.concat(change.before().stream(), change.after().stream())
                .forEach(this::wakeOwnerOfCopy));
    remotes.secrets.onChange(() -> wakeups.wakeWhere(ControlPlaneReconciler::isRemote));
    remotes.onTenantChange(this::wakeOwnerOfRemoteTenant);
    clusterApi.controlPlanes.cache.onChange(this::closeUnusedRemotes);
  }

  @Override
  protected boolean covers(GenericKubernetesResource stored) {
    return settings.covers(stored.getMetadata().getNamespace());
  }

  @Override
  protected Optional<Executor> lane(ResourceID id) {
    return find(id)
        .filter(ControlPlaneReconciler::isRemote)
        .map(ControlPlaneProgress::read)
        .flatMap(RemoteClusters.Key::of)
        .map(remotes::lane)
        .or(() -> Optional.of(localLane));
  }

  /** Stops the passes, and closes every connection to a remote cluster. */
  void standDown() {
    deactivate();
    remotes.keepOnly(List.of());
  }

  /** Adds one condition to the status that another provider keeps. */
  void reportWaiting(GenericKubernetesResource stored, String message) {
    ControlPlaneProgress progress = new ControlPlaneProgress(clusterApi.controlPlanes, stored);
    if (Unreadable.in(progress.controlPlane()).isPresent()) {
      return;
    }
    List<Condition> conditions =
        ControlPlaneReport.awaitingLease(progress.controlPlane(), message, clock.instant());
    try {
      report(progress, CONDITIONS, conditions);
    } catch (KubernetesClientException e) {
      // That provider's CRD refuses a status without its required fields, so only an Event is left.
      if (!ApiErrors.isInvalid(e)) {
        throw e;
      }
      recordEvents(
          progress.controlPlane(),
          progress.controlPlane().statusOrEmpty().conditions(),
          conditions);
    }
  }

  @Override
  protected Requeue reconcile(GenericKubernetesResource stored) {
    ControlPlaneProgress progress = new ControlPlaneProgress(clusterApi.controlPlanes, stored);
    if (unreadable.setAside(progress.controlPlane())) {
      return Requeue.NONE;
    }
    try {
      if (local.call(() -> pass.begin(progress))) {
        report(
            progress,
            CONDITIONS,
            ControlPlaneReport.paused(progress.controlPlane(), clock.instant()));
        return Requeue.NONE;
      }
    } catch (Blocked e) {
      report(
          progress,
          CONDITIONS,
          ControlPlaneReport.perhapsPaused(progress.controlPlane(), e.verdict(), clock.instant()));
      return Requeue.BACKOFF;
    }
    if (!progress.controlPlane().isMarkedForDeletion()) {
      pass.run(progress);
    } else if (pass.remove(progress)) {
      return Requeue.NONE;
    }

    report(
        progress,
        "/status",
        new ControlPlaneReport(
                progress.controlPlane(), progress.verdicts, progress.tenant, clock.instant())
            .status());
    if (!progress.verdicts.values().stream().allMatch(Verdict::holds)) {
      return Requeue.BACKOFF;
    }
    return progress.link().isRemote() ? Requeue.POLL : Requeue.NONE;
  }

  private void report(ControlPlaneProgress progress, String pointer, Object value) {
    List<Condition> before = progress.controlPlane().statusOrEmpty().conditions();
    progress.editStatus(pointer, value);
    recordEvents(
        progress.controlPlane(), before, progress.controlPlane().statusOrEmpty().conditions());
  }

  private void recordEvents(
      KamajiControlPlane controlPlane, List<Condition> before, List<Condition> after) {
    for (Verdict verdict : ControlPlaneReport.news(before, after)) {
      boolean warning = !ControlPlaneReport.isRoutine(verdict);
      writer.event(controlPlane, warning, verdict.reason(), verdict.message());
    }
  }

  private void wakeIfCopied(ObjectMeta tenantSecret) {
    Map<String, String> labels = tenantSecret.getLabels();
    if (ProviderActivation.COPIED_COMPONENTS.contains(labels.getOrDefault(Labels.COMPONENT, ""))) {
      wakeups.wake(tenantSecret.getNamespace(), labels.getOrDefault(Labels.NAME, ""));
    }
  }

  private void wakeOwnerOfCopy(Secret copy) {
    // A Secret that a user made has no owner, only the label.
    String owner =
        ClusterApi.controlPlaneOf(copy)
            .map(OwnerReference::getName)
            .orElse(copy.getMetadata().getLabels().getOrDefault(ClusterSecret.TENANT_LABEL, ""));
    wakeups.wake(copy.getMetadata().getNamespace(), owner);
  }

  private void wakeOwnerOfRemoteTenant(TenantControlPlane tenant) {
    MappingRecord.of(tenant)
        .map(mapped -> clusterApi.controlPlanes.cache.get(mapped.controlPlane()))
        .map(ResourceID::fromResource)
        .ifPresent(wakeups::wake);
  }

  private void closeUnusedRemotes(Cache.Change<GenericKubernetesResource> change) {
    if (change.before().filter(ControlPlaneReconciler::isRemote).isPresent()
        && change.alters(ControlPlaneReconciler::remoteReference)) {
      localLane.execute(() -> remotes.keepOnly(remoteControlPlanes()));
    }
  }

  private List<KamajiControlPlane> remoteControlPlanes() {
    Stream<GenericKubernetesResource> all = clusterApi.controlPlanes.cache.values();
    return all.filter(ControlPlaneReconciler::isRemote).map(ControlPlaneProgress::read).toList();
  }

  private static boolean isRemote(GenericKubernetesResource stored) {
    return remoteReference(stored) != null;
  }

  private static @Nullable Object remoteReference(GenericKubernetesResource stored) {
    return stored.get("spec", "deployment", "externalClusterReference");
  }
}
