package io.kamaji.datastore.claim;

import io.kamaji.api.Annotations;
import io.kamaji.datastore.DataMark;
import io.kamaji.datastore.DataMark.Role;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredClaim;
import java.util.Optional;

/**
 * What a move writes in the claims at its two ends. At no point are both marked live, and only a
 * schema that is marked as a copy is emptied.
 */
public record MigrationMarks(ClaimedSchema source, String from, ClaimedSchema target, String to) {
  /**
   * Claims the target as a copy.
   *
   * @param discards whether the user has given up the tenant's own data there, whatever its mark
   */
  public void claimTarget(boolean discards) {
    StoredClaim live = requireLiveSource();
    DataMark copy = live.data().as(Role.Copy, from);
    Optional<StoredClaim> found = target.find();
    if (found.isPresent()) {
      StoredClaim stored = found.get();
      if (!discards && !isDispensable(stored)) {
        throw new StoreException(
            ("The target's schema is not marked as a copy, so it may hold the tenant's live data,"
                 + " or both DataStores may be the same store. To erase it all the same, annotate"
                 + " the tenant %s=%s")
                .formatted(Annotations.CLEANUP_PRIOR_MIGRATION, to));
      }
      // Mark it before provisioning lifts the fence, the only sign of a copy under format 1.
      StoredClaim marked =
          target.replace(stored, stored.takenBy(target.claim(), live.silentUids()).marked(copy));
      if (source.held().data().role() == Role.Copy) {
        target.replace(marked, stored);
        throw new StoreException("Both DataStores are the same store");
      }
    }
    target.driver().provision(target.claim(), target.password());
    StoredClaim made = target.held();
    target.replace(made, made.takenBy(target.claim(), live.silentUids()).marked(copy));
  }

  public StoredClaim requireLiveSource() {
    StoredClaim live = source.held();
    if (live.data().role() != Role.Live || live.data().isMissingFrom(source.state())) {
      throw new StoreException("The source is not known to hold the tenant's live data");
    }
    return live;
  }

  public void requireCopyInTarget() {
    if (target.held().data().role() != Role.Copy) {
      throw new StoreException("the target's schema is not marked as a copy");
    }
  }

  /** Records the revision in the target's claim, so that it outlives a restart of the operator. */
  public void recordSourceRevision(long revision) {
    StoredClaim stored = target.held();
    target.replace(stored, stored.marked(stored.data().copiedAt(revision)));
  }

  public void requireSourceRevision(long revision) {
    if (!Long.valueOf(revision).equals(target.held().data().sourceRevision())) {
      throw new StoreException(
          "the source has been written to since the copy began, so its fence does not hold on every"
              + " server");
    }
  }

  /**
   * After this and {@link #leaveSource}, whichever end the tenant's status names becomes live when
   * it is provisioned.
   */
  public void markTargetWhole() {
    DataMark cluster = source.held().data();
    StoredClaim copy = target.held();
    DataMark whole = cluster.as(Role.Switching, from);
    Long revision = copy.data().sourceRevision();
    target.replace(copy, copy.marked(revision == null ? whole : whole.copiedAt(revision)));
  }

  public void leaveSource() {
    mark(source, to);
  }

  public boolean isTargetLost() {
    return target.find().map(stored -> stored.data().isMissingFrom(target.state())).orElse(true);
  }

  public void leaveTarget() {
    if (target.find().isPresent()) {
      mark(target, from);
    }
  }

  private boolean isDispensable(StoredClaim stored) {
    return target.isLeftByMove(stored)
        || (stored.data().role() == Role.New && stored.isHeldBy(target.claim()))
        // An empty target may be the source itself under another name, unless the source has keys.
        || (!target.state().holdsData() && source.state().holdsData());
  }

  private static void mark(ClaimedSchema leaving, String liveStore) {
    StoredClaim stored = leaving.held();
    leaving.replace(stored, stored.marked(stored.data().as(Role.Switching, liveStore)));
  }
}
