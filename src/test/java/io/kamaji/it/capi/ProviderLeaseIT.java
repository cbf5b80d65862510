package io.kamaji.it.capi;

import static io.kamaji.it.capi.TestControlPlane.CREATED;
import static io.kamaji.it.capi.TestControlPlane.REMOTE;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.generator.TestGenerator;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.OperatorProcess;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.StandInCrds;
import io.kamaji.it.support.TestHost;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Exactly one process reconciles KamajiControlPlanes: the holder of the provider's lease. */
@Tag("slow")
class ProviderLeaseIT {
  static final String LEASE = "kamaji.controlplane.cluster.x-k8s.io";

  @RegisterExtension static final Sandbox SANDBOX = Sandbox.empty();

  private static final Resources FALLBACK_LEASES =
      new Resources("/apis/coordination.k8s.io/v1/namespaces/kube-system/leases");

  private final TestControlPlane plane = TestControlPlane.in(SANDBOX);

  @AfterEach
  void cleanUp() {
    SANDBOX.clear();
    FALLBACK_LEASES.erase(LEASE);
  }

  @Test
  void itIsInKubeSystemUntilItsNamespaceExists() {
    String namespace = TestHost.uniqueName("later");
    Resources later = new Resources(FALLBACK_LEASES.path().replace("kube-system", namespace));
    OperatorProcess provider =
        SANDBOX.startProvider("--leader-elect", "--provider-lease-namespace=" + namespace);
    plane.createAlone("{}").awaitWaiting(CREATED, "WaitingForCluster");
    assertThat(holder(FALLBACK_LEASES)).startsWith("kamaji-java_");

    Resources.NAMESPACES.create(Manifests.yaml("{metadata: {name: " + namespace + "}}"));

    eventually(() -> assertThat(holder(later)).startsWith("kamaji-java_"));
    TestControlPlane.awaitEarlierPasses(SANDBOX);
    assertThat(provider.probe("/readyz")).isEqualTo(200);
  }

  @Test
  void theManagerStandsAsideForAProviderAndComesBack() {
    StandInCrds.installClusters();
    String lease = "--provider-lease-namespace=" + SANDBOX.namespace;
    OperatorProcess manager = SANDBOX.start(lease);
    manager.daemon.awaitUntil(() -> TestGenerator.passes(manager) > 0);
    assertThat(SANDBOX.leases.exists(LEASE)).as("sought before it is needed").isFalse();
    // Whose gates hold shows who acts.
    plane.create(RemotePlacement.spec("absent", "any")).awaitWaiting(REMOTE, "FeatureGateOff");
    String managers = holder(SANDBOX.leases);

    OperatorProcess provider =
        SANDBOX.startProvider(
            "--leader-elect", lease, "--feature-gates=ExternalClusterReference=true");
    ControlPlaneWebhook.registerProvider(provider, SANDBOX);

    plane.awaitWaiting(REMOTE, "KubeconfigNotFound");
    assertThat(holder(SANDBOX.leases)).isNotEqualTo(managers);
    double passes = manager.passes(TestControlPlane.CONTROLLER);
    TestControlPlane.awaitEarlierPasses(SANDBOX);
    assertThat(manager.passes(TestControlPlane.CONTROLLER)).isEqualTo(passes);
    assertThat(plane.eventReasons()).doesNotContain("WaitingForLease");

    provider.daemon.stop();
    ControlPlaneWebhook.remove(SANDBOX);

    plane.awaitCondition(REMOTE, "False", "FeatureGateOff");
  }

  @Test
  void theManagerSpeaksForAControlPlaneThatTheProviderPassesOver() {
    String lease = "--provider-lease-namespace=" + SANDBOX.namespace;
    ControlPlaneWebhook.registerProvider(
        SANDBOX.startProvider("--leader-elect", lease, "--namespace=default"), SANDBOX);
    plane.createAlone("{}");

    SANDBOX.start(lease);

    assertThat(plane.awaitWaiting(TestControlPlane.LEASE, "WaitingForLease"))
        .contains("--namespace");
  }

  private static String holder(Resources leases) {
    return leases.get(LEASE).at("/spec/holderIdentity").asText();
  }
}
