package io.kamaji.cli.manager;

import io.kamaji.kube.Threads;
import io.quarkus.runtime.ImageMode;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.graalvm.nativeimage.RuntimeOptions;

/**
 * Lets the native executable's young generation grow while there is work. A small one keeps an idle
 * process small, but makes a busy one spend much of its time collecting.
 */
final class YoungGeneration {
  static final int TICKS_UNTIL_SMALL = 40;

  private static final Duration TICK = Duration.ofMillis(250);
  // The size in bytes can be set only on the command line, and then overrules this.
  private static final String SHARE = "MaximumYoungGenerationSizePercent";

  /** A shrink is a full collection, and a large fleet's bookmarks would cause one each minute. */
  private static final int REST_PER_SHRINK = 500;

  private final int small;
  private final int roomy;
  private final IntConsumer resize;
  private final Supplier<Duration> collect;
  private long collections;
  private int ticksLeft;
  private long ticksOfRest;

  /**
   * {@code resize} takes a percentage of the heap, and {@code collect} gives the time that it took.
   */
  YoungGeneration(long heap, IntConsumer resize, Supplier<Duration> collect) {
    this.small = percentOf(heap, 3 << 20);
    this.roomy = percentOf(heap, 30 << 20);
    this.resize = resize;
    this.collect = collect;
  }

  /** Hands back what the start has left behind. Does nothing on a JVM. */
  static void follow() {
    if (ImageMode.current() == ImageMode.NATIVE_RUN) {
      YoungGeneration young =
          new YoungGeneration(
              Runtime.getRuntime().maxMemory(),
              share -> RuntimeOptions.set(SHARE, share),
              YoungGeneration::collectAll);
      young.shrink();
      young.collections = collected();
      young.keepTicking();
    }
  }

  /** Takes the number of collections since the process started. */
  void tick(long total) {
    long recent = total - collections;
    collections = total;
    ticksOfRest--;
    if (ticksLeft == 0) {
      if (recent > 1) {
        ticksLeft = TICKS_UNTIL_SMALL;
        resize.accept(roomy);
      }
    } else if (recent > 0) {
      // A lone collection is little work, so it buys little time.
      ticksLeft = Math.min(TICKS_UNTIL_SMALL, ticksLeft + TICKS_UNTIL_SMALL / 4);
    } else if (ticksLeft > 1) {
      ticksLeft--;
    } else if (ticksOfRest <= 0) {
      ticksLeft = 0;
      shrink();
    }
  }

  private void keepTicking() {
    tick(collected());
    Threads.after(TICK, Runnable::run, this::keepTicking);
  }

  private void shrink() {
    resize.accept(small);
    // Only a collection hands the memory back.
    ticksOfRest = collect.get().multipliedBy(REST_PER_SHRINK).dividedBy(TICK);
  }

  private static Duration collectAll() {
    long start = System.nanoTime();
    System.gc();
    return Duration.ofNanos(System.nanoTime() - start);
  }

  private static int percentOf(long heap, long bytes) {
    return (int) Math.min(12, Math.ceil(100.0 * bytes / heap));
  }

  private static long collected() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }
}
