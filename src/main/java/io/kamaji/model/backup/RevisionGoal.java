package io.kamaji.model.backup;

import io.kamaji.api.datastore.DataStoreSpec;
import java.time.Duration;

/**
 * The revision that a restored tenant starts above. A watcher that is ahead of its store silently
 * misses events.
 *
 * @param reachesWatchers whether no watcher of the original can be ahead of it
 */
public record RevisionGoal(long revision, boolean reachesWatchers) {
  /** For a copy, which none of the original's clients can reach. */
  public static final RevisionGoal NONE = new RevisionGoal(0, true);

  private static final long SAFE_JUMP = 1_000_000_000;
  private static final long REVISIONS_A_SECOND = 50;
  private static final long WIDEST_GUESS = 1_000_000;

  /**
   * The goal when the original's last revision is unknown, and must be estimated.
   *
   * @param witnessed the highest that is known to have been handed out, or 0
   */
  public static RevisionGoal unseen(
      DataStoreSpec.Kind target, long archived, long witnessed, Duration age) {
    long guess = Math.max(60, age.toSeconds()) * REVISIONS_A_SECOND;
    if (target.capabilities().hasRevisionPerTenant()) {
      // The age keeps a second restore of one archive above the first.
      return new RevisionGoal(Math.max(archived, witnessed) + SAFE_JUMP + guess, true);
    }
    // Each revision costs a write here, so a guess is all that can be afforded.
    return new RevisionGoal(
        witnessed >= archived ? witnessed : archived + Math.min(guess, WIDEST_GUESS), false);
  }
}
