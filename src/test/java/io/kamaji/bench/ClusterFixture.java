package io.kamaji.bench;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.Stores;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A namespace and stores on the local cluster, for one scenario. */
final class ClusterFixture implements AutoCloseable {
  final String namespace = "bench-" + UUID.randomUUID().toString().substring(0, 8);
  final Kubectl kubectl = MANAGEMENT.in(namespace);
  final KubeconfigClient management =
      KubeconfigClient.of(TestHost.read(LocalCluster.STATE.resolve("admin.conf")));

  private final Stores stores = new Stores();

  ClusterFixture() {
    MANAGEMENT.run("create", "namespace", namespace);
  }

  /** The tenant that the scenarios measure, with these changes to its spec. */
  static JsonNode tenant(String name, int replicas, String spec) {
    String common =
        """
        controlPlane: {deployment: {replicas: %d}}
        kubernetes: {version: v1.34.3, admissionControllers: [NodeRestriction]}
        networkProfile: {serviceCidr: 10.97.0.0/16}
        """
            .formatted(replicas);
    return Manifests.merged(
        Manifests.tenant(name, Manifests.yaml(common).toString()), "{spec: " + spec + "}");
  }

  /** One member that syncs to disk, unlike those of the tests. */
  Stores.Store<Etcd> startEtcd() {
    return stores.etcd(Etcd.CURRENT, "--unsafe-no-fsync=false");
  }

  /** With one run of kubectl. */
  void create(Stream<JsonNode> manifests) {
    kubectl.create(manifests.map(JsonNode::toString).collect(Collectors.joining("\n"))).output();
  }

  void await(String object, String condition) {
    kubectl.run("wait", object, "--for=" + condition, "--timeout=10m");
  }

  /** Waits for the tenant's Secret with the kubeconfigs, and signs in with one of them. */
  KubeconfigClient signIn(String tenant, String kubeconfig) {
    String secret =
        kubectl.run(
            "wait",
            "secret/" + tenant + "-admin-kubeconfig",
            "--for=create",
            "--timeout=10m",
            "--output=json");
    return KubeconfigClient.of(Manifests.dataOf(Kubectl.parse(secret)).text(kubeconfig));
  }

  /** Returns once their pods are gone too, so that those take no CPU from the next round. */
  void deleteTenants() {
    kubectl.run("delete", "tcp", "--all", "--timeout=10m");
    kubectl.run("delete", "deployments", "--all", "--wait=false");
    Timing.pollingEvery(1000).until(() -> kubectl.names("pods").isEmpty());
  }

  @Override
  public void close() {
    deleteTenants();
    stores.close();
    MANAGEMENT.run("delete", "namespace", namespace, "--wait=false");
  }
}
