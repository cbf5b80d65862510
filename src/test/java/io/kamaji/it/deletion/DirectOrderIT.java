package io.kamaji.it.deletion;

import static io.kamaji.it.capi.TestControlPlane.CREATED;
import static io.kamaji.it.capi.TestControlPlane.SECRETS;
import static io.kamaji.it.deletion.DeletionBed.FLAGS;
import static io.kamaji.it.deletion.DeletionBed.PAUSE_PLANE;
import static io.kamaji.it.deletion.DeletionBed.staleOwner;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.capi.TestControlPlane;
import io.kamaji.it.deletion.DeletionBed.Marked;
import io.kamaji.it.support.Crds;
import io.kamaji.it.support.Http;
import io.kamaji.it.support.Machine;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.StandInCrds;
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
  static final DeletionBed BED = new DeletionBed(SANDBOX);

  private final Http api = SANDBOX.server.http();
  private final Resources crds = Resources.CRDS.on(api);

  @ParameterizedTest
  @ValueSource(strings = {"Background", "Foreground"})
  void deletingATenantItsControlPlaneOrItsClusterDestroys(String propagation) {
    Marked alone = BED.standalone();
    TestControlPlane plane = BED.plane();
    TestControlPlane ofCluster = BED.plane();
    TestControlPlane remote = BED.remotePlane();
    List<Marked> all = List.of(alone, BED.mark(plane), BED.mark(ofCluster), BED.mark(remote));

    BED.delete(SANDBOX.tenants, alone.name(), propagation);
    BED.delete(SANDBOX.controlPlanes, plane.name(), propagation);
    BED.delete(SANDBOX.clusters, ofCluster.cluster(), propagation);
    BED.delete(SANDBOX.controlPlanes, remote.name(), propagation);

    all.forEach(BED::assertDestroyed);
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
    Marked plain = BED.mark(tenants, secrets, "plain");
    Marked paused = BED.mark(tenants, secrets, "paused");
    tenants.patch("paused", TestTenant.PAUSE);

    namespaces.delete(team);

    BED.assertDestroyed(plain);
    secrets.awaitGone("paused-ca");
    tenants.patch("paused", TestTenant.RESUME);
    BED.assertRetained(paused);
  }

  @Test
  void anOrphanedTenantComesBackFromItsManifest() {
    Marked tenant = BED.standalone();

    BED.delete(SANDBOX.tenants, tenant.name(), "Orphan");

    BED.assertRetained(tenant);
    assertThat(SANDBOX.deployments.exists(tenant.name())).isTrue();
    SANDBOX.settledTenant(tenant.name());
    BED.assertIsBack(tenant);
  }

  @Test
  void whatHappensWhileNoOperatorRunsIsJudgedTheSame() {
    Marked orphaned = BED.standalone();
    Marked deleted = BED.standalone();
    TestControlPlane paused = BED.plane();
    TestControlPlane ordered = BED.plane();
    TestControlPlane orphaning = BED.remotePlane();
    Marked ofPaused = BED.mark(paused);
    Marked ofOrdered = BED.mark(ordered);
    Marked ofOrphaning = BED.mark(orphaning);

    SANDBOX.restartOperator(
        () -> {
          BED.delete(SANDBOX.tenants, orphaned.name(), "Orphan");
          BED.delete(SANDBOX.tenants, deleted.name(), "Foreground");
          paused.patch(PAUSE_PLANE);
          SANDBOX.controlPlanes.delete(paused.name());
          SANDBOX.clusters.delete(ordered.cluster());
          BED.delete(SANDBOX.controlPlanes, orphaning.name(), "Orphan");
          SANDBOX.tenants.awaitHolding(
              orphaned.name(), "{metadata: {finalizers: [finalizer.kamaji.clastix.io]}}");
          orphaning.await("{metadata: {finalizers: [ecr.kamaji.clastix.io/finalizer]}}");
          SANDBOX.secrets.awaitGone(deleted.name() + "-ca");
        },
        FLAGS);

    BED.assertRetained(orphaned);
    BED.assertRetained(ofPaused);
    BED.assertDestroyed(deleted);
    BED.assertDestroyed(ofOrdered);
    SANDBOX.controlPlanes.awaitGone(orphaning.name());
    BED.assertRunning(ofOrphaning);
  }

  @Test
  void aPausedControlPlaneRetainsAndTakesItsTenantBack() {
    TestControlPlane plane = BED.plane();
    Marked tenant = BED.mark(plane);
    plane.patch(PAUSE_PLANE);

    SANDBOX.controlPlanes.delete(plane.name());

    BED.assertRetained(tenant);
    SANDBOX.clusters.delete(plane.cluster());
    BED.bringBack(tenant);
    plane.create("{}").awaitSucceeded(SECRETS);
    BED.assertIsBack(tenant);
  }

  @Test
  void aPausedRemoteControlPlaneRetainsOnceItResumes() {
    TestControlPlane plane = BED.remotePlane();
    Marked tenant = BED.mark(plane);
    plane.patch(PAUSE_PLANE);
    SANDBOX.controlPlanes.delete(plane.name());
    plane.awaitCondition("Paused", "True", "Paused");

    plane.patch("{metadata: {annotations: {cluster.x-k8s.io/paused: null}}}");

    BED.assertRetained(tenant);
  }

  @Test
  void aPausedClusterRetains() {
    TestControlPlane plane = BED.plane();
    Marked tenant = BED.mark(plane);
    plane.patchCluster("{paused: true}");
    plane.awaitStatus("Paused", "True");

    SANDBOX.clusters.delete(plane.cluster());

    BED.assertRetained(tenant);
  }

  @Test
  void aClusterThatOrphansRetainsThoughClusterApiDeletesItsControlPlane() {
    TestControlPlane plane = BED.plane();
    Marked tenant = BED.mark(plane);
    JsonNode owned = Manifests.ownedBy(SANDBOX.clusters.get(plane.cluster()), false);
    SANDBOX.clusters.patch(plane.cluster(), "{metadata: {finalizers: [cluster.x-k8s.io/cluster]}}");

    BED.delete(SANDBOX.clusters, plane.cluster(), "Orphan");
    SANDBOX.clusters.awaitHolding(
        plane.cluster(), "{metadata: {finalizers: [cluster.x-k8s.io/cluster]}}");
    // Cluster API owns its control plane again at once, even while the Cluster is being deleted.
    SANDBOX.controlPlanes.patch(plane.name(), owned);
    SANDBOX.controlPlanes.delete(plane.name());

    BED.assertRetained(tenant);
    SANDBOX.clusters.erase(plane.cluster());
  }

  @ParameterizedTest
  @ValueSource(strings = {"Background", "Foreground"})
  void oneThatDoesNotOrphanDestroys(String propagation) {
    TestControlPlane plane = BED.plane();
    Marked tenant = BED.mark(plane);
    SANDBOX.clusters.patch(plane.cluster(), "{metadata: {finalizers: [cluster.x-k8s.io/cluster]}}");

    BED.delete(SANDBOX.clusters, plane.cluster(), propagation);
    if (propagation.equals("Background")) {
      SANDBOX.controlPlanes.delete(plane.name());
    }

    BED.assertDestroyed(tenant);
    SANDBOX.clusters.erase(plane.cluster());
    SANDBOX.secrets.awaitGone(plane.cluster() + "-orphan-marker");
  }

  @Test
  void aControlPlaneThatOrphansLeavesItsTenantToTheNext() {
    TestControlPlane plane = BED.plane();
    Marked tenant = BED.mark(plane);

    BED.delete(SANDBOX.controlPlanes, plane.name(), "Orphan");

    SANDBOX.controlPlanes.awaitGone(plane.name());
    BED.assertRunning(tenant);
    SANDBOX.clusters.delete(plane.cluster());
    plane.create("{replicas: 2}");
    SANDBOX.deployments.awaitHolding(plane.name(), "{spec: {replicas: 2}}");
    BED.assertRunning(tenant);
  }

  @Test
  void aPolicyThatIsSetJustBeforeTheDeletionHolds() {
    TestControlPlane plane = BED.plane();
    Marked tenant = BED.mark(plane);
    // Without its Cluster, the control plane passes no change on to its tenant.
    plane.patch("{metadata: {ownerReferences: null}}");
    plane.awaitWaiting(CREATED, "WaitingForCluster");
    plane.patch("{spec: {dataStoreDeletionPolicy: Retain}}");

    SANDBOX.controlPlanes.delete(plane.name());

    BED.assertRetained(tenant);
  }

  /** As in a restored backup, whose owner references have the UIDs of the lost cluster. */
  @Test
  void anOwnerReferenceWithAStaleUidIsNoOrder() {
    TestControlPlane ofTenant = BED.plane();
    TestControlPlane ofPlane = BED.plane();
    Marked first = BED.mark(ofTenant);
    Marked second = BED.mark(ofPlane);

    SANDBOX.tenants.patch(first.name(), staleOwner());
    ofPlane.patch(staleOwner());

    BED.assertRetained(first);
    BED.assertRetained(second);
  }

  @Test
  void norIsOneOfAnotherKindThatCameWithARestore() {
    JsonNode owner = SANDBOX.configMaps.create(Manifests.yaml("{metadata: {generateName: own-}}"));
    String name = Machine.uniqueName("owned") + "x";
    TestTenant original =
        SANDBOX.create(Manifests.merged(Manifests.tenant(name), Manifests.ownedBy(owner, true)));
    Marked lost = BED.mark(name);
    JsonNode backup = Manifests.backupOf(original.get());
    List<JsonNode> secrets =
        original.secrets().stream().<JsonNode>map(Manifests::backupOf).toList();
    original.patch(TestTenant.PAUSE);
    SANDBOX.awaitEarlierPasses();
    SANDBOX.tenants.erase(name);
    BED.awaitCollected(lost);
    secrets.forEach(SANDBOX.secrets::create);
    SANDBOX.create(Manifests.merged(backup, Manifests.ownedBy(owner, true)));
    Marked restored = BED.mark(name);

    // The collector may take half a minute to notice a stale owner, in which the tenant starts.
    SANDBOX.configMaps.delete(Manifests.nameOf(owner));

    BED.assertRetained(restored);
  }

  @Test
  void aTenantThatWasMadeWithSuchAnOwnerIsDestroyedAsAnyOther() {
    JsonNode owner = SANDBOX.configMaps.create(Manifests.yaml("{metadata: {generateName: own-}}"));
    String name = Machine.uniqueName("owned") + "x";
    SANDBOX.create(Manifests.merged(Manifests.tenant(name), Manifests.ownedBy(owner, true)));
    Marked tenant = BED.mark(name);

    SANDBOX.tenants.delete(name);

    BED.assertDestroyed(tenant);
  }

  @Test
  @Order(LAST)
  void deletingTheCrdOfClustersRetains() {
    TestControlPlane plane = BED.plane();
    Marked tenant = BED.mark(plane);

    crds.delete(StandInCrds.CLUSTERS);
    crds.awaitGone(StandInCrds.CLUSTERS);
    // The collector cannot look for an owner whose kind is missing, so it may act only now.
    BED.installClusters();

    BED.assertRetained(tenant);
  }

  @Test
  @Order(LAST + 1)
  void deletingTheCrdOfControlPlanesRetains() {
    Marked local = BED.mark(BED.plane());
    Marked remote = BED.mark(BED.remotePlane());

    crds.delete(Crds.CONTROL_PLANE);

    BED.assertRetained(remote);
    BED.assertRetained(local);
  }

  @Test
  @Order(LAST + 2)
  void deletingTheCrdOfTenantsRetains() {
    Marked tenant = BED.standalone();

    crds.delete(Crds.TENANT);

    crds.awaitGone(Crds.TENANT);
    BED.assertRetained(tenant);
    Crds.install(api, Crds.named(Crds.TENANT));
    BED.bringBack(tenant);
    BED.assertIsBack(tenant);
  }
}
