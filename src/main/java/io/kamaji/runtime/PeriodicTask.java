package io.kamaji.runtime;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.Threads;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.jboss.logging.Logger;

/** A task that runs again after an interval, sooner when it failed, and at once when nudged. */
public final class PeriodicTask {
  private static final Logger LOG = Logger.getLogger(PeriodicTask.class);
  private static final Duration RETRY = Duration.ofSeconds(1);

  private final String name;
  private final Duration interval;
  private final Runnable task;
  private final Executor thread;
  private int runs;
  private String lastFailure = "";

  public PeriodicTask(String name, Duration interval, Runnable task) {
    this.name = name;
    this.interval = interval;
    this.task = task;
    this.thread = Threads.pool(name, 1);
  }

  public void nudge() {
    thread.execute(this::run);
  }

  private void run() {
    int run = ++runs;
    Duration next = interval;
    try {
      task.run();
      lastFailure = "";
    } catch (RuntimeException | Error e) {
      next = RETRY;
      String failure =
          e instanceof KubernetesClientException refusal
              ? ApiErrors.describe(refusal)
              : String.valueOf(e.getMessage());
      boolean lostRace =
          e instanceof KubernetesClientException refusal && ApiErrors.isConflict(refusal);
      if (!failure.equals(lastFailure) && !lostRace) {
        LOG.warnf("%s is waiting: %s", name, failure);
      }
      lastFailure = failure;
    }
    Threads.after(
        next,
        thread,
        () -> {
          if (run == runs) {
            run();
          }
        });
  }
}
