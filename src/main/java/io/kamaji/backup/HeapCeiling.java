package io.kamaji.backup;

import io.kamaji.kube.Threads;
import io.quarkus.runtime.ImageMode;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Bounds the heap while archives stream through it. Each page is alive for a moment, but long
 * enough to reach the old generation, which the native executable otherwise collects only when the
 * whole heap is nearly full.
 */
public final class HeapCeiling {
  /** Above the young generation at its largest, so that it is promoted garbage that counts. */
  private static final long ALLOWANCE = 40 << 20;

  private static final Duration TICK = Duration.ofMillis(20);

  private final LongSupplier used;
  private final Runnable collect;
  private int users;
  private boolean ticking;
  private long floor = Long.MAX_VALUE;

  public HeapCeiling() {
    this(() -> Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory(), System::gc);
  }

  HeapCeiling(LongSupplier used, Runnable collect) {
    this.used = used;
    this.collect = collect;
  }

  /** On a JVM it only runs the work. */
  public <T> T during(Supplier<T> work) {
    if (ImageMode.current() != ImageMode.NATIVE_RUN) {
      return work.get();
    }
    count(1);
    try {
      return work.get();
    } finally {
      count(-1);
    }
  }

  /** A large fleet makes a collection slow, so it gets more room between two. */
  synchronized void check() {
    long now = used.getAsLong();
    floor = Math.min(floor, now);
    if (now > floor + Math.max(ALLOWANCE, floor / 2)) {
      collect.run();
      floor = used.getAsLong();
    }
  }

  private synchronized void count(int change) {
    users += change;
    if (!ticking && users > 0) {
      ticking = true;
      floor = Long.MAX_VALUE;
      tick();
    }
  }

  private synchronized void tick() {
    ticking = users > 0;
    if (ticking) {
      check();
      Threads.after(TICK, Runnable::run, this::tick);
    }
  }
}
