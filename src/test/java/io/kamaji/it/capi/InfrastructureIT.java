package io.kamaji.it.capi;

import static io.kamaji.it.capi.TestControlPlane.INFRASTRUCTURE;
import static io.kamaji.it.capi.TestInfrastructure.ENDPOINT;
import static io.kamaji.it.support.StandInCrds.ANYTHING;
import static io.kamaji.it.support.StandInCrds.OLD_CONTRACT;
import static org.assertj.core.api.Assertions.assertThat;

import io.kamaji.it.support.Resources;
import io.kamaji.it.support.Sandbox;
import io.kamaji.it.support.StandInCrds;
import io.kamaji.it.support.tenant.FakeTenantStatus;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each kind of infrastructure is told. Whatever happens, the control plane becomes ready. */
class InfrastructureIT {
  @RegisterExtension
  static final Sandbox SANDBOX =
      Sandbox.withProvider(
          "--feature-gates=DynamicInfrastructureClusterPatch=true",
          "--dynamic-infrastructure-clusters=ListedCluster,LateCluster,FrozenCluster,PruningCluster");

  private static final String OTHER = "{controlPlaneEndpoint: {host: 192.0.2.99, port: 6443}}";
  private static final String EMPTY = "{controlPlaneEndpoint: {host: '', port: 0}}";

  private final TestControlPlane plane = TestControlPlane.in(SANDBOX);

  @BeforeAll
  static void installKinds() {
    Stream.of(
            "AWS",
            "Azure",
            "Hetzner",
            "IonosCloud",
            "Kubevirt",
            "Metal3",
            "MetalStack",
            "Proxmox",
            "Tinkerbell",
            "VSphere",
            "OpenStack",
            "Listed",
            "Unlisted")
        .forEach(
            kind -> StandInCrds.installInfrastructure(kind + "Cluster", OLD_CONTRACT, ANYTHING));
    StandInCrds.installInfrastructure(
        "PacketCluster", "{cluster.x-k8s.io/v1beta1: v1alpha3_v1beta1}", ANYTHING);
    StandInCrds.installInfrastructure(
        "NutanixCluster",
        "{cluster.x-k8s.io/v1beta1: v1beta1, cluster.x-k8s.io/v1beta2: v1beta2}",
        ANYTHING);
    StandInCrds.installInfrastructure(
        "PruningCluster", OLD_CONTRACT, "{type: object, properties: {spec: {type: object}}}");
    StandInCrds.installInfrastructure(
        "FrozenCluster",
        OLD_CONTRACT,
        """
        {type: object, properties: {spec: {type: object,
          properties: {controlPlaneEndpoint: %s},
          x-kubernetes-validations: [{rule: '!has(self.controlPlaneEndpoint)', message: it is frozen}]}}}
        """
            .formatted(ANYTHING));
  }

