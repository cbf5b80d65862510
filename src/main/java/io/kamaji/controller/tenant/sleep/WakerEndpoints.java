package io.kamaji.controller.tenant.sleep;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodIP;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.controller.tenant.pass.TenantObjects;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.cache.Informers;
import io.kamaji.kube.ondemand.PassCaches;
import io.kamaji.kube.write.NameTakenException;
import io.kamaji.model.exposure.ControlPlaneService;
import io.kamaji.model.sleep.PortOwners;
import io.kamaji.model.sleep.WakerSlices;
import io.kamaji.model.tenant.IpFamily;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.runtime.PeriodicTask;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps the wakers' addresses in the EndpointSlices of the tenants that need them. */
@Singleton
public final class WakerEndpoints {
  private final KubernetesClient client;
  private final Caches caches;
  private final PassCaches passCaches;
  private final TenantObjects objects;
  private final TenantWakeups wakeups;
  private final Leadership leadership;
  private final Settings settings;

  WakerEndpoints(
      KubernetesClient client,
      Caches caches,
      PassCaches passCaches,
      TenantObjects objects,
      TenantWakeups wakeups,
      Leadership leadership,
      Settings settings) {
    this.client = client;
    this.caches = caches;
    this.passCaches = passCaches;
    this.objects = objects;
    this.wakeups = wakeups;
    this.leadership = leadership;
    this.settings = settings;
  }

  /**
   * Follows the wakers outside the passes. A tenant that is paused, or whose pass ends early, must
   * still be reachable after the wakers have been replaced.
   */
  public void watch() {
    if (settings.waker().isEmpty()) {
      return;
    }
    PeriodicTask refresh =
        new PeriodicTask("wakers' endpoints", Duration.ofMinutes(10), this::refresh);
    leadership.onAcquired(refresh::nudge);
    passCaches.wakers.onChange(
        change -> {
          if (change.alters(ControlPlaneService::isReady) && leadership.isHeld()) {
            refresh.nudge();
            wakeups.wakeThoseWaitingToSleep();
          }
        });
  }

  /** The addresses of the wakers that are ready, of every family. */
  List<String> addresses() {
    return ready().stream()
        .flatMap(pod -> pod.getStatus().getPodIPs().stream())
        .map(PodIP::getIp)
        .toList();
  }

  /** Puts the wakers behind the Service, at this port of theirs. */
  void add(Tenant tenant, Service service, int port) {
    WakerSlices slices = new WakerSlices(tenant.resource());
    for (IpFamily family : IpFamily.values()) {
      Optional<EndpointSlice> wanted =
          service.getSpec().getIpFamilies().contains(family.name())
              ? Optional.of(slices.of(family, port, ready()))
              : Optional.empty();
      objects.applyOrRemove(tenant, slices.name(family), wanted, passCaches.wakerSlices);
    }
  }

  /** Also removes a slice that a restore has left without its owner, and with another's port. */
  void remove(Tenant tenant) {
    live(tenant.resource()).forEach(slice -> client.resource(slice).delete());
  }

  /**
   * Removes the wakers unless that would leave the Service with no endpoint. Returns whether they
   * are gone.
   */
  boolean removeOncePodsAreListed(Tenant tenant) {
    if (live(tenant.resource()).findAny().isEmpty()) {
      return true;
    }
    var ofService =
        client
            .discovery()
            .v1()
            .endpointSlices()
            .inNamespace(tenant.namespace())
            .withLabel(WakerSlices.SERVICE_LABEL, tenant.name());
    boolean listed = Informers.findLive(ofService, WakerSlices::leadsToPods).isPresent();
    if (listed) {
      remove(tenant);
    }
    return listed;
  }

  private Stream<EndpointSlice> live(TenantControlPlane tenant) {
    return Stream.of(IpFamily.values())
        .map(new WakerSlices(tenant)::name)
        .flatMap(
            name ->
                passCaches.wakerSlices.find(tenant.getMetadata().getNamespace(), name).stream());
  }

  private List<Pod> ready() {
    return passCaches.wakers.values().filter(ControlPlaneService::isReady).toList();
  }

  private void refresh() {
    passCaches.fill();
    PortOwners.among(caches.tenants.values().filter(tenant -> !tenant.isMarkedForDeletion()))
        .forEach(this::refresh);
  }

  private void refresh(int port, TenantControlPlane tenant) {
    WakerSlices slices = new WakerSlices(tenant);
    for (IpFamily family : IpFamily.values()) {
      Optional<EndpointSlice> live =
          passCaches.wakerSlices.find(tenant.getMetadata().getNamespace(), slices.name(family));
      try {
        if (live.filter(slice -> slice.hasOwnerReferenceFor(tenant)).isPresent()) {
          objects.apply(slices.of(family, port, ready()), passCaches.wakerSlices, List.of());
        }
      } catch (KubernetesClientException | NameTakenException e) {
        // One namespace must not hold up the rest. The tenant's own pass tries again, and reports
        // it.
        wakeups.wake(ResourceID.fromResource(tenant));
      }
    }
  }
}
