package io.kamaji.controller.backup.restore;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.backup.ArchiveManifest;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.json.Json;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.Applier;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.backup.PreviousAddress;
import io.kamaji.model.exposure.ControlPlaneService;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.HostPort;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.Optional;

/** Asks for a lost tenant's address again, and goes without it where it cannot be had. */
@Singleton
record RestoredAddress(KubernetesClient client, Applier applier, Caches caches, Clock clock) {
  /** A tenant's spec has no field for a cluster IP, but a Service keeps the one it starts with. */
  void requestClusterIp(ArchiveManifest archive, Tenant tenant) {
    Service service = ControlPlaneService.of(tenant);
    Optional<String> ip = PreviousAddress.assignedIp(archive, service.getSpec().getType());
    if (ip.isEmpty()
        || service.getSpec().getType().equals("LoadBalancer")
        || client.resource(service).get() != null) {
      return;
    }
    service.getSpec().setClusterIP(ip.get());
    try {
      applier.apply(service, caches.services, List.of());
    } catch (KubernetesClientException e) {
      // It is taken, or outside this cluster's range. The restore's last message says so.
      if (!ApiErrors.isInvalid(e)) {
        throw e;
      }
    }
  }

  /** Takes back the loadBalancerIP that the restore set, so that the tenant gets some address. */
  void withdrawIfOverdue(TenantControlPlane tenant, String previous) {
    String requested = tenant.getSpec().controlPlane().service().loadBalancerIP();
    boolean isPrevious =
        HostPort.parse(previous).filter(old -> old.host().equals(requested)).isPresent();
    Optional<Service> service = caches.services.findNamesake(tenant);
    if (isPrevious
        && service.isPresent()
        && PreviousAddress.isOverdue(service.get(), clock.instant())) {
      ObjectNode patch = Json.object();
      patch.withObject("/spec/controlPlane/service").putNull("loadBalancerIP");
      caches.tenants.remember(ResourceWriter.merge(client, tenant, patch));
    }
  }
}
