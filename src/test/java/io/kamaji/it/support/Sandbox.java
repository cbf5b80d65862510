package io.kamaji.it.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.it.capi.ControlPlaneWebhook;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.TestTenant;
import io.kamaji.value.HostPort;
import io.kamaji.value.SecretData;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A namespace and the operators of one test class. An operator watches the whole API server, so
 * each class leaves no control plane, tenant, DataStore or webhook behind.
 */
public final class Sandbox implements BeforeAllCallback, AfterAllCallback {
  public static final String DEFAULT_STORE = "default";

  public final String namespace;
  public final ApiServer.Running server;
  public final Resources tenants;
  public final Resources controlPlanes;
  public final Resources clusters;
  public final Resources secrets;
  public final Resources services;
  public final Resources configMaps;
  public final Resources deployments;
  public final Resources networkPolicies;
  public final Resources leases;
  public final Resources classes;

  private final Resources dataStores;
  private final List<OperatorProcess> operators = new ArrayList<>();
  private final Consumer<Sandbox> setUp;

  private Sandbox(ApiServer.Running server, Consumer<Sandbox> setUp) {
    this(server, TestHost.uniqueName("it"), setUp);
  }

  private Sandbox(ApiServer.Running server, String namespace, Consumer<Sandbox> setUp) {
    this.namespace = namespace;
    this.server = server;
    this.setUp = setUp;
    tenants = in("/apis/kamaji.clastix.io/v1alpha1", "tenantcontrolplanes");
    controlPlanes = in("/apis/controlplane.cluster.x-k8s.io/v1alpha2", "kamajicontrolplanes");
    clusters = in("/apis/cluster.x-k8s.io/v1beta2", "clusters");
    secrets = in("/api/v1", "secrets");
    services = in("/api/v1", "services");
    configMaps = in("/api/v1", "configmaps");
    deployments = in("/apis/apps/v1", "deployments");
    networkPolicies = in("/apis/networking.k8s.io/v1", "networkpolicies");
    leases = in("/apis/coordination.k8s.io/v1", "leases");
    classes = new Resources(server.http(), "/apis/kamaji.clastix.io/v1alpha1/tenantclasses");
    dataStores = Resources.DATASTORES.on(server.http());
  }

  /** The CRDs and nothing else. */
  public static Sandbox empty() {
    return new Sandbox(ApiServer.MAIN, sandbox -> {});
  }

  /** The CRDs and nothing else, in a cluster of its own. */
  public static Sandbox emptyElsewhere() {
    return new Sandbox(ApiServer.startAnother(), sandbox -> {});
  }

  /**
   * An operator behind the webhooks, and a default DataStore. It has one worker, so passes run in
   * the order of their events.
   */
  public static Sandbox withOperator(String... flags) {
    return new Sandbox(ApiServer.MAIN, sandbox -> sandbox.startServing(flags));
  }

  /** The same, in a cluster of its own. */
  public static Sandbox elsewhere() {
    return new Sandbox(ApiServer.startAnother(), Sandbox::startServing);
  }

  /** The same, with another sandbox's namespace, so that its tenants can be restored here. */
  public static Sandbox elsewhereBeside(Sandbox other) {
    return new Sandbox(ApiServer.startAnother(), other.namespace, Sandbox::startServing);
  }

  /** The same, with Cluster API's Clusters, and no lease to wait for. */
  public static Sandbox withClusterApi() {
    return new Sandbox(
        ApiServer.MAIN,
        sandbox -> {
          StandInCrds.installClusters();
          sandbox.startServing("--leader-elect=false");
        });
  }

  /** Clusters and the provider alone, so that the test plays each tenant's operator. */
  public static Sandbox withProvider(String... flags) {
    return new Sandbox(
        ApiServer.MAIN,
        sandbox -> {
          StandInCrds.installClusters();
          sandbox.startProvider(with(flags, "--leader-elect=false"));
        });
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    Crds.install(server.http());
    Resources.NAMESPACES
        .on(server.http())
        .create(Manifests.yaml("{metadata: {name: " + namespace + "}}"));
    setUp.accept(this);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    if (server.equals(ApiServer.MAIN)) {
      clear();
      // Nothing collects garbage here, and all classes share 254 cluster IPs.
      Stream.of(services, deployments, networkPolicies).forEach(Resources::eraseAll);
    } else {
      operators.forEach(OperatorProcess::close);
      server.stop();
    }
  }

