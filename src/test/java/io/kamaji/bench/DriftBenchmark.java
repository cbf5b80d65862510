package io.kamaji.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.e2e.support.Firewall;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.OperatorPod;
import io.kamaji.e2e.support.Tenant;
import io.kamaji.it.support.TestHost;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Times a repair on one watch, from the event of the damage to the event that undoes it. */
final class DriftBenchmark {
  /** Without a merge patch, the damage is a deletion. */
  private record Damage(String what, String collection, String object, String patch) {}

  private static final String SYSTEM = "/api/v1/namespaces/kube-system/";
  private static final List<Damage> INSIDE =
      List.of(
          new Damage(
              "CoreDNS Deployment deleted",
              "/apis/apps/v1/namespaces/kube-system/deployments",
              "coredns",
              ""),
          new Damage("kubelet ConfigMap deleted", SYSTEM + "configmaps", "kubelet-config", ""),
          new Damage(
              "bootstrap binding deleted",
              "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings",
              "kubeadm:kubelet-bootstrap",
              ""),
          new Damage("kube-dns Service deleted", SYSTEM + "services", "kube-dns", ""),
          new Damage(
              "kube-proxy ConfigMap edited",
              SYSTEM + "configmaps",
              "kube-proxy",
              "{\"data\": {\"config.conf\": \"edited\"}}"));

  private final ClusterFixture cluster;
  private final int rounds;

  DriftBenchmark(ClusterFixture cluster, int rounds) {
    this.cluster = cluster;
    this.rounds = rounds;
  }

  void measure() {
    start("drift", 30044);
    Tenant silent = start("silent", 30045);
    KubeconfigClient inside = cluster.signIn("drift", "admin.conf");

    System.out.printf("Inside a tenant, %d rounds each:%n", rounds);
    INSIDE.forEach(damage -> report(inside, damage, () -> {}));

    System.out.println("The same while another tenant's packets are dropped:");
    try (Firewall firewall = Firewall.dropping(OperatorPod.get(), silent.pods().get(0))) {
      // Each edit gives the operator something new to write into the tenant that does not answer.
      Runnable edit =
          () ->
              silent.patch(
                  "spec: {addons: {coreDNS: {imageTag: %s}}}".formatted(TestHost.uniqueName("v")));
      INSIDE.forEach(damage -> report(inside, damage, edit));
      assertThat(firewall.packetsStopped()).isPositive();
    }

    System.out.println("In the management cluster:");
    String services = "/api/v1/namespaces/" + cluster.namespace + "/services";
    report(
        cluster.management,
        new Damage("the tenant's Service deleted", services, "drift", ""),
        () -> {});
  }

  /** At a node port, so that its address outlives its Service. */
  private Tenant start(String name, int port) {
    String spec =
        """
        {controlPlane: {service: {serviceType: NodePort}}, networkProfile: {address: %s, port: %d},
         addons: {coreDNS: {}, kubeProxy: {}}}
        """
            .formatted(LocalCluster.NODE_ADDRESS, port);
    return new Tenant(cluster.kubectl, ClusterFixture.tenant(name, 1, spec)).create().awaitReady();
  }

  private void report(KubeconfigClient client, Damage damage, Runnable beforeEach) {
    List<Double> millis = new ArrayList<>();
    try (Stream<JsonNode> watch = client.watch(damage.collection(), damage.object())) {
      Iterator<Boolean> damaged = watch.map(DriftBenchmark::showsDamage).iterator();
      skipTo(damaged, false);
      for (int round = 0; round < rounds; round++) {
        beforeEach.run();
        // Each round starts from rest.
        Timing.pause(Duration.ofSeconds(1));
        // From another thread, so that this one is reading the watch when the first event comes.
        CompletableFuture<Boolean> sent =
            CompletableFuture.supplyAsync(
                () ->
                    client.succeeds(
                        damage.patch().isEmpty() ? "DELETE" : "PATCH",
                        damage.collection() + "/" + damage.object(),
                        damage.patch()));
        skipTo(damaged, true);
        millis.add(1000 * Timing.seconds(() -> skipTo(damaged, false)));
        assertThat(sent.join()).as("the damage was accepted").isTrue();
      }
    }
    System.out.printf(
        "  %-30s median %5.0f ms, worst %5.0f ms%n",
        damage.what(), Timing.median(millis), Collections.max(millis));
  }

  private static boolean showsDamage(JsonNode event) {
    return event.path("type").asText().equals("DELETED")
        || event.at("/object/data/config.conf").asText().equals("edited");
  }

  private static void skipTo(Iterator<Boolean> damaged, boolean wanted) {
    while (damaged.hasNext()) {
      if (damaged.next() == wanted) {
        return;
      }
    }
    throw new AssertionError("no event showed the object " + (wanted ? "damaged" : "whole"));
  }
}
