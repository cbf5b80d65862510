package io.kamaji.limit;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * A number of bytes that several parties share. Each may hold at most twice what it leaves free, so
 * one alone gets two thirds of the total and a newcomer always finds some room.
 */
public final class ByteBudget {
  private final LongSupplier total;
  private final Map<String, Long> held = new HashMap<>();
  private long used;

  public ByteBudget(LongSupplier total) {
    this.total = total;
  }

  /** Reserves the bytes and returns true, unless they would exceed the share of this party. */
  public synchronized boolean take(String party, long bytes) {
    long freeAfterwards = total.getAsLong() - used - bytes;
    if (held.getOrDefault(party, 0L) + bytes > 2 * freeAfterwards) {
      return false;
    }
    add(party, bytes);
    return true;
  }

  public synchronized void release(String party, long bytes) {
    add(party, -bytes);
  }

  private void add(String party, long bytes) {
    used += bytes;
    if (held.merge(party, bytes, Long::sum) == 0) {
      held.remove(party);
    }
  }
}
