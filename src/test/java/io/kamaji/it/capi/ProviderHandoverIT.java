package io.kamaji.it.capi;

import static io.kamaji.it.capi.ProviderLeaseIT.LEASE;
import static io.kamaji.it.capi.TestControlPlane.CREATED;
import static io.kamaji.it.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Helm;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Only an administrator decides where the provider's Lease is, and when Kamaji's is replaced. */
class ProviderHandoverIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.empty();

  private static final String RBAC = "/apis/rbac.authorization.k8s.io/v1";
  private static final String THEIRS = "capi-kamaji-controller-manager";
  private static final String LABEL = "{cluster.x-k8s.io/provider: control-plane-kamaji}";
  private static final String FLAG = "--provider-lease-namespace=";
  private static final Resources BINDINGS = new Resources(RBAC + "/clusterrolebindings");

  private final TestControlPlane plane = TestControlPlane.in(SANDBOX);

  @AfterEach
  void cleanUp() {
    SANDBOX.clear();
    SANDBOX.deployments.eraseAll();
    BINDINGS.erase(THEIRS);
    leasesIn("default").erase(LEASE);
    leasesIn("kube-system").erase(LEASE);
  }

  @Test
  void theChartFollowsTheBindingOfKamajisProviderAndNotAUsersLease() {
    createLeaseAsUser(SANDBOX.namespace);
    assertThat(Helm.templateIn("kube-public", Helm.CHART).text()).doesNotContain(FLAG);

    SANDBOX
        .in("/api/v1", "serviceaccounts")
        .create(Manifests.yaml("{metadata: {name: " + THEIRS + "}}"));
    BINDINGS.create(
        Manifests.yaml(
            """
            metadata: {name: %s, labels: %s}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: absent}
            subjects: [{kind: ServiceAccount, name: %1$s, namespace: %3$s}]
            """
                .formatted(THEIRS, LABEL, SANDBOX.namespace)));
    assertThat(Helm.templateIn("kube-public", Helm.CHART).text())
        .contains(FLAG + SANDBOX.namespace);
    assertThat(
            Helm.templateIn("kube-public", Helm.CHART, "--set=clusterApi.leaseNamespace=capi")
                .text())
        .contains(FLAG + "capi");
  }

  @Test
  void aUserOfTheDefaultNamespaceCannotStopTheProvider() {
    createLeaseAsUser("default");
    SANDBOX.startProvider("--leader-elect", FLAG + "absent");

    plane.createAlone("{}").awaitWaiting(CREATED, "WaitingForCluster");
    assertThat(holder(leasesIn("kube-system"))).startsWith("kamaji-java_");
  }

  @Test
  void itWaitsUntilKamajisDeploymentIsGoneOrAnAdministratorSaysSo() {
    installKamajisProviderWithNoPod();
    SANDBOX.startProvider("--leader-elect", FLAG + SANDBOX.namespace);

    assertThat(plane.createAlone("{}").awaitWaiting(TestControlPlane.LEASE, "WaitingForLease"))
        .contains(THEIRS, "kamaji.clastix.io/replace-provider");
    assertThat(SANDBOX.leases.exists(LEASE)).isFalse();

    SANDBOX.deployments.patch(
        THEIRS, "{metadata: {annotations: {kamaji.clastix.io/replace-provider: 'true'}}}");
    plane.awaitWaiting(CREATED, "WaitingForCluster");

    SANDBOX.deployments.patch(THEIRS, "{metadata: {annotations: null}}");
    // A Lease that is given up keeps its holder's name, and runs out after a second.
    SANDBOX.leases.awaitHolding(LEASE, "{spec: {leaseDurationSeconds: 1}}");

    SANDBOX.deployments.delete(THEIRS);
    TestControlPlane.awaitEarlierPasses(SANDBOX);
  }

  private static void installKamajisProviderWithNoPod() {
    SANDBOX.deployments.create(
        Manifests.yaml(
            """
            metadata: {name: %s, labels: %s}
            spec:
              selector: {matchLabels: %2$s}
              template: {metadata: {labels: %2$s}, spec: {containers: [{name: controller, image: theirs}]}}
            """
                .formatted(THEIRS, LABEL)));
  }

  /** The user may create Leases in that namespace, and nothing else. */
  private static void createLeaseAsUser(String namespace) {
    String in = "--namespace=" + namespace;
    ApiServer.kubectl("", "create", "role", "leases", in, "--verb=create", "--resource=leases")
        .text();
    ApiServer.kubectl("", "create", "rolebinding", "leases", in, "--role=leases", "--user=ann")
        .text();
    String lease =
        Manifests.merged(
                Manifests.foreignLease(LEASE, "ann"),
                "{apiVersion: coordination.k8s.io/v1, kind: Lease}")
            .toString();
    eventually(
        () ->
            ApiServer.kubectl(lease, "create", in, "--as=ann", "--validate=false", "--filename=-")
                .text());
    ApiServer.kubectl("", "delete", "role,rolebinding", "leases", in).text();
  }

  private static Resources leasesIn(String namespace) {
    return new Resources("/apis/coordination.k8s.io/v1/namespaces/" + namespace + "/leases");
  }

  private static String holder(Resources leases) {
    return leases.get(LEASE).at("/spec/holderIdentity").asText();
  }
}
