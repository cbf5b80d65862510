package io.kamaji.datastore.transfer;

import com.google.common.base.Suppliers;
import io.kamaji.api.Annotations;
import io.kamaji.datastore.Claim;
import io.kamaji.datastore.Footprint;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import io.kamaji.datastore.claim.ClaimedSchema;
import io.kamaji.datastore.claim.MigrationMarks;
import io.kamaji.kube.Threads;
import io.kamaji.value.StoreUsage;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * What a migration does in its two stores. Each step blocks, can be repeated after a crash, and
 * ends with a {@link CancellationException} soon after {@link #cancel}.
 */
public final class Transfer {

  private static final int CATCH_UP_ROUNDS = 5;

  /**
   * What to move, and where.
   *
   * @param claim what the tenant holds in the source, and may take in the target
   * @param from the name of the source's DataStore, as {@code to} is the target's
   * @param discards whether the user has given up the tenant's own data in the target
   * @param mayLagBehind whether to go on if the target's revision cannot be raised
   * @param ceiling the bytes that the target allows one tenant
   */
  public record Order(
      String from,
      StoreConnection source,
      String to,
      StoreConnection target,
      Claim claim,
      String password,
      boolean discards,
      boolean changesKeyPaths,
      boolean mayLagBehind,
      Optional<Long> ceiling) {
    @Override
    public String toString() {
      return "Order[" + claim.names() + "]";
    }
  }

  private final Order order;
  private final TenantData source;
  private final TenantData target;
  private final MigrationMarks marks;
  private final Supplier<Footprint> footprint;
  private final boolean sourceHasOwnRevision;
  private volatile boolean cancelled;
  private volatile boolean verified;
  private volatile long copied;
  private volatile long revisionsToGo;

  public Transfer(Order order) {
    this.order = order;
    sourceHasOwnRevision = order.source().access().capabilities().hasRevisionPerTenant();
    source = order.source().driver().data(order.claim().names());
    target = order.target().driver().data(order.claim().names());
    // A migration that waits is tried every few seconds, and measuring reads all the tenant's data.
    footprint = Suppliers.memoizeWithExpiration(this::measure, Duration.ofMinutes(1));
    marks =
        new MigrationMarks(
            new ClaimedSchema(order.source().driver(), order.claim(), order.password()),
            order.from(),
            new ClaimedSchema(order.target().driver(), order.claim(), order.password()),
            order.to());
  }

  public Order order() {
    return order;
  }

  public void cancel() {
    cancelled = true;
  }

  public long copied() {
    return copied;
  }

  public long revisionsToGo() {
    return revisionsToGo;
  }

  /** Claims the names in the target, for a copy. */
  public void claim() {
    inLane(order.target(), () -> marks.claimTarget(order.discards()));
  }

  /**
   * Checks the target's room, and brings its revision close to the source's, while writes go on.
   */
  public void prepare() {
    long writes = target.writesToReach(source.revision());
    if (writes > Revisions.MOST_WRITES && !order.mayLagBehind()) {
      throw new StoreException(
          ("the target's revision is over %d behind the source's, too far to raise, and watchers"
               + " would miss events. To go on, and restart kubelets and other watchers afterwards,"
               + " annotate the tenant %s=true")
              .formatted(Revisions.MOST_WRITES, Annotations.ACCEPT_WATCHER_RESTART));
    }
    requireRoom();
    int rounds = 0;
    while (catchUp(source.revision()) > Revisions.STEP && rounds < CATCH_UP_ROUNDS) {
      rounds++;
    }
  }

  /** Fences the source, and leaves a verified copy of its keys in the target. */
  public void copy() {
    // A repeated call must not empty a copy that the tenant may already be using.
    if (verified) {
      return;
    }
    marks.requireLiveSource();
    marks.requireCopyInTarget();
    inLane(order.source(), source::fence);
    requireFenced();
    long fencedAt = source.revision();
    // The last proof, before the target is emptied, that it is not the source under another name.
    if (!target.acceptsWrites(order.password())) {
      throw new StoreException(
          "the target refuses the tenant's writes now that the source does, so both DataStores may"
              + " be the same store");
    }
    checkCancelled();
    target.clear();
    // Raise the revision first, so that no object gets a resourceVersion that a client has seen.
    catchUp(source.revision());
    long start = System.nanoTime();
    KeyTally original = new KeyTally();
    try (TenantData.Import importing = new PipelinedImport(target.startImport())) {
      source.export(
          page -> {
            checkCancelled();
            page.forEach(this::requireMovable);
            importing.write(page);
            original.add(page);
            copied = original.count();
          });
      importing.finish();
    }
    KeyTally copy = KeyTally.of(target, this::checkCancelled);
    if (!copy.isCopyOf(original, Duration.ofNanos(System.nanoTime() - start))) {
      throw new StoreException(
          "the copy's %d keys differ from the source's %d"
              .formatted(copy.count(), original.count()));
    }
    requireFenced();
    if (sourceHasOwnRevision) {
      inLane(order.target(), () -> marks.recordSourceRevision(fencedAt));
    }
    verified = true;
  }

  /**
   * Call it once the last old pod has stopped, since pods on a shared etcd see new revisions.
   * Returns whether the target is ahead of every revision that a client has seen.
   */
  public boolean finish() {
    requireFenced();
    long goal = source.revision() + 1;
    catchUp(goal);
    // These are the last checks before the tenant depends on the copy.
    if (sourceHasOwnRevision) {
      marks.requireSourceRevision(source.revision());
    }
    long wanted = source.lastingKeys();
    long found = target.lastingKeys();
    if (found != wanted) {
      throw new StoreException(
          "the target has changed since the copy: it has %d keys that never expire, and the source %d"
              .formatted(found, wanted));
    }
    inLane(order.target(), marks::markTargetWhole);
    inLane(order.source(), marks::leaveSource);
    return target.writesToReach(goal) == 0;
  }

  /**
   * Tells whether going back to the source would lose nothing that the target still has. If so, the
   * target is no longer marked as live.
   */
  public boolean isTargetUntouched() {
    boolean untouched = marks.isTargetLost() || hasOnlyTheSourcesKeys();
    if (untouched) {
      inLane(order.target(), marks::leaveTarget);
    }
    return untouched;
  }

  private boolean hasOnlyTheSourcesKeys() {
    inLane(order.target(), target::fence);
    return KeyTally.of(target, this::checkCancelled)
        .hasLastingKeysOf(KeyTally.of(source, this::checkCancelled));
  }

  /** Raises the target's revision to the goal, and returns how many writes it took. */
  private long catchUp(long goal) {
    long writes =
        Revisions.raise(
            target,
            goal,
            order.mayLagBehind(),
            left -> {
              checkCancelled();
              revisionsToGo = left;
            });
    revisionsToGo = 0;
    return writes;
  }

  private void requireRoom() {
    Footprint needed = footprint.get();
    Optional<String> objection =
        needed.objectionTo(order.ceiling()).or(() -> target.objectionTo(needed, source.revision()));
    if (objection.isPresent()) {
      throw new StoreException("The target cannot take the tenant: " + objection.get());
    }
  }

  private Footprint measure() {
    StoreUsage usage = source.usage(this::checkCancelled);
    return new Footprint(usage.keys(), usage.bytes(), "", 0);
  }

  private void requireFenced() {
    if (source.acceptsWrites(order.password())) {
      throw new StoreException(
          "the source still accepts the tenant's writes; on etcd, auth must be on");
    }
  }

  private void requireMovable(StoredKey key) {
    if (order.changesKeyPaths() && key.isBoundToPath()) {
      throw new StoreException(
          "values are encrypted with aesgcm or KMS, which ties them to a path that differs between"
              + " etcd and the other drivers");
    }
  }

  /** Queues behind the store's provisioning, so that no late fence undoes a later unfencing. */
  private void inLane(StoreConnection store, Runnable change) {
    Threads.await(
        CompletableFuture.runAsync(
            () -> {
              checkCancelled();
              change.run();
            },
            store.lane()));
  }

  public void checkCancelled() {
    if (cancelled) {
      throw new CancellationException();
    }
  }
}
