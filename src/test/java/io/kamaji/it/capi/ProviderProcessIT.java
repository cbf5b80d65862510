package io.kamaji.it.capi;

import static io.kamaji.it.capi.TestControlPlane.CONTROLLER;
import static io.kamaji.it.capi.TestControlPlane.CREATED;
import static io.kamaji.it.capi.TestControlPlane.INFRASTRUCTURE;
import static io.kamaji.it.capi.TestControlPlane.REMOTE;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.Crds;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.StandInCrds;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.TestTenant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the provider starts and restarts, and what its flags change. */
@Tag("slow")
class ProviderProcessIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.empty();

  private static final String ALONE = "--leader-elect=false";

  private final TestControlPlane plane = TestControlPlane.in(SANDBOX);

  @BeforeEach
  void installOthersCrds() {
    StandInCrds.installClusters();
    StandInCrds.installInfrastructure(
        "KubevirtCluster", StandInCrds.OLD_CONTRACT, StandInCrds.ANYTHING);
  }

  @AfterEach
  void cleanUp() {
    Crds.install();
    SANDBOX.clear();
  }

  @ParameterizedTest
  @CsvSource({
    "provider, --dynamic-infrastructure-clusters=MyCluster, DynamicInfrastructureClusterPatch",
    "manager, --dynamic-infrastructure-clusters=MyCluster, DynamicInfrastructureClusterPatch",
    "provider, --feature-gates=Teleport=true, Teleport",
    "manager, --feature-gates=SkipInfraClusterPatch=perhaps, perhaps"
  })
  void aBadFlagStopsTheStart(String command, String flag, String word) {
    OperatorProcess process = SANDBOX.launch(command, flag);

    assertThat(process.daemon.awaitExit()).isNotZero();
    assertThat(process.daemon.log()).contains(word).doesNotContain("\tat ");
  }

  @Test
  void startsWithNoOtherCrdAndTakesUpEachAsItComes() {
    Crds.remove(StandInCrds.CLUSTERS);
    Crds.remove(Crds.TENANT);
    // One space is what clusterctl passes for no kinds.
    try (OperatorProcess provider =
        SANDBOX.startProvider(ALONE, "--dynamic-infrastructure-clusters= ")) {
      plane.createAlone("{}");
      assertThat(plane.awaitWaiting(CREATED, "TenantCrdMissing")).contains("TenantControlPlane");
      assertThat(Resources.CRDS.exists(Crds.TENANT)).isFalse();

      Crds.install();
      plane.awaitWaiting(CREATED, "WaitingForCluster");

      StandInCrds.installOldClusters();
      TestInfrastructure infrastructure = kubevirt();
      plane.addCluster(
          "v1beta1",
          infrastructure.reference().replaceFirst("apiGroup: ([^,]*)", "apiVersion: $1/v1beta1"));
      plane.tenantStatus().run();
      plane.await("{status: {ready: true}}");
      infrastructure.await("{spec: " + TestInfrastructure.ENDPOINT + "}");

      // Cluster API is upgraded under it.
      StandInCrds.installClusters();
      eventually(() -> plane.patchCluster("{paused: true}"));
      plane.awaitStatus("Paused", "True");
      assertThat(provider.probe("/readyz")).isEqualTo(200);
    }
  }

  @Test
  void withItsProviderOffTheManagerStillPausesTenants() {
    Crds.remove(StandInCrds.CLUSTERS);
    SANDBOX.startServing(ALONE, "--cluster-api=false");
    StandInCrds.installClusters();
    plane.create("{}", "{paused: true}");
    TestTenant tenant =
        SANDBOX.create(
            Manifests.merged(Manifests.tenant(plane.name()), Manifests.ownedBy(plane.get(), true)));
    SANDBOX.awaitEarlierPasses();
    assertThat(plane.writes()).isEmpty();

    plane.patchCluster("{paused: false}");

    tenant.awaitSettled();
    assertThat(plane.get().has("status")).isFalse();
  }

  @Test
  void theManagerBringsItsOwnCrdsAndTakesUpClusterApiWhenItComes() {
    Crds.remove(StandInCrds.CLUSTERS);
    Crds.remove(Crds.CONTROL_PLANE);
    SANDBOX.startServing(ALONE);

    assertThat(plane.createAlone("{}").awaitWaiting(CREATED, "WaitingForCluster"))
        .contains("not installed");

    StandInCrds.installClusters();
    plane.addCluster("v1beta2", "{}");
    plane.awaitSucceeded(TestControlPlane.SECRETS);

    // As "clusterctl delete --include-crd" does. The new one has another UID.
    JsonNode uid = Resources.CRDS.get(Crds.CONTROL_PLANE).at("/metadata/uid");
    Resources.CRDS.delete(Crds.CONTROL_PLANE);
    eventually(
        () ->
            assertThat(Resources.CRDS.get(Crds.CONTROL_PLANE).at("/metadata/uid"))
                .isNotEqualTo(uid));
    eventually(SANDBOX.controlPlanes::list);
    TestControlPlane.in(SANDBOX).create("{}").awaitSucceeded(CREATED);
  }

  @Test
  void clustersThatCannotBeReadAreNoOutageAndHoldUpNoPlainTenant() {
    Crds.remove(StandInCrds.CLUSTERS);
    StandInCrds.installClustersStoredAsOld();
    plane.create("{}");
    SANDBOX.controlPlanes.patch(plane.name() + "/status", "{status: {ready: true}}");
    // As while Cluster API's manager, which converts them, is down.
    Resources.CRDS.patch(
        StandInCrds.CLUSTERS,
        """
        spec:
          conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "%s"}}}
        """
            .formatted(TestHost.freeAddress().url()));
    try {
      SANDBOX.startServing(ALONE);

      plane.awaitStatus("Paused", "Unknown");
      SANDBOX.awaitEarlierPasses();
      plane.await("{status: {ready: true}}");
      assertThat(SANDBOX.tenants.exists(plane.name())).isFalse();
    } finally {
      Resources.CRDS.patch(
          StandInCrds.CLUSTERS, "{spec: {conversion: {strategy: None, webhook: null}}}");
    }

    plane.awaitStatus("Paused", "False");
    plane.tenant().awaitSettled();
    Crds.remove(StandInCrds.CLUSTERS);
  }

  @Test
  void writesNothingAtRestOrAfterARestart() {
    TestControlPlane waiting = TestControlPlane.in(SANDBOX).createAlone("{}");
    List<String> before;
    try (OperatorProcess first = SANDBOX.startProvider(ALONE)) {
      kubevirt().run();
      waiting.awaitWaiting(CREATED, "WaitingForCluster");
      TestControlPlane.awaitEarlierPasses(SANDBOX);
      before = writesAndEvents(waiting);
      double passes = first.passes(CONTROLLER);

      plane.tenantStatus().report("{kubernetesResources: {deployment: {collisionCount: 1}}}");

      eventually(() -> assertThat(first.passes(CONTROLLER)).isGreaterThan(passes));
      TestControlPlane.awaitEarlierPasses(SANDBOX);
      assertThat(writesAndEvents(waiting)).isEqualTo(before);
    }

    try (OperatorProcess second = SANDBOX.startProvider(ALONE)) {
      eventually(() -> assertThat(second.passes(CONTROLLER)).isGreaterThanOrEqualTo(2));
      TestControlPlane.awaitEarlierPasses(SANDBOX);

      assertThat(writesAndEvents(waiting)).isEqualTo(before);
    }
  }

  @Test
  void gatesAndANamespaceNarrowWhatItDoes() {
    Resources outside =
        new Resources(SANDBOX.controlPlanes.path().replace(SANDBOX.namespace, "default"));
    TestControlPlane remote = TestControlPlane.in(SANDBOX);
    outside.create(Manifests.controlPlane("v1alpha2", "outside", "{}"));
    SANDBOX.startProvider(
        ALONE,
        "--namespace=" + SANDBOX.namespace,
        "--feature-gates=SkipInfraClusterPatch=true,ExternalClusterReferenceCrossNamespace=true");
    try {
      TestInfrastructure infrastructure = kubevirt().run();
      remote.create(RemotePlacement.spec("any", "any"));

      plane.awaitCondition(INFRASTRUCTURE, "True", "NotRequired");
      assertThat(infrastructure.writes()).isEmpty();
      assertThat(remote.awaitWaiting(REMOTE, "FeatureGateOff"))
          .contains("ExternalClusterReference");
      assertThat(SANDBOX.tenants.exists(remote.name())).isFalse();
      assertThat(outside.get("outside").has("status")).isFalse();
    } finally {
      outside.erase("outside");
    }
  }

  private TestInfrastructure kubevirt() {
    return new TestInfrastructure(plane, "KubevirtCluster").create("{}");
  }

  /** An Event is created at a path without its object's name, so those are read back. */
  private List<String> writesAndEvents(TestControlPlane waiting) {
    return Stream.of(plane, waiting)
        .flatMap(each -> Stream.concat(each.writes().stream(), each.eventReasons().stream()))
        .toList();
  }
}
