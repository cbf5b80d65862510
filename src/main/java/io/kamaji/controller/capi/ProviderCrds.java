package io.kamaji.controller.capi;

import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinitionVersion;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.capi.ClusterApi;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.kube.write.CrdInstaller;
import jakarta.inject.Singleton;

/** The provider's two CRDs, which the chart leaves to the manager since clusterctl may own them. */
@Singleton
final class ProviderCrds {
  private final KubernetesClient client;
  private final CrdInstaller installer;

  ProviderCrds(KubernetesClient client) {
    this.client = client;
    this.installer = new CrdInstaller(client);
  }

  /** One small request, where reading the CRDs would slow the start. */
  boolean areServed() {
    APIResourceList served =
        client.getApiResources(HasMetadata.getApiVersion(KamajiControlPlane.class));
    return served != null
        && served.getResources().stream()
            .map(resource -> resource.getName() + "." + ClusterApi.CONTROL_PLANE_GROUP)
            .toList()
            .containsAll(ClusterApi.PROVIDER_CRDS);
  }

  /**
   * Gives whether both are now this build's. An outdated one is left, since a running provider may
   * rely on it.
   */
  boolean createMissing() {
    boolean current = true;
    for (String name : ClusterApi.PROVIDER_CRDS) {
      CrdInstaller.State state = installer.state(name);
      if (state == CrdInstaller.State.ABSENT) {
        installer.install(name);
      }
      current &= state != CrdInstaller.State.OUTDATED;
    }
    return current;
  }

  void update() {
    ClusterApi.PROVIDER_CRDS.forEach(installer::install);
  }

  /** Our CRD serves two versions, which no release of Kamaji's provider did. */
  static boolean isOurs(CustomResourceDefinition crd) {
    return crd.getSpec().getVersions().stream()
            .filter(CustomResourceDefinitionVersion::getServed)
            .count()
        > 1;
  }
}
