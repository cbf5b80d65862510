package io.kamaji.controller.backup;

import io.fabric8.kubernetes.client.CustomResource;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.condition.Blocked;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/** One backup or restore as it is now, for a pass that may outlast edits to it, or the lease. */
public final class JobContext<S, T extends CustomResource<?, S>> {
  private static final long PROGRESS_NANOS = Duration.ofSeconds(2).toNanos();

  private final T first;
  private final Cache<T> cache;
  private final Supplier<T> blank;
  private final ResourceWriter writer;
  private final Leadership leadership;
  private final Runnable countError;
  private long reportedAt = System.nanoTime();

  JobContext(
      T first,
      Cache<T> cache,
      Supplier<T> blank,
      ResourceWriter writer,
      Leadership leadership,
      Runnable countError) {
    this.countError = countError;
    this.first = first;
    this.cache = cache;
    this.blank = blank;
    this.writer = writer;
    this.leadership = leadership;
  }

  /** Throws {@link CancellationException} once the work is no longer wanted, or no longer ours. */
  public T resource() {
    return cache
        .find(namespace(), first.getMetadata().getName())
        .filter(
            now ->
                now.getMetadata().getUid().equals(uid())
                    && !now.isMarkedForDeletion()
                    && leadership.isHeld())
        .orElseThrow(CancellationException::new);
  }

  String namespace() {
    return first.getMetadata().getNamespace();
  }

  public String uid() {
    return first.getMetadata().getUid();
  }

  /** Unlike status, an annotation comes back from a backup of the management cluster. */
  void annotate(String key, String value) {
    writer.annotate(resource(), key, Optional.of(value), cache);
  }

  public void report(S status) {
    writer.status(resource(), status, blank.get(), cache);
    reportedAt = System.nanoTime();
  }

  /** Also the place where long work finds that it was cancelled. */
  public void progress(S status) {
    resource();
    if (System.nanoTime() - reportedAt > PROGRESS_NANOS) {
      report(status);
    }
  }

  /** Explains an error that the pass has caught, and counts it unless it is a refusal or a wait. */
  public BackupFailure setback(RuntimeException error) {
    BackupFailure setback = BackupFailure.of(error);
    if (!setback.lasting() && !(error instanceof Blocked)) {
      countError.run();
    }
    return setback;
  }

  public void end(S status, boolean failed, String message) {
    report(status);
    writer.event(first, failed, failed ? "Failed" : "Completed", message);
  }
}
