package io.kamaji.it.admission;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.kamaji.it.support.ApiServer;
import io.kamaji.it.support.Eventually;
import io.kamaji.it.support.Manifests;
import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.TestHost;
import io.kamaji.it.support.tenant.TestTenant;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the CRDs give a user of kubectl, with no operator running. */
class CrdSchemaIT {
  @RegisterExtension static final Sandbox SANDBOX = Sandbox.empty();

  @ParameterizedTest
  @ValueSource(strings = {"external-etcd", "postgresql"})
  void theSampleDataStoresAreAccepted(String sample) {
    Resources.DATASTORES
        .tryCreate(
            Manifests.yaml(
                TestHost.read(Path.of("kubernetes/samples/datastore-" + sample + ".yaml"))))
        .accepted();
  }

  @ParameterizedTest
  @CsvSource({
    "/controlPlane/deployment/replicas, 2",
    "/controlPlane/deployment/serviceAccountName, default",
    "/controlPlane/deployment/registrySettings/registry, registry.k8s.io",
    "/controlPlane/deployment/registrySettings/apiServerImage, kube-apiserver",
    "/controlPlane/deployment/strategy/rollingUpdate/maxSurge, 100%",
    "/controlPlane/deployment/strategy/rollingUpdate/maxUnavailable, 0",
    "/kubernetes/kubelet/preferredAddressTypes/0, InternalIP",
    "/kubernetes/admissionControllers/0, CertificateApproval",
    "/networkProfile/port, 6443",
    "/networkProfile/clusterDomain, cluster.local",
    "/networkProfile/serviceCidr, 10.96.0.0/16",
    "/networkProfile/podCidr, 10.244.0.0/16",
    "/addons/konnectivity/server/port, 8132",
    "/addons/konnectivity/agent/mode, DaemonSet"
  })
  void defaultsReachIntoSectionsThatWereLeftOut(String field, String value) {
    JsonNode bare =
        Manifests.tenant(
            "bare",
            "{controlPlane: {deployment: null}, networkProfile: null, addons: {konnectivity: {}}}");

    assertThat(SANDBOX.tenants.tryCreate(bare).accepted().at("/spec" + field).asText())
        .isEqualTo(value);
  }

  @Test
  void tenantColumnsShowSpecAndStatus() {
    SANDBOX.create(Manifests.tenant("listed", "{className: gold}"));
    SANDBOX.tenants.patch(
        "listed/status",
        """
        status:
          controlPlaneEndpoint: 192.0.2.7:6443
          kubeconfig: {admin: {secretName: listed-admin-kubeconfig}}
          storage: {dataStoreName: gold}
          kubernetesResources: {version: {version: v1.32.1, status: Upgrading}}
          conditions:
            - {type: Ready, status: "False", reason: Slow, message: Waiting., lastTransitionTime: "2020-01-01T00:00:00Z"}
        """);

    assertThat(row("tcp", "listed"))
        .containsKey("AGE")
        .containsAllEntriesOf(
            Map.of(
                "VERSION",
                "v1.33.4",
                "INSTALLED VERSION",
                "v1.32.1",
                "STATUS",
                "Upgrading",
                "CONTROL-PLANE ENDPOINT",
                "192.0.2.7:6443",
                "KUBECONFIG",
                "listed-admin-kubeconfig",
                "DATASTORE",
                "gold",
                "CLASS",
                "gold",
                "MESSAGE",
                "Waiting."));
  }

  @Test
  void dataStoreColumnsShowSpecAndStatus() {
    SANDBOX.addDataStore("listed", List.of(TestHost.freeAddress()));
    Resources.DATASTORES.patch(
        "listed/status",
        """
        status:
          ready: true
          summary: {tenants: 3, size: 5 MiB}
          conditions:
            - type: kamaji.clastix.io/DataStoreReachable
              status: "False"
              reason: Unreachable
              message: Down.
              lastTransitionTime: "2020-01-01T00:00:00Z"
        """);

    assertThat(row("datastore", "listed"))
        .containsKey("AGE")
        .containsAllEntriesOf(
            Map.of(
                "DRIVER",
                "etcd",
                "READY",
                "true",
                "REACHABLE",
                "False",
                "TENANTS",
                "3",
                "SIZE",
                "5 MiB",
                "PROBLEM",
                "Unreachable"));
  }

