package io.kamaji.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.support.CommandResult;
import io.kamaji.it.support.InParallel;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Times a new tenant in a connected fleet, before and while a part of that fleet drops packets. */
final class OutageBenchmark {
  private static final String SILENT_STORE = "silent";
  private static final int SAMPLES = 9;

  private final Fleet fleet;
  private final FleetOperator operator;
  private final SimulatedTenants simulated;
  private final int count;
  private final int tenth;
  private int next;

  private OutageBenchmark(
      Fleet fleet, FleetOperator operator, SimulatedTenants simulated, int count) {
    this.fleet = fleet;
    this.operator = operator;
    this.simulated = simulated;
    this.count = count;
    this.tenth = Math.max(1, count / 10);
    this.next = count;
  }

  static void measure(List<String> executable, int count) {
    try (Fleet fleet = new Fleet();
        FleetOperator operator = new FleetOperator(fleet, executable);
        SimulatedTenants simulated = new SimulatedTenants()) {
      new OutageBenchmark(fleet, operator, simulated, count).run();
    }
  }

  /** The first tenth of the tenants falls silent, and so does the store of the second tenth. */
  private void run() {
    try (Etcd store = new Etcd(Etcd.CURRENT)) {
      fleet.addStore(SILENT_STORE, store);
      InParallel.forEach(
          0, count, index -> create(index, index / tenth == 1 ? SILENT_STORE : Fleet.STORE));
      InParallel.forEach(0, count, fleet::playReadyPod);
      InParallel.forEach(0, count, fleet::awaitReady);
      operator.awaitRest();
      double usual = medianMillis(() -> {});

      dropPackets(store);
      double during = medianMillis(this::giveWorkThatHangs);
      requireOutage();
      System.out.printf(
          "%d simulated tenants: a new one is Ready in %.0f ms, and in %.0f ms (%.2f times) while"
              + " %d tenants and a DataStore drop packets%n",
          count, usual, during, during / usual, tenth);
    }
  }

  private double medianMillis(Runnable beforeEach) {
    List<Double> millis = new ArrayList<>();
    for (int sample = 0; sample < SAMPLES; sample++) {
      beforeEach.run();
      // Long enough for that work to hang, and too short for it to time out.
      Timing.pause(Duration.ofSeconds(1));
      int index = next++;
      Runnable untilReady =
          () -> {
            create(index, Fleet.STORE);
            fleet.playReadyPod(index);
            fleet.awaitReady(index);
          };
      millis.add(1000 * Timing.seconds(untilReady));
    }
    return Timing.median(millis);
  }

  private void create(int index, String store) {
    simulated.bringKeys(fleet, Fleet.name(index));
    fleet.tenants.create(
        Manifests.merged(Fleet.manifest(index), "{spec: {dataStore: " + store + "}}"));
  }

  /** Something to write inside each silent tenant, and a new tenant for the silent store. */
  private void giveWorkThatHangs() {
    String edit = "{spec: {addons: {coreDNS: {imageTag: v" + next + "}}}}";
    InParallel.forEach(0, tenth, index -> fleet.tenants.patch(Fleet.name(index), edit));
    create(next++, SILENT_STORE);
  }

  private void dropPackets(Etcd store) {
    String addresses =
        IntStream.range(0, tenth)
            .mapToObj(index -> fleet.services.get(Fleet.name(index)).at("/spec/clusterIP").asText())
            .collect(Collectors.joining(", "));
    nft(
        """
        table ip bench {
          chain rules {
            type filter hook input priority 0
            ip daddr { %s } counter drop
            tcp dport %d counter drop
          }
        }
        """
            .formatted(addresses, store.address.port()));
  }

  private void requireOutage() {
    assertThat(nft("list table ip bench")).contains("packets").doesNotContain("packets 0 ");
    fleet.tenants.awaitCondition(Fleet.name(0), "TenantConfigured", "TenantUnreachable");
    fleet.tenants.awaitCondition(Fleet.name(tenth), "DataStoreReady", "DataStoreUnreachable");
  }

  private static String nft(String commands) {
    return CommandResult.of(List.of("nft", "-f", TestHost.file(commands + "\n").toString()), "")
        .text();
  }
}
