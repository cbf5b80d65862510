package io.kamaji.e2e.tenant;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SamplesIT {
  /** hack/cluster/gateway waits until this one is accepted, once there is a shared address. */
  private static final Path SHARED = Path.of("kubernetes", "samples", "shared-tenant.yaml");

  static Stream<Path> samples() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("kubernetes", "samples"))) {
      // Those of Cluster API need its providers, and ControlPlaneManifestsIT applies them.
      return files
          .filter(file -> !file.getFileName().toString().startsWith("cluster-"))
          .filter(file -> !file.equals(SHARED))
          .sorted()
          .toList()
          .stream();
    }
  }

  @ParameterizedTest
  @MethodSource("samples")
  void theClusterAcceptsIt(Path sample) {
    assertThat(
            LocalCluster.MANAGEMENT.run(
                "apply", "--dry-run=server", "--validate=strict", "--filename=" + sample))
        .contains("created");
  }

  @Test
  void withoutASharedAddressATenantMustSayHowItIsReached() {
    assertThat(
            LocalCluster.MANAGEMENT
                .command()
                .attempt("apply", "--dry-run=server", "--filename=" + SHARED)
                .refusal())
        .contains("controlPlane.service.serviceType is needed");
  }
}
