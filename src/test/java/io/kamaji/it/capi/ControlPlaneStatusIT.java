package io.kamaji.it.capi;

import static io.kamaji.it.capi.TestControlPlane.ADDRESS;
import static io.kamaji.it.capi.TestControlPlane.CREATED;
import static io.kamaji.it.capi.TestControlPlane.ENDPOINT;
import static io.kamaji.it.capi.TestControlPlane.INFRASTRUCTURE;
import static io.kamaji.it.capi.TestControlPlane.READY;
import static io.kamaji.it.capi.TestControlPlane.SECRETS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.FakeTenantStatus;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a KamajiControlPlane says, from its first wait to an upgrade and an outage. */
class ControlPlaneStatusIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.withProvider();

  private final TestControlPlane plane = TestControlPlane.in(SANDBOX);

  @Test
  void withNoClusterItSaysSoAndMakesNothing() {
    // With a topology, this Secret is the first owner.
    JsonNode shim = SANDBOX.secrets.create(Manifests.yaml("{metadata: {generateName: shim-}}"));
    SANDBOX.controlPlanes.create(
        Manifests.merged(plane.manifest("{}"), Manifests.ownedBy(shim, false)));

    String message = plane.awaitWaiting(CREATED, "WaitingForCluster");

    assertThat(message).contains("Cluster", "TenantControlPlane");
    assertUnavailable(message);
    assertThat(SANDBOX.tenants.exists(plane.name())).isFalse();

    plane.addCluster("v1beta2", "{clusterNetwork: {serviceDomain: own.local}}");
    JsonNode owners = plane.get().at("/metadata/ownerReferences");
    plane.patch(
        "{metadata: {ownerReferences: [%s, %s]}}"
            .formatted(
                Manifests.ownedBy(shim, false).at("/metadata/ownerReferences/0"), owners.get(0)));
    plane.patchCluster("{clusterNetwork: {apiServerPort: 7443}}");
    plane.awaitTenant("{spec: {networkProfile: {clusterDomain: own.local, port: 7443}}}");
  }

  @Test
  void eachWaitHasOneEventAndEndsByItself() {
    plane.createAlone("{}").awaitWaiting(CREATED, "WaitingForCluster");
    plane.addCluster("v1beta2", "{}");
    assertUnavailable(awaitWaitingThroughEdits(ADDRESS, "WaitingForAddress"));

    FakeTenantStatus tenant = plane.tenantStatus().giveAddress(FakeTenantStatus.HOST);
    awaitWaitingThroughEdits(SECRETS, "WaitingForSecrets");

    tenant.show("Provisioning", "Starting", 1, 0, 1).giveSecrets();
    assertUnavailable(awaitWaitingThroughEdits(READY, "Starting"));

    tenant.serve("v1.33.4");
    plane.awaitCondition("Available", "True", "Available");
    TestControlPlane.awaitEarlierPasses(SANDBOX);
    assertThat(plane.eventReasons()).doesNotHaveDuplicates();
    assertThat(SANDBOX.eventsOf(plane.get()))
        .map(event -> event.path("message"))
        .doesNotHaveDuplicates();
    assertThat(SANDBOX.eventsOf(plane.get()))
        .allSatisfy(event -> assertThat(event.path("count").asInt(1)).isEqualTo(1));
  }

  @Test
  void aReadyOneFulfilsBothContracts() {
    plane.create("{version: 1.33.4}").tenantStatus().run();

    plane.await(
        """
        spec: {version: 1.33.4}
        metadata: {finalizers: [kamaji.clastix.io/local-tenant]}
        status:
          ready: true
          initialized: true
          initialization: {controlPlaneInitialized: true}
          externalManagedControlPlane: true
          version: v1.33.4
          versions: [{version: v1.33.4, replicas: 1}]
          replicas: 1
          readyReplicas: 1
          availableReplicas: 1
          unavailableReplicas: 0
          updatedReplicas: 1
          upToDateReplicas: 1
          failureReason: null
          failureMessage: null
        """);
    List.of(CREATED, ADDRESS, ENDPOINT, SECRETS, "KamajiControlPlaneIsInitialized", READY)
        .forEach(plane::awaitSucceeded);
    plane.awaitCondition(INFRASTRUCTURE, "True", "NotRequired");
    List.of("Available", "Ready").forEach(type -> plane.awaitCondition(type, "True", "Available"));
    List.of("Paused", "RollingOut", "ScalingUp", "ScalingDown")
        .forEach(type -> plane.awaitStatus(type, "False"));
    assertThat(ApiServer.operatorWrites()).noneMatch(path -> path.contains("/clusters/"));
  }

  @Test
  void isNotReadyBeforeBothSecretsExist() {
    FakeTenantStatus tenant = plane.create("{}").tenantStatus();
    tenant.giveAddress(FakeTenantStatus.HOST).serve("v1.33.4");

    plane.await("{status: {readyReplicas: 1}}");
    assertUnavailable(plane.awaitWaiting(SECRETS, "WaitingForSecrets"));

    tenant.giveSecrets();
    plane.await("{status: {ready: true, initialized: true}}");
    assertThat(SANDBOX.secrets.names())
        .contains(plane.cluster() + "-ca", plane.cluster() + "-kubeconfig");
  }

  @Test
  void anOutageEndsReadinessButNotInitialization() {
    FakeTenantStatus tenant = ready();

    tenant.show("NotReady", "ImageUnavailable", 1, 0, 1);

    plane.awaitWaiting(READY, "ImageUnavailable");
    plane.awaitCondition("Available", "False", "NotAvailable");
    plane.await(
        """
        status:
          {ready: false, readyReplicas: 0, unavailableReplicas: 1, version: v1.33.4,
           initialized: true, initialization: {controlPlaneInitialized: true}}
        """);

    tenant.serve("v1.33.4");
    plane.await("{status: {ready: true}}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Migrating", "WriteLimited", "CertificateAuthorityRotating", "NotReady"})
  void isReadyInAnyStateWhileOneReplicaServes(String state) {
    ready().show(state, "Starting", 2, 1, 1);

    assertThat(plane.await("{status: {replicas: 2}}").at("/status/ready").asBoolean()).isTrue();
  }

  @Test
  void theVersionChangesOnlyWhenTheRolloutEnds() {
    FakeTenantStatus tenant = ready();

    plane.patch("{spec: {version: v1.34.3}}");
    plane.awaitTenant("{spec: {kubernetes: {version: v1.34.3}}}");
    tenant.show("Upgrading", "Ready", 2, 1, 1);

    plane.await(
        """
        status:
          ready: true
          replicas: 2
          version: v1.33.4
          versions: [{version: v1.33.4, replicas: 1}, {version: v1.34.3, replicas: 1}]
        """);
    plane.awaitStatus("RollingOut", "True");

    tenant.serve("v1.34.3");
    plane.await("{status: {version: v1.34.3, versions: [{version: v1.34.3, replicas: 1}]}}");
    plane.awaitStatus("RollingOut", "False");
  }

  @Test
  void scalesWithKubectlAndSleepsAtZero() {
    FakeTenantStatus tenant = ready();
    assertThat(SANDBOX.controlPlanes.get(plane.name() + "/scale").path("status"))
        .isEqualTo(
            Manifests.yaml("{replicas: 1, selector: kamaji.clastix.io/name=" + plane.name() + "}"));

    scale(3);
    plane.awaitStatus("ScalingUp", "True");

    scale(0);
    plane.awaitStatus("ScalingDown", "True");

    tenant.show("Sleeping", "Sleeping", 0, 0, 0);
    plane.awaitWaiting(READY, "Sleeping");
    plane.await("{status: {ready: false, initialized: true, replicas: 0, readyReplicas: 0}}");
    plane.awaitStatus("ScalingDown", "False");
  }

  private void scale(int replicas) {
    ApiServer.kubectl(
            "",
            "scale",
            "kamajicontrolplane/" + plane.name(),
            "--replicas=" + replicas,
            "--namespace=" + SANDBOX.namespace)
        .text();
    plane.awaitTenant("{spec: {controlPlane: {deployment: {replicas: %d}}}}".formatted(replicas));
  }

  private FakeTenantStatus ready() {
    FakeTenantStatus tenant = plane.create("{}").tenantStatus().run();
    plane.await("{status: {ready: true}}");
    return tenant;
  }

  private String awaitWaitingThroughEdits(String type, String reason) {
    plane.awaitWaiting(type, reason);
    plane.patch("{spec: {deployment: {runtimeClassName: %s}}}".formatted(TestHost.uniqueName("c")));
    return plane.awaitWaiting(type, reason);
  }

  /** Cluster API mirrors one condition under each contract. */
  private void assertUnavailable(String message) {
    assertThat(plane.awaitCondition("Available", "False", "NotAvailable")).contains(message);
    assertThat(plane.awaitCondition("Ready", "False", "NotAvailable")).contains(message);
    assertThat(Manifests.condition(plane.get(), "Ready").path("severity").asText())
        .isIn("Info", "Warning", "Error");
    plane.await(
        "{status: {ready: false, initialized: false, initialization: {controlPlaneInitialized:"
            + " false}}}");
  }
}
