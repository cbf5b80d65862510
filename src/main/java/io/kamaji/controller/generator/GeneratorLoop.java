package io.kamaji.controller.generator;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.Threads;
import io.kamaji.metrics.ControllerMetrics;
import io.kamaji.metrics.ControllerMetrics.Result;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.jboss.logging.Logger;

/**
 * Runs passes over the KubeconfigGenerators on one thread of the leader. The Operator SDK is not
 * used, as it would hold readiness back for their CRD and refuse to start without it.
 */
@Singleton
public final class GeneratorLoop {
  static final String NAME = "kubeconfiggenerator";

  /** For waits that end with no event that we watch. */
  static final Duration RETRY = Duration.ofSeconds(10);

  private static final Logger LOG = Logger.getLogger(GeneratorLoop.class);

  /** Leaves the processor to the rest of the start, which readiness is still waiting for. */
  private static final Duration HEAD_START = Duration.ofSeconds(1);

  /** Lets a burst of events, such as a new tenant's Secrets, share one pass. */
  private static final Duration BETWEEN_PASSES = Duration.ofMillis(250);

  private final GeneratorWatches watches;
  private final GeneratorReconciler pass;
  private final Leadership leadership;
  private final ControllerMetrics metrics;
  private String lastComplaint = "";

  GeneratorLoop(
      GeneratorWatches watches,
      GeneratorReconciler pass,
      Leadership leadership,
      ControllerMetrics metrics) {
    this.watches = watches;
    this.pass = pass;
    this.leadership = leadership;
    this.metrics = metrics;
    metrics.declare(NAME);
  }

  /** Returns at once. The caches must be full and this replica must lead. */
  public void start() {
    Threads.after(HEAD_START, Threads.pool("kubeconfig-generators", 1), this::run);
  }

  private void run() {
    try {
      while (leadership.isHeld()) {
        Duration next = attempt();
        Thread.sleep(BETWEEN_PASSES.toMillis());
        watches.awaitChange(next);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Duration attempt() {
    try {
      if (watches.open()) {
        Duration next = measuredPass();
        lastComplaint = "";
        return next;
      }
      complain("the cluster lacks their CRD; apply it from kubernetes/crds to use them");
    } catch (KubernetesClientException e) {
      complain(ApiErrors.describe(e));
    } catch (RuntimeException | Error e) {
      if (leadership.isHeld()) {
        LOG.error("the pass over the KubeconfigGenerators failed", e);
      }
    }
    return RETRY;
  }

  private Duration measuredPass() {
    long start = System.nanoTime();
    Result result = Result.ERROR;
    try {
      Duration next = pass.run();
      result = watches.generators.size() == 0 ? Result.SUCCESS : Result.REQUEUE_AFTER;
      return next;
    } finally {
      metrics.pass(NAME, result, Duration.ofNanos(System.nanoTime() - start));
    }
  }

  private void complain(String cause) {
    if (leadership.isHeld() && !cause.equals(lastComplaint)) {
      LOG.warnf("KubeconfigGenerators are waiting: %s", cause);
    }
    lastComplaint = cause;
  }
}
