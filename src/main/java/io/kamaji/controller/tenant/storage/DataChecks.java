package io.kamaji.controller.tenant.storage;

import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreException;
import io.kamaji.runtime.PeriodicTask;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jboss.logging.Logger;

/**
 * Notices between passes that a store has lost a tenant's data. Each round checks only a few of a
 * store's tenants, in rotation, so the cost does not grow with their number. A store that has lost
 * everything fails the check of whichever tenant is next, and the round then goes on to all others.
 */
final class DataChecks<K> {
  private static final Logger LOG = Logger.getLogger(DataChecks.class);
  private static final Duration ROUND = Duration.ofSeconds(10);

  /** A store's round ends once this many checks have found nothing new. */
  private static final int CHECKS_PER_ROUND = 5;

  private record Check<K>(K key, Executor lane, BooleanSupplier isUnchanged) {}

  /** In the order of their turns: the check that has waited longest comes first. */
  private final Map<K, Check<K>> checks = new LinkedHashMap<>();

  private final Set<Executor> busy = new HashSet<>();
  private final Consumer<K> changed;

  /**
   * {@code changed} is called once for a key, which is then not checked until it is watched again.
   */
  DataChecks(Consumer<K> changed) {
    this.changed = changed;
    new PeriodicTask("data checks", ROUND, this::round).nudge();
  }

  synchronized void watch(K key, StoreConnection store, BooleanSupplier isUnchanged) {
    checks.put(key, new Check<>(key, store.lane(), isUnchanged));
  }

  synchronized void forgetAll(Predicate<K> which) {
    checks.keySet().removeIf(which);
  }

  private synchronized void round() {
    for (Check<K> check : checks.values()) {
      if (busy.add(check.lane())) {
        // The store's own thread runs the checks, so that none sees a provisioning half done.
        check.lane().execute(() -> run(check.lane()));
      }
    }
  }

  private void run(Executor lane) {
    try {
      int unchanged = 0;
      for (Check<K> check : checksOn(lane)) {
        // Requeued first, so that a check that throws does not keep the others from their turn.
        requeue(check);
        if (check.isUnchanged().getAsBoolean()) {
          unchanged++;
        } else if (drop(check)) {
          changed.accept(check.key());
        }
        if (unchanged == CHECKS_PER_ROUND) {
          break;
        }
      }
    } catch (StoreException e) {
      // The DataStore's own probe reports an outage.
      LOG.debugf("a check of a tenant's data failed: %s", e.getMessage());
    } finally {
      synchronized (this) {
        busy.remove(lane);
      }
    }
  }

  private synchronized List<Check<K>> checksOn(Executor lane) {
    return checks.values().stream().filter(check -> check.lane().equals(lane)).toList();
  }

  private synchronized void requeue(Check<K> check) {
    Check<K> latest = checks.remove(check.key());
    if (latest != null) {
      checks.put(check.key(), latest);
    }
  }

  private synchronized boolean drop(Check<K> check) {
    return checks.remove(check.key()) != null;
  }
}
