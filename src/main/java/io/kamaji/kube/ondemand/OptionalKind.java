package io.kamaji.kube.ondemand;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Informers;
import io.kamaji.kube.write.CrdInstaller;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A kind whose CRD may come at any time, go again, or never exist. */
public final class OptionalKind<T extends HasMetadata> {
  private static final Duration RETRY = Duration.ofSeconds(2);

  private record Watch<T>(String version, SharedIndexInformer<T> informer) {}

  public final Cache<T> cache;

  private final Cache<CustomResourceDefinition> definitions =
      Cache.trimming(
          crd -> crd.getSpec().getVersions().forEach(version -> version.setSchema(null)));
  private final KubernetesClient client;
  private final String name;
  private final Function<CustomResourceDefinition, List<String>> versions;
  private final Function<
          String, FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?>>
      source;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  /** A list can hang, as behind a conversion webhook that is down, so callers wait for only one. */
  private final Executor background = Threads.pool("optional-kind", 1);

  private volatile @Nullable KubernetesClientException failure;
  private boolean watchesDefinition;
  private @Nullable Watch<T> watch;

  public OptionalKind(
      KubernetesClient client,
      Class<T> type,
      FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?> source,
      Cache<T> cache) {
    this(
        client,
        HasMetadata.getFullResourceName(type),
        crd -> List.of(HasMetadata.getVersion(type)),
        version -> source,
        cache);
  }

  /** Of the versions, the first that is served is watched. */
  OptionalKind(
      KubernetesClient client,
      String name,
      Function<CustomResourceDefinition, List<String>> versions,
      Function<String, FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?>> source,
      Cache<T> cache) {
    this.client = client;
    this.name = name;
    this.versions = versions;
    this.source = source;
    this.cache = cache;
    definitions.onChange(
        change ->
            background.execute(
                () -> {
                  stopUnlessServed();
                  listeners.forEach(Runnable::run);
                }));
  }

  public void onDefinitionChange(Runnable listener) {
    listeners.add(listener);
  }

  /** Whether the cluster serves the kind, in which case the cache is full on return. */
  public boolean open() {
    return openVersion().isPresent();
  }

  /** The CRD without its schemas, once it is established and {@link #open} has been called. */
  public Optional<CustomResourceDefinition> definition() {
    return definitions.values().filter(CrdInstaller::isEstablished).findFirst();
  }

  /** As {@link #open}, and gives the version in use. */
  public Optional<String> openVersion() {
    throwLastFailure();
    synchronized (this) {
      throwLastFailure();
      return attempt();
    }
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
    } catch (KubernetesClientException e) {
      failure = e;
      Threads.after(RETRY, background, this::retry);
      throw e;
    }
  }

  private void retry() {
    try {
      attempt();
      listeners.forEach(Runnable::run);
    } catch (KubernetesClientException e) {
      // The next attempt is on its way, and callers are told meanwhile.
    }
  }

  private Optional<String> start() {
    if (!watchesDefinition) {
      Informers.runChecked(
          client.resources(CustomResourceDefinition.class).withField("metadata.name", name),
          definitions);
      watchesDefinition = true;
    }
    stopUnlessServed();
    if (watch == null) {
      watch =
          served()
              .map(version -> new Watch<>(version, Informers.run(source.apply(version), cache)))
              .orElse(null);
    }
    return Optional.ofNullable(watch).map(Watch::version);
  }

  private synchronized void stopUnlessServed() {
    if (watch != null && !served().equals(Optional.of(watch.version()))) {
      watch.informer().close();
      watch = null;
      cache.keySet().forEach(cache::remove);
    }
  }

  private Optional<String> served() {
    return definition()
        .flatMap(
            crd ->
                versions.apply(crd).stream()
                    .filter(
                        wanted ->
                            crd.getSpec().getVersions().stream()
                                .anyMatch(
                                    version ->
                                        version.getServed() && version.getName().equals(wanted)))
                    .findFirst());
  }
}
