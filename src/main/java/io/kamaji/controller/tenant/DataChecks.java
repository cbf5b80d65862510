package io.kamaji.controller.tenant;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.controller.Chore;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/**
 * Notices between passes that a store no longer holds what a tenant was provisioned on. The tenants
 * of a store take turns, a few in each round, so the cost does not grow with the fleet. A store
 * that has lost everything shows that for whichever tenant is next, and is then checked for all.
 */
final class DataChecks {
  private static final Logger LOG = Logger.getLogger(DataChecks.class);
  private static final Duration ROUND = Duration.ofSeconds(10);

  /** A store's round ends once this many checks have found nothing new. */
  private static final int CHECKS_A_ROUND = 5;

  private record Check(ResourceID tenant, Executor lane, BooleanSupplier isUnchanged) {}

  /** The one that has waited longest comes first. */
  private final Map<ResourceID, Check> checks = new LinkedHashMap<>();

  private final Set<Executor> busy = new HashSet<>();
  private final Consumer<ResourceID> changed;

  /** {@code changed} is told once; the tenant is then not checked until it is watched again. */
  DataChecks(Consumer<ResourceID> changed) {
    this.changed = changed;
    new Chore("data checks", ROUND, this::round).nudge();
  }

  synchronized void watch(ResourceID tenant, StoreConnection store, BooleanSupplier isUnchanged) {
    checks.put(tenant, new Check(tenant, store.lane(), isUnchanged));
  }

  synchronized void forget(ResourceID tenant) {
    checks.remove(tenant);
  }

  private synchronized void round() {
    for (Check check : checks.values()) {
      if (busy.add(check.lane())) {
        // On the lane, so that no check sees a change of ours half made.
        check.lane().execute(() -> run(check.lane()));
      }
    }
  }

  private void run(Executor lane) {
    try {
      int unchanged = 0;
      for (Check check : checksOn(lane)) {
        // First, so that a tenant whose check fails does not keep the others from their turn.
        requeue(check);
        if (check.isUnchanged().getAsBoolean()) {
          unchanged++;
        } else if (drop(check)) {
          changed.accept(check.tenant());
        }
        if (unchanged == CHECKS_A_ROUND) {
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

  private synchronized List<Check> checksOn(Executor lane) {
    return checks.values().stream().filter(check -> check.lane().equals(lane)).toList();
  }

  private synchronized void requeue(Check check) {
    Check latest = checks.remove(check.tenant());
    if (latest != null) {
      checks.put(check.tenant(), latest);
    }
  }

  private synchronized boolean drop(Check check) {
    return checks.remove(check.tenant()) != null;
  }
}
