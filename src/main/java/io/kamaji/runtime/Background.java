package io.kamaji.runtime;

import io.kamaji.kube.Threads;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs calls that may hang away from a controller's workers, one attempt at a time for each key. A
 * pass polls for the result, and is woken when there is a new one or when it is time to try again.
 */
public final class Background<K, R> {
  private static final Duration FIRST_RETRY = Duration.ofMillis(500);
  private static final Duration SLOWEST_RETRY = Duration.ofSeconds(10);

  /** A finished attempt. */
  public interface Attempt<R> {
    /** The result, or the exception that the work threw. */
    R get();
  }

  private static final class Entry<R> {
    @Nullable Object input;
    @Nullable Attempt<R> last;
    boolean running;
    boolean due;

    long attempt;
    Duration retry = FIRST_RETRY;
  }

  private final Map<K, Entry<R>> entries = new HashMap<>();
  private final Duration refresh;
  private final Consumer<K> wake;
  private long attempts;

  /** Work that succeeded is repeated after {@code refresh}. */
  public Background(Duration refresh, Consumer<K> wake) {
    this.refresh = refresh;
    this.wake = wake;
  }

  /** The last attempt with this input, if any; starts the work when there is none or one is due. */
  public synchronized Optional<Attempt<R>> poll(
      K key, Object input, Executor executor, Supplier<R> work) {
    Entry<R> entry = entries.computeIfAbsent(key, unused -> new Entry<>());
    boolean same = input.equals(entry.input);
    if (!entry.running && (!same || entry.due)) {
      if (!same) {
        entry.input = input;
        entry.last = null;
        entry.retry = FIRST_RETRY;
      }
      entry.running = true;
      entry.due = false;
      entry.attempt = ++attempts;
      try {
        executor.execute(() -> finish(key, entry, work));
      } catch (RuntimeException | Error noThread) {
        fail(key, entry, noThread);
      }
    }
    return same ? Optional.ofNullable(entry.last) : Optional.empty();
  }

  public synchronized void forgetIfIdle(K key) {
    entries.computeIfPresent(key, (unused, entry) -> entry.running ? entry : null);
  }

  public synchronized void forget(K key) {
    entries.remove(key);
  }

  public synchronized void forgetAll(Predicate<K> which) {
    entries.keySet().removeIf(which);
  }

  private void finish(K key, Entry<R> entry, Supplier<R> work) {
    try {
      R result = work.get();
      record(key, entry, () -> result, true);
    } catch (RuntimeException | Error e) {
      fail(key, entry, e);
    }
    wake.accept(key);
  }

  /** An Error is handed on as an exception, which a pass reports and tries again. */
  private void fail(K key, Entry<R> entry, Throwable cause) {
    RuntimeException failure =
        cause instanceof RuntimeException ordinary ? ordinary : new IllegalStateException(cause);
    record(
        key,
        entry,
        () -> {
          throw failure;
        },
        false);
  }

  private synchronized void record(K key, Entry<R> entry, Attempt<R> attempt, boolean succeeded) {
    entry.last = attempt;
    entry.running = false;

    // The timer may outlive the entry by an hour, so it must not keep the entry in memory.
    long number = entry.attempt;
    Threads.after(
        succeeded ? refresh : entry.retry,
        Runnable::run,
        () -> {
          if (becomesDue(key, number)) {
            wake.accept(key);
          }
        });
    entry.retry =
        succeeded
            ? FIRST_RETRY
            : Collections.min(List.of(entry.retry.multipliedBy(2), SLOWEST_RETRY));
  }

  /** False for the timer of an earlier attempt, or of a key that was forgotten and used again. */
  private synchronized boolean becomesDue(K key, long attempt) {
    Entry<R> entry = entries.get(key);
    if (entry == null || entry.attempt != attempt) {
      return false;
    }
    entry.due = true;
    return true;
  }
}
