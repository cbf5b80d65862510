package io.kamaji.it;

import static io.kamaji.it.Eventually.eventually;
import static io.kamaji.it.TestControlPlane.CREATED;
import static io.kamaji.it.TestControlPlane.SECRETS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.api.Json;
import io.kamaji.api.SecretData;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Which deletions destroy data, and which Secrets go with a tenant, under a real garbage collector.
 * The API server is this class's own, since its last tests delete the CRDs.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DirectOrderIT {
  private static final int LAST = Order.DEFAULT + 1;
  private static final String[] FLAGS = {
    "--leader-elect=false", "--feature-gates=ExternalClusterReference=true"
  };
  private static final String PAUSE_PLANE =
      "{metadata: {annotations: {cluster.x-k8s.io/paused: ''}}}";

  @RegisterExtension static final Sandbox SANDBOX = Sandbox.emptyElsewhere();

  private final Etcd etcd = Etcd.shared(Etcd.CURRENT);
  private final Http api = SANDBOX.server.http();
  private final Resources crds = Resources.CRDS.on(api);
  private Daemon collector;
  private Marked neighbour;

  /** A tenant with a ConfigMap in its store, and what must outlive it if it is retained. */
  private record Marked(Resources tenants, String name, String uid, String schema, SecretData ca) {
    String marker() {
      return "/" + schema + "/configmaps/default/marker";
    }

    String record() {
      return "left-data-" + uid;
    }
  }

  @BeforeAll
  void start() {
    installClusters();
    collector = GarbageCollector.start(SANDBOX.server);
    SANDBOX.startServing(FLAGS);
    // The "other" cluster of a remote tenant is this one, reached through a kubeconfig.
    SANDBOX.secrets.create(
        Manifests.secret(
            "access", RemotePlacement.access(SANDBOX.server.address(), ApiServer.OPERATOR)));
    neighbour = standalone();
  }

  @AfterEach
  void theNeighbourKeepsItsData() {
    assertThat(etcd.keys("/" + neighbour.schema() + "/")).containsExactly(neighbour.marker());
  }

  @AfterAll
  void stop() {
    collector.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Background", "Foreground"})
  void deletingATenantItsControlPlaneOrItsClusterDestroys(String propagation) {
    Marked alone = standalone();
    TestControlPlane plane = plane();
    TestControlPlane ofCluster = plane();
    TestControlPlane remote = remotePlane();
    List<Marked> all = List.of(alone, mark(plane), mark(ofCluster), mark(remote));

    delete(SANDBOX.tenants, alone.name(), propagation);
    delete(SANDBOX.controlPlanes, plane.name(), propagation);
    delete(SANDBOX.clusters, ofCluster.cluster(), propagation);
    delete(SANDBOX.controlPlanes, remote.name(), propagation);

    all.forEach(this::assertDestroyed);
    List.of(plane, ofCluster, remote).forEach(gone -> SANDBOX.controlPlanes.awaitGone(gone.name()));
    SANDBOX.secrets.awaitGone(alone.name() + "-ca");
    SANDBOX.secrets.awaitGone(plane.cluster() + "-ca");
  }

  @Test
  void deletingANamespaceDestroysAllButWhatIsPaused() {
    String team = Machine.uniqueName("team");
    Resources namespaces = Resources.NAMESPACES.on(api);
    namespaces.create(Manifests.yaml("{metadata: {name: " + team + "}}"));
    Resources secrets = new Resources(api, "/api/v1/namespaces/" + team + "/secrets");
    Resources tenants = new Resources(api, SANDBOX.tenants.path().replace(SANDBOX.namespace, team));
    tenants.create(Manifests.tenant("plain"));
    tenants.create(Manifests.tenant("paused"));
    Marked plain = mark(tenants, secrets, "plain");
    Marked paused = mark(tenants, secrets, "paused");
    tenants.patch("paused", TestTenant.PAUSE);

    namespaces.delete(team);

    assertDestroyed(plain);
    secrets.awaitGone("paused-ca");
    tenants.patch("paused", TestTenant.RESUME);
    assertRetained(paused);
  }

  @Test
  void anOrphanedTenantComesBackFromItsManifest() {
    Marked tenant = standalone();

    delete(SANDBOX.tenants, tenant.name(), "Orphan");

    assertRetained(tenant);
    assertThat(SANDBOX.deployments.exists(tenant.name())).isTrue();
    SANDBOX.settledTenant(tenant.name());
    assertIsBack(tenant);
  }

  @Test
  void whatHappensWhileNoOperatorRunsIsJudgedTheSame() {
    Marked orphaned = standalone();
    Marked deleted = standalone();
    TestControlPlane paused = plane();
    TestControlPlane ordered = plane();
    TestControlPlane orphaning = remotePlane();
    Marked ofPaused = mark(paused);
    Marked ofOrdered = mark(ordered);
    Marked ofOrphaning = mark(orphaning);

    SANDBOX.restartOperator(
        () -> {
          delete(SANDBOX.tenants, orphaned.name(), "Orphan");
          delete(SANDBOX.tenants, deleted.name(), "Foreground");
          paused.patch(PAUSE_PLANE);
          SANDBOX.controlPlanes.delete(paused.name());
          SANDBOX.clusters.delete(ordered.cluster());
          delete(SANDBOX.controlPlanes, orphaning.name(), "Orphan");
          SANDBOX.tenants.awaitHolding(
              orphaned.name(), "{metadata: {finalizers: [finalizer.kamaji.clastix.io]}}");
          orphaning.await("{metadata: {finalizers: [ecr.kamaji.clastix.io/finalizer]}}");
          SANDBOX.secrets.awaitGone(deleted.name() + "-ca");
        },
        FLAGS);

    assertRetained(orphaned);
    assertRetained(ofPaused);
    assertDestroyed(deleted);
    assertDestroyed(ofOrdered);
    SANDBOX.controlPlanes.awaitGone(orphaning.name());
    assertRunning(ofOrphaning);
  }

  @Test
  void aPausedControlPlaneRetainsAndTakesItsTenantBack() {
    TestControlPlane plane = plane();
    Marked tenant = mark(plane);
    plane.patch(PAUSE_PLANE);

    SANDBOX.controlPlanes.delete(plane.name());

    assertRetained(tenant);
    SANDBOX.clusters.delete(plane.cluster());
    bringBack(tenant);
    plane.create("{}").awaitSucceeded(SECRETS);
    assertIsBack(tenant);
  }

  @Test
  void aPausedRemoteControlPlaneRetainsOnceItResumes() {
    TestControlPlane plane = remotePlane();
    Marked tenant = mark(plane);
    plane.patch(PAUSE_PLANE);
    SANDBOX.controlPlanes.delete(plane.name());
    plane.awaitCondition("Paused", "True", "Paused");

    plane.patch("{metadata: {annotations: {cluster.x-k8s.io/paused: null}}}");

    assertRetained(tenant);
  }

  @Test
  void aPausedClusterRetains() {
    TestControlPlane plane = plane();
    Marked tenant = mark(plane);
    plane.patchCluster("{paused: true}");
    plane.awaitStatus("Paused", "True");

    SANDBOX.clusters.delete(plane.cluster());

    assertRetained(tenant);
  }

  @Test
  void aClusterThatOrphansRetainsThoughClusterApiDeletesItsControlPlane() {
    TestControlPlane plane = plane();
    Marked tenant = mark(plane);
    JsonNode owned = Manifests.ownedBy(SANDBOX.clusters.get(plane.cluster()), false);
    SANDBOX.clusters.patch(plane.cluster(), "{metadata: {finalizers: [cluster.x-k8s.io/cluster]}}");

    delete(SANDBOX.clusters, plane.cluster(), "Orphan");
    SANDBOX.clusters.awaitHolding(
        plane.cluster(), "{metadata: {finalizers: [cluster.x-k8s.io/cluster]}}");
    // Cluster API owns its control plane again at once, even while the Cluster is being deleted.
    SANDBOX.controlPlanes.patch(plane.name(), owned);
    SANDBOX.controlPlanes.delete(plane.name());

    assertRetained(tenant);
    SANDBOX.clusters.erase(plane.cluster());
  }

  @ParameterizedTest
  @ValueSource(strings = {"Background", "Foreground"})
  void oneThatDoesNotOrphanDestroys(String propagation) {
    TestControlPlane plane = plane();
    Marked tenant = mark(plane);
    SANDBOX.clusters.patch(plane.cluster(), "{metadata: {finalizers: [cluster.x-k8s.io/cluster]}}");

    delete(SANDBOX.clusters, plane.cluster(), propagation);
    if (propagation.equals("Background")) {
      SANDBOX.controlPlanes.delete(plane.name());
    }

    assertDestroyed(tenant);
    SANDBOX.clusters.erase(plane.cluster());
    SANDBOX.secrets.awaitGone(plane.cluster() + "-orphan-marker");
  }

  @Test
  void aControlPlaneThatOrphansLeavesItsTenantToTheNext() {
    TestControlPlane plane = plane();
    Marked tenant = mark(plane);

    delete(SANDBOX.controlPlanes, plane.name(), "Orphan");

    SANDBOX.controlPlanes.awaitGone(plane.name());
    assertRunning(tenant);
    SANDBOX.clusters.delete(plane.cluster());
    plane.create("{replicas: 2}");
    SANDBOX.deployments.awaitHolding(plane.name(), "{spec: {replicas: 2}}");
    assertRunning(tenant);
  }

  @Test
  void aPolicyThatIsSetJustBeforeTheDeletionHolds() {
    TestControlPlane plane = plane();
    Marked tenant = mark(plane);
    // Without its Cluster, the control plane passes no change on to its tenant.
    plane.patch("{metadata: {ownerReferences: null}}");
    plane.awaitWaiting(CREATED, "WaitingForCluster");
    plane.patch("{spec: {dataStoreDeletionPolicy: Retain}}");

    SANDBOX.controlPlanes.delete(plane.name());

    assertRetained(tenant);
  }

  /** As in a restored backup, whose owner references have the UIDs of the lost cluster. */
  @Test
  void anOwnerReferenceWithAStaleUidIsNoOrder() {
    TestControlPlane ofTenant = plane();
    TestControlPlane ofPlane = plane();
    Marked first = mark(ofTenant);
    Marked second = mark(ofPlane);

    SANDBOX.tenants.patch(first.name(), staleOwner());
    ofPlane.patch(staleOwner());

    assertRetained(first);
    assertRetained(second);
  }

  @Test
  void norIsOneOfAnotherKindThatCameWithARestore() {
    JsonNode owner = SANDBOX.configMaps.create(Manifests.yaml("{metadata: {generateName: own-}}"));
    String name = Machine.uniqueName("owned") + "x";
    TestTenant original =
        SANDBOX.create(Manifests.merged(Manifests.tenant(name), Manifests.ownedBy(owner, true)));
    Marked lost = mark(name);
    JsonNode backup = Manifests.backupOf(original.get());
    List<JsonNode> secrets =
        original.secrets().stream().<JsonNode>map(Manifests::backupOf).toList();
    original.patch(TestTenant.PAUSE);
    SANDBOX.awaitEarlierPasses();
    SANDBOX.tenants.erase(name);
    awaitCollected(lost);
    secrets.forEach(SANDBOX.secrets::create);
    SANDBOX.create(Manifests.merged(backup, Manifests.ownedBy(owner, true)));
    Marked restored = mark(name);

    // The collector may take half a minute to notice a stale owner, in which the tenant starts.
    SANDBOX.configMaps.delete(Manifests.nameOf(owner));

    assertRetained(restored);
  }

  @Test
  void aTenantThatWasMadeWithSuchAnOwnerIsDestroyedAsAnyOther() {
    JsonNode owner = SANDBOX.configMaps.create(Manifests.yaml("{metadata: {generateName: own-}}"));
    String name = Machine.uniqueName("owned") + "x";
    SANDBOX.create(Manifests.merged(Manifests.tenant(name), Manifests.ownedBy(owner, true)));
    Marked tenant = mark(name);

    SANDBOX.tenants.delete(name);

    assertDestroyed(tenant);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Background", "Foreground"})
  void aUsersSecretsOutliveTheTenantAndItsSuccessor(String propagation) {
    String name = Machine.uniqueName("own") + "x";
    Map<String, SecretData> given =
        Map.of(
            name + "-ca", Certificates.asData("ca", Certificates.issuer().authority("mine")),
            name + "-front-proxy-ca-certificate",
                Certificates.asData("front-proxy-ca", Certificates.issuer().authority("proxy")));
    given.forEach((secret, data) -> SANDBOX.secrets.create(Manifests.secret(secret, data)));

    for (int life = 0; life < 2; life++) {
      SANDBOX.create(Manifests.tenant(name));
      Marked tenant = mark(name);
      delete(SANDBOX.tenants, name, propagation);
      assertDestroyed(tenant);
      SANDBOX.secrets.awaitGone(name + "-sa-certificate");
      awaitCollected(tenant);
      given.forEach(this::assertOutlives);
    }
  }

  @Test
  void soDoesOneThatAnEarlierReleaseMadeTheTenantsOwn() {
    String name = Machine.uniqueName("earlier") + "x";
    SecretData ca = Certificates.asData("ca", Certificates.issuer().authority("mine"));
    SANDBOX.secrets.create(Manifests.secret(name + "-ca", ca));
    TestTenant tenant = SANDBOX.create(Manifests.merged(Manifests.tenant(name), TestTenant.PAUSE));
    api.send(
            "PATCH",
            SANDBOX.secrets.path() + "/" + name + "-ca?fieldManager=operator",
            "application/merge-patch+json",
            Manifests.merged(
                    Manifests.ownedBy(tenant.get(), true),
                    """
                    metadata:
                      labels: {kamaji.clastix.io/project: kamaji, kamaji.clastix.io/name: %s, kamaji.clastix.io/component: ca}
                    """
                        .formatted(name))
                .toString())
        .accepted();
    tenant.patch(TestTenant.RESUME);
    Marked marked = mark(name);

    delete(SANDBOX.tenants, name, "Foreground");

    assertDestroyed(marked);
    awaitCollected(marked);
    assertOutlives(name + "-ca", ca);
  }

  @Test
  void soDoesAClustersAuthorityThatWasThereFirst() {
    TestControlPlane plane = TestControlPlane.in(SANDBOX);
    SecretData ca = Certificates.asData("tls", Certificates.issuer().authority("mine"));
    SANDBOX.secrets.create(Manifests.secret(plane.cluster() + "-ca", ca));
    SANDBOX.secrets.create(Manifests.secret(plane.name() + "-ca", ca));
    Marked tenant = mark(plane.create("{}"));
    // With no owner, only this label makes clusterctl take it along.
    assertThat(SANDBOX.secrets.get(plane.name() + "-ca").at("/metadata/labels").fieldNames())
        .toIterable()
        .contains("clusterctl.cluster.x-k8s.io/move");

    SANDBOX.clusters.delete(plane.cluster());

    assertDestroyed(tenant);
    SANDBOX.secrets.awaitGone(plane.cluster() + "-kubeconfig");
    assertOutlives(plane.cluster() + "-ca", ca);
    assertOutlives(plane.name() + "-ca", ca);
  }

  @Test
  void aControlPlaneLeavesAStandaloneTenantOfItsNameAlone() {
    TestControlPlane plane = TestControlPlane.in(SANDBOX);
    SANDBOX.create(Manifests.tenant(plane.name()));
    Marked tenant = mark(plane.name());

    plane.create("{replicas: 3}");

    TestControlPlane.awaitEarlierPasses(SANDBOX);
    assertThat(SANDBOX.tenants.get(plane.name()).path("metadata").has("ownerReferences")).isFalse();
    assertThat(plane.awaitWaiting(CREATED, "NameConflict")).contains("cluster-name");
    SANDBOX.clusters.delete(plane.cluster());
    SANDBOX.controlPlanes.awaitGone(plane.name());
    assertRunning(tenant);
  }

  /** A restore, from an archive or of Kamaji's objects, brings the labels but no owner. */
  @Test
  void butAdoptsOneThatHasItsClustersLabel() {
    TestControlPlane plane = TestControlPlane.in(SANDBOX);
    SANDBOX.create(
        Manifests.merged(
            Manifests.tenant(plane.name()),
            "{metadata: {labels: {cluster.x-k8s.io/cluster-name: " + plane.cluster() + "}}}"));
    Marked tenant = mark(plane.name());

    plane.create("{replicas: 3}");

    SANDBOX.deployments.awaitHolding(plane.name(), "{spec: {replicas: 3}}");
    assertRunning(tenant);
  }

  @Test
  void aTenantThatHasServedIsReplacedOnceForEachRequest() {
    TestControlPlane plane = served(plane());
    Marked first = mark(plane);

    SANDBOX.tenants.delete(plane.name());

    assertStaysMissing(plane, first);
    plane.patch("{metadata: {annotations: {kamaji.clastix.io/start-empty: 'true'}}}");
    Marked second = mark(plane);
    SANDBOX.tenants.delete(plane.name());
    assertStaysMissing(plane, second);
  }

  @Test
  void aControlPlaneThatIsRestoredFirstWaitsForItsTenant() {
    TestControlPlane plane = served(plane());
    Marked tenant = mark(plane);
    JsonNode backup = Manifests.backupOf(plane.get());
    plane.patch(PAUSE_PLANE);
    SANDBOX.controlPlanes.delete(plane.name());
    SANDBOX.controlPlanes.awaitGone(plane.name());
    SANDBOX.clusters.delete(plane.cluster());
    SANDBOX.tenants.awaitGone(tenant.name());

    plane.create(backup, "{}");

    assertStaysMissing(plane, tenant);
    bringBack(tenant);
    plane.awaitSucceeded(SECRETS);
    assertIsBack(tenant);
  }

  @Test
  @Order(LAST)
  void deletingTheCrdOfClustersRetains() {
    TestControlPlane plane = plane();
    Marked tenant = mark(plane);

    crds.delete(StandInCrds.CLUSTERS);
    crds.awaitGone(StandInCrds.CLUSTERS);
    // The collector cannot look for an owner whose kind is missing, so it may act only now.
    installClusters();

    assertRetained(tenant);
  }

  @Test
  @Order(LAST + 1)
  void deletingTheCrdOfControlPlanesRetains() {
    Marked local = mark(plane());
    Marked remote = mark(remotePlane());

    crds.delete(Crds.CONTROL_PLANE);

    assertRetained(remote);
    assertRetained(local);
  }

  @Test
  @Order(LAST + 2)
  void deletingTheCrdOfTenantsRetains() {
    Marked tenant = standalone();

    crds.delete(Crds.TENANT);

    crds.awaitGone(Crds.TENANT);
    assertRetained(tenant);
    Crds.install(api, Crds.named(Crds.TENANT));
    bringBack(tenant);
    assertIsBack(tenant);
  }

  private void installClusters() {
    Crds.install(
        api,
        Manifests.yaml(
            """
            metadata: {name: %s}
            spec:
              group: cluster.x-k8s.io
              scope: Namespaced
              names: {plural: clusters, kind: Cluster}
              versions: [{name: v1beta2, served: true, storage: true, schema: {openAPIV3Schema: %s}}]
            """
                .formatted(StandInCrds.CLUSTERS, StandInCrds.ANYTHING)));
  }

  private Marked standalone() {
    return mark(SANDBOX.create(Manifests.tenant(Machine.uniqueName("tenant") + "x")).name());
  }

  private static TestControlPlane plane() {
    return TestControlPlane.in(SANDBOX).create("{}");
  }

  private static TestControlPlane remotePlane() {
    return TestControlPlane.in(SANDBOX).create(RemotePlacement.spec("access", SANDBOX.namespace));
  }

  /** No pod runs here, so the test says that one has. */
  private static TestControlPlane served(TestControlPlane plane) {
    plane.awaitSucceeded(SECRETS);
    SANDBOX.controlPlanes.patch(plane.name() + "/status", "{status: {initialized: true}}");
    plane.await("{status: {initialization: {controlPlaneInitialized: true}}}");
    return plane;
  }

  private Marked mark(TestControlPlane plane) {
    plane.awaitSucceeded(SECRETS);
    return mark(
        plane
            .get()
            .at("/metadata/annotations")
            .path("kamaji.clastix.io/remote-name")
            .asText(plane.name()));
  }

  private Marked mark(String name) {
    return mark(SANDBOX.tenants, SANDBOX.secrets, name);
  }

  private Marked mark(Resources tenants, Resources secrets, String name) {
    tenants.awaitCondition(name, "Ready", "Starting");
    JsonNode tenant = tenants.get(name);
    Marked marked =
        new Marked(
            tenants,
            name,
            tenant.at("/metadata/uid").asText(),
            tenant.at("/status/storage/setup/schema").asText(),
            Manifests.dataOf(secrets.get(name + "-ca")));
    etcd.run("put", marked.marker(), "written");
    return marked;
  }

  private static String staleOwner() {
    return "[{op: replace, path: /metadata/ownerReferences/0/uid, value: %s}]"
        .formatted(UUID.randomUUID());
  }

  private void delete(Resources kind, String name, String propagation) {
    api.send(
            "DELETE",
            kind.path() + "/" + name + "?propagationPolicy=" + propagation,
            "application/json",
            "")
        .accepted();
  }

  private void awaitGone(Marked tenant) {
    eventually(
        () -> {
          Http.Answer answer = api.get(tenant.tenants().path() + "/" + tenant.name());
          assertThat(answer.code()).as(answer.body()).isIn(200, 404);
          assertThat(answer.isSuccess() ? answer.accepted().at("/metadata/uid").asText() : "")
              .as("the UID of %s", tenant.name())
              .isNotEqualTo(tenant.uid());
        });
  }

  private static void awaitCollected(Marked tenant) {
    eventually(
        () ->
            assertThat(List.of(SANDBOX.secrets, SANDBOX.services, SANDBOX.configMaps))
                .flatMap(kind -> kind.listLabelled("kamaji.clastix.io/name=" + tenant.name()))
                .noneMatch(
                    object ->
                        object
                            .at("/metadata/ownerReferences/0/uid")
                            .asText()
                            .equals(tenant.uid())));
  }

  private void assertDestroyed(Marked tenant) {
    awaitGone(tenant);
    assertThat(etcd.keys("/" + tenant.schema() + "/")).as(tenant.name()).isEmpty();
    assertThat(SANDBOX.secrets.exists(tenant.record())).isFalse();
  }

  private void assertRetained(Marked tenant) {
    awaitGone(tenant);
    assertThat(etcd.keys("/" + tenant.schema() + "/")).containsExactly(tenant.marker());
    assertThat(SANDBOX.configMaps.get(tenant.record()).at("/data/dataStores").asText())
        .contains("Retained");
    SecretData kept = SANDBOX.secret(tenant.record());
    assertThat(kept.has("tenant.json")).isTrue();
    assertThat(Manifests.dataOf(Json.parse(kept.text("secret." + tenant.name() + "-ca.json"))))
        .isEqualTo(tenant.ca());
  }

  private void assertRunning(Marked tenant) {
    SANDBOX.awaitEarlierPasses();
    assertThat(etcd.keys("/" + tenant.schema() + "/")).containsExactly(tenant.marker());
    SANDBOX.tenants.awaitHolding(
        tenant.name(), "{metadata: {uid: '%s', deletionTimestamp: null}}".formatted(tenant.uid()));
  }

  private void assertOutlives(String secret, SecretData data) {
    JsonNode found = SANDBOX.secrets.get(secret);
    assertThat(found.path("metadata").has("ownerReferences")).as("%s is owned", secret).isFalse();
    assertThat(Manifests.dataOf(found).encoded().entrySet().containsAll(data.encoded().entrySet()))
        .as("%s has what it was given", secret)
        .isTrue();
  }

  private void assertStaysMissing(TestControlPlane plane, Marked tenant) {
    awaitGone(tenant);
    TestControlPlane.awaitEarlierPasses(SANDBOX);
    assertThat(SANDBOX.tenants.exists(plane.name())).isFalse();
    assertThat(plane.awaitWaiting(CREATED, "TenantMissing")).contains("start-empty");
  }

  /** The documented way back: each manifest of the record is created. */
  private void bringBack(Marked tenant) {
    awaitCollected(tenant);
    SecretData kept = SANDBOX.secret(tenant.record());
    kept.encoded().keySet().stream()
        .filter(key -> key.startsWith("secret."))
        .forEach(key -> SANDBOX.secrets.create(Json.parse(kept.text(key))));
    SANDBOX.create(Json.parse(kept.text("tenant.json")));
  }

  private void assertIsBack(Marked tenant) {
    TestTenant back = new TestTenant(SANDBOX, tenant.name());
    back.awaitSettled();
    assertThat(back.secret("ca")).isEqualTo(tenant.ca());
    assertThat(etcd.asUser(back.schema(), "get", tenant.marker()).text()).contains("written");
  }
}
