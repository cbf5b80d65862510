package io.kamaji.controller.capi;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.controller.shared.tenant.ClusterApiKinds;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.metrics.ControllerMetrics;
import io.kamaji.model.capi.ControlPlaneReport;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Verdict;
import io.kamaji.runtime.UnreadableObjects;
import io.kamaji.runtime.WorkQueue;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.jboss.logging.Logger;

/** Runs a pass over a control plane and, however it ends, says so in its status, once. */
@Singleton
final class ControlPlaneReconciler {
  private static final String NAME = "kamajicontrolplane";
  private static final Logger LOG = Logger.getLogger(ControlPlaneReconciler.class);

  private final ClusterApiKinds clusterApi;
  private final ControlPlanePass pass;
  private final LocalCluster local;
  private final ResourceWriter writer;
  private final ControllerMetrics metrics;
  private final UnreadableObjects unreadable;
  private final Clock clock;

  ControlPlaneReconciler(
      ClusterApiKinds clusterApi,
      ControlPlanePass pass,
      LocalCluster local,
      ResourceWriter writer,
      ControllerMetrics metrics,
      UnreadableObjects unreadable,
      Clock clock) {
    this.clusterApi = clusterApi;
    this.pass = pass;
    this.local = local;
    this.writer = writer;
    this.metrics = metrics;
    this.unreadable = unreadable;
    this.clock = clock;
    metrics.declare(NAME);
  }

  WorkQueue.Next reconcile(GenericKubernetesResource stored) {
    long start = System.nanoTime();
    ControllerMetrics.Result result = ControllerMetrics.Result.ERROR;
    try {
      WorkQueue.Next next = converge(new ControlPlaneProgress(clusterApi.controlPlanes, stored));
      result =
          next == WorkQueue.Next.NEVER
              ? ControllerMetrics.Result.SUCCESS
              : ControllerMetrics.Result.REQUEUE_AFTER;
      return next;
    } catch (KubernetesClientException e) {
      // Someone edited or deleted an object during the pass; the next one reads it afresh.
      if (ApiErrors.isConflict(e) || ApiErrors.isGone(e)) {
        result = ControllerMetrics.Result.REQUEUE;
        return WorkQueue.Next.SOON;
      }
      LOG.warnf(
          "KamajiControlPlane %s: cannot write its status: %s", key(stored), ApiErrors.describe(e));
    } catch (RuntimeException e) {
      LOG.errorf(e, "KamajiControlPlane %s: the pass failed", key(stored));
    } finally {
      metrics.pass(NAME, result, Duration.ofNanos(System.nanoTime() - start));
    }
    return WorkQueue.Next.RETRY;
  }

  /** Adds one condition to the status that another provider keeps. */
  void sayWaiting(GenericKubernetesResource stored, String message) {
    ControlPlaneProgress progress = new ControlPlaneProgress(clusterApi.controlPlanes, stored);
    if (Unreadable.in(progress.controlPlane()).isPresent()) {
      return;
    }
    List<Condition> conditions =
        ControlPlaneReport.awaitingLease(progress.controlPlane(), message, clock.instant());
    try {
      report(progress, "/status/conditions", conditions);
    } catch (KubernetesClientException e) {
      // That provider's CRD takes no status that lacks its own fields.
      if (!ApiErrors.isInvalid(e)) {
        throw e;
      }
      announce(
          progress.controlPlane(),
          progress.controlPlane().statusOrEmpty().conditions(),
          conditions);
    }
  }

  private WorkQueue.Next converge(ControlPlaneProgress progress) {
    if (unreadable.setAside(progress.controlPlane())) {
      return WorkQueue.Next.NEVER;
    }
    try {
      if (local.call(() -> pass.begin(progress))) {
        report(
            progress,
            "/status/conditions",
            ControlPlaneReport.paused(progress.controlPlane(), clock.instant()));
        return WorkQueue.Next.NEVER;
      }
    } catch (Blocked e) {
      report(
          progress,
          "/status/conditions",
          ControlPlaneReport.perhapsPaused(progress.controlPlane(), e.verdict(), clock.instant()));
      return WorkQueue.Next.RETRY;
    }
    if (!progress.controlPlane().isMarkedForDeletion()) {
      pass.run(progress);
    } else if (pass.remove(progress)) {
      return WorkQueue.Next.NEVER;
    }

    report(
        progress,
        "/status",
        new ControlPlaneReport(
                progress.controlPlane(), progress.verdicts, progress.tenant, clock.instant())
            .status());
    if (!progress.verdicts.values().stream().allMatch(Verdict::holds)) {
      return WorkQueue.Next.RETRY;
    }
    return progress.link().isRemote() ? WorkQueue.Next.POLL : WorkQueue.Next.NEVER;
  }

  private void report(ControlPlaneProgress progress, String pointer, Object value) {
    List<Condition> before = progress.controlPlane().statusOrEmpty().conditions();
    progress.editStatus(pointer, value);
    announce(progress.controlPlane(), before, progress.controlPlane().statusOrEmpty().conditions());
  }

  private void announce(
      KamajiControlPlane controlPlane, List<Condition> before, List<Condition> after) {
    ControlPlaneReport.news(before, after)
        .forEach(
            verdict ->
                writer.event(
                    controlPlane,
                    !ControlPlaneReport.isRoutine(verdict),
                    verdict.reason(),
                    verdict.message()));
  }

  private String key(GenericKubernetesResource stored) {
    return clusterApi.controlPlanes.cache.getKey(stored);
  }
}
