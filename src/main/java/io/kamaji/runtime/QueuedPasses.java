package io.kamaji.runtime;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.kube.ApiErrors;
import io.kamaji.metrics.ControllerMetrics;
import io.kamaji.metrics.ControllerMetrics.Result;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/** The metrics of a controller whose passes run from a {@link WorkQueue}. */
public final class QueuedPasses {
  private QueuedPasses() {}

  /** Counts and times the pass, and passes on whatever it throws. */
  public static WorkQueue.Next measured(
      String controller, ControllerMetrics metrics, Supplier<WorkQueue.Next> pass) {
    long start = System.nanoTime();
    Result result = Result.ERROR;
    try {
      WorkQueue.Next next = pass.get();
      result =
          switch (next) {
            case NEVER -> Result.SUCCESS;
            case SOON -> Result.REQUEUE;
            case RETRY, POLL -> Result.REQUEUE_AFTER;
          };
      return next;
    } catch (CancellationException e) {
      result = Result.SUCCESS;
      throw e;
    } catch (KubernetesClientException e) {
      if (ApiErrors.isConflict(e) || ApiErrors.isGone(e)) {
        result = Result.REQUEUE;
      }
      throw e;
    } finally {
      metrics.pass(controller, result, Duration.ofNanos(System.nanoTime() - start));
    }
  }
}
