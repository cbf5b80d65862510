package io.kamaji.bench;

import io.kamaji.api.Labels;
import io.kamaji.it.support.InParallel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What many tenants cost the operator: to provision, to stay connected to, and to come and go. */
final class FleetBenchmark {
  private static final Duration IDLE = Timing.REST.multipliedBy(2);
  private static final int CHURN_ROUND = 100;

  private FleetBenchmark() {}

  static void provision(List<String> executable, int count) {
    FleetFloor floor;
    double took;
    try (Fleet fleet = new Fleet();
        FleetOperator operator = new FleetOperator(fleet, executable)) {
      operator.awaitRest();
      double cpu = operator.cpuSeconds();
      int requests = fleet.requests().size();
      Instant start = Instant.now();
      fleet.create(0, count);
      fleet.awaitProvisioned(count);
      took = Timing.seconds(start, Instant.now());
      operator.awaitRest();
      List<String> verbs = fleet.requests();
      System.out.printf(
          "%d tenants: %.1f s, %.1f CPU-seconds, %d MiB at the peak, %.1f requests a tenant %s%n",
          count,
          took,
          operator.cpuSeconds() - cpu,
          operator.memory().peakMib(),
          (verbs.size() - requests) / (double) count,
          verbs.stream()
              .skip(requests)
              .collect(Collectors.groupingBy(verb -> verb, TreeMap::new, Collectors.counting())));
      restart(fleet, operator);
      System.out.printf(
          "  a scrape: %.2f s at first, then %.2f s%n",
          operator.scrapeSeconds(), operator.scrapeSeconds());
      floor = new FleetFloor(fleet);
    }
    try (Fleet fleet = new Fleet()) {
      Instant start = Instant.now();
      floor.provision(fleet, count);
      fleet.awaitProvisioned(count);
      double least = Timing.seconds(start, Instant.now());
      System.out.printf(
          "  floor: %.1f s; the operator took %.2f times that%n", least, took / least);
    }
  }

  private static void restart(Fleet fleet, FleetOperator operator) {
    operator.stop();
    long writes = fleet.writes();
    Instant start = Instant.now();
    operator.start();
    double took = Timing.seconds(start, operator.awaitRest());
    System.out.printf(
        "  restart: at rest after %.1f s, %d writes, %.1f CPU-seconds, %d MiB at the peak%n",
        took, fleet.writes() - writes, operator.cpuSeconds(), operator.memory().peakMib());
  }

  static void connect(List<String> executable, int count) {
    try (Fleet fleet = new Fleet();
        FleetOperator operator = new FleetOperator(fleet, executable);
        SimulatedTenants simulated = new SimulatedTenants()) {
      InParallel.forEach(0, count, index -> simulated.bringKeys(fleet, Fleet.name(index)));
      fleet.create(0, count);
      fleet.awaitProvisioned(count);
      operator.awaitSettled();
      int before = operator.memory().residentMib();
      Instant start = Instant.now();
      InParallel.forEach(0, count, fleet::playReadyPod);
      Fleet.atLength()
          .pollInterval(Duration.ofSeconds(1))
          .failFast(operator::requireAlive)
          .until(() -> simulated.connections() >= count);
      IntStream.range(0, count).forEach(fleet::awaitReady);
      System.out.printf(
          "all Ready %.0f s after their pods%n", Timing.seconds(start, Instant.now()));
      operator.awaitSettled();
      double cpu = operator.cpuSeconds();
      long writes = fleet.writes() + simulated.writes();
      Timing.pause(IDLE);
      System.out.printf(
          "%d connections to simulated tenants: %d MiB before, %d MiB with them, %d MiB at the"
              + " peak, %.1f%% of a core when idle%n",
          simulated.connections(),
          before,
          operator.memory().residentMib(),
          operator.memory().peakMib(),
          100 * (operator.cpuSeconds() - cpu) / IDLE.toSeconds());
      System.out.printf(
          "  at rest: %d writes in %d s%n",
          fleet.writes() + simulated.writes() - writes, IDLE.toSeconds());
    }
  }

  static void churn(List<String> executable, int total) {
    try (Fleet fleet = new Fleet();
        FleetOperator operator = new FleetOperator(fleet, executable)) {
      for (int done = 0; done < total; done += CHURN_ROUND) {
        fleet.create(done, CHURN_ROUND);
        fleet.awaitProvisioned(CHURN_ROUND);
        InParallel.forEach(done, CHURN_ROUND, index -> fleet.tenants.delete(Fleet.name(index)));
        Fleet.atLength().until(() -> Fleet.count(fleet.tenants) == 0);
        Stream.of(
                fleet.secrets,
                fleet.configMaps,
                fleet.services,
                fleet.deployments,
                fleet.in("/apis/networking.k8s.io/v1", "networkpolicies"))
            .forEach(kind -> kind.deleteLabelled(Labels.NAME));
        operator.awaitSettled();
        System.out.printf(
            "%d created and deleted: %d MiB, %d file descriptors%n",
            done + CHURN_ROUND, operator.memory().residentMib(), operator.descriptors());
      }
    }
  }
}
