package io.kamaji.controller.capi;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.Annotations;
import io.kamaji.config.ProviderSettings;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Informers;
import jakarta.inject.Singleton;
import java.util.Optional;

/**
 * Whether Kamaji's provider is still installed. A free Lease does not say so: it is also free while
 * that provider restarts, and taking over replaces its CRDs. Only the Lease's namespace is looked
 * at, since a user could make such a Deployment in their own.
 */
@Singleton
final class UpstreamProvider {
  /** An administrator puts this annotation on that provider's Deployment to allow the takeover. */
  private static final String REPLACE = "kamaji.clastix.io/replace-provider";

  private final Cache<Deployment> deployments = new Cache<>();
  private final KubernetesClient client;
  private final String namespace;
  private boolean watching;

  UpstreamProvider(KubernetesClient client, ProviderSettings provider) {
    this.client = client;
    this.namespace = provider.leaseNamespace();
  }

  /** Why this process must wait, if it must. Calls back when the answer may have changed. */
  Optional<String> objection(Runnable onChange) {
    if (!watching) {
      Informers.runChecked(
          client
              .apps()
              .deployments()
              .inNamespace(namespace)
              // Its manifests have either value, and clusterctl sets the second.
              .withLabelIn("cluster.x-k8s.io/provider", "kamaji", "control-plane-kamaji"),
          deployments);
      deployments.onChange(change -> onChange.run());
      watching = true;
    }
    return deployments
        .values()
        .filter(found -> !Annotations.isTrue(found, REPLACE))
        .findFirst()
        .map(
            found ->
                "Kamaji's provider is installed, as Deployment %s/%s, and the KamajiControlPlanes are left to it. This one takes over once that is deleted, or is annotated %s=true and stopped."
                    .formatted(namespace, found.getMetadata().getName(), REPLACE));
  }
}
