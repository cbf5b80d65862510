package io.kamaji.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class PeriodicTaskTest {
  private static final Duration NEVER = Duration.ofDays(1);

  private final Semaphore runs = new Semaphore(0);

  @Test
  void runsAgainAfterItsInterval() throws InterruptedException {
    Semaphore allowed = new Semaphore(2);
    new PeriodicTask(
            "test",
            Duration.ofMillis(1),
            () -> {
              allowed.acquireUninterruptibly();
              runs.release();
            })
        .nudge();

    awaitRuns(2);
  }

  @Test
  void aNudgeBringsALaterRunForward() throws InterruptedException {
    PeriodicTask task = new PeriodicTask("test", NEVER, runs::release);
    task.runWithin(NEVER);

    task.nudge();

    awaitRuns(1);
  }

  @Test
  void aNudgeDuringARunIsNotLost() throws InterruptedException {
    Semaphore mayEnd = new Semaphore(0);
    PeriodicTask task =
        new PeriodicTask(
            "test",
            NEVER,
            () -> {
              runs.release();
              mayEnd.acquireUninterruptibly();
            });
    task.nudge();
    awaitRuns(1);

    task.nudge();
    mayEnd.release(2);

    awaitRuns(1);
  }

  @Test
  void aFailureIsTriedAgainBeforeTheInterval() throws InterruptedException {
    AtomicBoolean failed = new AtomicBoolean();
    new PeriodicTask(
            "test",
            NEVER,
            () -> {
              if (!failed.getAndSet(true)) {
                throw new IllegalStateException("on purpose");
              }
              runs.release();
            })
        .nudge();

    awaitRuns(1);
  }

  private void awaitRuns(int count) throws InterruptedException {
    assertThat(runs.tryAcquire(count, 1, TimeUnit.MINUTES)).isTrue();
  }
}
