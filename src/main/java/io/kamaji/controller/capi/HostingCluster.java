package io.kamaji.controller.capi;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.kube.ApiErrors;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Verdict;
import java.util.Optional;
import java.util.function.Supplier;

/** The cluster in which a control plane's tenant lives. */
interface HostingCluster {
  KubernetesClient client();

  Optional<TenantControlPlane> tenant(String namespace, String name);

  default Optional<TenantControlPlane> liveTenant(String namespace, String name) {
    return Optional.ofNullable(
        client().resources(TenantControlPlane.class).inNamespace(namespace).withName(name).get());
  }

  /** One of a tenant's own Secrets. */
  Optional<Secret> secret(String namespace, String name);

  /**
   * Takes what the API server returned for a write, so that the next read shows it, and returns it.
   */
  TenantControlPlane wrote(TenantControlPlane tenant);

  /** What a failed request means for the control plane. */
  Verdict explain(KubernetesClientException error);

  default <T> T call(Supplier<T> request) {
    try {
      return request.get();
    } catch (KubernetesClientException e) {
      throw ApiErrors.isConflict(e) ? e : new Blocked(explain(e));
    }
  }
}
