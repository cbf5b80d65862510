package io.kamaji.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.backup.BackupFixture;
import io.kamaji.it.backup.IncompressibleData;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Seaweed;
import io.kamaji.value.SecretData;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The operator's memory during two backups and two restores at once. */
final class BackupBenchmark {
  private static final String GROUP = "/apis/kamaji.clastix.io/v1alpha1";
  private static final int VALUE_BYTES = 128 << 10;
  private static final List<String> ORIGINALS = List.of("a", "b");

  private final Fleet fleet;
  private final Resources backups;
  private final Resources restores;

  private BackupBenchmark(Fleet fleet) {
    this.fleet = fleet;
    backups = fleet.in(GROUP, "tenantbackups");
    restores = fleet.in(GROUP, "tenantrestores");
  }

  static void measure(List<String> executable, int mib) {
    try (Fleet fleet = new Fleet();
        Seaweed s3 = new Seaweed(TestHost.LOOPBACK);
        FleetOperator operator = new FleetOperator(fleet, executable)) {
      BackupBenchmark benchmark = new BackupBenchmark(fleet);
      benchmark.prepare(s3, mib);
      // So that the peak is that of what follows.
      operator.stop();
      operator.start();
      operator.awaitSettled();
      int before = operator.memory().residentMib();
      double cpu = operator.cpuSeconds();
      Instant start = Instant.now();
      benchmark.load(operator);
      System.out.printf(
          "two backups and two restores of %d MiB: %d s, %.0f CPU-seconds, %d MiB before, %d MiB at"
              + " the peak, %d MiB more%n",
          mib,
          Duration.between(start, Instant.now()).toSeconds(),
          operator.cpuSeconds() - cpu,
          before,
          operator.memory().peakMib(),
          operator.memory().peakMib() - before);
    }
  }

  /** The BackupLocation "s3", and the Secret with the archives' key. */
  static void addLocation(Fleet fleet, Seaweed s3) {
    fleet.secrets.create(
        Manifests.secret(
            "s3",
            SecretData.EMPTY
                .with("AWS_ACCESS_KEY_ID", Seaweed.ACCESS_KEY)
                .with("AWS_SECRET_ACCESS_KEY", Seaweed.SECRET_KEY)));
    fleet.secrets.create(Manifests.secret("key", SecretData.EMPTY.with("key", BackupFixture.KEY)));
    BackupFixture.LOCATIONS.on(fleet.server.http()).create(s3.location("s3", Fleet.NAMESPACE));
  }

  private void prepare(Seaweed s3, int mib) {
    addLocation(fleet, s3);
    for (String name : ORIGINALS) {
      fleet.tenants.create(
          Manifests.tenant(
              name, "{dataStore: " + Fleet.STORE + ", controlPlane: {deployment: {replicas: 0}}}"));
      fleet.tenants.awaitCondition(name, "Ready", "Sleeping");
      String schema = fleet.tenants.get(name).at("/status/storage/setup/schema").asText();
      IncompressibleData.put(
          fleet.store, schema, (int) (((long) mib << 20) / VALUE_BYTES), VALUE_BYTES);
    }
    backUp("first", "a");
    Fleet.atLength().until(this::allCompleted);
  }

  private void load(FleetOperator operator) {
    for (String name : ORIGINALS) {
      backUp(name, name);
      restores.create(
          BackupFixture.manifest(
              "TenantRestore", name, "{tenant: copy-" + name + ", backup: first}"));
    }
    Fleet.atLength()
        .pollInterval(Duration.ofMillis(500))
        .failFast(operator::requireAlive)
        .until(this::allCompleted);
  }

  private void backUp(String name, String tenant) {
    backups.create(
        BackupFixture.manifest("TenantBackup", name, "{tenant: " + tenant + ", location: s3}"));
  }

  /** Also plays the Deployments' controller, for which a restore waits. */
  private boolean allCompleted() {
    for (JsonNode deployment : fleet.deployments.list()) {
      fleet.deployments.patch(
          Manifests.nameOf(deployment) + "/status",
          "{status: {observedGeneration: %s}}".formatted(deployment.at("/metadata/generation")));
    }
    List<JsonNode> statuses =
        Stream.of(backups, restores)
            .flatMap(kind -> kind.list().stream())
            .map(order -> order.path("status"))
            .toList();
    assertThat(statuses).noneMatch(status -> status.path("phase").asText().equals("Failed"));
    return statuses.stream().allMatch(status -> status.path("phase").asText().equals("Completed"));
  }
}
