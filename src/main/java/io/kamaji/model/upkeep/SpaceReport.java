package io.kamaji.model.upkeep;

import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.api.datastore.SpaceStatus;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Verdict;
import io.kamaji.value.Sizes;
import io.kamaji.value.SpaceSample;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a DataStore's status says about the space and the members of its etcd. */
public final class SpaceReport {

  /** The share of the quota, in percent, from which a store is in danger. */
  private static final int DANGER = 80;

  private static final int ROOM_AGAIN = 70;
  private static final long SIZE_NOISE = 16L << 20;
  private static final long REVISION_NOISE = 1_000_000;

  private SpaceReport() {}

  public static boolean isInDanger(SpaceSample sample) {
    return sample.full() || sample.reaches(sample.inUse(), DANGER);
  }

  /**
   * The figures in status stay until one has moved far, so that a store at rest causes no write.
   */
  public static SpaceStatus space(@Nullable SpaceStatus reported, SpaceSample sample) {
    SpaceStatus measured =
        new SpaceStatus(
            sample.size(), sample.inUse(), sample.quota().orElse(null), sample.revision());
    if (reported == null || !Objects.equals(reported.quota(), measured.quota())) {
      return measured;
    }
    // The space in use rises and falls with each of etcd's own compactions.
    long historyNoise = Math.max(SIZE_NOISE, sample.quota().orElse(0L) / 20);
    return hasMoved(reported.size(), measured.size(), SIZE_NOISE)
            || hasMoved(reported.inUse(), measured.inUse(), historyNoise)
            || hasMoved(reported.revision(), measured.revision(), REVISION_NOISE)
        ? measured
        : reported;
  }

  /** A store's only tenant has no neighbour to harm, so the default does not apply to it. */
  public static Optional<Long> ceiling(DataStoreSpec spec, Optional<Long> quota, int tenants) {
    if (spec.tenantCeiling() != null) {
      return Optional.of(Sizes.bytes(spec.tenantCeiling())).filter(bytes -> bytes > 0);
    }
    return tenants > 1 ? quota.map(bytes -> bytes / 4) : Optional.empty();
  }

  public static Verdict room(DataStore store, SpaceSample sample) {
    if (sample.quota().isEmpty()) {
      return Verdict.yes("QuotaUnknown", "etcd does not tell its quota, or has none.");
    }
    boolean wasShort = Conditions.isFalse(store.conditions(), DataStoreStatus.HAS_ROOM);
    return isInDanger(sample) || (wasShort && sample.reaches(sample.inUse(), ROOM_AGAIN))
        ? Verdict.no(
            "NearlyFull",
            "etcd has used over %d%% of its quota. Move tenants away, or give it larger volumes and a higher quota."
                .formatted(DANGER))
        : Verdict.yes("HasRoom", "");
  }

  public static Verdict members(List<String> faults) {
    return faults.isEmpty()
        ? Verdict.yes("MembersHealthy", "")
        : Verdict.no("MemberUnhealthy", String.join("; ", faults) + ".");
  }

  private static boolean hasMoved(long from, long to, long noise) {
    return Math.abs(to - from) >= Math.max(noise, from / 10);
  }
}
