package io.kamaji.model.sleep;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.Manifests;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PortOwnersTest {
  @Test
  void theOlderOfTwoTenantsKeepsAPortAndNoTenantGetsOneOutOfRange() {
    TenantControlPlane older = tenant("2030-01-01T00:00:00Z", 20001);

    assertThat(
            PortOwners.among(
                Stream.of(
                    tenant("2030-01-02T00:00:00Z", 20001),
                    older,
                    tenant("2029-01-01T00:00:00Z", 8081))))
        .containsExactly(Map.entry(20001, older));
  }

  private static TenantControlPlane tenant(String created, int port) {
    return Manifests.resource(
        "{metadata: {creationTimestamp: '%s'}, status: {sleep: {phase: Asleep, wakerPort: %d}}}"
            .formatted(created, port));
  }
}
