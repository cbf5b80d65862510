package io.kamaji.kube.cache;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.Labels;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.backup.TenantBackupSchedule;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.fleet.TenantClass;
import io.kamaji.api.generator.KubeconfigGenerator;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.kube.Threads;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * The caches of the management cluster that controllers, webhook and metrics share: the operator's
 * resources, and the objects that carry its label.
 */
@Singleton
public final class Caches {
  /** Filled by the controllers' own informers, as is {@link #dataStores}. */
  public final Cache<TenantControlPlane> tenants = new Cache<>();

  public final Cache<DataStore> dataStores = new Cache<>();

  /** These five are filled on the leader alone. */
  public final Cache<TenantClass> classes = new Cache<>();

  public final Cache<TenantBackup> backups = new Cache<>();

  public final Cache<KubeconfigGenerator> generators = new Cache<>();
  public final Cache<TenantBackupSchedule> schedules = new Cache<>();
  public final Cache<TenantRestore> restores = new Cache<>();

  public final Cache<Secret> secrets = new Cache<>();
  public final Cache<Service> services = new Cache<>();
  public final Cache<ConfigMap> configMaps = new Cache<>();
  public final Cache<Deployment> deployments = Cache.packing(Deployment.class);
  public final Cache<Pod> pods = Cache.trimming(Caches::keepImagesAndStatus);

  /**
   * Caches only the Secrets of these components, which is all that a provider running alone reads.
   */
  public void startSecrets(KubernetesClient client, String... components) {
    Informers.runForSecrets(
        client
            .secrets()
            .inAnyNamespace()
            .withLabel(Labels.PROJECT, Labels.PROJECT_VALUE)
            .withLabelIn(Labels.COMPONENT, components),
        secrets);
  }

  public void start(KubernetesClient client) {
    Map<String, String> ours = Map.of(Labels.PROJECT, Labels.PROJECT_VALUE);
    // Secrets are by far the longest list, so fetch them in parallel with the other kinds.
    CompletableFuture<Void> secretsListed =
        CompletableFuture.runAsync(
            () ->
                Informers.runForSecrets(
                    client.secrets().inAnyNamespace().withLabels(ours), secrets),
            Threads.unbounded("start"));
    Informers.run(client.services().inAnyNamespace().withLabels(ours), services);
    Informers.run(client.configMaps().inAnyNamespace().withLabels(ours), configMaps);
    Informers.run(client.apps().deployments().inAnyNamespace().withLabels(ours), deployments);
    startPods(client);
    Threads.await(secretsListed);
  }

  public void startPods(KubernetesClient client) {
    Informers.run(
        client
            .pods()
            .inAnyNamespace()
            .withLabel(Labels.COMPONENT, "deployment")
            .withLabel(Labels.NAME),
        pods);
  }

  public Optional<DataStore> dataStore(String name) {
    return dataStores.find(null, name);
  }

  /** The tenant's Deployment, but not one that an earlier tenant of the same name left behind. */
  public Optional<Deployment> deploymentOf(TenantControlPlane tenant) {
    return deployments
        .findNamesake(tenant)
        .filter(deployment -> deployment.hasOwnerReferenceFor(tenant));
  }

  /** The tenant's pods, without those that an earlier tenant of the same name left behind. */
  public List<Pod> podsOf(TenantControlPlane tenant) {
    ObjectMeta metadata = tenant.getMetadata();
    // A ReplicaSet truncates a long name before it adds a pod's suffix.
    String prefix = metadata.getName().substring(0, Math.min(metadata.getName().length(), 50));
    return pods.withNamePrefix(metadata.getNamespace(), prefix)
        .filter(pod -> metadata.getName().equals(pod.getMetadata().getLabels().get(Labels.NAME)))
        .filter(
            pod ->
                !pod.isMarkedForDeletion()
                    || pod.getMetadata()
                            .getCreationTimestamp()
                            .compareTo(metadata.getCreationTimestamp())
                        >= 0)
        .toList();
  }

  private static void keepImagesAndStatus(Pod pod) {
    Stream.of(pod.getStatus().getInitContainerStatuses(), pod.getStatus().getContainerStatuses())
        .flatMap(List::stream)
        .forEach(
            container -> {
              container.setImageID(null);
              container.setVolumeMounts(List.of());
              container.setResources(null);
              container.setAllocatedResources(Map.of());
              container.setUser(null);
            });
    PodSpec images = new PodSpec();
    for (Container full : pod.getSpec().getContainers()) {
      images
          .getContainers()
          .add(new ContainerBuilder().withName(full.getName()).withImage(full.getImage()).build());
    }
    pod.setSpec(images);
  }
}
