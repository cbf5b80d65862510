package io.kamaji.datastore.transfer;

import io.kamaji.datastore.DoesNotFitException;
import io.kamaji.datastore.Footprint;
import io.kamaji.datastore.KeyPages;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.TenantData;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongConsumer;

/**
 * What a restore does in the tenant's store. Each step blocks, and can be repeated after a crash.
 *
 * @param mayLagBehind whether the user accepts a revision that cannot be raised
 */
public record RestoreWriter(TenantData target, long revision, boolean mayLagBehind) {
  public boolean isRevisionOutOfReach() {
    return !mayLagBehind && target.writesToReach(revision) > Revisions.MOST_WRITES;
  }

  /** Throws {@link DoesNotFitException} unless the store has the room now. */
  public void requireRoom(Footprint footprint) {
    Optional<String> objection = target.objectionTo(footprint, revision);
    if (objection.isPresent()) {
      throw new DoesNotFitException(objection.get());
    }
  }

  /** Raising the revision changes no key, so it can be done while the tenant serves. */
  public void raiseRevision(LongConsumer beforeStep) {
    Revisions.raise(target, revision, mayLagBehind, beforeStep);
  }

  /**
   * Leaves the source's keys in the schema and no others. Nothing may be serving from it.
   *
   * @param pace told the number of keys written before each request, and may throw
   */
  public void replaceKeys(KeyPages source, LongConsumer pace) {
    pace.accept(0);
    TenantData.Import started =
        target
            .startAtomicReplacement(revision)
            .orElseGet(
                () -> {
                  target.clear();
                  raiseRevision(left -> pace.accept(0));
                  return target.startImport();
                });
    long start = System.nanoTime();
    KeyTally original = new KeyTally();
    try (TenantData.Import importing = new PipelinedImport(started)) {
      source.read(
          page -> {
            pace.accept(original.count());
            importing.write(page);
            original.add(page);
          });
      importing.finish();
    }
    KeyTally copy = KeyTally.of(target, () -> pace.accept(original.count()));
    if (!copy.isCopyOf(original, Duration.ofNanos(System.nanoTime() - start))) {
      throw new StoreException(
          "the store's %d keys differ from the archive's %d"
              .formatted(copy.count(), original.count()));
    }
  }
}
