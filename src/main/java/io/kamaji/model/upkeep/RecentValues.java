package io.kamaji.model.upkeep;

import java.time.Duration;
import java.time.Instant;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** Keeps one value for each ten seconds of a sliding window. */
public final class RecentValues {

  private static final long BUCKET_SECONDS = 10;

  private final NavigableMap<Long, Long> buckets = new TreeMap<>();
  private final Duration window;
  private final BinaryOperator<Long> combine;

  private RecentValues(Duration window, BinaryOperator<Long> combine) {
    this.window = window;
    this.combine = combine;
  }

  public static RecentValues summed(Duration window) {
    return new RecentValues(window, Long::sum);
  }

  public static RecentValues highest(Duration window) {
    return new RecentValues(window, Long::max);
  }

  public void add(Instant now, long value) {
    dropOld(now);
    buckets.merge(now.getEpochSecond() / BUCKET_SECONDS, value, combine);
  }

  /** The sum or the highest of the values in the window, or 0 if there are none. */
  public long at(Instant now) {
    dropOld(now);
    return buckets.values().stream().reduce(combine).orElse(0L);
  }

  private void dropOld(Instant now) {
    buckets.headMap(now.minus(window).getEpochSecond() / BUCKET_SECONDS).clear();
  }
}
