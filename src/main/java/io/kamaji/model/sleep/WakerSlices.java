package io.kamaji.model.sleep;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.discovery.v1.Endpoint;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointBuilder;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSliceBuilder;
import io.kamaji.api.Labels;
import io.kamaji.api.tenant.AdditionalMetadata;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.exposure.ControlPlaneService;
import io.kamaji.model.tenant.HostObjects;
import io.kamaji.model.tenant.IpFamily;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * The EndpointSlices that put the wakers behind a tenant's Service. They stand beside those of the
 * Service's selector, so the Service itself never changes, and has an endpoint at every moment.
 */
public record WakerSlices(TenantControlPlane tenant) {
  public static final String COMPONENT = "waker-endpoints";
  public static final String SERVICE_LABEL = "kubernetes.io/service-name";

  /** No tenant's name has a dot, so this is never another tenant's slice. */
  public String name(IpFamily family) {
    return tenant.getMetadata().getName() + ".waker." + family.name().toLowerCase(Locale.ROOT);
  }

  /** A slice holds one family, so it takes those of the wakers' addresses that have it. */
  public EndpointSlice of(IpFamily family, int port, List<Pod> wakers) {
    List<Endpoint> endpoints =
        wakers.stream()
            .sorted(Comparator.comparing(waker -> waker.getMetadata().getName()))
            .flatMap(
                waker ->
                    waker.getStatus().getPodIPs().stream()
                        .filter(address -> IpFamily.of(address.getIp()) == family)
                        .map(address -> endpoint(waker, address.getIp())))
            .toList();
    return new EndpointSliceBuilder()
        .withMetadata(
            HostObjects.metadata(tenant, name(family), COMPONENT, AdditionalMetadata.NONE)
                .addToLabels(SERVICE_LABEL, tenant.getMetadata().getName())
                .addToLabels("endpointslice.kubernetes.io/managed-by", "kamaji.clastix.io")
                .build())
        .withAddressType(family.name())
        .withEndpoints(endpoints)
        .addNewPort(/* appProtocol= */ null, ControlPlaneService.API_PORT, port, "TCP")
        .build();
  }

  /** Whether a slice of the Service leads to a ready pod of the tenant's own. */
  public static boolean leadsToPods(EndpointSlice slice) {
    return !COMPONENT.equals(slice.getMetadata().getLabels().get(Labels.COMPONENT))
        && requireNonNullElse(slice.getEndpoints(), List.<Endpoint>of()).stream()
            .anyMatch(
                endpoint ->
                    endpoint.getConditions() == null
                        || !Boolean.FALSE.equals(endpoint.getConditions().getReady()));
  }

  /** Some load balancers skip an endpoint that names no pod or no node. */
  private static Endpoint endpoint(Pod waker, String address) {
    return new EndpointBuilder()
        .withAddresses(address)
        .withNewConditions(true, true, null)
        .withNodeName(waker.getSpec().getNodeName())
        .withNewTargetRef()
        .withKind("Pod")
        .withNamespace(waker.getMetadata().getNamespace())
        .withName(waker.getMetadata().getName())
        .withUid(waker.getMetadata().getUid())
        .endTargetRef()
        .build();
  }
}
