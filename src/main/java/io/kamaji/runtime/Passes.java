package io.kamaji.runtime;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.kube.ApiErrors;
import io.kamaji.metrics.ControllerMetrics;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** Counts and times the passes of every controller, and decides what each exception means. */
@Singleton
public record Passes(ControllerMetrics metrics) {
  private static final Logger LOG = Logger.getLogger(Passes.class);

  /**
   * Runs a pass, and never throws.
   *
   * @param subject what the log calls the resource if the pass fails
   */
  public Requeue run(KindReconciler<?> reconciler, String subject, Supplier<Requeue> pass) {
    long start = System.nanoTime();
    Requeue next;
    try {
      next = pass.get();
    } catch (RuntimeException | Error e) {
      // A process that is stopping, or has lost its lease, cuts its own passes short.
      next = reconciler.isActive() ? afterFailure(subject, e) : Requeue.NONE;
    }
    metrics.pass(reconciler.name, next.result(), Duration.ofNanos(System.nanoTime() - start));
    return next;
  }

  private static Requeue afterFailure(String subject, Throwable failure) {
    if (failure instanceof CancellationException) {
      return Requeue.NONE;
    }
    if (!(failure instanceof KubernetesClientException request)) {
      LOG.errorf(failure, "%s: the pass failed", subject);
      return Requeue.FAILED;
    }
    // Someone edited or deleted an object during the pass; the next one reads it afresh.
    if (ApiErrors.isConflict(request) || ApiErrors.isGone(request)) {
      return Requeue.SOON;
    }
    LOG.warnf("%s: a request failed: %s", subject, ApiErrors.describe(request));
    return Requeue.FAILED;
  }
}
