package io.kamaji.e2e.capi;

import static io.kamaji.e2e.capi.Clusterctl.MANAGEMENT_KUBECONFIG;
import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.support.LocalCluster.SYSTEM;
import static io.kamaji.e2e.support.LocalCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.kamaji.e2e.support.ApiObject;
import io.kamaji.e2e.support.Fingerprints;
import io.kamaji.e2e.support.Kubectl;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.OperatorPod;
import io.kamaji.e2e.support.TenantNamespace;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** clusterctl installs, upgrades and deletes the provider beside the chart's release. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class ClusterctlIT {
  private static final String CRD = "crd/kamajicontrolplanes.controlplane.cluster.x-k8s.io";
  private static final String OWN_NAMESPACE = "kamaji-provider";
  private static final ApiObject LEASE =
      new ApiObject(SYSTEM, "lease/kamaji.controlplane.cluster.x-k8s.io");

  @RegisterExtension static final Clusterctl clusterctl = new Clusterctl();
  private static final TenantNamespace namespace = clusterctl.namespace;
  private static final ApiObject controlPlane = namespace.object("kamajicontrolplane/nomad-api");

  private static Fingerprints untouched;

  @BeforeAll
  static void runAControlPlaneWithTheChartAlone() {
    clusterctl.applyCluster();
    controlPlane.awaitTrue("Available");
    untouched = releaseAndTenant();
  }

  @AfterEach
  void deleteWhatAFailureLeft() {
    if (!MANAGEMENT
        .names("validatingwebhookconfiguration/kamaji-control-plane-provider")
        .isEmpty()) {
      clusterctl.deleteProvider().run();
    }
  }

  @Test
  @Order(1)
  void inItsOwnNamespaceItTakesOverUntilItIsDeleted() {
    install(OWN_NAMESPACE);

    delete(OWN_NAMESPACE);

    assertThat(
            MANAGEMENT.names(
                "clusterroles,clusterrolebindings",
                "--selector=cluster.x-k8s.io/provider=control-plane-kamaji-java"))
        .isEmpty();
  }

  @Test
  @Order(2)
  void inTheChartsNamespaceItIsUpgradedAndItsGatesHold() {
    Pod first = install("kamaji-system");
    ApiObject remote = controlPlaneInAnotherCluster();
    remote.awaitFalse("FoundExternalReferenceClient", "FeatureGateOff");

    String version = clusterctl.upgradeProvider("CACPPK_EXTERNAL_CLUSTER_REFERENCE=true");

    Pod second = providerPod("kamaji-system");
    assertThat(second.getMetadata().getUid()).isNotEqualTo(first.getMetadata().getUid());
    assertThat(new ApiObject(SYSTEM, "providers/control-plane-kamaji-java").field("/version"))
        .isEqualTo(version);
    remote.awaitFalse("FoundExternalReferenceClient", "KubeconfigNotFound");
    assertOnlyTheProviderReconciles(second);

    delete("kamaji-system");
    remote.awaitFalse("FoundExternalReferenceClient", "FeatureGateOff");
    // Its kubeconfig never existed, so nothing remote can be cleaned up.
    remote.patch("metadata: {finalizers: null}");
    namespace.object("cluster/far").delete();
  }

  @Test
  @Order(3)
  void theOperatorOutlivesTheProvidersCrds() {
    clusterctl.initProvider(MANAGEMENT_KUBECONFIG, OWN_NAMESPACE);
    Fingerprints operator = new Fingerprints().pods(SYSTEM, "app.kubernetes.io/name=kamaji");
    assertThat(clusterctl.deleteProvider().attempt("--include-crd").refusal())
        .contains("found existing objects");
    namespace.object("cluster/nomad").delete();
    String oldCrd = new ApiObject(MANAGEMENT, CRD).field("/metadata/uid");

    clusterctl.deleteProvider().run("--include-crd", "--include-namespace");

    namespace.tenant("plain").asleep().create().awaitFalse("Ready", "Sleeping");
    eventually("the CRD is back")
        .untilAsserted(
            () ->
                assertThat(new ApiObject(MANAGEMENT, CRD).field("/metadata/uid"))
                    .isNotEqualTo(oldCrd));
    eventually("a control plane is accepted").untilAsserted(clusterctl::applyCluster);
    controlPlane.awaitTrue("Available");
    new Fingerprints().pods(SYSTEM, "app.kubernetes.io/name=kamaji").assertSameAs(operator);
  }

  private static Pod install(String providerNamespace) {
    clusterctl.initProvider(MANAGEMENT_KUBECONFIG, providerNamespace);

    Pod provider = providerPod(providerNamespace);
    assertOnlyTheProviderReconciles(provider);
    // The chart's webhook would hide a provider's that the API server cannot call.
    eventually("the API server calls the provider's webhook")
        .untilAsserted(
            () -> {
              namespace
                  .kubectl()
                  .run(
                      "patch",
                      controlPlane.name(),
                      "--dry-run=server",
                      "--type=merge",
                      "--patch=spec: {replicas: 2}");
              assertThat(metric(provider, "controller_runtime_webhook_requests_total"))
                  .isPositive();
            });
    releaseAndTenant().assertSameAs(untouched);
    return provider;
  }

  private static void delete(String providerNamespace) {
    clusterctl.deleteProvider().run();

    assertThat(MANAGEMENT.in(providerNamespace).names("deployment/kamaji-provider")).isEmpty();
    awaitLeaseOf(OperatorPod.get());
    assertAnEditReachesTheTenant();
    assertThat(controlPlane.attemptPatch("spec: {version: v1.33.4}").refusal())
        .contains("denied the request");
    releaseAndTenant().assertSameAs(untouched);
  }

  private static void assertOnlyTheProviderReconciles(Pod provider) {
    awaitLeaseOf(provider);
    double byOperator = passes(OperatorPod.get(), "kamajicontrolplane");
    double byProvider = passes(provider, "kamajicontrolplane");

    assertAnEditReachesTheTenant();

    eventually("the provider has counted its pass")
        .until(() -> passes(provider, "kamajicontrolplane") > byProvider);
    assertThat(passes(OperatorPod.get(), "kamajicontrolplane")).isPositive().isEqualTo(byOperator);
    assertThat(passes(provider, "tenantcontrolplane")).isZero();
  }

  /** The Service shows that both controllers ran, and the edit restarts no pod. */
  private static void assertAnEditReachesTheTenant() {
    String mark = UUID.randomUUID().toString();
    controlPlane.patch("spec: {network: {serviceLabels: {mark: %s}}}".formatted(mark));
    namespace.object("service/nomad-api").awaitField("/metadata/labels/mark", mark);
    controlPlane.awaitTrue("Available");
  }

  private static void awaitLeaseOf(Pod pod) {
    eventually(pod.getMetadata().getName() + " has the lease")
        .untilAsserted(
            () ->
                assertThat(LEASE.field("/spec/holderIdentity"))
                    .startsWith("kamaji-java_" + pod.getMetadata().getName() + "_"));
  }

  private static ApiObject controlPlaneInAnotherCluster() {
    namespace
        .kubectl()
        .apply(
            """
            apiVersion: cluster.x-k8s.io/v1beta2
            kind: Cluster
            metadata: {name: far}
            spec:
              controlPlaneRef:
                {apiGroup: controlplane.cluster.x-k8s.io, kind: KamajiControlPlane, name: far}
            ---
            apiVersion: controlplane.cluster.x-k8s.io/v1alpha2
            kind: KamajiControlPlane
            metadata: {name: far}
            spec:
              version: v1.34.3
              deployment:
                externalClusterReference:
                  {kubeconfigSecretName: absent, kubeconfigSecretKey: value, deploymentNamespace: far}
            """);
    return namespace.object("kamajicontrolplane/far");
  }

  private static Pod providerPod(String providerNamespace) {
    Kubectl kubectl = MANAGEMENT.in(providerNamespace);
    return eventually("one provider pod runs")
        .until(
            () -> kubectl.pods("app.kubernetes.io/name=kamaji-provider"), pods -> pods.size() == 1)
        .get(0);
  }

  private static double passes(Pod pod, String controller) {
    return metric(pod, "controller_runtime_reconcile_total{controller=\"" + controller + "\"");
  }

  /** The sum of the series that start so. */
  private static double metric(Pod pod, String series) {
    return LocalCluster.onNode("curl")
        .run("-fsS", "http://" + pod.getStatus().getPodIP() + ":8080/metrics")
        .lines()
        .filter(line -> line.startsWith(series))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  /** A name that both installs had would show as another object, or as clusterctl's labels. */
  private static Fingerprints releaseAndTenant() {
    String manifest =
        LocalCluster.onNode("helm").run("get", "manifest", "kamaji", "--namespace=kamaji-system");
    List<String> release = SYSTEM.names("--filename=" + LocalCluster.scratchFile(manifest));
    assertThat(release)
        .contains(
            "deployment.apps/kamaji", "clusterrole.rbac.authorization.k8s.io/kamaji-cluster-api");
    return new Fingerprints()
        .of(SYSTEM, "/metadata/labels", release.toArray(String[]::new))
        .of(MANAGEMENT, "/metadata/generation", CRD)
        .pods(SYSTEM, "app.kubernetes.io/instance=kamaji")
        .pods(namespace.kubectl(), "kamaji.clastix.io/name=nomad-api");
  }
}
