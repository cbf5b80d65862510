package io.kamaji.controller.tenant;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.shared.tenant.ClusterApiKinds;
import io.kamaji.controller.shared.tenant.TenantModes;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.runtime.UnreadableObjects;
import jakarta.inject.Singleton;

/** Keeps passes away from a tenant that is paused or cannot be read, and wakes it afterwards. */
@Singleton
final class TenantPause {
  private final TenantModes modes;
  private final UnreadableObjects unreadable;

  TenantPause(
      ClusterApiKinds clusterApi,
      Caches caches,
      TenantWakeups wakeups,
      TenantModes modes,
      UnreadableObjects unreadable) {
    this.modes = modes;
    this.unreadable = unreadable;
    clusterApi.onClusterChange(
        cluster ->
            caches
                .tenants
                .withNamePrefix(cluster.getMetadata().getNamespace(), "")
                .filter(
                    tenant ->
                        cluster
                            .getMetadata()
                            .getName()
                            .equals(tenant.getMetadata().getLabels().get(ClusterApi.CLUSTER_NAME)))
                .map(ResourceID::fromResource)
                .forEach(wakeups::wake));
    // A local tenant has its control plane's name.
    clusterApi.onChange(
        id -> {
          if (caches.tenants.find(id.getNamespace().orElseThrow(), id.getName()).isPresent()) {
            wakeups.wake(id);
          }
        });
  }

  /** Nobody has asked for such a tenant to be left alone. */
  boolean isOnlyUnreadable(TenantControlPlane tenant) {
    return Unreadable.in(tenant).isPresent() && !modes.isPausedByUser(tenant);
  }

  TenantMode modeOf(TenantControlPlane tenant) {
    if (!Annotations.isPaused(tenant)) {
      unreadable.setAside(tenant);
    }
    return modes.of(tenant);
  }
}
