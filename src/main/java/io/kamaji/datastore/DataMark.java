package io.kamaji.datastore;

import org.jspecify.annotations.Nullable;

/**
 * What a claim says of the keys under its schema.
 *
 * @param used whether the schema has been seen to hold keys
 * @param clusterId the {@link ClusterId} of those keys when they were last seen
 * @param liveIn the DataStore that has the live data, if this one does not
 * @param sourceRevision in the target of a move, the fenced source's revision when it was copied
 */
public record DataMark(
    Role role,
    boolean used,
    @Nullable String clusterId,
    @Nullable String liveIn,
    @Nullable Long sourceRevision) {

  /** These names are stored in claims, and must not change. */
  public enum Role {
    /** Unknown, because a claim of format 1 has no mark. */
    Unmarked,
    /** Just claimed. Nothing has been served from it under this claim. */
    New,
    /** The tenant's data. */
    Live,
    /** Only the resources that {@code spec.dataStoreOverrides} sends here. */
    Override,
    /** Either end of a move that is changing over. The holder's status says which one counts. */
    Switching,
    /** Left by a move, or being filled by one. It may be emptied, and is not served. */
    Copy
  }

  public static DataMark of(Role role) {
    return new DataMark(role, false, null, null, null);
  }

  public static DataMark live(SchemaState found) {
    return new DataMark(Role.Live, found.holdsData(), found.clusterId().orElse(null), null, null);
  }

  /** This mark with another role, and the name of the DataStore that has the live data. */
  public DataMark as(Role next, String liveStore) {
    return new DataMark(next, used, clusterId, liveStore, null);
  }

  public DataMark copiedAt(long revision) {
    return new DataMark(role, used, clusterId, liveIn, revision);
  }

  /**
   * Whether the keys that were seen are gone. A running API server soon writes some to an emptied
   * schema, but its Namespace kube-system is then missing or has another UID.
   */
  public boolean isMissingFrom(SchemaState found) {
    if (clusterId == null) {
      return used && !found.holdsData();
    }
    String seen = clusterId;
    return found.clusterId().filter(id -> ClusterId.mayBeSame(id, seen)).isEmpty();
  }
}
