package io.kamaji.runtime;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A fair semaphore that never blocks: a key that gets no permit waits in line, and is called back.
 */
public final class FairPermits<K> {
  private final Map<K, Instant> holders = new HashMap<>();
  private final Set<K> waiting = new LinkedHashSet<>();
  private final int limit;
  private final Supplier<Instant> now;
  private final Consumer<K> onGranted;

  /** {@code onGranted} is called, under no lock, for each key that got its permit after waiting. */
  public FairPermits(int limit, Supplier<Instant> now, Consumer<K> onGranted) {
    this.limit = limit;
    this.now = now;
    this.onGranted = onGranted;
  }

  /** Whether the key holds a permit. If not, it now has a place in the line. */
  public synchronized boolean take(K key) {
    if (!holders.containsKey(key) && holders.size() >= limit) {
      waiting.add(key);
      return false;
    }
    holders.putIfAbsent(key, now.get());
    return true;
  }

  /** Gives a permit to work that is already under way, even if that exceeds the limit. */
  public synchronized void include(K key) {
    holders.putIfAbsent(key, now.get());
  }

  /** Gives up a place in the line, but keeps a permit. */
  public synchronized void leaveLine(K key) {
    waiting.remove(key);
  }

  public void end(K key) {
    leaveLine(key);
    reassign(holder -> holder.getKey().equals(key)).forEach(onGranted);
  }

  public void endOlderThan(Duration age) {
    Instant cutoff = now.get().minus(age);
    reassign(holder -> holder.getValue().isBefore(cutoff)).forEach(onGranted);
  }

  private synchronized List<K> reassign(Predicate<Map.Entry<K, Instant>> ended) {
    holders.entrySet().removeIf(ended);
    List<K> next = waiting.stream().limit(Math.max(0, limit - holders.size())).toList();
    next.forEach(waiting::remove);
    next.forEach(this::include);
    return next;
  }
}
