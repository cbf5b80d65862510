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

/** Lets a fixed number hold a turn at once, and the rest follow in the order that they asked. */
public final class FairPermits<K> {
  private final Map<K, Instant> holders = new HashMap<>();
  private final Set<K> waiting = new LinkedHashSet<>();
  private final int most;
  private final Supplier<Instant> now;
  private final Consumer<K> onTurn;

  /** {@code onTurn} is told of a turn that someone had to wait for, under no lock of ours. */
  public FairPermits(int most, Supplier<Instant> now, Consumer<K> onTurn) {
    this.most = most;
    this.now = now;
    this.onTurn = onTurn;
  }

  /** Whether the key has a turn. If not, it now has a place in the line. */
  public synchronized boolean take(K key) {
    if (!holders.containsKey(key) && holders.size() >= most) {
      waiting.add(key);
      return false;
    }
    holders.putIfAbsent(key, now.get());
    return true;
  }

  /** Counts one that is already under way, even beyond the number. */
  public synchronized void include(K key) {
    holders.putIfAbsent(key, now.get());
  }

  /** Gives up a place in the line, but not a turn. */
  public synchronized void leaveLine(K key) {
    waiting.remove(key);
  }

  public void end(K key) {
    leaveLine(key);
    passOn(holder -> holder.getKey().equals(key)).forEach(onTurn);
  }

  public void endOlderThan(Duration age) {
    Instant limit = now.get().minus(age);
    passOn(holder -> holder.getValue().isBefore(limit)).forEach(onTurn);
  }

  private synchronized List<K> passOn(Predicate<Map.Entry<K, Instant>> ended) {
    holders.entrySet().removeIf(ended);
    List<K> next = waiting.stream().limit(Math.max(0, most - holders.size())).toList();
    next.forEach(waiting::remove);
    next.forEach(this::include);
    return next;
  }
}
