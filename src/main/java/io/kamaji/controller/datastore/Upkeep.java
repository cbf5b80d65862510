package io.kamaji.controller.datastore;

import io.kamaji.datastore.SharedSpace;
import io.kamaji.datastore.StoreException;
import io.kamaji.kube.Threads;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.upkeep.UpkeepPlanner;
import io.kamaji.value.HostPort;
import io.kamaji.value.SpaceSample;
import java.time.Clock;
import java.time.Instant;
import java.util.concurrent.Executor;

/** Compacts and defragments one etcd, on a thread of its own, since that can take minutes. */
final class Upkeep {

  private final SharedSpace space;
  private final Clock clock;
  private final StoreEvents events;
  private final Executor thread;
  private final UpkeepPlanner planner;
  private volatile boolean working;
  private volatile boolean stopped;

  Upkeep(String store, SharedSpace space, Clock clock, StoreEvents events) {
    this.space = space;
    this.clock = clock;
    this.events = events;
    this.thread = Threads.pool("upkeep-" + store, 1);
    this.planner = new UpkeepPlanner(clock.instant());
  }

  /** Starts whatever the sample calls for, unless earlier work is still going on. */
  synchronized void offer(SpaceSample sample) {
    if (!working) {
      planner
          .next(sample, clock.instant())
          .ifPresent(
              plan -> {
                working = true;
                thread.execute(() -> run(plan, sample));
              });
    }
  }

  boolean isWorking() {
    return working;
  }

  void stop() {
    stopped = true;
  }

  private void run(UpkeepPlanner.Plan plan, SpaceSample before) {
    Instant start = clock.instant();
    boolean stayedFull = false;
    try {
      carryOut(plan, before);
      stayedFull = plan.clearsAlarm() && !stopped && !clearAlarm();
    } catch (StoreException e) {
      if (!stopped) {
        events.record(Verdict.no("UpkeepFailed", String.valueOf(e.getMessage())));
      }
    } finally {
      synchronized (this) {
        planner.ran(plan, before, start, clock.instant());
        if (stayedFull) {
          planner.stayedFull();
        }
        working = false;
      }
    }
  }

  private void carryOut(UpkeepPlanner.Plan plan, SpaceSample before) {
    if (plan.compacts()) {
      space.compact(before.revision());
      events.record(
          Verdict.yes("Compacted", "Dropped etcd's history, since it is near its quota."));
    }
    for (HostPort member : plan.defragments()) {
      // A member that fails reads may be defragmenting for an earlier operator. A full etcd does
      // not wait for it, since its tenants cannot write anyway.
      if (stopped || (!before.full() && !space.memberFaults().isEmpty())) {
        return;
      }
      space.defragment(member);
      events.record(Verdict.yes("Defragmented", "Defragmented member " + member + "."));
    }
  }

  /** Returns false if there is still no room. */
  private boolean clearAlarm() {
    SpaceSample after = space.sample();
    if (after.quota().isPresent() && !UpkeepPlanner.mayClearAlarm(after)) {
      return false;
    }
    space.clearAlarm();
    events.record(Verdict.yes("AlarmCleared", "Cleared the alarm NOSPACE."));
    return true;
  }
}
