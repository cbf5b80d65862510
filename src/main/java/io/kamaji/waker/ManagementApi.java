package io.kamaji.waker;

import com.google.common.collect.Maps;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodIP;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.autoscaling.v1.ScaleBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.Annotations;
import io.kamaji.api.Labels;
import io.kamaji.api.tenant.ResourcesStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.cache.Informers;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.condition.Text;
import io.kamaji.model.exposure.ControlPlaneService;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.sleep.PortOwners;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.SleepState;
import io.kamaji.value.HostPort;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The {@link Fleet} in the management cluster. It reads no Secret, and needs no operator. */
@Singleton
public final class ManagementApi implements Fleet {
  private static final Set<String> ANNOTATIONS_READ =
      Set.of(Annotations.CONFIGURED, Annotations.OLDEST_KUBELET);

  private final Cache<TenantControlPlane> tenants = Cache.trimming(ManagementApi::trim);
  private final KubernetesClient client;
  private final Caches caches;
  private final ResourceWriter writer;

  ManagementApi(KubernetesClient client, Caches caches, ResourceWriter writer) {
    this.client = client;
    this.caches = caches;
    this.writer = writer;
  }

  /**
   * Returns once the tenants are known, and calls back whenever {@link #tenants} may have changed.
   */
  public void watch(Runnable onChange) {
    caches.startPods(client);
    tenants.onChange(
        change -> {
          if (change.alters(
              tenant -> PortOwners.claimedBy(tenant).map(port -> List.of(port, sleeper(tenant))))) {
            onChange.run();
          }
        });
    Informers.run(client.resources(TenantControlPlane.class).inAnyNamespace(), tenants);
  }

  @Override
  public Map<Integer, Sleeper> tenants() {
    return Map.copyOf(
        Maps.transformValues(PortOwners.among(tenants.values()), ManagementApi::sleeper));
  }

  @Override
  public List<ApiServer> apiServers(Sleeper sleeper) {
    TenantControlPlane tenant = find(sleeper).orElse(null);
    Integer port = tenant == null ? null : apiPort(tenant).orElse(null);
    if (tenant == null || port == null) {
      return List.of();
    }
    return caches.podsOf(tenant).stream()
        .filter(
            pod -> !pod.isMarkedForDeletion() && Text.given(pod.getStatus().getPodIP()).isPresent())
        .filter(
            pod ->
                List.of("Pending", "Running").contains(String.valueOf(pod.getStatus().getPhase())))
        .map(
            pod ->
                new ApiServer(
                    new HostPort(pod.getStatus().getPodIP(), port),
                    ControlPlaneService.isReady(pod)))
        .toList();
  }

  @Override
  public boolean isOtherTenant(Sleeper sleeper, String address) {
    return caches
        .pods
        .values()
        .filter(pod -> "Running".equals(pod.getStatus().getPhase()))
        .filter(pod -> pod.getStatus().getPodIPs().contains(new PodIP(address)))
        .anyMatch(
            pod ->
                !pod.getMetadata().getNamespace().equals(sleeper.namespace())
                    || !sleeper.name().equals(pod.getMetadata().getLabels().get(Labels.NAME)));
  }

  @Override
  public boolean start(Sleeper sleeper, String address) {
    TenantControlPlane tenant =
        find(sleeper).filter(found -> !found.isMarkedForDeletion()).orElse(null);
    var deployment =
        client.apps().deployments().inNamespace(sleeper.namespace()).withName(sleeper.name());
    Deployment live = tenant == null ? null : deployment.get();
    if (tenant == null || live == null || !live.hasOwnerReferenceFor(tenant)) {
      return false;
    }
    Rollout rollout = new Rollout(live, List.of());
    if (!rollout.isWakeable() || !rollout.isAsleep()) {
      return false;
    }
    // With the version, this fails if the operator has meanwhile stopped the pods for a restore.
    deployment.scale(
        new ScaleBuilder()
            .withMetadata(
                HostObjects.named(sleeper.namespace(), sleeper.name())
                    .withResourceVersion(live.getMetadata().getResourceVersion())
                    .build())
            .withNewSpec(1)
            .build());
    writer.event(
        tenant, false, "WakeRequested", "A client at " + address + " has woken the tenant.");
    return true;
  }

  private Optional<TenantControlPlane> find(Sleeper sleeper) {
    return tenants
        .find(sleeper.namespace(), sleeper.name())
        .filter(tenant -> tenant.getMetadata().getUid().equals(sleeper.uid()));
  }

  private static Sleeper sleeper(TenantControlPlane tenant) {
    ObjectMeta metadata = tenant.getMetadata();
    return new Sleeper(
        metadata.getNamespace(),
        metadata.getName(),
        metadata.getUid(),
        new SleepState(tenant).hasNodes(),
        tenant.wasConfigured());
  }

  private static Optional<Integer> apiPort(TenantControlPlane tenant) {
    return Optional.ofNullable(tenant.statusOrEmpty().kubernetesResources())
        .map(ResourcesStatus::service)
        .map(ResourcesStatus.ServiceSummary::port);
  }

  private static void trim(TenantControlPlane tenant) {
    TenantStatus status = tenant.statusOrEmpty();
    var service =
        Optional.ofNullable(status.kubernetesResources())
            .map(ResourcesStatus::service)
            .orElse(null);
    tenant.specify(null);
    tenant.getMetadata().setLabels(new HashMap<>());
    tenant
        .getMetadata()
        .setAnnotations(
            new HashMap<>(
                Maps.filterKeys(
                    tenant.getMetadata().getAnnotations(), ANNOTATIONS_READ::contains)));
    tenant.setStatus(
        new TenantStatus(
            null,
            List.of(),
            null,
            null,
            null,
            null,
            new ResourcesStatus(null, null, service, null, null),
            null,
            status.kubeadmPhase(),
            null,
            status.sleep(),
            null,
            null));
  }
}
