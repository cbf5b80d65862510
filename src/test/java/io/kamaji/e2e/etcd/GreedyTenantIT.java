package io.kamaji.e2e.etcd;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * One tenant rewrites a 900 kB object for ten minutes, on three members with a quota of 128 MiB.
 */
@Tag("slow")
class GreedyTenantIT {

  @RegisterExtension
  @Order(1)
  static final OwnRelease release =
      new OwnRelease("--set=kamaji-etcd.quotaBackendBytes=" + (128 << 20));

  @RegisterExtension
  @Order(3)
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @Test
  void theNeighbourKeepsWritingAndTheGreedyTenantComesBack() throws InterruptedException {
    Tenant greedy = namespace.tenant("greedy").create();
    Tenant quiet = namespace.tenant("quiet").create().awaitReady();
    greedy.awaitReady();
    // A member that missed the forming of the cluster has exited a few times before it was added.
    OwnRelease.awaitHealthy(3);
    List<String> members = memberContainers();

    try (Writer neighbour = Writer.neighbour(quiet)) {
      try (Writer flood = new Writer(greedy, 1, 900_000, Duration.ofMillis(1))) {
        Instant end = Instant.now().plus(Duration.ofMinutes(10));
        assertThat(greedy.awaitFalse("Ready", "Fenced")).contains("refuses this tenant's writes");
        eventually("the flood has lasted, and has written more than the store can hold")
            .atMost(Duration.ofMinutes(25))
            .until(() -> Instant.now().isAfter(end) && flood.writes() * 900_000L > 128 << 20);
      }
      assertThat(neighbour.finish()).isLessThan(Duration.ofSeconds(30));
    }

    eventually("the greedy tenant can delete its object")
        .atMost(Duration.ofMinutes(6))
        .untilAsserted(() -> greedy.inside().run("delete", "configmaps", "--all"));
    greedy.awaitReady();
    assertThat(MANAGEMENT.run("get", "events", "--field-selector=involvedObject.name=default"))
        .contains("Compacted", "Defragmented");
    assertThat(memberContainers()).containsExactlyInAnyOrderElementsOf(members);
  }

  /** A container's ID changes when it restarts, and when its pod is replaced. */
  private static List<String> memberContainers() {
    return OwnRelease.pods().stream()
        .map(pod -> pod.getStatus().getContainerStatuses().get(0).getContainerID())
        .toList();
  }
}
