package io.kamaji.e2e.operator;

import static io.kamaji.e2e.support.LocalCluster.MANAGEMENT;
import static io.kamaji.e2e.support.LocalCluster.SYSTEM;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Pod;
import io.kamaji.e2e.support.BundledEtcd;
import io.kamaji.e2e.support.Command;
import io.kamaji.e2e.support.LocalCluster;
import io.kamaji.e2e.support.OperatorPod;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChartIT {
  private static final Command RENDER =
      LocalCluster.tool("helm")
          .with("template", "kamaji", "deploy/helm/kamaji", "--namespace=kamaji-system");

  @Test
  void rendersTheSameTwiceAndHoldsNoKey() {
    String first = RENDER.run();

    assertThat(first).contains("kind: StatefulSet").doesNotContain("kind: Secret", "caBundle");
    assertThat(RENDER.run()).isEqualTo(first);
  }

  @Test
  void theGeneratorsValuesAreAcceptedAndChangeNothing() {
    assertThat(
            RENDER.run("--set=kubeconfigGenerator.enabled=true,kubeconfigGenerator.replicaCount=3"))
        .isEqualTo(RENDER.run());
  }

  @Test
  void valuesInheritedFromKamajisDefaultsRenderAsOurOwn() {
    String inherited =
        RENDER.run(
            "--set=installCRDs=null,webhook=null,javaOptions=null,startupProbe=null,clusterApi=null",
            "--set=networkPolicy=null",
            "--set=resources.requests.memory=20Mi",
            "--set=resources.limits.cpu=200m,resources.limits.memory=100Mi");

    assertThat(inherited).isEqualTo(RENDER.run());
  }

  @Test
  void valuesInheritedFromAChartWithoutClusterApiAreCompleted() {
    Command.Result defaults =
        RENDER.attempt("--set=clusterApi.enabled=null,clusterApi.kubeadmBootstrapAccount=null");

    assertThat(defaults.output()).isEqualTo(RENDER.run());
    assertThat(RENDER.run("--set=clusterApi.enabled=false,clusterApi.featureGates=null"))
        .contains("--cluster-api=false");
  }

  /** Helm would fail on, or overwrite, those of a provider that clusterctl has installed. */
  @ParameterizedTest
  @ValueSource(strings = {"deploy/helm/kamaji", "deploy/helm/kamaji-crds"})
  void noChartHoldsTheProvidersCrds(String chart) {
    assertThat(LocalCluster.tool("helm").run("template", chart, "--include-crds"))
        .containsPattern("plural: \"?tenantcontrolplanes")
        .doesNotContainPattern("plural: \"?kamajicontrolplane");
  }

  @ParameterizedTest
  @CsvSource({
    "image.repository=clastix/kamaji, hack/image",
    "image.repository=docker.io/clastix/kamaji, hack/image",
    "resources.limits.memory=100Mi, too little for this operator",
    "healthProbeBindAddress=0, needs a port",
    "'metricsBindAddress=0,serviceMonitor.enabled=true', needs metrics",
    "replicas=2, replicas is not a value",
    "clusterApi.gates=1, clusterApi.gates is not a value",
    "clusterApi.featureGates=SkipInfraClusterPatch=true, must be a map",
    "clusterApi.featureGates.Teleport=true, the gates are",
    "clusterApi.featureGates.SkipInfraClusterPatch=yes, each true or false",
    "clusterApi.dynamicInfrastructureClusters=DockerCluster, must be a list",
    "clusterApi.dynamicInfrastructureClusters={dockerclusters}, is not a kind",
    "clusterApi.dynamicInfrastructureClusters={DockerCluster}, needs clusterApi.featureGates",
    "clusterApi.kubeadmBootstrapAccount=manager, NAMESPACE:NAME",
    "kamaji-etcd.certManager.enabled=true, renews etcd's certificates itself",
    "kamaji-etcd.selfSignedCertificates.enabled=true, renews etcd's certificates itself",
    "'kamaji-etcd.certManager.enabled=true,kamaji-etcd.selfSignedCertificates.enabled=true',"
        + " exclude each other",
    "kamaji-etcd.jobs.cfssl.tag=1, kamaji-etcd.jobs is not a value",
    "kamaji-etcd.replicas=0, at least 1"
  })
  void aValueThatCannotWorkFailsTheRender(String value, String reason) {
    assertThat(RENDER.attempt("--set", value).refusal()).contains(reason);
  }

  @ParameterizedTest
  @CsvSource({
    "fullnameOverride=other, --webhook-service-name=other-webhook-service",
    "metricsBindAddress=:9090, 'containerPort: 9090'",
    "webhook.existingSecret=mine, 'secretName: \"mine\"'",
    "imagePullSecrets[0].name=login, 'name: login'",
    "clusterApi.featureGates.SkipInfraClusterPatch=true,"
        + " --feature-gates=SkipInfraClusterPatch=true",
    "'clusterApi.featureGates.DynamicInfrastructureClusterPatch=true,"
        + "clusterApi.dynamicInfrastructureClusters={DockerCluster}', '- dockerclusters'",
    "clusterApi.leaseNamespace=capi, --provider-lease-namespace=capi",
    "clusterApi.kubeadmBootstrapAccount=capi:boot, system:serviceaccount:capi:boot",
    "kamaji-etcd.replicas=5, --bundled-etcd-replicas=5",
    "kamaji-etcd.clusterDomain=example.test,"
        + " kamaji-etcd-2.kamaji-etcd.kamaji-system.svc.example.test:2379",
    "kamaji-etcd.datastore.headless=false, kamaji-etcd-client.kamaji-system.svc.cluster.local:2379",
    "kamaji-etcd.persistentVolumeClaim.storageClassName=fast, 'storageClassName: fast'"
  })
  void aValueReachesObjectsThatTheApiServerAccepts(String value, String effect) {
    String manifests = RENDER.run("--set", value);

    assertThat(manifests).contains(effect);
    // Only decoding and field validation matter here; the installed objects are in the way.
    Command create = SYSTEM.command().with("create", "--dry-run=server", "--filename=-");
    assertThat(create.feed(manifests).stderr().lines())
        .allMatch(line -> line.contains("AlreadyExists"));
  }

  @ParameterizedTest
  @CsvSource({
    "installCRDs=false, '- tenantcontrolplanes.kamaji.clastix.io'",
    "clusterApi.enabled=false, kamaji-cluster-api",
    "clusterApi.enabled=false, vkamajicontrolplane.kb.io",
    "clusterApi.kubeadmBootstrapAccount=, kubeadm-bootstrap",
    "kamaji-etcd.deploy=false, etcd",
    "kamaji-etcd.datastore.enabled=false, 'kind: DataStore'",
    "serviceAccount.create=false, 'kind: ServiceAccount\nmetadata:\n  name: kamaji-controller'",
    "metricsBindAddress=0, kamaji-metrics-service"
  })
  void whatIsTurnedOffIsNotRendered(String value, String text) {
    assertThat(RENDER.run()).contains(text);
    assertThat(RENDER.run("--set", value)).doesNotContain(text);
  }

  @Test
  void theOperatorRunsRestrictedUnderItsOwnAccount() {
    Namespace namespace = MANAGEMENT.get(Namespace.class, "namespace", "kamaji-system");
    Pod pod = OperatorPod.get();

    assertThat(namespace.getMetadata().getLabels())
        .containsEntry("pod-security.kubernetes.io/enforce", "restricted");
    assertThat(pod.getSpec().getServiceAccountName()).isEqualTo("kamaji-controller-manager");
    assertThat(pod.getStatus().getContainerStatuses().get(0).getRestartCount()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "create pods",
        "create clusterrolebindings",
        "delete datastores",
        "delete kamajicontrolplanes",
        "update validatingwebhookconfigurations/kamaji-control-plane-provider",
        "update validatingwebhookconfigurations/another",
        "update customresourcedefinitions/another.example.com",
        "update leases/another"
      })
  void theOperatorMayNot(String action) {
    Command canI =
        SYSTEM
            .command()
            .with(
                "auth",
                "can-i",
                "--as=system:serviceaccount:kamaji-system:kamaji-controller-manager");

    assertThat(canI.attempt(action.split(" ", 2)).stdout()).startsWith("no");
  }

  @Test
  void etcdHasThreeMembersAndAuthOn() {
    Command etcdctl = BundledEtcd.asRoot().etcdctl();

    assertThat(etcdctl.run("auth", "status")).contains("Authentication Status: true");
    assertThat(etcdctl.run("member", "list").lines())
        .hasSize(3)
        .allMatch(member -> member.contains("started"));
  }
}