  @ParameterizedTest
  @ValueSource(strings = {"AWS", "Azure", "Hetzner", "IonosCloud", "Listed"})
  void theseAreSetAndKeptCurrent(String kind) {
    TestInfrastructure infrastructure = of(kind).create(OTHER);
    infrastructure.patch("{region: north}");

    infrastructure.run();

    plane.awaitSucceeded(INFRASTRUCTURE);
    infrastructure.await("{spec: " + ENDPOINT + ", status: null}");

    plane.tenantStatus().giveAddress("192.0.2.8");
    infrastructure.await("{spec: {region: north, controlPlaneEndpoint: {host: 192.0.2.8}}}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Kubevirt | v1beta1 | {ready: true, initialization: null}
          Packet   | v1beta1 | {ready: true, initialization: null}
          Nutanix  | v1beta2 | {initialization: {provisioned: true}}
          """)
  void theseAreAlsoDeclaredReadyAsTheirContractAsks(String kind, String version, String status) {
    TestInfrastructure infrastructure = of(kind).create("{}").run();

    plane.awaitSucceeded(INFRASTRUCTURE);
    infrastructure.await("{spec: " + ENDPOINT + ", status: " + status + "}");
    TestControlPlane.awaitEarlierPasses(SANDBOX);
    assertThat(infrastructure.writes())
        .hasSize(2)
        .allMatch(path -> path.contains("/" + version + "/"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Proxmox", "Tinkerbell", "VSphere"})
  void theseAreSetWhileEmpty(String kind) {
    of(kind).create(EMPTY).run().await("{spec: " + ENDPOINT + ", status: null}");

    plane.awaitSucceeded(INFRASTRUCTURE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Proxmox", "Tinkerbell", "VSphere", "Metal3", "MetalStack"})
  void theseAreOtherwiseOnlyChecked(String kind) {
    TestInfrastructure infrastructure = of(kind).create(OTHER).run();

    assertThat(plane.awaitWaiting(INFRASTRUCTURE, "EndpointMismatch"))
        .contains("192.0.2.99:6443", FakeTenantStatus.HOST + ":6443");
    plane.awaitCondition("Available", "True", "Available");

    infrastructure.patch(ENDPOINT);
    plane.awaitSucceeded(INFRASTRUCTURE);

    infrastructure.patch("{controlPlaneEndpoint: {port: 443}}");
    plane.awaitWaiting(INFRASTRUCTURE, "EndpointMismatch");
    assertThat(infrastructure.writes()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Metal3", "MetalStack"})
  void andTheseEvenWhileEmpty(String kind) {
    TestInfrastructure infrastructure = of(kind).create(EMPTY).run();

    plane.awaitWaiting(INFRASTRUCTURE, "EndpointMismatch");
    assertThat(infrastructure.writes()).isEmpty();
  }

  @Test
  void openStackHasFieldsOfItsOwnInEachVersion() {
    of("OpenStack")
        .create("{}")
        .run()
        .await(
            """
            spec: {apiServerFixedIP: 192.0.2.7, apiServerPort: 6443, apiServer: null, controlPlaneEndpoint: null}
            """);

    Resources.CRDS.patch(
        "openstackclusters." + StandInCrds.INFRASTRUCTURE,
        "{metadata: {labels: {cluster.x-k8s.io/v1beta2: v1beta2}}}");

    new TestInfrastructure(TestControlPlane.in(SANDBOX), "OpenStackCluster")
        .create("{}")
        .run()
        .await("{spec: {apiServer: {fixedIP: 192.0.2.7, port: 6443}, apiServerFixedIP: null}}");
  }

  @Test
  void anUnknownKindIsLeftAlone() {
    TestInfrastructure infrastructure = of("Unlisted").create("{}").run();

    plane.awaitCondition(INFRASTRUCTURE, "True", "NotRequired");
    assertThat(infrastructure.writes()).isEmpty();
  }

  @Test
  void aKindAndAnObjectThatComeLateAreNoticed() {
    TestInfrastructure infrastructure = of("Late").run();
    assertThat(plane.awaitWaiting(INFRASTRUCTURE, "InfrastructureNotFound"))
        .contains("LateCluster");

    StandInCrds.installInfrastructure("LateCluster", OLD_CONTRACT, ANYTHING);
    infrastructure.create("{}").await("{spec: " + ENDPOINT + "}");

    plane.awaitSucceeded(INFRASTRUCTURE);
  }

  @Test
  void theEndpointIsHandedOverBeforeAnyPodRuns() {
    TestInfrastructure infrastructure = of("AWS").create("{}");
    plane
        .create("{}", infrastructure.reference())
        .tenantStatus()
        .giveAddress(FakeTenantStatus.HOST);

    infrastructure.await("{spec: " + ENDPOINT + "}");
  }

  @Test
  void aRefusalIsQuoted() {
    of("Frozen").create("{}").run();

    assertThat(plane.awaitWaiting(INFRASTRUCTURE, "PatchRefused")).contains("it is frozen");
  }

  @Test
  void aFieldThatTheServerDropsIsNotCalledPatched() {
    of("Pruning").create("{}").run();

    assertThat(plane.awaitWaiting(INFRASTRUCTURE, "PatchDropped")).contains("PruningCluster");
  }

  private TestInfrastructure of(String kind) {
    return new TestInfrastructure(plane, kind + "Cluster");
  }
}
