package io.kamaji.model.status;

import static io.kamaji.model.Manifests.NOW;
import static io.kamaji.model.Manifests.pod;
import static io.kamaji.model.Manifests.resource;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentStatus;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantState;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.exposure.AdvertisedHost;
import io.kamaji.model.guest.JoinObjects;
import io.kamaji.model.guest.KubeadmConfig;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.validation.SpecRules;
import io.kamaji.model.workload.ControlPlaneDeployment;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusReportTest {
  private static final String COMPLETE =
      "{observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2}";
  private static final String ROLLING =
      "{observedGeneration: 1, replicas: 4, updatedReplicas: 2, readyReplicas: 2}";

  private static Rollout rollout(int replicas, String status, Pod... pods) {
    Deployment deployment = ControlPlaneDeployment.of(Manifests.tenant(), Manifests.BLANK_INPUTS);
    deployment.getMetadata().setGeneration(1L);
    deployment.getSpec().setReplicas(replicas);
    deployment.setStatus(Manifests.object(status, DeploymentStatus.class));
    return new Rollout(deployment, List.of(pods));
  }

  private static TenantStatus report(
      TenantControlPlane resource, Rollout rollout, boolean configured, Instant now) {
    List<Finding> findings = new ArrayList<>();
    Arrays.stream(Stage.values())
        .forEach(stage -> findings.add(new Finding.StageVerdict(stage, Verdict.yes("Done", ""))));
    findings.add(new Finding.Bound(Manifests.dataStore("default", DataStoreSpec.Kind.etcd)));
    findings.add(new Finding.Provisioned(new StoreNames("s", "u")));
    findings.add(
        new Finding.Secrets(
            Map.of(TenantSecret.DATASTORE_CONFIG, SecretData.EMPTY.with("a", "b"))));
    findings.add(
        new Finding.Secrets(
            Map.of(TenantSecret.CA, SecretData.EMPTY.with("b", "y").with("a", "x"))));
    findings.add(
        new Finding.WorkloadApplied(
            rollout,
            KubeadmConfig.configMap(SpecRules.validate(resource), Manifests.ENDPOINT, List.of()),
            Optional.empty()));
    findings.add(new Finding.StageVerdict(Stage.ControlPlaneReady, rollout.verdict(now)));
    if (configured) {
      findings.add(new Finding.GuestConfigured(JoinObjects.clusterInfo(Manifests.ENDPOINT, "ca")));
    } else {
      findings.add(new Finding.StageVerdict(Stage.TenantConfigured, Verdict.no("Configuring", "")));
    }
    return new StatusReport(resource, new Findings(findings), Optional.of(rollout), now).status();
  }

  private static Condition ready(TenantStatus status) {
    return Conditions.find(status.conditions(), Stage.READY).orElseThrow();
  }

  @Test
  void aNameThatDoesNotResolveHoldsUpReadyButNotTheVersion() {
    Tenant tenant = Manifests.tenant();
    Rollout rollout = rollout(2, COMPLETE);
    List<Finding> findings = new ArrayList<>();
    findings.add(
        new Finding.WorkloadApplied(
            rollout,
            KubeadmConfig.configMap(tenant, Manifests.ENDPOINT, List.of()),
            Optional.empty()));
    findings.add(new Finding.StageVerdict(Stage.TenantConfigured, Verdict.yes("Configured", "")));
    findings.add(
        new Finding.StageVerdict(
            Stage.EndpointReady,
            new AdvertisedHost("lb.example", List.of()).objection(tenant).orElseThrow()));

    TenantStatus status =
        new StatusReport(
                tenant.resource(), new Findings(findings), Optional.of(rollout), Manifests.NOW)
            .status();

    assertThat(ready(status).getReason()).isEqualTo("LoadBalancerNotResolved");
    assertThat(status.version().orElseThrow().status()).isEqualTo(TenantState.NotReady);
    assertThat(status.version().orElseThrow().version()).isEqualTo("v1.34.3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0 | {}           | v1.33.4 | false | Sleeping     | v1.34.3 | Sleeping",
        "2 | {}           |         | false | NotReady     |         | Starting",
        "2 | " + COMPLETE + " |         | false | Provisioning |         | Configuring",
        "2 | " + COMPLETE + " |         | true  | Ready        | v1.34.3 | Ready",
        "2 | " + ROLLING + "  | v1.33.4 | true  | Upgrading    | v1.33.4 | RollingOut",
        "2 | " + COMPLETE + " | v1.33.4 | false | Upgrading    | v1.33.4 | Configuring",
        "2 | " + ROLLING + "  | 1.34.3  | true  | Updating     | 1.34.3  | RollingOut"
      })
  void stateFollowsTheRolloutAndTheInsideOfTheTenant(
      int replicas,
      String deployment,
      String installed,
      boolean configured,
      TenantState state,
      String version,
      String reason) {
    TenantControlPlane resource =
        installed == null
            ? resource()
            : resource("status: {kubernetesResources: {version: {version: " + installed + "}}}");

    TenantStatus status = report(resource, rollout(replicas, deployment), configured, NOW);

    assertThat(status.state()).contains(state);
    assertThat(status.version().orElseThrow().version()).isEqualTo(version);
    assertThat(ready(status).getReason()).isEqualTo(reason);
    assertThat(ready(status).getStatus()).isEqualTo(state == TenantState.Ready ? "True" : "False");
  }

  @Test
  void writeLimitsHideNeitherAnUpgradeNorItsEnd() {
    TenantControlPlane limited =
        resource(
            Manifests.spec("writePermissions.blockUpdate", "true"),
            "status: {kubernetesResources: {version: {version: v1.33.4}}}");

    assertThat(report(limited, rollout(2, ROLLING), true, NOW).state())
        .contains(TenantState.Upgrading);
    TenantStatus done = report(limited, rollout(2, COMPLETE), true, NOW);
    assertThat(done.state()).contains(TenantState.WriteLimited);
    assertThat(done.version().orElseThrow().version()).isEqualTo("v1.34.3");
  }

  @ParameterizedTest
  @CsvSource({"DnsAddressMismatch, Ready", "TenantRefused, Upgrading", "InvalidPatch, NotReady"})
  void aLastingFaultInsideTheTenantDoesNotHoldBackItsVersion(String reason, TenantState state) {
    TenantControlPlane resource =
        resource("status: {kubernetesResources: {version: {version: v1.33.4}}}");
    List<Finding> findings = new ArrayList<>();
    findings.add(
        new Finding.WorkloadApplied(
            rollout(2, COMPLETE),
            KubeadmConfig.configMap(SpecRules.validate(resource), Manifests.ENDPOINT, List.of()),
            Optional.empty()));
    findings.add(new Finding.StageVerdict(Stage.TenantConfigured, Verdict.no(reason, "")));

    TenantStatus status =
        new StatusReport(resource, new Findings(findings), new Findings(findings).rollout(), NOW)
            .status();

    assertThat(status.version().orElseThrow().version()).isEqualTo("v1.34.3");
    assertThat(status.state()).contains(state);
    assertThat(ready(status).getReason()).isEqualTo(reason);
  }

  @Test
  void theSameFindingsLaterGiveTheSameStatus() {
    TenantStatus first = report(resource(), rollout(2, COMPLETE), true, NOW);

    assertThat(
            report(
                resource("status: " + Json.write(first)),
                rollout(2, COMPLETE),
                true,
                NOW.plusSeconds(3600)))
        .isEqualTo(first);
    // The MD5 of "xy": the values in key order.
    assertThat(first.certificates().ca())
        .isEqualTo(
            new TenantStatus.StoredSecret(
                "alpha-ca", "3e44107170a520582ade522fa73c1d15", NOW.toString()));
  }

  @Test
  void aBlockedPassKeepsWhatItDidNotReach() {
    TenantStatus before = report(resource(), rollout(2, COMPLETE), true, NOW);
    List<Finding> findings = new ArrayList<>();
    findings.add(
        new Finding.StageVerdict(Stage.DataStoreReady, Verdict.no("DataStoreNotFound", "gone")));
    TenantControlPlane edited =
        resource(
            "status: " + Json.write(before),
            "metadata: {generation: 2}",
            Manifests.spec("kubernetes.version", "v1.35.0"));

    TenantStatus after =
        new StatusReport(
                edited,
                new Findings(findings),
                Optional.of(rollout(2, COMPLETE)),
                NOW.plusSeconds(60))
            .status();

    assertThat(Verdict.of(ready(after))).isEqualTo(Verdict.no("DataStoreNotFound", "gone"));
    assertThat(after).usingRecursiveComparison().ignoringFields("conditions").isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          state: {waiting: {reason: ErrImagePull}} | ImageUnavailable | kube-apiserver:v1.34.3
          state: {waiting: {reason: CreateContainerConfigError, message: no such user}} | ContainerNotCreated | no such user
          restartCount: 2, ready: false | ContainerFailing | logs alpha-1 -c kube-apiserver --previous
          """)
  void aStuckPodIsExplained(String container, String reason, String message) {
    Verdict verdict = rollout(2, "{}", pod("v1.34.3", container)).verdict(NOW);

    assertThat(verdict.reason()).isEqualTo(reason);
    assertThat(verdict.message()).contains(message);
  }

  @Test
  void aRolloutToANewCaHasItsOwnState() {
    Pod old =
        pod("v1.34.3", "ready: true")
            .edit()
            .editMetadata()
            .addToLabels("component.kamaji.clastix.io/ca", "earlier")
            .endMetadata()
            .build();

    assertThat(report(resource(), rollout(2, ROLLING, old), true, NOW).state())
        .contains(TenantState.CertificateAuthorityRotating);
  }

  @Test
  void refusedPodsAreExplained() {
    assertThat(
            rollout(
                    2,
                    "{conditions: [{type: ReplicaFailure, status: 'True', message: exceeded"
                        + " quota}]}")
                .verdict(NOW)
                .message())
        .contains("exceeded quota");
  }
}