  /** Ends the operators, and removes what another would act on or wait for. */
  public void clear() {
    operators.forEach(OperatorProcess::close);
    Webhooks.remove(tenants);
    ControlPlaneWebhook.remove(this);
    Stream.of(controlPlanes, tenants, classes, dataStores, leases).forEach(Resources::eraseAll);
    secrets.erase(DEFAULT_STORE);
  }

  /** Starts an operator and waits until it is ready. */
  public OperatorProcess start(String... flags) {
    return ready(launch("manager", flags));
  }

  public OperatorProcess startProvider(String... flags) {
    return ready(launch("provider", flags));
  }

  /** Starts an operator with the default DataStore, and puts it behind the webhooks. */
  public OperatorProcess startServing(String... flags) {
    addDataStore(DEFAULT_STORE, List.of(Etcd.shared(Etcd.CURRENT).address));
    return serve(flags);
  }

  /** Does something while no operator runs, then starts one as {@link #startServing} does. */
  public void restartOperator(Runnable meanwhile, String... flags) {
    operators.forEach(OperatorProcess::close);
    operators.clear();
    Webhooks.remove(tenants);
    leases.eraseAll();
    meanwhile.run();
    serve(flags);
  }

  private OperatorProcess serve(String... flags) {
    OperatorProcess operator =
        start(with(flags, "--datastore=" + DEFAULT_STORE, "--max-concurrent-tcp-reconciles=1"));
    Webhooks.register(operator, tenants);
    dataStores.awaitCondition(DEFAULT_STORE, DataStoreStatus.REACHABLE, "Reachable");
    return operator;
  }

  public OperatorProcess launch(String command, String... flags) {
    OperatorProcess operator =
        new OperatorProcess(
            command,
            ApiServer.kubeconfig(server.address(), ApiServer.CA, ApiServer.OPERATOR),
            namespace,
            flags);
    operators.add(operator);
    return operator;
  }

  /** The first that was started. */
  public OperatorProcess operator() {
    return operators.get(0);
  }

  /** A DataStore, and a Secret of the same name with its keys. */
  public void addDataStore(String name, List<HostPort> endpoints) {
    secrets.create(Manifests.secret(name, Manifests.storeKeys()));
    dataStores.create(Manifests.dataStore(name, namespace, name, endpoints));
  }

  /** A DataStore with this spec, once the operator has reached it. */
  public void addDataStore(String name, JsonNode spec) {
    ObjectNode manifest = Manifests.dataStore(name, namespace, name, List.of());
    dataStores.create(manifest.set("spec", spec));
    dataStores.awaitCondition(name, DataStoreStatus.REACHABLE, "Reachable");
  }

  public SecretData secret(String name) {
    return Manifests.dataOf(secrets.get(name));
  }

  public TestTenant create(JsonNode manifest) {
    return new TestTenant(this, Manifests.nameOf(tenants.create(manifest)));
  }

  /** A new tenant that the operator has taken as far as it can go without pods. */
  public TestTenant settledTenant(String name) {
    TestTenant tenant = create(Manifests.tenant(name));
    tenant.awaitSettled();
    return tenant;
  }

  /** Once a new tenant has had all its passes, so has every tenant that changed before it. */
  public void awaitEarlierPasses() {
    settledTenant(TestHost.uniqueName("marker"));
  }

  /** Runs kubectl kamaji in this namespace, as an administrator. */
  public CommandResult plugin(String... arguments) {
    List<String> cluster =
        List.of(
            "--namespace=" + namespace,
            "--kubeconfig="
                + ApiServer.kubeconfig(server.address(), ApiServer.CA, ApiServer.OPERATOR));
    return CommandResult.of(
        Stream.of(OperatorProcess.executable(), List.of(arguments), cluster)
            .flatMap(List::stream)
            .toList(),
        "");
  }

  public Resources in(String group, String plural) {
    return new Resources(server.http(), group + "/namespaces/" + namespace + "/" + plural);
  }

  public List<JsonNode> eventsOf(JsonNode object) {
    return in("/api/v1", "events").list().stream()
        .filter(event -> event.at("/involvedObject/uid").equals(object.at("/metadata/uid")))
        .toList();
  }

  private static OperatorProcess ready(OperatorProcess operator) {
    operator.awaitReady();
    return operator;
  }

  private static String[] with(String[] flags, String... common) {
    return Stream.concat(Stream.of(common), Stream.of(flags)).toArray(String[]::new);
  }
}
