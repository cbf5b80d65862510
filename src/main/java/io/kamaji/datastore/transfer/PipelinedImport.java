package io.kamaji.datastore.transfer;

import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import io.kamaji.kube.Threads;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Writes each page while the caller reads the next, so that writes are blocked for less time. */
final class PipelinedImport implements TenantData.Import {
  private static final Executor WRITERS = Threads.unbounded("migration-write");

  private final TenantData.Import target;
  private CompletableFuture<?> writing = CompletableFuture.completedFuture(true);

  PipelinedImport(TenantData.Import target) {
    this.target = target;
  }

  /** Waits for the previous page, and throws if that failed. */
  @Override
  public void write(List<StoredKey> page) {
    Threads.await(writing);
    writing = CompletableFuture.runAsync(() -> target.write(page), WRITERS);
  }

  @Override
  public void finish() {
    Threads.await(writing);
    target.finish();
  }

  /** Waits for the last write, which could otherwise land in a later copy. */
  @Override
  public void close() {
    writing.handle((result, failure) -> true).join();
    target.close();
  }
}
