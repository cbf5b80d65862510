package io.kamaji.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Crds;
import io.kamaji.it.support.Eventually;
import io.kamaji.it.support.InParallel;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.json.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.awaitility.core.ConditionFactory;

/** A new API server with no kubelet or controllers, and a new etcd for its tenants. */
final class Fleet implements AutoCloseable {
  static final String NAMESPACE = "fleet";
  static final String STORE = "default";
  static final String SERVICES = "10.112.0.0/16";

  private static final Set<String> READS = Set.of("get", "list", "watch");
  private static final String AUDIT_POLICY =
      """
      apiVersion: audit.k8s.io/v1
      kind: Policy
      omitStages: [ResponseStarted, ResponseComplete]
      rules:
        - {level: None, resources: [{group: coordination.k8s.io}]}
        - {level: Metadata, users: [operator]}
      """;

  final Etcd store = new Etcd(Etcd.CURRENT);
  final Path auditLog = TestHost.file("");
  final ApiServer.Running server =
      ApiServer.start(TestHost.freeAddress(), SERVICES, AUDIT_POLICY, auditLog);
  final Resources tenants = in("/apis/kamaji.clastix.io/v1alpha1", "tenantcontrolplanes");
  final Resources secrets = in("/api/v1", "secrets");
  final Resources services = in("/api/v1", "services");
  final Resources configMaps = in("/api/v1", "configmaps");
  final Resources deployments = in("/apis/apps/v1", "deployments");

  Fleet() {
    Crds.install(server.http());
    Resources.NAMESPACES
        .on(server.http())
        .create(Manifests.yaml("{metadata: {name: " + NAMESPACE + "}}"));
    secrets.create(Manifests.secret("store", Manifests.storeKeys()));
    addStore(STORE, store);
  }

  void addStore(String name, Etcd etcd) {
    etcd.enableAuth();
    Resources.DATASTORES
        .on(server.http())
        .create(Manifests.dataStore(name, NAMESPACE, "store", List.of(etcd.address)));
  }

  static String name(int index) {
    return "t" + index;
  }

  static JsonNode manifest(int index) {
    return Manifests.tenant(
        name(index), "{dataStore: " + STORE + ", addons: {coreDNS: {}, kubeProxy: {}}}");
  }

  /** For a wait that grows with the size of the fleet. */
  static ConditionFactory atLength() {
    return Eventually.patiently().atMost(Duration.ofHours(2));
  }

  /** Counts the objects of a kind without fetching them. */
  static int count(Resources kind) {
    JsonNode page = kind.server().get(kind.path() + "?limit=1").accepted();
    return page.path("items").size() + page.at("/metadata/remainingItemCount").asInt();
  }

  void create(int from, int count) {
    InParallel.forEach(from, count, index -> tenants.create(manifest(index)));
  }

  /**
   * Waits until every Deployment, Secret and etcd user exists. Any operator makes eleven Secrets.
   */
  void awaitProvisioned(int count) {
    atLength()
        .pollInterval(Duration.ofMillis(250))
        .until(
            () ->
                count(deployments) == count
                    && count(secrets) > 11 * count
                    && store.users().size() > count);
  }

  /** Waits for the Deployment, and says in its status what its controller would. */
  void playReadyPod(int index) {
    Timing.pollingEvery(20).until(() -> deployments.exists(name(index)));
    deployments.patch(
        name(index) + "/status",
        "{status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1}}");
  }

  void awaitReady(int index) {
    Timing.pollingEvery(20)
        .until(
            () ->
                Manifests.condition(tenants.get(name(index)), "Ready")
                    .path("status")
                    .asText()
                    .equals("True"));
  }

  /** The verb of each request that the operator has made, but for those about Leases. */
  List<String> requests() {
    String log = TestHost.read(auditLog);
    return log.substring(0, log.lastIndexOf('\n') + 1)
        .lines()
        .map(line -> Json.parse(line).path("verb").asText())
        .toList();
  }

  long writes() {
    return requests().stream().filter(verb -> !READS.contains(verb)).count();
  }

  Resources in(String group, String plural) {
    return new Resources(server.http(), group + "/namespaces/" + NAMESPACE + "/" + plural);
  }

  @Override
  public void close() {
    server.stop();
    store.close();
  }
}
