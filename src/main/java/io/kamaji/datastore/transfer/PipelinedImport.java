package io.kamaji.datastore.transfer;

import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import io.kamaji.kube.Threads;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Writes each page while the caller reads the next, which shortens a freeze. */
final class PipelinedImport implements TenantData.Import {
  private static final Executor WRITERS = Threads.unbounded("migration-write");

  private final TenantData.Import target;
  private CompletableFuture<?> writing = CompletableFuture.completedFuture(true);

  PipelinedImport(TenantData.Import target) {
    this.target = target;
  }

  /** Throws the failure of the page before. */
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

  /** No write outlives this, so none lands in a later copy. */
  @Override
  public void close() {
    writing.handle((result, failure) -> true).join();
    target.close();
  }
}
