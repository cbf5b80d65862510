package io.kamaji.runtime;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.kamaji.kube.ApiErrors;
import io.kamaji.metrics.ControllerMetrics;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** What is the same for every reconciler's pass: its metrics and when the next one comes. */
public final class Passes {
  private static final Duration AFTER_CONFLICT = Duration.ofMillis(100);

  private Passes() {}

  /** Runs a pass that returns how soon it wants to run again without any event. */
  public static <T extends HasMetadata> UpdateControl<T> run(
      String controller,
      ControllerMetrics metrics,
      Context<T> context,
      Supplier<Optional<Duration>> pass) {
    long start = System.nanoTime();
    ControllerMetrics.Result result = ControllerMetrics.Result.ERROR;
    Optional<Duration> next;
    try {
      next = pass.get();
      result =
          next.isPresent()
              ? ControllerMetrics.Result.REQUEUE_AFTER
              : ControllerMetrics.Result.SUCCESS;
    } catch (KubernetesClientException e) {
      // Someone edited or deleted the resource during the pass; the next one reads it afresh.
      if (!ApiErrors.isConflict(e) && !ApiErrors.isGone(e)) {
        throw e;
      }
      next = Optional.of(AFTER_CONFLICT);
      result = ControllerMetrics.Result.REQUEUE;
    } catch (Error e) {
      // The SDK tries again only after an Exception.
      throw new IllegalStateException(e);
    } finally {
      metrics.pass(controller, result, Duration.ofNanos(System.nanoTime() - start));
    }
    UpdateControl<T> control = UpdateControl.noUpdate();
    return next.filter(unused -> !context.isPrimaryResourceDeleted())
        .map(control::rescheduleAfter)
        .orElse(control);
  }
}
