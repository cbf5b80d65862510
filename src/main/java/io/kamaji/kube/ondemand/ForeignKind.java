package io.kamaji.kube.ondemand;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.utils.ApiVersionUtil;
import io.kamaji.json.MergePatch;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.write.ResourceWriter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** A namespaced {@link OptionalKind} that is read untyped, in whichever version the cluster has. */
public final class ForeignKind {
  public final Cache<GenericKubernetesResource> cache;

  public final OptionalKind<GenericKubernetesResource> kind;
  private final KubernetesClient client;
  private final ResourceDefinitionContext.Builder names;

  /** The versions are in order of preference, and the first that the cluster serves is used. */
  public ForeignKind(
      KubernetesClient client,
      String group,
      String kind,
      Function<CustomResourceDefinition, List<String>> versions,
      Cache<GenericKubernetesResource> cache) {
    // Cluster API's contract fixes the plural.
    String plural = kind.toLowerCase(Locale.ROOT) + "s";
    this.client = client;
    this.cache = cache;
    this.names =
        new ResourceDefinitionContext.Builder()
            .withGroup(group)
            .withKind(kind)
            .withPlural(plural)
            .withNamespaced(true);
    this.kind = new OptionalKind<>(client, plural + "." + group, versions, this::in, cache);
  }

  /** The version in use, if the cluster serves the kind; the cache is then full. */
  public Optional<String> open() {
    return kind.openVersion();
  }

  public Optional<CustomResourceDefinition> definition() {
    return kind.definition();
  }

  public void onDefinitionChange(Runnable listener) {
    kind.onDefinitionChange(listener);
  }

  /**
   * A miss in the cache is read live, since an object can be referred to before its event arrives.
   */
  public Optional<GenericKubernetesResource> find(String namespace, String name) {
    return open()
        .flatMap(version -> cache.find(namespace, name).or(() -> readLive(namespace, name)));
  }

  public Optional<GenericKubernetesResource> readLive(String namespace, String name) {
    return open().map(version -> in(version).inNamespace(namespace).withName(name).get());
  }

  /** Reads live whether the object with this UID exists and is not being deleted. */
  public boolean isAlive(String namespace, String name, String uid) {
    return readLive(namespace, name)
        .filter(live -> live.getMetadata().getUid().equals(uid) && !live.isMarkedForDeletion())
        .isPresent();
  }

  /** Sends a merge patch, if it changes anything, at the version that was read. */
  public GenericKubernetesResource patch(GenericKubernetesResource read, ObjectNode patch) {
    return patch.isEmpty()
        ? read
        : cache.remember(
            resource(read)
                .patch(ResourceWriter.MERGE, MergePatch.atVersionOf(read, patch).toString()));
  }

  public GenericKubernetesResource patchStatus(GenericKubernetesResource read, ObjectNode patch) {
    return patch.isEmpty()
        ? read
        : cache.remember(
            resource(read)
                .subresource("status")
                .patch(ResourceWriter.MERGE, MergePatch.atVersionOf(read, patch).toString()));
  }

  private Resource<GenericKubernetesResource> resource(GenericKubernetesResource read) {
    return in(ApiVersionUtil.trimVersion(read.getApiVersion())).resource(read);
  }

  private MixedOperation<
          GenericKubernetesResource,
          GenericKubernetesResourceList,
          Resource<GenericKubernetesResource>>
      in(String version) {
    synchronized (names) {
      return client.genericKubernetesResources(names.withVersion(version).build());
    }
  }
}
