package io.kamaji.model.backup;

import java.time.DateTimeException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * The last revision that was seen of the store that serves a tenant of some name. This is a stored
 * format.
 *
 * @param epoch empty for a store that cannot show that it has lost nothing
 * @param floor above every revision of the stores that were lost, or left with an earlier tenant
 * @param lostAt when the last such loss was noticed
 */
public record SeenRevision(
    String tenantUid, String dataStore, String epoch, long seen, long floor, Instant lostAt) {

  /** The margin is smaller on etcd, where each revision of it costs a restore one write. */
  private static final long LEAST_MARGIN_ON_ETCD = 20_000;

  private static final long LEAST_MARGIN = 100_000;
  private static final long WIDEST_MARGIN = 1_000_000;

  public static SeenRevision first(String tenantUid, String dataStore, String epoch, long seen) {
    return new SeenRevision(tenantUid, dataStore, epoch, seen, 0, Instant.EPOCH);
  }

  public static Optional<SeenRevision> read(Map<String, String> data) {
    try {
      return Optional.of(
          new SeenRevision(
              data.getOrDefault("tenantUID", ""),
              data.getOrDefault("dataStore", ""),
              data.getOrDefault("epoch", ""),
              Long.parseLong(data.getOrDefault("seen", "")),
              Long.parseLong(data.getOrDefault("floor", "")),
              Instant.parse(data.getOrDefault("lostAt", ""))));
    } catch (NumberFormatException | DateTimeException damaged) {
      return Optional.empty();
    }
  }

  public Map<String, String> data() {
    return Map.of(
        "tenantUID",
        tenantUid,
        "dataStore",
        dataStore,
        "epoch",
        epoch,
        "seen",
        Long.toString(seen),
        "floor",
        Long.toString(floor),
        "lostAt",
        lostAt.toString());
  }

  /** This record, updated with a newer reading. A migration is no loss, as it raises its target. */
  public SeenRevision then(SeenRevision now, Instant time) {
    boolean moved = tenantUid.equals(now.tenantUid) && !dataStore.equals(now.dataStore);
    boolean whole =
        moved || (isContinuedBy(now) && (!epoch.isEmpty() || tenantUid.equals(now.tenantUid)));
    return new SeenRevision(
        now.tenantUid,
        now.dataStore,
        now.epoch,
        now.seen,
        whole ? floor : Math.max(floor, seen + margin()),
        whole ? lostAt : time);
  }

  /** Whether the stored record still holds, with half of its margin to spare. */
  public boolean isCoveredBy(SeenRevision stored) {
    return equals(
            new SeenRevision(
                stored.tenantUid,
                stored.dataStore,
                stored.epoch,
                seen,
                stored.floor,
                stored.lostAt))
        && seen < stored.seen + stored.margin() / 2;
  }

  /**
   * A revision that no client of the archive's cluster has gone beyond.
   *
   * @param now what the record's store says at present, if it is an etcd that answers
   */
  public long bound(Instant archived, Optional<SeenRevision> now) {
    long last =
        now.filter(sighting -> !epoch.isEmpty() && isContinuedBy(sighting))
            .map(SeenRevision::seen)
            .orElse(seen + margin());
    // An archive from after the loss is of a cluster that has been through it, or began after it.
    return archived.isAfter(lostAt) ? last : Math.max(last, floor);
  }

  private boolean isContinuedBy(SeenRevision now) {
    return dataStore.equals(now.dataStore) && epoch.equals(now.epoch) && now.seen >= seen;
  }

  /** How far the store may be past {@code seen}. A busy store gets more, to save writes. */
  private long margin() {
    return Math.min(
        WIDEST_MARGIN, Math.max(seen / 20, epoch.isEmpty() ? LEAST_MARGIN : LEAST_MARGIN_ON_ETCD));
  }
}
