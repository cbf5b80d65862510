package io.kamaji.model.upkeep;

import io.kamaji.value.HostPort;
import io.kamaji.value.SpaceSample;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Chooses the next step that keeps an etcd from filling up. It remembers what was done lately, so
 * that a store which is full of live data is not compacted and defragmented without pause.
 */
public final class UpkeepPlanner {

  // These are shares of the quota, in percent.
  private static final int COMPACT_FROM = 70;
  private static final int GROWTH_WORTH_COMPACTING = 5;
  private static final int DEFRAGMENT_FROM = 80;
  private static final int FREE_WORTH_DEFRAGMENTING = 10;
  private static final int CLEAR_ALARM_BELOW = 95;

  private static final long LEAST_GAIN = 8L << 20;

  /** Covers a whole cycle of etcd's own compaction, in which the space in use falls and rises. */
  private static final Duration CYCLE = Duration.ofMinutes(10);

  private static final Duration SHORTEST_REST = Duration.ofSeconds(15);

  /** A compaction ends the reads of backups and migrations, which are a full store's way out. */
  private static final Duration REST_WHILE_FULL = Duration.ofMinutes(5);

  /**
   * What to do, in this order.
   *
   * @param defragments the members, to be taken one at a time, with the leader last
   */
  public record Plan(boolean compacts, List<HostPort> defragments, boolean clearsAlarm) {}

  private final RecentValues peakInUse = RecentValues.highest(CYCLE);
  private final Instant watchingSince;
  private long lowestSinceCompaction;
  private Instant lastDefragmentation = Instant.EPOCH;
  private Instant restUntil = Instant.EPOCH;

  public UpkeepPlanner(Instant now) {
    watchingSince = now;
  }

  public Optional<Plan> next(SpaceSample sample, Instant now) {
    peakInUse.add(now, sample.inUse());
    lowestSinceCompaction = Math.min(lowestSinceCompaction, sample.inUse());
    boolean rested = !now.isBefore(restUntil);
    if (sample.full()) {
      if (mayClearAlarm(sample)) {
        return Optional.of(new Plan(false, List.of(), true));
      }
      // A member reports what a compaction has freed only after further writes, and a full etcd
      // takes none. So every member is defragmented, whatever it reports.
      return rested
          ? Optional.of(new Plan(true, inOrder(sample, member -> true), true))
          : Optional.empty();
    }
    if (sample.reaches(sample.inUse(), COMPACT_FROM)
        && sample.reaches(sample.inUse() - lowestSinceCompaction, GROWTH_WORTH_COMPACTING)) {
      return Optional.of(new Plan(true, List.of(), false));
    }
    List<HostPort> due =
        inOrder(sample, member -> isNearQuota(sample, member) || isBloated(member, now));
    return rested && sample.complete() && !due.isEmpty()
        ? Optional.of(new Plan(false, due, false))
        : Optional.empty();
  }

  /** Records a plan that was carried out, or that failed. */
  public void ran(Plan plan, SpaceSample before, Instant start, Instant end) {
    if (plan.compacts()) {
      lowestSinceCompaction = before.inUse();
    }
    if (!plan.defragments().isEmpty()) {
      lastDefragmentation = end;
      // A member is thus blocked for a fifth of the time at most.
      restUntil = end.plus(SHORTEST_REST).plus(Duration.between(start, end).multipliedBy(4));
    }
  }

  /** Records that compacting and defragmenting did not make enough room to clear the alarm. */
  public void stayedFull() {
    restUntil = restUntil.plus(REST_WHILE_FULL);
  }

  /** An alarm that is cleared with no room would come back with the next writes. */
  public static boolean mayClearAlarm(SpaceSample sample) {
    return sample.quota().isPresent() && !sample.reaches(sample.size(), CLEAR_ALARM_BELOW);
  }

  private static boolean isNearQuota(SpaceSample sample, SpaceSample.Member member) {
    return sample.reaches(member.size(), DEFRAGMENT_FROM)
        && sample.reaches(member.free(), FREE_WORTH_DEFRAGMENTING);
  }

  /** Steady writes never leave half of a file free, and reuse what a compaction frees. */
  private boolean isBloated(SpaceSample.Member member, Instant now) {
    if (member.free() < LEAST_GAIN || now.isBefore(lastDefragmentation.plus(CYCLE))) {
      return false;
    }
    return member.free() > member.inUse()
        || (now.isAfter(watchingSince.plus(CYCLE)) && member.size() > peakInUse.at(now) / 4 * 5);
  }

  private static List<HostPort> inOrder(SpaceSample sample, Predicate<SpaceSample.Member> due) {
    return sample.members().stream()
        .filter(due)
        .sorted(Comparator.comparing(SpaceSample.Member::leader))
        .map(SpaceSample.Member::address)
        .toList();
  }
}
