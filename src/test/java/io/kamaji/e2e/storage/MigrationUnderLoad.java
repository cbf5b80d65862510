package io.kamaji.e2e.storage;

import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.e2e.support.BusyClient;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Tenant;
import java.time.Duration;
import java.util.List;

/** A change of {@code spec.dataStore} under a {@link BusyClient}. */
final class MigrationUnderLoad {
  private MigrationUnderLoad() {}

  static void to(String store, Tenant tenant) throws InterruptedException {
    to(store, tenant, () -> {});
  }

  /** {@code meanwhile} runs as soon as the move has been asked for. */
  static void to(String store, Tenant tenant, Runnable meanwhile) throws InterruptedException {
    long before = revisionOf(tenant);
    try (BusyClient client = new BusyClient(tenant)) {
      tenant.patch("spec: {dataStore: " + store + "}");
      meanwhile.run();
      // Raising an etcd's revision by a million takes minutes.
      eventually("the move has ended")
          .atMost(Duration.ofMinutes(15))
          .until(
              () -> tenant.read().at("/status/storage/migration"),
              move ->
                  move.path("target").asText().equals(store)
                      && List.of("Completed", "Failed").contains(move.path("phase").asText()));
      assertThat(tenant.field("/status/storage/migration/failure")).isEmpty();
      tenant.awaitReady();
      assertThat(tenant.field("/status/storage/dataStoreName")).isEqualTo(store);
      client.assertNothingWasLost();
    }
    assertThat(revisionOf(tenant)).isGreaterThan(before);
  }

  static long revisionOf(Tenant tenant) {
    return Kubectl.parse(tenant.inside().run("get", "--raw=/api/v1/namespaces"))
        .at("/metadata/resourceVersion")
        .asLong();
  }
}