  @Test
  void bothVersionsOfAControlPlaneAreOneObject() {
    Resources old =
        SANDBOX.in("/apis/controlplane.cluster.x-k8s.io/v1alpha1", "kamajicontrolplanes");
    old.create(
        Manifests.controlPlane("v1alpha1", "both", "{controlPlaneEndpoint: {host: '', port: 0}}"));
    SANDBOX.controlPlanes.patch(
        "both",
        "{spec: {network: {additionalServicePorts: [{name: more, port: 80, targetPort: 80}]}}}");
    SANDBOX.controlPlanes.patch(
        "both/status", "{status: {initialization: {controlPlaneInitialized: true}}}");

    old.patch("both", "{spec: {replicas: 3}}");
    old.patch("both/status", "{status: {initialized: false, ready: true}}");

    JsonNode current = SANDBOX.controlPlanes.get("both");
    assertThat(current.at("/spec/replicas").asInt()).isEqualTo(3);
    assertThat(current.at("/spec/network/additionalServicePorts")).hasSize(1);
    assertThat(current.path("spec")).isEqualTo(old.get("both").path("spec"));
    assertThat(current.path("status")).isEqualTo(old.get("both").path("status"));
    assertThat(row("ktcp", "both"))
        .containsAllEntriesOf(Map.of("VERSION", "v1.33.4", "INITIALIZED", "true", "READY", "true"));
    assertThat(row("kamajicontrolplanes.v1alpha1.controlplane.cluster.x-k8s.io", "both"))
        .containsEntry("INITIALIZED", "false");
  }

  @Test
  void aControlPlaneTakesNullForAbsent() {
    JsonNode manifest =
        Manifests.yaml(
            """
            apiVersion: controlplane.cluster.x-k8s.io/v1alpha2
            kind: KamajiControlPlane
            metadata: {name: nulls}
            spec: {version: 1.33.4, addons: null, deployment: null, network: null}
            """);

    JsonNode spec = SANDBOX.controlPlanes.tryCreate(manifest).accepted().path("spec");

    assertThat(spec.fieldNames()).toIterable().doesNotContain("addons", "deployment");
    assertThat(spec.at("/network/serviceType").asText()).isEqualTo("LoadBalancer");
    assertThat(spec.path("replicas").asInt()).isEqualTo(2);
  }

  @Test
  void scalesLikeADeployment() {
    TestTenant tenant = SANDBOX.create(Manifests.tenant("scaled"));
    SANDBOX.tenants.patch(
        "scaled/status",
        """
        status:
          kubernetesResources:
            deployment: {name: scaled, namespace: any, replicas: 1, selector: kamaji.clastix.io/name=scaled}
        """);

    kubectl("scale", "tcp/scaled", "--replicas=3");

    assertThat(tenant.get().at("/spec/controlPlane/deployment/replicas").asInt()).isEqualTo(3);
    assertThat(SANDBOX.tenants.get("scaled/scale").path("status"))
        .isEqualTo(Manifests.yaml("{replicas: 1, selector: kamaji.clastix.io/name=scaled}"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tcp.spec",
        "tcp.spec.controlPlane.deployment",
        "tcp.spec.controlPlane.service",
        "tcp.spec.kubernetes",
        "tcp.spec.networkProfile",
        "tcp.spec.addons",
        "tcp.status",
        "ktcp.spec",
        "ktcp.spec.deployment",
        "ktcp.spec.network",
        "ktcp.status",
        "ktcpt.spec.template",
        "ktcpt.spec.template.spec",
        "datastore.spec",
        "datastore.spec.tlsConfig",
        "datastore.status"
      })
  void explainDescribesEachField(String path) {
    assertThat(kubectl("explain", path))
        .contains("FIELDS:")
        .doesNotContain("<no description>", "<empty>");
  }

  @Test
  void explainSaysWhatATenantIs() {
    assertThat(kubectl("explain", "tcp"))
        .containsIgnoringWhitespaces("A Kubernetes control plane that runs as pods");
  }

  private static Map<String, String> row(String kind, String name) {
    List<String[]> table =
        kubectl("get", kind, name, "--output=wide")
            .lines()
            .map(line -> line.split(" {2,}", -1))
            .toList();
    return IntStream.range(0, table.get(0).length)
        .boxed()
        .collect(Collectors.toMap(column -> table.get(0)[column], column -> table.get(1)[column]));
  }

  /** Discovery and OpenAPI follow a new CRD a moment later. */
  private static String kubectl(String... arguments) {
    String[] words =
        Stream.concat(Stream.of("--namespace=" + SANDBOX.namespace), Stream.of(arguments))
            .toArray(String[]::new);
    return Eventually.patiently()
        .until(() -> ApiServer.kubectl("", words), output -> output.status() == 0)
        .text();
  }
}
