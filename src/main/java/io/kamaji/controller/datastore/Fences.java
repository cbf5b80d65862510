package io.kamaji.controller.datastore;

import static java.util.Objects.requireNonNullElse;

import io.kamaji.api.datastore.Restriction;
import io.kamaji.datastore.SharedSpace;
import io.kamaji.model.upkeep.FencePolicy;
import io.kamaji.model.upkeep.RecentValues;
import io.kamaji.value.SpaceSample;
import io.kamaji.value.StoreNames;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Counts what the tenants of one etcd write, and keeps the store's fences as the policy says. */
final class Fences implements AutoCloseable {

  /**
   * A tenant that may have a user in the store.
   *
   * @param arriving whether a migration is writing its data here, which is not held against it
   * @param stored its last scan, if it has had one
   */
  record Resident(
      String tenant, StoreNames names, boolean arriving, Optional<FencePolicy.Stored> stored) {}

  private final SharedSpace space;
  private final RecentValues growth = RecentValues.summed(FencePolicy.WINDOW);
  private final Map<String, RecentValues> written = new HashMap<>();
  private SharedSpace.@Nullable WriteMeter meter;
  private @Nullable SpaceSample previous;

  /** What the policy has decided, and what of that is known to be in force in the store. */
  private List<Restriction> decided;

  private volatile List<Restriction> enforced;

  /** The residents whose fences in the store are known to be as {@link #enforced} says. */
  private Set<StoreNames> compared = Set.of();

  /** It goes on from the restrictions that the DataStore's status shows. */
  Fences(SharedSpace space, List<Restriction> reported) {
    this.space = space;
    this.decided = reported;
    this.enforced = reported;
  }

  List<Restriction> restrictions() {
    return enforced;
  }

  void review(SpaceSample sample, Optional<Long> ceiling, List<Resident> residents, Instant now) {
    SpaceSample before = requireNonNullElse(previous, sample);
    previous = sample;
    growth.add(now, Math.max(0, sample.inUse() - before.inUse()));
    if (ceiling.isEmpty()) {
      close();
      decided = List.of();
    } else {
      FencePolicy policy = new FencePolicy(ceiling.get(), sample, now);
      count(policy.needsMeter(growth.at(now), decided), before.revision(), now);
      List<Restriction> next = policy.next(decided, loads(residents, now));
      // Writes that have been answered for are not held against the tenant again.
      next.stream()
          .filter(restriction -> !decided.contains(restriction) || restriction.fenced())
          .forEach(restriction -> written.remove(restriction.schema()));
      decided = next;
    }
    // A tenant that comes back from a backup may still have a fence that no status remembers.
    Set<StoreNames> names = residents.stream().map(Resident::names).collect(Collectors.toSet());
    if (!compared.containsAll(names) || !decided.equals(enforced)) {
      compared = Set.of();
      enforce(residents);
      enforced = decided;
    }
    compared = names;
  }

  private void count(boolean needed, long revision, Instant now) {
    if (meter != null) {
      meter
          .take()
          .forEach(
              (schema, bytes) ->
                  written
                      .computeIfAbsent(schema, unused -> RecentValues.summed(FencePolicy.WINDOW))
                      .add(now, bytes));
      if (!needed || !meter.isRunning()) {
        close();
      }
    }
    written.values().removeIf(values -> values.at(now) == 0);
    if (needed && meter == null) {
      meter = space.meterWrites(revision);
    }
  }

  private List<FencePolicy.Load> loads(List<Resident> residents, Instant now) {
    return residents.stream()
        .filter(resident -> !resident.arriving())
        .map(
            resident -> {
              RecentValues bytes = written.get(resident.names().schema());
              return new FencePolicy.Load(
                  resident.tenant(),
                  resident.names().schema(),
                  resident.stored(),
                  bytes == null ? 0 : bytes.at(now));
            })
        .toList();
  }

  /** Another DataStore may have tenants in the same etcd, so only our own fences are lifted. */
  private void enforce(List<Resident> residents) {
    Set<String> inStore = space.fencedSchemas();
    for (Resident resident : residents) {
      String schema = resident.names().schema();
      if (decided.stream().anyMatch(found -> found.fenced() && found.schema().equals(schema))) {
        space.fence(resident.names());
      } else if (inStore.contains(schema)) {
        space.lift(resident.names());
      }
    }
  }

  /** Stops counting. The fences stay. */
  @Override
  public void close() {
    if (meter != null) {
      meter.close();
      meter = null;
    }
  }
}
