package io.kamaji.bench;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.OperatorPod;
import io.kamaji.it.support.Daemon;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.TestHost;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The time until real tenants are usable, beside a floor: the time that their pods alone take. A
 * tenant is usable once its kubeconfig reads a namespace through its Service.
 */
final class PodsBenchmark {
  private static final Duration BETWEEN_ROUNDS = Timing.REST.dividedBy(10);
  private static final String SPEC =
      """
      {dataStore: %s, dataStoreSchema: %2$s, dataStoreUsername: %2$s,
       kubernetes: {kubelet: {cgroupfs: systemd}}, networkProfile: {dnsServiceIPs: [10.97.0.10]},
       addons: {coreDNS: {}, kubeProxy: {}}}
      """;

  private final ClusterFixture cluster;
  private final String store;

  PodsBenchmark(ClusterFixture cluster) {
    this.cluster = cluster;
    store = cluster.startEtcd().name();
  }

  /** Each round starts that many tenants at once. */
  void measure(List<String> otherOperator, List<Integer> rounds) {
    if (!otherOperator.isEmpty()) {
      runInPlaceOfTheChart(otherOperator);
    }
    // The first pod of all also reads its programs from disk.
    timeTenants(names(1));
    endRound();
    for (int count : rounds) {
      double took = timeTenants(names(count));
      int restarts = containerRestarts();
      endRound();
      double floor = timeFloor(names(count));
      endRound();
      System.out.printf(
          "%d at once: %.1f s with %d container restarts; floor %.1f s; %.2f times that%n",
          count, took, restarts, floor, took / floor);
    }
  }

  private double timeTenants(List<String> names) {
    List<JsonNode> tenants = manifests(names, 1);
    return Timing.seconds(
        () -> {
          cluster.create(tenants.stream());
          awaitUsable(signIn(names, "admin.conf"));
        });
  }

  /** Only the Deployments are posted. All else that pods need is there, and schemas are empty. */
  private double timeFloor(List<String> names) {
    cluster.create(manifests(names, 0).stream());
    names.forEach(name -> cluster.await("deployment/" + name, "create"));
    // While a tenant is paused, no operator gives admin.conf its rights.
    List<KubeconfigClient> clients = signIn(names, "super-admin.conf");
    cluster.kubectl.run("annotate", "tcp", "--all", "kamaji.clastix.io/paused=true");
    Timing.pause(BETWEEN_ROUNDS);
    List<JsonNode> deployments =
        cluster
            .kubectl
            .get(JsonNode.class, "deployments")
            .path("items")
            .valueStream()
            .map(Manifests::backupOf)
            .<JsonNode>map(
                copy ->
                    Manifests.merged(copy, "{metadata: {annotations: null}, spec: {replicas: 1}}"))
            .toList();
    cluster.kubectl.run("delete", "deployments", "--all");
    try {
      return Timing.seconds(
          () -> {
            cluster.create(deployments.stream());
            awaitUsable(clients);
          });
    } finally {
      cluster.kubectl.run("delete", "deployments", "--all", "--wait=false");
      cluster.kubectl.run("annotate", "tcp", "--all", "kamaji.clastix.io/paused-");
    }
  }

  /** One tenant at a time, so that asking takes little CPU from the pods. */
  private static void awaitUsable(List<KubeconfigClient> clients) {
    for (KubeconfigClient client : clients) {
      Timing.pollingEvery(100)
          .until(() -> client.succeeds("GET", "/api/v1/namespaces/kube-system", ""));
    }
  }

  private void endRound() {
    cluster.deleteTenants();
    Timing.pause(BETWEEN_ROUNDS);
  }

  private int containerRestarts() {
    return cluster.kubectl.pods("kamaji.clastix.io/name").stream()
        .flatMap(pod -> pod.getStatus().getContainerStatuses().stream())
        .mapToInt(ContainerStatus::getRestartCount)
        .sum();
  }

  /** As a process on the node, without admission. It ends with the cluster. */
  private void runInPlaceOfTheChart(List<String> executable) {
    OperatorPod.stop();
    MANAGEMENT.run(
        "delete", "mutatingwebhookconfigurations,validatingwebhookconfigurations", "--all");
    ManagerCommandLine manager = ManagerCommandLine.of(executable, "kamaji-system", store);
    List<String> onNode =
        LocalCluster.onNode("env")
            .with("TMPDIR=" + manager.temporary())
            .with(manager.words().toArray(String[]::new))
            .words();
    new Daemon("operator", onNode, System.getenv()).awaitUntil(FleetOperator::isReady);
  }

  private List<JsonNode> manifests(List<String> names, int replicas) {
    return names.stream()
        .map(name -> ClusterFixture.tenant(name, replicas, SPEC.formatted(store, name)))
        .toList();
  }

  private List<KubeconfigClient> signIn(List<String> names, String kubeconfig) {
    return names.stream().map(name -> cluster.signIn(name, kubeconfig)).toList();
  }

  private static List<String> names(int count) {
    return IntStream.range(0, count).mapToObj(unused -> TestHost.uniqueName("tenant")).toList();
  }
}
