package io.kamaji.runtime;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.Threads;
import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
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
  private final Supplier<Duration> task;
  private final ScheduledThreadPoolExecutor thread;
  private @Nullable ScheduledFuture<?> nextRun;
  private String lastFailure = "";

  public PeriodicTask(String name, Duration interval, Runnable task) {
    this(
        name,
        () -> {
          task.run();
          return interval;
        });
  }

  /** For a task that returns the time until its next run. */
  public static PeriodicTask paced(String name, Supplier<Duration> task) {
    return new PeriodicTask(name, task);
  }

  private PeriodicTask(String name, Supplier<Duration> task) {
    this.name = name;
    this.task = task;
    this.thread = new ScheduledThreadPoolExecutor(1, Threads.named(name));
    thread.setRemoveOnCancelPolicy(true);
  }

  /** Runs the task now, or as soon as the run that is under way has ended. */
  public void nudge() {
    runWithin(Duration.ZERO);
  }

  public synchronized void runWithin(Duration delay) {
    if (thread.isShutdown()) {
      return;
    }
    if (nextRun == null || nextRun.getDelay(TimeUnit.MILLISECONDS) > delay.toMillis()) {
      cancelNextRun();
      nextRun = thread.schedule(this::run, delay.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  /** Lets the run that is under way end, runs {@code last} after it, and then ends the thread. */
  public synchronized void stop(Runnable last) {
    cancelNextRun();
    thread.execute(last);
    thread.shutdown();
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
      runWithin(task.get());
      lastFailure = "";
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
