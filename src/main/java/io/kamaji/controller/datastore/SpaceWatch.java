package io.kamaji.controller.datastore;

import static java.util.Objects.requireNonNull;

import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.Restriction;
import io.kamaji.datastore.SharedSpace;
import io.kamaji.datastore.StoreException;
import io.kamaji.model.upkeep.SpaceReport;
import io.kamaji.runtime.PeriodicTask;
import io.kamaji.value.SpaceSample;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Samples one etcd every second, since a single tenant can fill a small one within seconds, and
 * hands each sample to its fences and its upkeep.
 */
final class SpaceWatch {

  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final Logger LOG = Logger.getLogger(SpaceWatch.class);

  /** What the last pass over the DataStore has found. */
  record Tenants(Optional<Long> ceiling, List<Fences.Resident> residents) {}

  /**
   * Where the results go.
   *
   * @param samples is told of each sample, and of each failure to take one
   */
  record Listeners(Consumer<Optional<SpaceSample>> samples, Runnable wake, StoreEvents events) {}

  private final String name;
  private final SharedSpace space;
  private final Optional<Upkeep> upkeep;
  private final Fences fences;
  private final Listeners listeners;
  private final Clock clock;
  private final PeriodicTask task;
  private volatile @Nullable Tenants tenants;
  private volatile Optional<SpaceSample> latest = Optional.empty();

  SpaceWatch(
      DataStore store, SharedSpace space, boolean maintains, Listeners listeners, Clock clock) {
    this.name = store.getMetadata().getName();
    this.space = space;
    this.listeners = listeners;
    this.clock = clock;
    upkeep =
        maintains
            ? Optional.of(new Upkeep(name, space, clock, listeners.events()))
            : Optional.empty();
    fences = new Fences(space, store.statusOrEmpty().restrictions());
    task = new PeriodicTask("space-" + name, INTERVAL, this::tick);
  }

  void follow(Tenants found) {
    tenants = found;
    task.runWithin(latest.isEmpty() ? Duration.ZERO : INTERVAL);
  }

  /** The last sample that succeeded. */
  Optional<SpaceSample> sample() {
    return latest;
  }

  List<Restriction> restrictions() {
    return fences.restrictions();
  }

  /** Blocks. It is empty while the upkeep is at work, which makes members fail reads on purpose. */
  Optional<List<String>> memberFaults() {
    return upkeep.filter(Upkeep::isWorking).isPresent()
        ? Optional.empty()
        : Optional.of(space.memberFaults());
  }

  void stop() {
    upkeep.ifPresent(Upkeep::stop);
    task.stop(
        () -> {
          fences.close();
          space.close();
          listeners.samples().accept(Optional.empty());
        });
  }

  private void tick() {
    Optional<SpaceSample> before = latest;
    SpaceSample sample;
    try {
      sample = space.sample();
    } catch (StoreException e) {
      // The DataStore's own probe reports an outage.
      listeners.samples().accept(Optional.empty());
      return;
    }
    latest = Optional.of(sample);
    listeners.samples().accept(latest);
    List<Restriction> restrictions = fences.restrictions();
    try {
      // Fences come first, or the heaviest writer would fill again what the upkeep frees.
      Tenants known = requireNonNull(tenants);
      fences.review(sample, known.ceiling(), known.residents(), clock.instant());
    } catch (StoreException e) {
      LOG.debugf("DataStore %s: cannot review its fences: %s", name, e.getMessage());
    }
    upkeep.ifPresent(work -> work.offer(sample));
    if (!restrictions.equals(fences.restrictions())
        || !before.map(SpaceReport::isInDanger).equals(latest.map(SpaceReport::isInDanger))) {
      listeners.wake().run();
    }
  }
}
