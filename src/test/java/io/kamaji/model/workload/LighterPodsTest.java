package io.kamaji.model.workload;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.tenant.Component;
import io.kamaji.value.GuestPlan;
import io.kamaji.value.HeldLease;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LighterPodsTest {
  private static final Instant RENEWED = Instant.parse("2030-01-02T03:00:00.4Z");
  private static final String ADOPTED =
      "metadata: {annotations: {kamaji.clastix.io/adopted: '2030-01-01T00:00:00Z'}}";

  @Test
  void theLeasesAreLongUnlessTheUserOrKamajiHasChosen() {
    assertThat(container(Component.SCHEDULER).getArgs())
        .contains("--leader-elect-lease-duration=60s");
    assertThat(container(Component.CONTROLLER_MANAGER).getArgs())
        .contains("--leader-elect-retry-period=9s");

    String own =
        Manifests.spec(
            "controlPlane.deployment.extraArgs.scheduler", "[--leader-elect-lease-duration=20s]");
    assertThat(container(Component.SCHEDULER, own).getArgs())
        .filteredOn(arg -> arg.startsWith("--leader-elect-"))
        .containsExactly("--leader-elect-lease-duration=20s");
    assertThat(LeaderElection.lengthenedIn(Manifests.tenant(own)))
        .extracting(LeaderElection::leaseName)
        .containsExactly("kube-controller-manager");
    assertThat(LeaderElection.lengthenedIn(Manifests.tenant(ADOPTED))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          alpha-1 | {}                                                                | false
          alpha-2 | {}                                                                | true
          alpha-1 | {lastState: {terminated: {finishedAt: "2030-01-02T03:00:04Z"}}}   | true
          alpha-1 | {state: {terminated: {finishedAt: "2030-01-02T03:00:04Z"}}}       | true
          alpha-1 | {lastState: {terminated: {finishedAt: "2030-01-02T03:00:00Z"}}}   | true
          alpha-1 | {lastState: {terminated: {finishedAt: "2030-01-02T02:59:59Z"}}}   | false
          alpha-1 | {lastState: {terminated: {finishedAt: "2030-01-02T02:59:00Z"}}}   | false
          """)
  void aLeaseIsAbandonedOnceItsHolderHasEndedAndMissedARenewal(
      String name, String state, boolean abandoned) {
    ObjectNode container = ((ObjectNode) Manifests.yaml(state)).put("name", "kube-scheduler");
    Pod pod =
        Manifests.object(
            "{apiVersion: v1, kind: Pod, metadata: {name: %s}, status: {containerStatuses: [%s]}}"
                .formatted(name, container),
            Pod.class);
    HeldLease lease = new HeldLease("kube-scheduler", "alpha-1_0b5e", RENEWED, "1");

    assertThat(
            new LeaderElection(Manifests.tenant(), Component.SCHEDULER)
                .abandonedFrom(lease, List.of(pod)))
        .isEqualTo(Optional.of(RENEWED.plusSeconds(11)).filter(unused -> abandoned));
  }

  @Test
  void onlyANewTenantGetsRequestsAndKeepsThem() {
    String hasRun = "metadata: {finalizers: [finalizer.kamaji.clastix.io]}";

    assertThat(container(Component.API_SERVER).getResources().getRequests())
        .containsKeys("cpu", "memory");
    assertThat(container(Component.API_SERVER, hasRun).getResources()).isNull();
    assertThat(
            container(
                    Component.API_SERVER,
                    hasRun,
                    "metadata: {annotations: {kamaji.clastix.io/default-requests: 'true'}}")
                .getResources())
        .isNotNull();
    assertThat(
            container(
                    Component.API_SERVER,
                    "metadata: {annotations: {kamaji.clastix.io/default-requests: 'false'}}")
                .getResources())
        .isNull();
  }

  @Test
  void aMemoryLimitBoundsTheHeapAndGetsNoRequestBesideIt() {
    Container limited =
        container(
            Component.API_SERVER,
            Manifests.spec(
                "controlPlane.deployment.resources.apiServer", "{limits: {memory: 200Mi}}"));

    assertThat(limited.getEnv())
        .extracting(EnvVar::getName)
        .containsExactly("GOGC", "KAMAJI_MEMORY_LIMIT_MIB", "GOMEMLIMIT");
    assertThat(limited.getResources().getRequests()).isEmpty();
    assertThat(container(Component.API_SERVER).getEnv())
        .extracting(EnvVar::getName)
        .containsExactly("GOGC");
    assertThat(container(Component.API_SERVER, ADOPTED).getEnv()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "v1.34.3, '', true",
    "v1.31.0, '', false",
    "v1.34.3, v0.30.3, false",
    "v1.34.3, latest, false"
  })
  void scalingKeepsThePodsWhereKonnectivityCanCountLeases(
      String version, String agent, boolean keeps) {
    String spec =
        "spec: {kubernetes: {version: %s}, addons: {konnectivity: {agent: {version: '%s'}}}}"
            .formatted(version, agent);
    String three = Manifests.spec("controlPlane.deployment.replicas", "3");

    assertThat(template(spec).equals(template(spec, three))).isEqualTo(keeps);
    assertThat(
            Json.write(
                    Manifests.plan(Manifests.tenant(spec)).present().stream()
                        .map(GuestPlan.Item::object)
                        .toList())
                .contains("--count-server-leases"))
        .isEqualTo(keeps);
  }

  private static Container container(Component component, String... edits) {
    return template(edits).getSpec().getContainers().stream()
        .filter(found -> found.getName().equals(component.container()))
        .findFirst()
        .orElseThrow();
  }

  private static PodTemplateSpec template(String... edits) {
    return ControlPlaneDeployment.of(Manifests.tenant(edits), Manifests.BLANK_INPUTS)
        .getSpec()
        .getTemplate();
  }
}
