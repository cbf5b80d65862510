package io.kamaji.controller.tenant;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.tenant.deletion.DeletionEvidence;
import io.kamaji.controller.tenant.deletion.OrphanedSecrets;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.controller.tenant.storage.StoreJobs;
import io.kamaji.controller.tenant.storage.UsageScans;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.cache.Caches;
import io.kamaji.metrics.ControllerMetrics;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.runtime.Passes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Starts a pass over each tenant that has changed and is not paused. */
@Singleton
@ControllerConfiguration(name = TenantReconciler.NAME)
public final class TenantReconciler implements Reconciler<TenantControlPlane> {
  static final String NAME = "tenantcontrolplane";

  private static final Duration WHILE_UNREADABLE = Duration.ofMinutes(10);

  private final PassRunner pass;
  private final TenantPause pause;
  private final DeletionEvidence evidence;
  private final TenantWakeups wakeups;
  private final StoreJobs storage;

  private final Caches caches;
  private final Leadership leadership;
  private final ControllerMetrics metrics;

  TenantReconciler(
      PassRunner pass,
      TenantPause pause,
      DeletionEvidence evidence,
      TenantWakeups wakeups,
      StoreJobs storage,
      OrphanedSecrets orphans,
      UsageScans scans,
      Caches caches,
      Leadership leadership,
      ControllerMetrics metrics) {
    this.pass = pass;
    this.pause = pause;
    this.evidence = evidence;
    this.wakeups = wakeups;
    this.storage = storage;

    this.caches = caches;
    this.leadership = leadership;
    this.metrics = metrics;
    metrics.declare(NAME);
    orphans.watch();
    scans.watch();
  }

  @Override
  public List<EventSource<?, TenantControlPlane>> prepareEventSources(
      EventSourceContext<TenantControlPlane> context) {
    return List.of(wakeups.source);
  }

  @Override
  public UpdateControl<TenantControlPlane> reconcile(
      TenantControlPlane trigger, Context<TenantControlPlane> context) {
    if (!leadership.isHeld()) {
      return UpdateControl.noUpdate();
    }
    return Passes.run(
        NAME,
        metrics,
        context,
        () -> {
          Optional<TenantControlPlane> tenant =
              caches.tenants.find(
                  trigger.getMetadata().getNamespace(), trigger.getMetadata().getName());
          if (tenant.isEmpty()) {
            storage.forget(ResourceID.fromResource(trigger));
            evidence.onceGone(trigger);
          }
          Optional<TenantMode> mode = tenant.map(pause::modeOf).filter(found -> !found.paused());
          if (mode.filter(found -> found.activity() != TenantMode.Activity.DELETING).isEmpty()) {
            pass.forget(ResourceID.fromResource(trigger));
          }
          if (mode.isEmpty()) {
            tenant.ifPresent(evidence::whilePaused);
            return tenant.filter(pause::isOnlyUnreadable).map(this::renewOnly);
          }
          return mode.flatMap(found -> pass.run(tenant.orElseThrow(), found));
        });
  }

  private Duration renewOnly(TenantControlPlane unreadable) {
    pass.renewLeaves(unreadable);
    return WHILE_UNREADABLE;
  }
}
