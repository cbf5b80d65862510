package io.kamaji.model.capi;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.Manifests;
import io.kamaji.value.HostPort;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SharedEndpointTest {
  private static final String SHARED =
      "spec: {network: {serviceType: ClusterIP, sharedAddress: {}}}";

  @Test
  void aControlPlaneWaitsForTheNameThatItsTenantIsGiven() {
    TenantControlPlane named = Manifests.resource("status: {controlPlaneEndpoint: 'a.test:443'}");

    assertThat(endpointWith(Manifests.resource())).isEmpty();
    assertThat(endpointWith(named)).contains(new HostPort("a.test", 443));
  }

  private static Optional<HostPort> endpointWith(TenantControlPlane tenant) {
    return new ControlPlaneEndpoints(
            ControlPlanes.controlPlane(SHARED), ControlPlanes.cluster("{}"), Optional.of(tenant))
        .own();
  }
}
