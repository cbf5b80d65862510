package io.kamaji.kube.ondemand;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinitionVersion;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Informers;
import io.kamaji.kube.write.CrdInstaller;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A kind whose CRD may come at any time, go again, or never exist. Nothing is watched until {@link
 * #open} is called.
 */
public final class OptionalKind<T extends HasMetadata> {
  private static final Duration RETRY = Duration.ofSeconds(2);

  private record Watch(String version, Runnable stop) {}

  public final Cache<T> cache;

  private final Cache<CustomResourceDefinition> definitions =
      Cache.trimming(
          crd -> crd.getSpec().getVersions().forEach(version -> version.setSchema(null)));
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private final Executor background = Threads.pool("optional-kind", 1);
  private final KubernetesClient client;
  private final String crdName;
  private final Function<CustomResourceDefinition, List<String>> versions;
  private final Function<
          String, MixedOperation<T, ? extends KubernetesResourceList<T>, Resource<T>>>
      objects;
  private volatile KindWatcher<T> watcher;
  private volatile Runnable onOpened = () -> {};

  /**
   * Thrown at every caller until a retry in the background succeeds. A list can hang, as behind a
   * conversion webhook that is down, and so holds up only the first caller.
   */
  private volatile @Nullable KubernetesClientException failure;

  private volatile @Nullable Watch watch;
  private boolean watchesDefinition;

  public OptionalKind(KubernetesClient client, Class<T> type, Cache<T> cache) {
    this(
        client,
        HasMetadata.getFullResourceName(type),
        crd -> List.of(HasMetadata.getVersion(type)),
        version -> client.resources(type),
        cache);
  }

  /**
   * For a kind with several versions.
   *
   * @param versions in order of preference; the first that the cluster serves is watched
   */
  OptionalKind(
      KubernetesClient client,
      String crdName,
      Function<CustomResourceDefinition, List<String>> versions,
      Function<String, MixedOperation<T, ? extends KubernetesResourceList<T>, Resource<T>>> objects,
      Cache<T> cache) {
    this.client = client;
    this.crdName = crdName;
    this.versions = versions;
    this.objects = objects;
    this.cache = cache;
    this.watcher = (all, onBroken) -> Informers.run(all.inAnyNamespace(), cache)::close;
    definitions.onChange(
        change ->
            background.execute(
                () -> {
                  stopUnlessServed();
                  listeners.forEach(Runnable::run);
                }));
  }

  /** Leaves out the objects that lack these labels. Must be called before the kind is opened. */
  void watchOnly(Map<String, String> labels) {
    watcher =
        (all, onBroken) -> Informers.run(all.inAnyNamespace().withLabels(labels), cache)::close;
  }

  /**
   * Replaces the plain informer. Must be called before the kind is opened.
   *
   * @param onOpened called each time that {@link #isOpen} becomes true
   */
  public void watchWith(KindWatcher<T> replacement, Runnable onOpened) {
    watcher = replacement;
    this.onOpened = onOpened;
  }

  /** The listener is called whenever {@link #open} may give another answer than before. */
  public void onDefinitionChange(Runnable listener) {
    listeners.add(listener);
  }

  /** Whether the cluster serves the kind, in which case the cache is full on return. */
  public boolean open() {
    return openVersion().isPresent();
  }

  /** As {@link #open}, and gives the version in use. */
  public Optional<String> openVersion() {
    throwLastFailure();
    synchronized (this) {
      throwLastFailure();
      return attempt();
    }
  }

  /** Whether the cache is full and being kept up. Unlike {@link #open}, it never blocks. */
  public boolean isOpen() {
    return watch != null;
  }

  /** The CRD without its schemas, once it is established and {@link #open} has been called. */
  public Optional<CustomResourceDefinition> definition() {
    return definitions.values().filter(CrdInstaller::isEstablished).findFirst();
  }

  private void throwLastFailure() {
    KubernetesClientException last = failure;
    if (last != null) {
      throw last;
    }
  }

  private synchronized Optional<String> attempt() {
    try {
      Optional<String> version = start();
      failure = null;
      return version;
    } catch (RuntimeException e) {
      KubernetesClientException cause =
          e instanceof KubernetesClientException request
              ? request
              : new KubernetesClientException("cannot watch " + crdName, e);
      failure = cause;
      Threads.after(RETRY, background, this::retry);
      throw cause;
    }
  }

  private void retry() {
    try {
      attempt();
      listeners.forEach(Runnable::run);
    } catch (KubernetesClientException e) {
      // The attempt has scheduled the next one, and callers get the failure meanwhile.
    }
  }

  private Optional<String> start() {
    if (!watchesDefinition) {
      Informers.runChecked(
          client.resources(CustomResourceDefinition.class).withField("metadata.name", crdName),
          definitions);
      watchesDefinition = true;
    }
    Optional<String> version = stopUnlessServed();
    if (version.isPresent() && watch == null) {
      var all = objects.apply(version.get());
      // An informer logs a stack trace whenever its first list fails, which this list does not.
      all.inAnyNamespace().list(new ListOptionsBuilder().withLimit(1L).build());
      watch = new Watch(version.get(), watcher.start(all, () -> background.execute(this::restart)));
      onOpened.run();
    }
    return version;
  }

  /** The cache keeps its objects, which are stale but not gone. */
  private void restart() {
    stop();
    Threads.after(RETRY, background, this::retry);
  }

  /** Gives the version that should be watched. */
  private synchronized Optional<String> stopUnlessServed() {
    Optional<String> served = definition().flatMap(this::preferredVersion);
    Watch running = watch;
    if (served.isEmpty() || (running != null && !running.version().equals(served.get()))) {
      stop();
      cache.keySet().forEach(cache::remove);
    }
    return served;
  }

  private synchronized void stop() {
    Watch running = watch;
    watch = null;
    if (running != null) {
      running.stop().run();
    }
  }

  private Optional<String> preferredVersion(CustomResourceDefinition crd) {
    List<String> served =
        crd.getSpec().getVersions().stream()
            .filter(CustomResourceDefinitionVersion::getServed)
            .map(CustomResourceDefinitionVersion::getName)
            .toList();
    return versions.apply(crd).stream().filter(served::contains).findFirst();
  }
}
