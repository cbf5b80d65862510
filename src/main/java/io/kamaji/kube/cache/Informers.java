package io.kamaji.kube.cache;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretList;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Starts informers that fill a {@link Cache}. After their first list they retry every failure. */
public final class Informers {
  /**
   * The page size of a list. It is small because a page is parsed whole, and any user can store an
   * object that takes 50 MiB once parsed.
   */
  public static final long PAGE = 4;

  /**
   * Secrets are the most numerous kind, and one takes at most a third of that memory, so their
   * pages can be larger.
   */
  private static final long PAGE_OF_SECRETS = 12;

  private Informers() {}

  /**
   * Like {@link #run}, but tries a list first. An informer would log a stack trace each time that
   * its list is refused.
   */
  public static <T extends HasMetadata> SharedIndexInformer<T> runChecked(
      FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?> source, Cache<T> cache) {
    source.list(new ListOptionsBuilder().withLimit(1L).build());
    return run(source, cache);
  }

  /** Returns when the first list is in the cache, and throws if that list fails. */
  public static <T extends HasMetadata> SharedIndexInformer<T> run(
      FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?> source, Cache<T> cache) {
    return run(source, cache, PAGE);
  }

  static void runForSecrets(
      FilterWatchListDeletable<Secret, SecretList, ?> source, Cache<Secret> cache) {
    run(source, cache, PAGE_OF_SECRETS);
  }

  /** Lists live, with one page in memory at a time, and stops at the first that matches. */
  public static <T extends HasMetadata> Optional<T> findLive(
      FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?> source,
      Predicate<T> wanted) {
    String token = null;
    do {
      KubernetesResourceList<T> page =
          source.list(new ListOptionsBuilder().withLimit(PAGE).withContinue(token).build());
      Optional<T> found = page.getItems().stream().filter(wanted).findFirst();
      if (found.isPresent()) {
        return found;
      }
      token = page.getMetadata().getContinue();
    } while (token != null && !token.isEmpty());
    return Optional.empty();
  }

  /** Lets a cache, which an informer fills from this source, hold outlines of large objects. */
  public static <T extends HasMetadata> void bound(
      FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?> source, Cache<T> cache) {
    // Unlike a get, a list needs no right beyond the informer's, and applies the same label
    // selector.
    cache.readLargeObjectsWith(
        (namespace, name) ->
            source
                .withFields(Map.of("metadata.namespace", namespace, "metadata.name", name))
                .list()
                .getItems()
                .stream()
                .findFirst());
  }

  private static <T extends HasMetadata> SharedIndexInformer<T> run(
      FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?> source,
      Cache<T> cache,
      long page) {
    bound(source, cache);
    SharedIndexInformer<T> informer =
        source
            .withLimit(page)
            .runnableInformer(0)
            .itemStore(cache)
            .exceptionHandler((started, error) -> started);
    var unused = informer.stopped().whenComplete((done, error) -> cache.releaseBudget());
    return informer.run();
  }
}
