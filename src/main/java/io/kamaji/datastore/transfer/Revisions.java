package io.kamaji.datastore.transfer;

import io.kamaji.datastore.TenantData;
import java.util.function.LongConsumer;

/** Raises a store's revision, so that no object gets a resourceVersion that a client has seen. */
public final class Revisions {
  /** The limit for one raise. Each write costs etcd tens of bytes; it does thousands a second. */
  public static final long MOST_WRITES = 5_000_000;

  static final long STEP = 20_000;

  private Revisions() {}

  /**
   * Returns how many writes it took.
   *
   * @param beforeStep told how many are left, and may throw
   */
  static long raise(TenantData target, long goal, boolean mayLagBehind, LongConsumer beforeStep) {
    long writes = target.writesToReach(goal);
    if (writes > MOST_WRITES && mayLagBehind) {
      return 0;
    }
    for (long left = writes; left > 0; left = target.writesToReach(goal)) {
      beforeStep.accept(left);
      target.raiseRevision(goal - Math.max(0, left - STEP));
    }
    return writes;
  }
}
