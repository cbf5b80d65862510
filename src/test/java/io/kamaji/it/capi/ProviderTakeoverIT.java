package io.kamaji.it.capi;

import static io.kamaji.it.capi.ProviderLeaseIT.LEASE;
import static io.kamaji.it.capi.TestControlPlane.SECRETS;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.it.generator.TestGenerator;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Crds;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.StandInCrds;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.store.Etcd;
import io.kamaji.it.support.tenant.KamajiBackup;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The manager starts while Kamaji's provider still runs, and then takes its work over. */
@Tag("slow")
class ProviderTakeoverIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.empty();

  private static final String THEIRS = "the-go-provider";
  private static final String SPEC =
      """
      {version: 1.33.4, replicas: 3, dataStoreName: default,
       kubelet: {cgroupfs: systemd, preferredAddressTypes: [InternalIP]},
       network: {serviceType: LoadBalancer, serviceAddress: 192.0.2.241}}
      """;
  private static final String NETWORKS =
      "{clusterNetwork: {pods: {cidrBlocks: [10.244.0.0/16%s]}, services: {cidrBlocks:"
          + " [172.31.0.0/16%s]}}}";

  private final TestControlPlane plain = TestControlPlane.in(SANDBOX).withOneName();

  /** Kamaji's provider dropped its probes, and the second range of each family. */
  private final TestControlPlane lossy = TestControlPlane.in(SANDBOX);

  @AfterEach
  void cleanUp() {
    Crds.install();
    SANDBOX.clear();
    Crds.remove(Crds.CONTROL_PLANE);
    Crds.install();
  }

  @Test
  void onlyItsControllerWaitsAndAdoptingRestartsNothing() {
    StandInCrds.installClusters();
    leaveAsKamajisProviderDoes(plain, "{}", NETWORKS.formatted("", ""));
    leaveAsKamajisProviderDoes(
        lossy,
        "{apiServer: {probes: {liveness: {periodSeconds: 33}}}}",
        NETWORKS.formatted(", 'fd00:1::/56'", ", 'fd00:2::/108'"));
    TestControlPlane editedMeanwhile = TestControlPlane.in(SANDBOX);
    leaveAsKamajisProviderDoes(editedMeanwhile, "{}", NETWORKS.formatted("", ""));
    editedMeanwhile.patch("{spec: {deployment: {runtimeClassName: late}}}");
    List<TestControlPlane> planes = List.of(plain, lossy);
    List<JsonNode> specs = planes.stream().map(ProviderTakeoverIT::tenantSpec).toList();
    SANDBOX.leases.create(Manifests.foreignLease(LEASE, THEIRS));

    OperatorProcess manager =
        SANDBOX.startServing("--provider-lease-namespace=" + SANDBOX.namespace);

    for (TestControlPlane plane : planes) {
      assertThat(plane.awaitWaiting(TestControlPlane.LEASE, "WaitingForLease")).contains(LEASE);
      plane.tenant().awaitSettled();
      assertThat(SANDBOX.secrets.exists(plane.cluster() + "-kubeconfig")).isFalse();
    }
    assertThat(manager.daemon.log()).contains(LEASE, THEIRS);
    List<JsonNode> deployments = planes.stream().map(ProviderTakeoverIT::deploymentSpec).toList();

    SANDBOX.leases.delete(LEASE);

    planes.forEach(plane -> plane.awaitSucceeded(SECRETS));
    TestControlPlane.awaitEarlierPasses(SANDBOX);
    SANDBOX.awaitEarlierPasses();
    assertThat(planes).map(ProviderTakeoverIT::tenantSpec).isEqualTo(specs);
    assertThat(planes).map(ProviderTakeoverIT::deploymentSpec).isEqualTo(deployments);
    assertThat(plain.eventReasons()).containsOnlyOnce("WaitingForLease");
    assertThat(Manifests.condition(plain.get(), TestControlPlane.LEASE).path("status").asText())
        .isNotEqualTo("False");

    editedMeanwhile.awaitTenant("{spec: {controlPlane: {deployment: {runtimeClassName: late}}}}");

    planes.forEach(plane -> plane.patch("{spec: {replicas: 2}}"));

    planes.forEach(
        plane -> SANDBOX.deployments.awaitHolding(plane.name(), "{spec: {replicas: 2}}"));
    assertThat(deploymentSpec(plain).path("template"))
        .isEqualTo(deployments.get(0).path("template"));
    SANDBOX.services.awaitHolding(plain.name(), "{spec: {loadBalancerIP: null}}");
    lossy.awaitTenant(
        "{spec: {controlPlane: {deployment: {probes: {apiServer: {liveness: {periodSeconds:"
            + " 33}}}}}}}");

    plain.patch("{spec: {network: {requestServiceAddress: true}}}");
    SANDBOX.services.awaitHolding(plain.name(), "{spec: {loadBalancerIP: 192.0.2.241}}");
  }

  @Test
  void itsCrdIsUpgradedOnlyOnceItsLeaseIsFree() {
    ObjectNode theirs = Crds.named(Crds.CONTROL_PLANE).deepCopy();
    ((ArrayNode) theirs.at("/spec/versions")).remove(1);
    ((ObjectNode) theirs.at("/spec/versions/0")).put("storage", true);
    Crds.remove(Crds.CONTROL_PLANE);
    Crds.install(
        ApiServer.HTTP,
        Manifests.merged(
            theirs,
            "{metadata: {labels: {cluster.x-k8s.io/v1beta2: null, clusterctl.cluster.x-k8s.io:"
                + " null}}}"));
    SANDBOX
        .in("/apis/controlplane.cluster.x-k8s.io/v1alpha1", "kamajicontrolplanes")
        .create(Manifests.controlPlane("v1alpha1", plain.name(), "{}"));
    SANDBOX.leases.create(Manifests.foreignLease(LEASE, THEIRS));

    OperatorProcess manager = SANDBOX.start("--provider-lease-namespace=" + SANDBOX.namespace);
    manager.daemon.awaitUntil(
        () -> manager.daemon.log().contains(LEASE) && TestGenerator.passes(manager) > 0);
    assertThat(Resources.CRDS.get(Crds.CONTROL_PLANE).path("spec")).isEqualTo(theirs.path("spec"));

    SANDBOX.leases.delete(LEASE);

    JsonNode ours = Crds.named(Crds.CONTROL_PLANE);
    eventually(
        () -> {
          JsonNode live = Resources.CRDS.get(Crds.CONTROL_PLANE);
          assertThat(live.path("spec")).isEqualTo(ours.path("spec"));
          assertThat(live.at("/metadata/labels")).isEqualTo(ours.at("/metadata/labels"));
        });
    plain.awaitWaiting(TestControlPlane.CREATED, "WaitingForCluster");
  }

  private static void leaveAsKamajisProviderDoes(
      TestControlPlane plane, String extra, String clusterSpec) {
    plane.create(Manifests.merged(plane.manifest(SPEC), "{spec: " + extra + "}"), clusterSpec);
    plane.patch("{spec: {controlPlaneEndpoint: {host: 192.0.2.241, port: 6443}}}");
    SANDBOX.controlPlanes.patch(
        plane.name() + "/status",
        """
        status:
          conditions:
            - {type: TenantControlPlaneCreated, status: "True", reason: Succeeded, message: "",
               observedGeneration: %s, lastTransitionTime: "2020-01-01T00:00:00Z"}
        """
            .formatted(plane.get().at("/metadata/generation")));
    KamajiBackup backup = new KamajiBackup(SANDBOX, plane.name(), "team_" + plane.name());
    backup.restoreAllButTheCertificate();
    backup.restoreCertificate(Etcd.CA, backup.schema());
    backup.restoreService("{type: LoadBalancer, ports: [{name: kube-apiserver, port: 6443}]}");
    String tenant =
        TestHost.read(Path.of("src/test/resources/e2e/tenants/from-provider.yaml"))
            .replace("NAMESPACE", "team")
            .replace("alpha}", plane.name() + "}")
            .replace("_alpha", "_" + plane.name());
    JsonNode owner = plane.get().put("apiVersion", "controlplane.cluster.x-k8s.io/v1alpha1");
    SANDBOX.tenants.create(
        Manifests.merged(Manifests.yaml(tenant), Manifests.ownedBy(owner, true)));
  }

  private static JsonNode tenantSpec(TestControlPlane plane) {
    return plane.tenant().get().path("spec");
  }

  private static JsonNode deploymentSpec(TestControlPlane plane) {
    return SANDBOX.deployments.get(plane.name()).path("spec");
  }
}
