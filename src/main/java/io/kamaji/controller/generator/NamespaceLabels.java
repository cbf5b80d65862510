package io.kamaji.controller.generator;

import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Informers;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Watches the cluster's Namespaces, but only while a generator selects tenants by their labels. */
@Singleton
final class NamespaceLabels {
  private record Watch(Cache<Namespace> cache, SharedIndexInformer<Namespace> informer) {}

  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private final KubernetesClient client;
  private volatile @Nullable Watch watch;

  NamespaceLabels(KubernetesClient client) {
    this.client = client;
  }

  void onChange(Runnable listener) {
    listeners.add(listener);
  }

  /** Gives the full cache, and throws if the Namespaces cannot be listed. */
  synchronized Cache<Namespace> open() {
    Watch running = watch;
    if (running == null) {
      Cache<Namespace> cache = new Cache<>();
      cache.onChange(change -> listeners.forEach(Runnable::run));
      running = new Watch(cache, Informers.run(client.namespaces(), cache));
      watch = running;
    }
    return running.cache();
  }

  /**
   * The condition is checked under the lock, so that a watch that was just opened is not closed.
   */
  synchronized void closeUnless(BooleanSupplier needed) {
    Watch running = watch;
    if (running != null && !needed.getAsBoolean()) {
      watch = null;
      running.informer().close();
    }
  }

  /** Empty while Namespaces are not watched. */
  Optional<Namespace> find(String name) {
    return Optional.ofNullable(watch).flatMap(running -> running.cache().find(null, name));
  }
}
