package io.kamaji.bench;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs one scenario. {@code hack/bench} starts it in the network that the scenario needs. */
public final class Benchmarks {
  private Benchmarks() {}

  /**
   * Takes a scenario's name, its counts with commas between them, and the operator's command up to
   * the word "manager". A scenario on the local cluster takes no command to measure the chart's.
   */
  public static void main(String... arguments) {
    List<Integer> counts = Stream.of(arguments[1].split(",")).map(Integer::valueOf).toList();
    List<String> operator = List.of(arguments).subList(2, arguments.length);
    try {
      run(arguments[0], counts, operator);
    } catch (RuntimeException | AssertionError e) {
      // The threads of a client or a simulated server would keep the JVM alive.
      e.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }

  private static void run(String scenario, List<Integer> counts, List<String> operator) {
    switch (scenario) {
      case "start" -> counts.forEach(FootprintBenchmark::timeStarts);
      case "memory" -> onCluster(cluster -> FootprintBenchmark.readMemory(cluster, counts));
      case "pods" -> onCluster(cluster -> new PodsBenchmark(cluster).measure(operator, counts));
      case "drift" -> counts.forEach(n -> onCluster(c -> new DriftBenchmark(c, n).measure()));
      case "migrate" -> counts.forEach(n -> onCluster(c -> MigrationBenchmark.measure(c, n)));
      case "wake" -> counts.forEach(n -> onCluster(c -> new WakeBenchmark(c).timeRequests(n)));
      case "asleep" -> counts.forEach(n -> onCluster(c -> new WakeBenchmark(c).measureFleet(n)));
      case "idle" -> counts.forEach(n -> onCluster(c -> new IdleBenchmark(c, n).measure()));
      case "tunnel" -> counts.forEach(TunnelBenchmark::measure);
      case "fleet" -> counts.forEach(n -> FleetBenchmark.provision(operator, n));
      case "connected" -> counts.forEach(n -> FleetBenchmark.connect(operator, n));
      case "churn" -> counts.forEach(n -> FleetBenchmark.churn(operator, n));
      case "outage" -> counts.forEach(n -> OutageBenchmark.measure(operator, n));
      case "backup" -> counts.forEach(n -> BackupBenchmark.measure(operator, n));
      case "limits" -> counts.forEach(n -> LimitsBenchmark.measure(operator, n));
      default -> throw new IllegalArgumentException("there is no scenario " + scenario);
    }
  }

  private static void onCluster(Consumer<ClusterFixture> scenario) {
    try (ClusterFixture cluster = new ClusterFixture()) {
      scenario.accept(cluster);
    }
  }
}
