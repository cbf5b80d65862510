package io.kamaji.controller.shared.tenant;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.operation.TenantMode;
import jakarta.inject.Singleton;
import org.jboss.logging.Logger;

/** Computes a tenant's {@link TenantMode} from the caches. */
@Singleton
public record TenantModes(Caches caches, ClusterApiKinds clusterApi) {
  private static final Logger LOG = Logger.getLogger(TenantModes.class);

  public TenantMode of(TenantControlPlane tenant) {
    return TenantMode.of(tenant, caches.deploymentOf(tenant), isPaused(tenant));
  }

  /**
   * A tenant is paused by its own annotation, with its KamajiControlPlane, or because it cannot be
   * read.
   */
  private boolean isPaused(TenantControlPlane tenant) {
    return Unreadable.in(tenant).isPresent() || isPausedByUser(tenant);
  }

  public boolean isPausedByUser(TenantControlPlane tenant) {
    try {
      return Annotations.isPaused(tenant) || clusterApi.pauses(tenant);
    } catch (KubernetesClientException e) {
      // If its owners cannot be read, a tenant is still reconciled, but its deletion must wait.
      if (tenant.isMarkedForDeletion()) {
        throw e;
      }
      LOG.debugf(e, "cannot tell whether %s is paused", tenant.getMetadata().getName());
      return false;
    }
  }
}
