package io.kamaji.controller.backup;

import io.fabric8.kubernetes.client.CustomResource;
import io.kamaji.kube.cache.Cache;
import io.kamaji.model.condition.Blocked;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/**
 * Reads and reports on one resource during a pass that may run for long: meanwhile the resource may
 * be edited or deleted, or this replica may lose the lease.
 */
public final class JobContext<S, T extends CustomResource<?, S>> {
  private static final long PROGRESS_NANOS = Duration.ofSeconds(2).toNanos();

  private final T original;
  private final Cache<T> cache;
  private final Supplier<T> blank;
  private final LocationBoundReconciler.Support support;
  private final Runnable wake;
  private long reportedAt = System.nanoTime();

  JobContext(
      T original,
      Cache<T> cache,
      Supplier<T> blank,
      LocationBoundReconciler.Support support,
      Runnable wake) {
    this.original = original;
    this.cache = cache;
    this.blank = blank;
    this.support = support;
    this.wake = wake;
  }

  /**
   * The resource as it is now. Throws {@link CancellationException} if it is being deleted, or this
   * replica no longer leads.
   */
  public T resource() {
    return cache
        .findNamesake(original)
        .filter(
            now ->
                now.getMetadata().getUid().equals(uid())
                    && !now.isMarkedForDeletion()
                    && support.leadership().isHeld())
        .orElseThrow(CancellationException::new);
  }

  String namespace() {
    return original.getMetadata().getNamespace();
  }

  public String uid() {
    return original.getMetadata().getUid();
  }

  /** Asks for another pass, as when a file has been handed over. */
  public void wake() {
    wake.run();
  }

  /** Unlike status, an annotation comes back from a backup of the management cluster. */
  void annotate(String key, String value) {
    support.writer().annotate(resource(), key, Optional.of(value), cache);
  }

  public void report(S status) {
    support.writer().status(resource(), status, blank.get(), cache);
    reportedAt = System.nanoTime();
  }

  /**
   * Reports at most every two seconds, but always checks for cancellation as {@link #resource}
   * does.
   */
  public void progress(S status) {
    resource();
    if (System.nanoTime() - reportedAt > PROGRESS_NANOS) {
      report(status);
    }
  }

  /** Explains an error that the pass has caught, and counts it unless it is a refusal or a wait. */
  public BackupFailure explain(RuntimeException error) {
    BackupFailure failure = BackupFailure.of(error);
    if (!failure.permanent() && !(error instanceof Blocked)) {
      support.metrics().error(original.getSingular());
    }
    return failure;
  }

  public void end(S status, boolean failed, String message) {
    report(status);
    support.writer().event(original, failed, failed ? "Failed" : "Completed", message);
  }
}
