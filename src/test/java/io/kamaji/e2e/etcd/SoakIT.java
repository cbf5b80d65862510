package io.kamaji.e2e.etcd;

import static io.kamaji.e2e.support.LocalCluster.SYSTEM;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.Tenant;
import io.kamaji.e2e.support.TenantNamespace;
import io.kamaji.it.support.RandomSeed;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Thirty minutes of churn on the chart's three members, one of which is killed every minute or two.
 */
@Tag("slow")
class SoakIT {

  @RegisterExtension
  @Order(1)
  static final OwnRelease release = new OwnRelease();

  @RegisterExtension
  @Order(3)
  static final TenantNamespace namespace = new TenantNamespace().deletingTenantsFirst();

  @Test
  void theDatabaseEndsWithinTwiceItsLiveData() throws InterruptedException {
    Tenant churning = namespace.tenant("churning").create();
    Tenant quiet = namespace.tenant("quiet").create().awaitReady();
    churning.awaitReady();
    Random random = RandomSeed.random(0);
    Instant end = Instant.now().plus(Duration.ofMinutes(30));

    try (Writer neighbour = Writer.neighbour(quiet);
        Writer churn = new Writer(churning, 100, 5000, Duration.ofMillis(200))) {
      // This leaves 40 MB of live data, and three times as much history.
      try (Writer burst = new Writer(churning, 80, 500_000, Duration.ofMillis(1))) {
        eventually("the burst is written").until(() -> burst.writes() >= 320);
      }
      while (Instant.now().isBefore(end)) {
        int goal = churn.writes() + 200 + random.nextInt(300);
        eventually("the churn goes on")
            .atMost(Duration.ofMinutes(6))
            .until(() -> churn.writes() >= goal);
        SYSTEM.run("delete", "pod", "kamaji-etcd-" + random.nextInt(3), "--grace-period=1");
        OwnRelease.awaitHealthy(3);
      }
      churn.finish();
      neighbour.finish();
    }

    long live =
        Stream.of(churning, quiet)
            .mapToLong(tenant -> Long.parseLong(tenant.field("/status/storage/usage/bytes")))
            .sum();
    long size = OwnRelease.gauge("size_bytes");
    System.out.printf("the database has %d bytes, for %d of live data%n", size, live);
    assertThat(size).isLessThan(2 * live);
  }
}
