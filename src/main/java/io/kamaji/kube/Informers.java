package io.kamaji.kube;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;

/** Starts informers that fill a {@link Cache} and, once it is full, never give up. */
public final class Informers {
  /** A page is in memory whole, and each Deployment with its managed fields takes about 0.1 MiB. */
  public static final long PAGE = 100;

  private Informers() {}

  /** For a list that may be refused again and again, of which an informer would log each trace. */
  public static <T extends HasMetadata> SharedIndexInformer<T> runChecked(
      FilterWatchListDeletable<T, ?, ?> source, Cache<T> cache) {
    return run(checked(source), cache);
  }

  static <T extends HasMetadata> Informable<T> checked(FilterWatchListDeletable<T, ?, ?> source) {
    source.list(new ListOptionsBuilder().withLimit(1L).build());
    return source;
  }

  /** Returns when the first list is in the cache, and throws if that list fails. */
  public static <T extends HasMetadata> SharedIndexInformer<T> run(
      Informable<T> source, Cache<T> cache) {
    return source
        .withLimit(PAGE)
        .runnableInformer(0)
        .itemStore(cache)
        .exceptionHandler((started, error) -> started)
        .run();
  }
}
