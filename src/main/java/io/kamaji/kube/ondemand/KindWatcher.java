package io.kamaji.kube.ondemand;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;

/** Keeps the cache of one kind full: a plain informer, or a controller with its own. */
public interface KindWatcher<T extends HasMetadata> {
  /**
   * Returns once the first list is in the cache, and throws if that list fails.
   *
   * @param onBroken called if the watch later fails and will not resume by itself
   * @return what stops the watch
   */
  Runnable start(
      MixedOperation<T, ? extends KubernetesResourceList<T>, Resource<T>> objects,
      Runnable onBroken);
}
