package io.kamaji.runtime;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.Threads;
import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * A task with a thread of its own. Once it has run, it runs again after an interval, or sooner if
 * it failed or is asked to. Requests that come before a run begins share that run.
 */
public final class PeriodicTask {
  private static final Logger LOG = Logger.getLogger(PeriodicTask.class);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);

  private final String name;
  private final Duration interval;
  private final Runnable task;
  private final ScheduledThreadPoolExecutor thread;
  private @Nullable ScheduledFuture<?> nextRun;
  private String lastFailure = "";

  public PeriodicTask(String name, Duration interval, Runnable task) {
    this.name = name;
    this.interval = interval;
    this.task = task;
    this.thread = new ScheduledThreadPoolExecutor(1, Threads.named(name));
    thread.setRemoveOnCancelPolicy(true);
  }

  /** Runs the task now, or as soon as the run that is under way has ended. */
  public void nudge() {
    runWithin(Duration.ZERO);
  }

  public synchronized void runWithin(Duration delay) {
    if (nextRun == null || nextRun.getDelay(TimeUnit.MILLISECONDS) > delay.toMillis()) {
      cancelNextRun();
      nextRun = thread.schedule(this::run, delay.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private synchronized void cancelNextRun() {
    if (nextRun != null) {
      nextRun.cancel(false);
      nextRun = null;
    }
  }

  private void run() {
    cancelNextRun();
    try {
      task.run();
      lastFailure = "";
      runWithin(interval);
    } catch (RuntimeException | Error e) {
      runWithin(AFTER_FAILURE);
      logOnce(e);
    }
  }

  private void logOnce(Throwable error) {
    String failure = String.valueOf(error.getMessage());
    if (error instanceof KubernetesClientException request) {
      if (ApiErrors.isConflict(request)) {
        return;
      }
      failure = ApiErrors.describe(request);
    }
    if (!failure.equals(lastFailure)) {
      LOG.warnf("%s is waiting: %s", name, failure);
    }
    lastFailure = failure;
  }
}
