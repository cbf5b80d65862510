package io.kamaji.model.upkeep;

import io.kamaji.api.datastore.Restriction;
import io.kamaji.api.datastore.Restriction.Reason;
import io.kamaji.model.condition.Conditions;
import io.kamaji.value.SpaceSample;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides which tenants an etcd refuses to take writes from. A fenced tenant cannot even delete, so
 * every fence ends by itself. Each that follows lasts twice as long, which bounds what a tenant can
 * add in the pauses.
 *
 * @param ceiling what one tenant may store, and write within {@link #WINDOW}
 */
public record FencePolicy(long ceiling, SpaceSample store, Instant now) {

  /** The time for which etcd keeps a write as history, by the chart's default. */
  public static final Duration WINDOW = Duration.ofMinutes(5);

  private static final Duration FIRST_FENCE = Duration.ofMinutes(1);
  private static final int MOST_DOUBLINGS = 20;
  private static final Duration REMEMBERED = Duration.ofMinutes(10);

  /** The share of the quota, in percent, below which a writer is not blamed for a full store. */
  private static final int HEAVY_WRITER = 5;

  /** A tenant's live bytes, as a scan has found them. */
  public record Stored(long bytes, Instant time) {}

  /**
   * What one tenant does to the store.
   *
   * @param stored empty until its first scan
   * @param written its bytes within the window, but only since its restriction last changed
   */
  public record Load(String tenant, String schema, Optional<Stored> stored, long written) {}

  /**
   * Whether writes must be counted. That sends each of them to the operator, so it is done only
   * while some tenant could be near a limit.
   *
   * @param growth the bytes by which the whole store has grown within the window
   */
  public boolean needsMeter(long growth, List<Restriction> restrictions) {
    return growth >= ceiling / 5 || store.reaches(growth, HEAVY_WRITER) || !restrictions.isEmpty();
  }

  /**
   * The restrictions that follow from those in force. Tenants that have left the store lose theirs.
   */
  public List<Restriction> next(List<Restriction> current, List<Load> loads) {
    Map<String, Restriction> bySchema = new HashMap<>();
    current.forEach(restriction -> bySchema.put(restriction.schema(), restriction));
    Optional<Load> culprit =
        loads.stream()
            .max(Comparator.comparingLong(Load::written))
            .filter(load -> SpaceReport.isInDanger(store))
            .filter(load -> store.reaches(load.written(), HEAVY_WRITER));
    return loads.stream()
        .flatMap(
            load ->
                judge(
                    load,
                    Optional.ofNullable(bySchema.get(load.schema())),
                    culprit.equals(Optional.of(load)))
                    .stream())
        .sorted(Comparator.comparing(Restriction::tenant))
        .toList();
  }

  private Optional<Restriction> judge(Load load, Optional<Restriction> last, boolean isCulprit) {
    // Until the first scan after a restart, the size that was recorded stands.
    long stored =
        load.stored().map(Stored::bytes).or(() -> last.map(Restriction::bytes)).orElse(0L);
    if (last.isPresent() && last.get().fenced()) {
      return Optional.of(keepOrLift(last.get(), load, stored));
    }
    boolean over = stored > ceiling;
    int fences = last.map(Restriction::fences).orElse(0);
    Optional<Long> baseline = last.map(Restriction::bytes).filter(bytes -> bytes > ceiling);
    if (over && baseline.isPresent()) {
      // The webhook in the tenant should have stopped its growth, but its administrator can remove
      // that. The allowance leaves room for leases and for deletions.
      long allowance = ceiling / 20;
      if (load.written() > allowance || stored > baseline.get() + allowance) {
        return Optional.of(fence(load, Reason.Size, fences, baseline.get()));
      }
    }
    if (load.written() > ceiling || isCulprit) {
      Reason reason = load.written() > ceiling ? Reason.WriteRate : Reason.StoreInDanger;
      return Optional.of(fence(load, reason, fences, stored));
    }
    if (over && baseline.isEmpty()) {
      String time = Conditions.timestamp(now);
      return Optional.of(
          new Restriction(
              load.tenant(), load.schema(), Reason.Size, false, time, time, fences, stored));
    }
    return last.filter(known -> over || (known.fences() > 0 && !hasPassed(known, REMEMBERED)));
  }

  /**
   * What was written before the fence may all be live, so it waits for a scan, though not for ever.
   */
  private Restriction keepOrLift(Restriction fence, Load load, long stored) {
    boolean scanned =
        load.stored()
            .filter(scan -> scan.time().isAfter(Instant.parse(fence.since()).plusSeconds(1)))
            .isPresent();
    boolean fits = fence.reason() == Reason.Size && stored <= ceiling;
    if (scanned ? !fits && !hasPassed(fence, Duration.ZERO) : !hasPassed(fence, REMEMBERED)) {
      return fence;
    }
    // A large tenant that only rewrites its objects earns no longer fence.
    return fence.reason() == Reason.Size && !fits && stored <= fence.bytes() + ceiling / 100
        ? fence.lifted(fence.fences() - 1, fence.bytes())
        : fence.lifted(fence.fences(), stored);
  }

  private Restriction fence(Load load, Reason reason, int earlier, long stored) {
    Duration length = FIRST_FENCE.multipliedBy(1L << Math.min(earlier, MOST_DOUBLINGS));
    // History is gone after the window, so only growth earns a longer fence.
    if (reason != Reason.Size && length.compareTo(WINDOW) > 0) {
      length = WINDOW;
    }
    return new Restriction(
        load.tenant(),
        load.schema(),
        reason,
        true,
        Conditions.timestamp(now),
        Conditions.timestamp(now.plus(length)),
        earlier + 1,
        stored);
  }

  private boolean hasPassed(Restriction restriction, Duration delay) {
    return !now.isBefore(Instant.parse(restriction.until()).plus(delay));
  }
}
