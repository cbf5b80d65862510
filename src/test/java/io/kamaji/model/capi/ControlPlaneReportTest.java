package io.kamaji.model.capi;

import static io.kamaji.model.capi.ControlPlanes.controlPlane;
import static io.kamaji.model.capi.ControlPlanes.made;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kamaji.api.capi.ControlPlaneStatus;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantState;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Redirect;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ControlPlaneReportTest {
  private static final String SERVING =
      "status: {kubeadmPhase: {bootstrapToken: {checksum: x}}, kubernetesResources: {version:"
          + " {version: v1.34.3, status: Ready}, deployment: {selector: s, replicas: 2,"
          + " updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}}}";
  private static final String WAS_READY = "status: {initialized: true, ready: true}";
  private static final Verdict DONE = Step.succeeded("");

  @Test
  void bothContractsAreWritten() {
    assertThat(
            ((ObjectNode) Json.parse(Json.write(status(controlPlane(), DONE, SERVING))))
                .<ObjectNode>without("conditions"))
        .isEqualTo(
            Manifests.yaml(
                """
                {observedGeneration: 1, initialized: true, initialization: {controlPlaneInitialized: true}, ready: true,
                 version: v1.34.3, versions: [{version: v1.34.3, replicas: 2}], highestStartedVersion: v1.34.3,
                 replicas: 2, readyReplicas: 2, availableReplicas: 2, unavailableReplicas: 0, updatedReplicas: 2, upToDateReplicas: 2,
                 selector: s, externalManagedControlPlane: true}
                """));
  }

  @Test
  void nothingIsReadyBeforeTheSecretsExist() {
    ControlPlaneStatus status =
        status(controlPlane(), Verdict.no("NameConflict", "taken"), SERVING);

    assertThat(List.of(status.ready(), status.initialized())).containsOnly(false);
    assertThat(condition(status, "Available")).isEqualTo(Verdict.no("NotAvailable", "taken"));
    assertThat(
            Conditions.find(status.conditions(), "Ready").orElseThrow().getAdditionalProperties())
        .containsEntry("severity", "Warning");
  }

  @Test
  void norBeforeWorkersCanJoin() {
    ControlPlaneStatus status =
        status(
            controlPlane("status: {initialized: false}"),
            DONE,
            SERVING,
            "status: {kubeadmPhase: null, kubernetesResources: {version: {version: null,"
                + " highestStarted: v1.34.3}}}");

    assertThat(List.of(status.ready(), status.initialized())).containsOnly(false);
  }

  @Test
  void aStoreThatTakesNoWritesEndsReadinessThoughThePodsAreReady() {
    ControlPlaneStatus status =
        status(
            controlPlane(WAS_READY),
            DONE,
            SERVING,
            "status: {conditions: [{type: Ready, status: 'False', reason: DataStoreNotWritable,"
                + " message: Full.}, {type: DataStoreReady, status: 'False', reason:"
                + " DataStoreNotWritable}]}");

    assertThat(status.ready()).isFalse();
    assertThat(condition(status, "Available")).isEqualTo(Verdict.no("NotAvailable", "Full."));
  }

  @Test
  void aDrainsAdviceNamesTheControlPlanesOwnField() {
    ControlPlaneStatus status =
        status(
            controlPlane(WAS_READY),
            DONE,
            SERVING,
            "status: {conditions: [{type: DataStoreAsSpecified, status: 'False', reason: Drained, message: '%s'}]}"
                .formatted(new Redirect("old", "new").verdict().message()));

    assertThat(status.ready()).isTrue();
    assertThat(condition(status, "DataStoreAsSpecified").message())
        .contains("Set spec.dataStoreName to new");
  }

  @Test
  void anOutageEndsReadinessButNotInitialization() {
    ControlPlaneStatus status =
        status(
            controlPlane(WAS_READY),
            DONE,
            SERVING,
            "status: {conditions: [{type: Ready, status: 'False', reason: DataStoreUnreachable,"
                + " message: 'See spec.dataStore.'}], kubernetesResources: {deployment:"
                + " {readyReplicas: null}}}");

    assertThat(List.of(status.ready(), status.initialized())).containsExactly(false, true);
    assertThat(condition(status, "KamajiControlPlaneIsReady"))
        .isEqualTo(Verdict.no("DataStoreUnreachable", "See spec.dataStoreName."));
  }

  @ParameterizedTest
  @EnumSource(
      names = {"Unknown", "Upgrading", "Migrating", "WriteLimited", "CertificateAuthorityRotating"})
  void itIsReadyWhileAReplicaServes(TenantState state) {
    assertThat(
            status(
                    controlPlane(WAS_READY),
                    DONE,
                    SERVING,
                    "status: {kubernetesResources: {deployment: {readyReplicas: 1}, version:"
                        + " {status: "
                        + state
                        + "}}}")
                .ready())
        .isTrue();
  }

  @Test
  void zeroReplicasIsSleeping() {
    ControlPlaneStatus status =
        status(controlPlane(WAS_READY, "spec: {replicas: 0}"), DONE, SERVING);

    assertThat(condition(status, "KamajiControlPlaneIsReady").reason()).isEqualTo("Sleeping");
    assertThat(condition(status, "ScalingDown").holds()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "4|[{version: v1.34.3, replicas: 2}, {version: v1.35.0, replicas: 2}]",
        "2|[{version: v1.34.3}, {version: v1.35.0, replicas: 2}]"
      })
  void theOldVersionIsReportedUntilTheRolloutEnds(int pods, String versions) {
    ControlPlaneStatus status =
        status(
            controlPlane(WAS_READY, "spec: {version: 1.35.0}"),
            DONE,
            SERVING,
            "status: {kubernetesResources: {version: {status: Upgrading}, deployment: {replicas: "
                + pods
                + "}}}");

    assertThat(status.version()).isEqualTo("v1.34.3");
    assertThat(Json.tree(status.versions())).isEqualTo(Manifests.yaml(versions));
    assertThat(
            List.of(
                condition(status, "RollingOut").holds(), condition(status, "ScalingDown").holds()))
        .containsExactly(true, false);
  }

  /** Cluster API takes a status that differs from the spec, even in its suffix, for an upgrade. */
  @Test
  void versionsAreReportedWithTheirSuffixes() {
    ControlPlaneStatus status =
        status(
            controlPlane(WAS_READY, "spec: {version: 1.34.3+vmware.2}"),
            DONE,
            SERVING,
            "status: {kubernetesResources: {version: {version: v1.34.3+vmware.1, status:"
                + " Upgrading}, deployment: {replicas: 4}}}");

    assertThat(status.version()).isEqualTo("v1.34.3+vmware.1");
    assertThat(status.versions())
        .extracting(ControlPlaneStatus.Running::version)
        .containsExactly("v1.34.3+vmware.1", "v1.34.3+vmware.2");
  }

  @Test
  void aMovedControlPlaneIsInitializedBeforeItsPodsStart() {
    ControlPlaneStatus status =
        status(
            controlPlane(),
            DONE,
            "metadata: {annotations: {kamaji.clastix.io/highest-started-version: v1.34.3}}");

    assertThat(List.of(status.ready(), status.initialized())).containsExactly(false, true);
  }

  @Test
  void oneWaitIsOneEventAndTheNextPassIsAtRest() {
    Verdict waiting = Verdict.no("WaitingForCluster", "Add one.");
    Map<Step, Verdict> verdicts = Map.of(Step.TenantControlPlaneCreated, waiting);
    ControlPlaneStatus first =
        new ControlPlaneReport(controlPlane(), verdicts, Optional.empty(), Manifests.NOW).status();
    ControlPlaneStatus second =
        new ControlPlaneReport(
                controlPlane("status: " + Json.write(first)),
                verdicts,
                Optional.empty(),
                Manifests.NOW.plusSeconds(9))
            .status();

    assertThat(ControlPlaneReport.news(List.of(), first.conditions())).containsExactly(waiting);
    assertThat(second).isEqualTo(first);
    assertThat(ControlPlaneReport.news(first.conditions(), second.conditions())).isEmpty();
  }

  @Test
  void stepsThatWaitForOneThingShareAnEvent() {
    TenantControlPlane untouched = made(controlPlane());
    ControlPlaneStatus status =
        status(controlPlane(), TenantProgress.waitOf(untouched, "WaitingForSecrets"));

    assertThat(ControlPlaneReport.news(List.of(), status.conditions()))
        .extracting(Verdict::reason)
        .containsExactly("WaitingForSecrets");
  }

  private static ControlPlaneStatus status(
      KamajiControlPlane controlPlane, Verdict secrets, String... tenant) {
    Map<Step, Verdict> verdicts = new EnumMap<>(Step.class);
    Arrays.stream(Step.values())
        .forEach(step -> verdicts.put(step, step == Step.KubeadmResourcesCreated ? secrets : DONE));
    return new ControlPlaneReport(
            controlPlane, verdicts, Optional.of(made(controlPlane, tenant)), Manifests.NOW)
        .status();
  }

  private static Verdict condition(ControlPlaneStatus status, String type) {
    return Verdict.of(Conditions.find(status.conditions(), type).orElseThrow());
  }
}
