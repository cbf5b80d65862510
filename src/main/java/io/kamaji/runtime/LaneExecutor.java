package io.kamaji.runtime;

import io.kamaji.kube.Threads;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * A controller's workers, which hand a pass on to its {@link KindReconciler#lane} if it has one.
 */
final class LaneExecutor extends ThreadPoolExecutor {
  private static final ThreadLocal<Executor> NEXT_LANE = new ThreadLocal<>();

  LaneExecutor(String name, int workers) {
    super(workers, workers, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), Threads.named(name));
    allowCoreThreadTimeOut(true);
  }

  /** Chooses the lane of the next task that the calling thread submits. */
  void routeNextTo(Executor lane) {
    NEXT_LANE.set(lane);
  }

  @Override
  public void execute(Runnable pass) {
    Executor lane = NEXT_LANE.get();
    NEXT_LANE.remove();
    if (lane == null) {
      super.execute(pass);
    } else {
      lane.execute(pass);
    }
  }
}
