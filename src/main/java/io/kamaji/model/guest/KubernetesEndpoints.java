package io.kamaji.model.guest;

import io.fabric8.kubernetes.api.model.EndpointAddressBuilder;
import io.fabric8.kubernetes.api.model.EndpointsBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.discovery.v1.Endpoint;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointBuilder;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSliceBuilder;
import io.kamaji.model.exposure.AdvertisedHost;
import io.kamaji.model.exposure.EndpointReconciler;
import io.kamaji.model.exposure.SharedAddress;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.IpFamily;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.value.GuestPlan;
import io.kamaji.value.GuestPlan.Item;
import java.util.List;

/**
 * The addresses of the Service {@code default/kubernetes}, through which a tenant's pods reach its
 * API server. The Service itself is still the API server's to create.
 */
public record KubernetesEndpoints(List<String> addresses, int port) {
  private static final String NAME = "kubernetes";
  private static final String HANDLER = "kubernetes-endpoints";
  private static final String PORT_NAME = "https";
  private static final String PROTOCOL = "TCP";

  /**
   * The objects to apply. The plan is empty, which leaves them as they are, if someone else
   * maintains them or no address is known.
   */
  public static GuestPlan plan(Tenant tenant, AdvertisedHost host, Rollout rollout) {
    List<String> addresses = host.endpoints(tenant);
    if (EndpointReconciler.of(tenant) != EndpointReconciler.OPERATOR
        || !EndpointReconciler.isOperatorIn(rollout.deployment())
        || addresses.isEmpty()) {
      return new GuestPlan(List.of(), List.of());
    }
    SharedAddress shared = new SharedAddress(tenant);
    KubernetesEndpoints endpoints =
        new KubernetesEndpoints(
            addresses, shared.carriesNodes() ? shared.agent().port() : tenant.port());
    boolean switching =
        rollout.alive().stream()
            .anyMatch(pod -> !EndpointReconciler.isOperatorIn(pod.getMetadata()));
    // A pod with the API server's own reconciler empties both objects as it stops. kube-proxy
    // merges all slices of a Service, so a second slice keeps it working until they are repaired.
    return GuestObjects.joined(
        GuestObjects.addon(switching, List.of(endpoints.slice(NAME + "-kamaji"))),
        GuestObjects.addon(true, List.of(endpoints.slice(NAME), endpoints.endpoints())));
  }

  private Item endpoints() {
    var ips =
        addresses.stream().map(ip -> new EndpointAddressBuilder().withIp(ip).build()).toList();
    return Item.of(
        HANDLER,
        new EndpointsBuilder()
            .withMetadata(
                named(NAME).addToLabels("endpointslice.kubernetes.io/skip-mirror", "true").build())
            .addNewSubset()
            .withAddresses(ips)
            .addNewPort(/* appProtocol= */ null, PORT_NAME, port, PROTOCOL)
            .endSubset()
            .build());
  }

  private Item slice(String name) {
    return Item.of(
        HANDLER,
        new EndpointSliceBuilder()
            .withMetadata(
                named(name)
                    .addToLabels("kubernetes.io/service-name", NAME)
                    .addToLabels("endpointslice.kubernetes.io/managed-by", "kamaji.clastix.io")
                    .build())
            .withAddressType(IpFamily.of(addresses.get(0)).name())
            .withEndpoints(addresses.stream().map(KubernetesEndpoints::ready).toList())
            .addNewPort(/* appProtocol= */ null, PORT_NAME, port, PROTOCOL)
            .build());
  }

  private static Endpoint ready(String address) {
    return new EndpointBuilder().withAddresses(address).withNewConditions(true, null, null).build();
  }

  private static ObjectMetaBuilder named(String name) {
    return new ObjectMetaBuilder().withNamespace("default").withName(name);
  }
}
