package io.kamaji.bench;

import static io.kamaji.e2e.support.LocalCluster.SYSTEM;

import io.fabric8.kubernetes.api.model.Pod;
import io.kamaji.e2e.support.AuditLog;
import io.kamaji.e2e.support.BundledEtcd;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.it.support.RandomSeed;
import io.kamaji.it.support.TestHost;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The time that a request to a sleeping tenant takes, and what a sleeping fleet costs. */
final class WakeBenchmark {
  private static final int PICKED = 30;

  private final ClusterFixture cluster;

  WakeBenchmark(ClusterFixture cluster) {
    this.cluster = cluster;
  }

  /** Each time is that of one run of kubectl, which must succeed. */
  void timeRequests(int rounds) {
    cluster.create(Stream.of(ClusterFixture.tenant("sleepy", 1, "{sleep: {}}")));
    Tenant tenant = new Tenant(cluster.kubectl, "sleepy").awaitReady();
    Kubectl inside = tenant.inside();
    inside.run("get", "namespaces");
    List<Double> reads = new ArrayList<>();
    List<Double> writes = new ArrayList<>();
    List<Double> floors = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      String name = "round-" + round;
      reads.add(fromSleep(tenant, () -> inside.run("get", "namespaces")));
      writes.add(fromSleep(tenant, () -> inside.run("create", "configmap", name)));
      floors.add(fromSleep(tenant, () -> startByHand(inside)));
      System.out.printf(
          "get %.2f s, create %.2f s, floor %.2f s%n",
          reads.get(round), writes.get(round), floors.get(round));
    }
    double floor = Timing.median(floors);
    System.out.printf(
        "medians: get %.2f s (%.2f times the floor), create %.2f s (%.2f times), floor %.2f s%n",
        Timing.median(reads),
        Timing.median(reads) / floor,
        Timing.median(writes),
        Timing.median(writes) / floor,
        floor);
  }

  void measureFleet(int size) {
    double creation =
        Timing.seconds(
            () -> {
              cluster.create(
                  IntStream.range(0, size)
                      .mapToObj(
                          i -> ClusterFixture.tenant("t" + i, 1, "{sleep: {startAsleep: true}}")));
              Timing.pollingEvery(10_000)
                  .atMost(Duration.ofMinutes(40))
                  .until(() -> countAsleep() == size);
            });
    System.out.printf("%d tenants were asleep after %.0f s%n", size, creation);
    List<String> names =
        IntStream.range(0, size)
            .mapToObj(i -> "t" + i)
            .collect(Collectors.toCollection(ArrayList::new));
    Collections.shuffle(names, RandomSeed.random(0));
    List<String> picked = names.subList(0, Math.min(PICKED, size));
    List<Double> first =
        picked.stream()
            .map(name -> visit(name, inside -> inside.run("create", "configmap", name)))
            .toList();
    List<Double> again =
        picked.stream()
            .map(name -> visit(name, inside -> inside.run("get", "configmap", name)))
            .toList();
    System.out.printf(
        "%d took a write and later returned it; first answer after %.1f s (median; worst %.1f s),"
            + " and the next time %.1f s (worst %.1f s)%n",
        picked.size(),
        Timing.median(first),
        Collections.max(first),
        Timing.median(again),
        Collections.max(again));
    // A tenant whose Service was slow to lead to the wakers tries again only after ten minutes.
    Timing.pollingEvery(5000)
        .atMost(Duration.ofMinutes(25))
        .until(() -> countAsleep() == size && cluster.kubectl.names("pods").isEmpty());
    measureRest();
    compareWithRunning(picked.get(0), size);
  }

  private void measureRest() {
    Timing.pause(Timing.REST.dividedBy(2));
    long revision = storeRevision();
    AuditLog audit = TestHost.unchecked(AuditLog::fromNow);
    Timing.pause(Timing.REST);
    long operatorWrites =
        TestHost.unchecked(audit::requests).stream()
            .filter(request -> request.isWrite() && !request.resource().equals("leases"))
            .count();
    System.out.printf(
        "in %d s at rest: %d writes to the store, and %d by the operator besides its lease%n",
        Timing.REST.toSeconds(), storeRevision() - revision, operatorWrites);
  }

  private void compareWithRunning(String name, int size) {
    int ours = 0;
    for (Pod pod : SYSTEM.pods("app.kubernetes.io/component in (controller-manager, waker)")) {
      ProcessMemory memory = ProcessMemory.of(pod, pod.getSpec().getContainers().get(0).getName());
      System.out.printf("%s: %s%n", pod.getMetadata().getName(), memory);
      ours += memory.residentMib();
    }
    Tenant tenant = new Tenant(cluster.kubectl, name);
    tenant.inside().run("get", "namespaces");
    Timing.pause(Timing.REST);
    int one = ProcessMemory.privateMibOf(tenant.pods().get(0));
    System.out.printf(
        "ours: %d MiB resident, which is 1/%d of %d running tenants at %d MiB of private memory"
            + " each%n",
        ours, size * one / ours, size, one);
  }

  /** Returns the time until the tenant's first answer, and orders it to sleep again. */
  private double visit(String name, Consumer<Kubectl> work) {
    Tenant tenant = new Tenant(cluster.kubectl, name);
    Kubectl inside = tenant.inside();
    double took = Timing.seconds(() -> inside.run("get", "namespaces"));
    work.accept(inside);
    orderSleep(tenant);
    return took;
  }

  private double fromSleep(Tenant tenant, Runnable request) {
    orderSleep(tenant);
    Timing.pollingEvery(500).until(() -> tenant.pods().isEmpty());
    Timing.pause(Duration.ofSeconds(3));
    return Timing.seconds(request);
  }

  /** Scales the Deployment, and asks the pod at its own address as soon as it listens. */
  private void startByHand(Kubectl inside) {
    String namespace = "/namespaces/" + cluster.namespace;
    cluster.management.succeeds(
        "PATCH",
        "/apis/apps/v1" + namespace + "/deployments/sleepy/scale",
        "{\"spec\": {\"replicas\": 1}}");
    String ip = cluster.management.awaitFirst("/api/v1" + namespace + "/pods", "/status/podIP");
    Timing.pollingEvery(50).ignoreExceptions().untilAsserted(() -> new Socket(ip, 6443).close());
    Timing.pollingEvery(100)
        .until(
            () ->
                inside
                        .command()
                        .attempt(
                            "get",
                            "namespaces",
                            "--server=https://" + ip + ":6443",
                            "--tls-server-name=kubernetes")
                        .status()
                    == 0);
  }

  /**
   * Waits for the operator to see a waking first, since an order to a sleeping tenant does nothing.
   */
  private static void orderSleep(Tenant tenant) {
    Timing.pollingEvery(500)
        .until(() -> tenant.field("/status/sleep/phase").matches("Waking|Awake"));
    tenant.patch(
        "metadata: {annotations: {kamaji.clastix.io/sleep-order: sleep %s}}"
            .formatted(UUID.randomUUID()));
  }

  private long countAsleep() {
    return cluster
        .kubectl
        .run("get", "tcp")
        .lines()
        .filter(row -> row.contains(" Sleeping "))
        .count();
  }

  private static long storeRevision() {
    return Kubectl.parse(BundledEtcd.asRoot().etcdctl().run("get", "none", "--write-out=json"))
        .at("/header/revision")
        .asLong();
  }
}
