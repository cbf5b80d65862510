package io.kamaji.runtime;

import io.kamaji.kube.Threads;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** Runs one pass at a time for each key, again if it was woken meanwhile, and on its own lane. */
public final class WorkQueue<K> {
  private static final Duration FIRST_RETRY = Duration.ofSeconds(1);
  private static final Duration SLOWEST_RETRY = Duration.ofSeconds(15);

  /** When a key's next pass comes if nothing wakes it. */
  public enum Next {
    NEVER,
    /** It lost a race. */
    SOON,
    /** What it waits for sends no event. Each time in a row, the wait is longer. */
    RETRY,
    /** All is well, but the events may have stopped unnoticed. */
    POLL
  }

  private static final class Entry {
    boolean busy;
    boolean woken;
    long passes;
    Duration retry = FIRST_RETRY;
  }

  private final Map<K, Entry> entries = new HashMap<>();
  private final Function<K, Executor> lanes;
  private final Function<K, Next> pass;

  public WorkQueue(Function<K, Executor> lanes, Function<K, Next> pass) {
    this.lanes = lanes;
    this.pass = pass;
  }

  public synchronized void wake(K key) {
    Entry entry = entries.computeIfAbsent(key, unused -> new Entry());
    entry.woken = true;
    if (!entry.busy) {
      lanes.apply(key).execute(() -> run(key, entry));
      entry.busy = true;
    }
  }

  private void run(K key, Entry entry) {
    synchronized (this) {
      entry.woken = false;
      entry.passes++;
    }
    Next next = Next.RETRY;
    try {
      next = pass.apply(key);
    } finally {
      finish(key, entry, next);
    }
  }

  private synchronized void finish(K key, Entry entry, Next next) {
    entry.busy = false;
    if (entry.woken) {
      wake(key);
      return;
    }
    if (next == Next.NEVER) {
      entries.remove(key);
      return;
    }
    Duration wait =
        switch (next) {
          case SOON -> Duration.ofMillis(100);
          case RETRY -> entry.retry;
          default -> SLOWEST_RETRY;
        };
    entry.retry =
        next == Next.RETRY
            ? Collections.min(List.of(wait.multipliedBy(2), SLOWEST_RETRY))
            : FIRST_RETRY;
    long passes = entry.passes;
    Threads.after(wait, Runnable::run, () -> wakeIfStill(key, entry, passes));
  }

  private synchronized void wakeIfStill(K key, Entry entry, long passes) {
    if (entry.passes == passes && !entry.busy) {
      wake(key);
    }
  }
}
