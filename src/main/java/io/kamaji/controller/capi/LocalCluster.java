package io.kamaji.controller.capi;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.ondemand.OptionalKind;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Adoption;
import jakarta.inject.Singleton;
import java.util.Optional;

/** The management cluster, which is read from the caches. */
@Singleton
final class LocalCluster implements HostingCluster {
  private final KubernetesClient client;
  private final Caches caches;
  private final boolean alone;

  /** Used only by a provider on its own; otherwise the tenants' controller fills the cache. */
  final OptionalKind<TenantControlPlane> tenants;

  LocalCluster(KubernetesClient client, Caches caches, Settings settings) {
    this.client = client;
    this.caches = caches;
    this.alone = settings.isProviderAlone();
    this.tenants = new OptionalKind<>(client, TenantControlPlane.class, caches.tenants);
  }

  @Override
  public KubernetesClient client() {
    return client;
  }

  @Override
  public Optional<TenantControlPlane> tenant(String namespace, String name) {
    if (alone && !tenants.open()) {
      throw new Blocked(
          "TenantCrdMissing",
          "This cluster has no TenantControlPlane CRD. Install the chart, which runs the control"
              + " planes.");
    }
    return caches.tenants.find(namespace, name);
  }

  @Override
  public Optional<Secret> secret(String namespace, String name) {
    return caches.secrets.find(namespace, name);
  }

  @Override
  public TenantControlPlane wrote(TenantControlPlane tenant) {
    return caches.tenants.remember(tenant);
  }

  @Override
  public Verdict explain(KubernetesClientException error) {
    return Verdict.no("RequestFailed", ApiErrors.describeRetried(error));
  }

  /**
   * Whether the tenants' controller has still to take this tenant over from Kamaji. An edit before
   * that would make it treat what Kamaji deployed as out of date.
   */
  boolean hasYetToAdopt(TenantControlPlane tenant) {
    return !alone && new Adoption(tenant).hasKamajisStatus();
  }
}
