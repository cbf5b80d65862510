package io.kamaji.it.deletion;

import static io.kamaji.it.capi.TestControlPlane.CREATED;
import static io.kamaji.it.capi.TestControlPlane.SECRETS;
import static io.kamaji.it.deletion.DeletionFixture.FLAGS;
import static io.kamaji.it.deletion.DeletionFixture.PAUSE_PLANE;
import static io.kamaji.it.deletion.DeletionFixture.staleOwner;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.capi.TestControlPlane;
import io.kamaji.it.deletion.DeletionFixture.Marked;
import io.kamaji.it.support.Crds;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.StandInCrds;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.TestTenant;
import java.util.List;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which deletions destroy data. The last tests delete the CRDs. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DirectOrderIT {
  private static final int LAST = Order.DEFAULT + 1;

  @Order(1)
  @RegisterExtension
  static final Sandbox SANDBOX = Sandbox.emptyElsewhere();

  @Order(2)
  @RegisterExtension
  static final DeletionFixture FIXTURE = new DeletionFixture(SANDBOX);

  private final Http api = SANDBOX.server.http();
  private final Resources crds = Resources.CRDS.on(api);

  @ParameterizedTest
  @ValueSource(strings = {"Background", "Foreground"})
  void deletingATenantItsControlPlaneOrItsClusterDestroys(String propagation) {
    Marked alone = FIXTURE.standalone();
    TestControlPlane plane = FIXTURE.plane();
    TestControlPlane ofCluster = FIXTURE.plane();
    TestControlPlane remote = FIXTURE.remotePlane();
    List<Marked> all =
        List.of(alone, FIXTURE.mark(plane), FIXTURE.mark(ofCluster), FIXTURE.mark(remote));

    FIXTURE.delete(SANDBOX.tenants, alone.name(), propagation);
    FIXTURE.delete(SANDBOX.controlPlanes, plane.name(), propagation);
    FIXTURE.delete(SANDBOX.clusters, ofCluster.cluster(), propagation);
    FIXTURE.delete(SANDBOX.controlPlanes, remote.name(), propagation);

    all.forEach(FIXTURE::assertDestroyed);
    List.of(plane, ofCluster, remote).forEach(gone -> SANDBOX.controlPlanes.awaitGone(gone.name()));
    SANDBOX.secrets.awaitGone(alone.name() + "-ca");
    SANDBOX.secrets.awaitGone(plane.cluster() + "-ca");
  }

  @Test
  void deletingANamespaceDestroysAllButWhatIsPaused() {
    String team = TestHost.uniqueName("team");
    Resources namespaces = Resources.NAMESPACES.on(api);
    namespaces.create(Manifests.yaml("{metadata: {name: " + team + "}}"));
    Resources secrets = new Resources(api, "/api/v1/namespaces/" + team + "/secrets");
    Resources tenants = new Resources(api, SANDBOX.tenants.path().replace(SANDBOX.namespace, team));
    tenants.create(Manifests.tenant("plain"));
    tenants.create(Manifests.tenant("paused"));
    Marked plain = FIXTURE.mark(tenants, secrets, "plain");
    Marked paused = FIXTURE.mark(tenants, secrets, "paused");
    tenants.patch("paused", TestTenant.PAUSE);

    namespaces.delete(team);

    FIXTURE.assertDestroyed(plain);
    secrets.awaitGone("paused-ca");
    tenants.patch("paused", TestTenant.RESUME);
    FIXTURE.assertRetained(paused);
  }

  @Test
  void anOrphanedTenantComesBackFromItsManifest() {
    Marked tenant = FIXTURE.standalone();

    FIXTURE.delete(SANDBOX.tenants, tenant.name(), "Orphan");

    FIXTURE.assertRetained(tenant);
    assertThat(SANDBOX.deployments.exists(tenant.name())).isTrue();
    SANDBOX.settledTenant(tenant.name());
    FIXTURE.assertIsBack(tenant);
  }

  @Test
  void whatHappensWhileNoOperatorRunsIsJudgedTheSame() {
    Marked orphaned = FIXTURE.standalone();
    Marked deleted = FIXTURE.standalone();
    TestControlPlane paused = FIXTURE.plane();
    TestControlPlane ordered = FIXTURE.plane();
    TestControlPlane orphaning = FIXTURE.remotePlane();
    Marked ofPaused = FIXTURE.mark(paused);
    Marked ofOrdered = FIXTURE.mark(ordered);
    Marked ofOrphaning = FIXTURE.mark(orphaning);

    SANDBOX.restartOperator(
        () -> {
          FIXTURE.delete(SANDBOX.tenants, orphaned.name(), "Orphan");
          FIXTURE.delete(SANDBOX.tenants, deleted.name(), "Foreground");
          paused.patch(PAUSE_PLANE);
          SANDBOX.controlPlanes.delete(paused.name());
          SANDBOX.clusters.delete(ordered.cluster());
          FIXTURE.delete(SANDBOX.controlPlanes, orphaning.name(), "Orphan");
          SANDBOX.tenants.awaitHolding(
              orphaned.name(), "{metadata: {finalizers: [finalizer.kamaji.clastix.io]}}");
          orphaning.await("{metadata: {finalizers: [ecr.kamaji.clastix.io/finalizer]}}");
          SANDBOX.secrets.awaitGone(deleted.name() + "-ca");
        },
        FLAGS);

    FIXTURE.assertRetained(orphaned);
    FIXTURE.assertRetained(ofPaused);
    FIXTURE.assertDestroyed(deleted);
    FIXTURE.assertDestroyed(ofOrdered);
    SANDBOX.controlPlanes.awaitGone(orphaning.name());
    FIXTURE.assertRunning(ofOrphaning);
  }

  @Test
  void aPausedControlPlaneRetainsAndTakesItsTenantBack() {
    TestControlPlane plane = FIXTURE.plane();
    Marked tenant = FIXTURE.mark(plane);
    plane.patch(PAUSE_PLANE);

    SANDBOX.controlPlanes.delete(plane.name());

    FIXTURE.assertRetained(tenant);
    SANDBOX.clusters.delete(plane.cluster());
    FIXTURE.bringBack(tenant);
    plane.create("{}").awaitSucceeded(SECRETS);
    FIXTURE.assertIsBack(tenant);
  }

  @Test
  void aPausedRemoteControlPlaneRetainsOnceItResumes() {
    TestControlPlane plane = FIXTURE.remotePlane();
    Marked tenant = FIXTURE.mark(plane);
    plane.patch(PAUSE_PLANE);
    SANDBOX.controlPlanes.delete(plane.name());
    plane.awaitCondition("Paused", "True", "Paused");

    plane.patch("{metadata: {annotations: {cluster.x-k8s.io/paused: null}}}");

    FIXTURE.assertRetained(tenant);
  }

  @Test
  void aPausedClusterRetains() {
    TestControlPlane plane = FIXTURE.plane();
    Marked tenant = FIXTURE.mark(plane);
    plane.patchCluster("{paused: true}");
    plane.awaitStatus("Paused", "True");

    SANDBOX.clusters.delete(plane.cluster());

    FIXTURE.assertRetained(tenant);
  }

  @Test
  void aClusterThatOrphansRetainsThoughClusterApiDeletesItsControlPlane() {
    TestControlPlane plane = FIXTURE.plane();
    Marked tenant = FIXTURE.mark(plane);
    JsonNode owned = Manifests.ownedBy(SANDBOX.clusters.get(plane.cluster()), false);
    SANDBOX.clusters.patch(plane.cluster(), "{metadata: {finalizers: [cluster.x-k8s.io/cluster]}}");

    FIXTURE.delete(SANDBOX.clusters, plane.cluster(), "Orphan");
    SANDBOX.clusters.awaitHolding(
        plane.cluster(), "{metadata: {finalizers: [cluster.x-k8s.io/cluster]}}");
    // Cluster API owns its control plane again at once, even while the Cluster is being deleted.
    SANDBOX.controlPlanes.patch(plane.name(), owned);
    SANDBOX.controlPlanes.delete(plane.name());

    FIXTURE.assertRetained(tenant);
    SANDBOX.clusters.erase(plane.cluster());
  }

  @ParameterizedTest
  @ValueSource(strings = {"Background", "Foreground"})
  void oneThatDoesNotOrphanDestroys(String propagation) {
    TestControlPlane plane = FIXTURE.plane();
    Marked tenant = FIXTURE.mark(plane);
    SANDBOX.clusters.patch(plane.cluster(), "{metadata: {finalizers: [cluster.x-k8s.io/cluster]}}");

    FIXTURE.delete(SANDBOX.clusters, plane.cluster(), propagation);
    if (propagation.equals("Background")) {
      SANDBOX.controlPlanes.delete(plane.name());
    }

    FIXTURE.assertDestroyed(tenant);
    SANDBOX.clusters.erase(plane.cluster());
    SANDBOX.secrets.awaitGone(plane.cluster() + "-orphan-marker");
  }

  @Test
  void aControlPlaneThatOrphansLeavesItsTenantToTheNext() {
    TestControlPlane plane = FIXTURE.plane();
    Marked tenant = FIXTURE.mark(plane);

    FIXTURE.delete(SANDBOX.controlPlanes, plane.name(), "Orphan");

    SANDBOX.controlPlanes.awaitGone(plane.name());
    FIXTURE.assertRunning(tenant);
    SANDBOX.clusters.delete(plane.cluster());
    plane.create("{replicas: 2}");
    SANDBOX.deployments.awaitHolding(plane.name(), "{spec: {replicas: 2}}");
    FIXTURE.assertRunning(tenant);
  }

  @Test
  void aPolicyThatIsSetJustBeforeTheDeletionHolds() {
    TestControlPlane plane = FIXTURE.plane();
    Marked tenant = FIXTURE.mark(plane);
    // Without its Cluster, the control plane passes no change on to its tenant.
    plane.patch("{metadata: {ownerReferences: null}}");
    plane.awaitWaiting(CREATED, "WaitingForCluster");
    plane.patch("{spec: {dataStoreDeletionPolicy: Retain}}");

    SANDBOX.controlPlanes.delete(plane.name());

    FIXTURE.assertRetained(tenant);
  }

  /** As in a restored backup, whose owner references have the UIDs of the lost cluster. */
  @Test
  void anOwnerReferenceWithAStaleUidIsNoOrder() {
    TestControlPlane ofTenant = FIXTURE.plane();
    TestControlPlane ofPlane = FIXTURE.plane();
    Marked first = FIXTURE.mark(ofTenant);
    Marked second = FIXTURE.mark(ofPlane);

    SANDBOX.tenants.patch(first.name(), staleOwner());
    ofPlane.patch(staleOwner());

    FIXTURE.assertRetained(first);
    FIXTURE.assertRetained(second);
  }

  @Test
  void norIsOneOfAnotherKindThatCameWithARestore() {
    JsonNode owner = SANDBOX.configMaps.create(Manifests.yaml("{metadata: {generateName: own-}}"));
    String name = TestHost.uniqueName("owned") + "x";
    TestTenant original =
        SANDBOX.create(Manifests.merged(Manifests.tenant(name), Manifests.ownedBy(owner, true)));
    Marked lost = FIXTURE.mark(name);
    JsonNode backup = Manifests.backupOf(original.get());
    List<JsonNode> secrets =
        original.secrets().stream().<JsonNode>map(Manifests::backupOf).toList();
    original.patch(TestTenant.PAUSE);
    SANDBOX.awaitEarlierPasses();
    SANDBOX.tenants.erase(name);
    FIXTURE.awaitCollected(lost);
    secrets.forEach(SANDBOX.secrets::create);
    SANDBOX.create(Manifests.merged(backup, Manifests.ownedBy(owner, true)));
    Marked restored = FIXTURE.mark(name);

    // The collector may take half a minute to notice a stale owner, in which the tenant starts.
    SANDBOX.configMaps.delete(Manifests.nameOf(owner));

    FIXTURE.assertRetained(restored);
  }

  @Test
  void aTenantThatWasMadeWithSuchAnOwnerIsDestroyedAsAnyOther() {
    JsonNode owner = SANDBOX.configMaps.create(Manifests.yaml("{metadata: {generateName: own-}}"));
    String name = TestHost.uniqueName("owned") + "x";
    SANDBOX.create(Manifests.merged(Manifests.tenant(name), Manifests.ownedBy(owner, true)));
    Marked tenant = FIXTURE.mark(name);

    SANDBOX.tenants.delete(name);

    FIXTURE.assertDestroyed(tenant);
  }

  @Test
  @Order(LAST)
  void deletingTheCrdOfClustersRetains() {
    TestControlPlane plane = FIXTURE.plane();
    Marked tenant = FIXTURE.mark(plane);

    crds.delete(StandInCrds.CLUSTERS);
    crds.awaitGone(StandInCrds.CLUSTERS);
    // The collector cannot look for an owner whose kind is missing, so it may act only now.
    FIXTURE.installClusters();

    FIXTURE.assertRetained(tenant);
  }

  @Test
  @Order(LAST + 1)
  void deletingTheCrdOfControlPlanesRetains() {
    Marked local = FIXTURE.mark(FIXTURE.plane());
    Marked remote = FIXTURE.mark(FIXTURE.remotePlane());

    crds.delete(Crds.CONTROL_PLANE);

    FIXTURE.assertRetained(remote);
    FIXTURE.assertRetained(local);
  }

  @Test
  @Order(LAST + 2)
  void deletingTheCrdOfTenantsRetains() {
    Marked tenant = FIXTURE.standalone();

    crds.delete(Crds.TENANT);

    crds.awaitGone(Crds.TENANT);
    FIXTURE.assertRetained(tenant);
    Crds.install(api, Crds.named(Crds.TENANT));
    FIXTURE.bringBack(tenant);
    FIXTURE.assertIsBack(tenant);
  }
}
