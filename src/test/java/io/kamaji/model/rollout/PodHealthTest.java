package io.kamaji.model.rollout;

import static io.kamaji.model.Manifests.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.json.Json;
import io.kamaji.model.Manifests;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.guest.KubeadmConfig;
import io.kamaji.model.status.Finding;
import io.kamaji.model.status.Findings;
import io.kamaji.model.status.StatusReport;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.validation.SpecRules;
import io.kamaji.model.workload.ControlPlaneDeployment;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a tenant's status makes of its pods, where their Deployment's counts would mislead. */
class PodHealthTest {
  private static final String COMPLETE =
      "{observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2}";
  private static final String ROLLING =
      "{observedGeneration: 1, replicas: 4, updatedReplicas: 2, readyReplicas: 2}";
  private static final String HEALTHY = "ready: true, state: {running: {}}";

  @ParameterizedTest
  @CsvSource({
    // restarts, length of the last run, length of this run
    "1, 3, 20, NotReady",
    "1, 3, 45, Ready",
    "1, 86400, 2, Ready",
    "6, 17, 16, NotReady",
    "6, 200, 210, NotReady",
    "6, 200, 245, Ready",
    "6, 86400, 2, Ready"
  })
  void aContainerIsNotTrustedBetweenItsCrashes(int restarts, int last, int running, String state) {
    Seen seen = seen("v1.34.3", COMPLETE, pod("a", "new", restarted(restarts, last, running)));

    assertThat(seen.state()).isEqualTo(state);
    assertThat(seen.ready().reason())
        .isEqualTo(state.equals("Ready") ? "Ready" : "ContainerFailing");
  }

  @Test
  void aVersionThatKeepsCrashingIsNotInstalled() {
    Seen seen = seen("v1.33.4", COMPLETE, pod("a", "new", restarted(3, 5, 5)));

    assertThat(seen.version()).isEqualTo("v1.33.4");
    assertThat(seen.state()).isEqualTo("NotReady");
  }

  @Test
  void theLogCommandNamesThePodThatFails() {
    Seen seen =
        seen(
            "v1.34.3",
            ROLLING,
            pod("a", "old", HEALTHY),
            pod("b", "new", waiting("reason: Error, exitCode: 1")));

    assertThat(seen.state()).isEqualTo("NotReady");
    assertThat(seen.ready().message())
        .isEqualTo(
            "Container kube-controller-manager of pod alpha-b keeps exiting, with code 1. See:"
                + " kubectl -n team logs alpha-b -c kube-controller-manager --previous");
  }

  @Test
  void aFirstExitIsReportedWithTheLogThatItHas() {
    Pod pod = pod("a", "new", "state: {terminated: {reason: Error, exitCode: 2}}");

    assertThat(seen("v1.34.3", "{}", pod).ready().message())
        .endsWith("with code 2. See: kubectl -n team logs alpha-a -c kube-controller-manager");
  }

  @Test
  void aCrashOfLongAgoIsNotBlamedForTodaysOutage() {
    String unready = restarted(1, 86400, 86400).replace("ready: true", "ready: false");

    assertThat(seen("v1.34.3", "{}", pod("a", "new", unready)).ready().reason())
        .isEqualTo("Starting");
  }

  @Test
  void aLackOfMemoryIsNamedAndAnUnrelatedErrorIsNot() {
    Pod pod = pod("a", "new", waiting("reason: OOMKilled, exitCode: 137, message: 'Error: other'"));

    assertThat(seen("v1.34.3", "{}", pod).ready().message())
        .contains("ran out of memory")
        .doesNotContain("other");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Usage:~  --v Level   Error: in a help text~~Error: unknown flag: --cloud-provider~ | Error: unknown flag: --cloud-provider
          E1231 20:05:27.722574   10672 run.go:72] "command failed" err="no mask"~I1231 20:05:28.367772   1 a.go:3] Stopped~ | "command failed" err="no mask"
          F1231 20:05:27.722574 1 a.go:7] no lease~E1231 20:05:28.722574 1 b.go:7] context canceled~ | no lease
          x~{"ts":1798747527899.8677,"caller":"cli/run.go:72","msg":"command failed","err":"no file"}~ | command failed: no file
          x~time="2030-01-02T03:04:05Z" level=fatal msg="Access denied for user 'a'@'b'"~ | msg="Access denied for user 'a'@'b'"
          x~level=fatal msg="dial nats://root:p@ss w0rd@db:4222 failed"~ | msg="dial nats://***@db:4222 failed"
          x~level=fatal msg="bad DSN root:p@ss w0rd@tcp(db)/a"~ | msg="bad DSN ***@tcp(db)/a"
          x~Error: rejected password=p@ss w0rd~ | Error: rejected password=***
          x~Error: Authorization: Bearer abc.def~ | Error: Authorization: Bearer ***
          x~Error: bad key -----BEGIN EC PRIVATE KEY-----\\nMHcC~ | Error: bad key -----BEGIN***
          exec: "kine": not found | exec: "kine": not found
          """)
  void theLastErrorIsQuotedWithoutItsTimeOrAnyCredential(String log, String quote) {
    assertThat(messageFor(log.replace('~', '\n'))).contains("code 1: " + quote + ". See");
  }

  @Test
  void whatIsNoErrorIsNotQuoted() {
    assertThat(
            messageFor("{\"kind\":\"Event\",\"requestObject\":{}}\nI1231 20:05:28.3 1 a.go:3] b"))
        .contains("code 1. See");
  }

  @Test
  void aLongErrorLeavesRoomForTheCommand() {
    assertThat(messageFor("Error: \u001b[2J" + "x".repeat(4000)))
        .contains("--previous")
        .doesNotContain("\u001b")
        .hasSizeLessThan(800);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "old | 20   | running    | Upgrading | v1.33.4",
        "old |      | running    | Upgrading | v1.33.4",
        "old | 20   | terminated | Ready     | v1.34.3",
        // Its node is away, and will never report that it has stopped.
        "old | -600 | running    | Ready     | v1.34.3",
        "new | 20   | running    | Ready     | v1.34.3"
      })
  void anUpgradeLastsWhileAnOldApiServerCanAnswer(
      String template, Integer graceLeft, String container, String state, String version) {
    Pod stopping = pod("a", template, "state: {" + container + ": {exitCode: 0}}");
    stopping.getStatus().getContainerStatuses().get(0).setName("kube-apiserver");
    if (graceLeft != null) {
      stopping.getMetadata().setDeletionTimestamp(NOW.plusSeconds(graceLeft).toString());
    }

    Seen seen = seen("v1.33.4", COMPLETE, stopping, pod("b", "new", HEALTHY));

    assertThat(seen.state()).isEqualTo(state);
    assertThat(seen.version()).isEqualTo(version);
    assertThat(seen.ready().holds()).isEqualTo(state.equals("Ready"));
  }

  @Test
  void anOrdinaryRolloutHasAName() {
    assertThat(seen("v1.34.3", ROLLING).state()).isEqualTo("Updating");
  }

  @Test
  void anEvictedPodThatIsLeftOverIsNoFault() {
    Pod evicted = pod("a", "old", "state: {terminated: {exitCode: 137}}");
    evicted.getStatus().setPhase("Failed");

    assertThat(seen("v1.34.3", COMPLETE, evicted, pod("b", "new", HEALTHY)).state())
        .isEqualTo("Ready");
  }

  @Test
  void theTenantIsJudgedAgainWhenOnlyTimeHasToPass() {
    Pod stopping = pod("a", "old", HEALTHY);
    stopping.getMetadata().setDeletionTimestamp(NOW.plusSeconds(30).toString());

    assertThat(rollout(COMPLETE, stopping).untilNextVerdict(NOW)).contains(Duration.ofSeconds(30));
    assertThat(rollout(COMPLETE, pod("b", "new", restarted(1, 3, 20))).untilNextVerdict(NOW))
        .contains(Duration.ofSeconds(25));
    assertThat(rollout(COMPLETE, pod("b", "new", restarted(1, 3, 50))).untilNextVerdict(NOW))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          audit | {} | FallbackToLogsOnError
          audit | {level: Request} |
          controlPlane.deployment.extraArgs.apiServer | [--audit-log-path=-, --audit-policy-file=/a] |
          """)
  void onlyALogWithoutObjectsIsCopiedIntoThePodsStatus(String field, String value, String policy) {
    Tenant tenant =
        Manifests.tenant(Manifests.spec(field, value), Manifests.spec("addons.konnectivity", "{}"));

    assertThat(
            ControlPlaneDeployment.of(tenant, Manifests.BLANK_INPUTS)
                .getSpec()
                .getTemplate()
                .getSpec()
                .getContainers())
        .hasSize(4)
        .allSatisfy(
            container ->
                assertThat(container.getTerminationMessagePolicy())
                    .isEqualTo(
                        container.getName().equals("kube-apiserver")
                            ? policy
                            : "FallbackToLogsOnError"));
  }

  private record Seen(String state, String version, Verdict ready) {}

  private static String messageFor(String log) {
    Pod pod = pod("a", "new", waiting("exitCode: 1, message: " + Json.write(log)));
    return seen("v1.34.3", "{}", pod).ready().message();
  }

  private static Rollout rollout(String counts, Pod... pods) {
    Deployment deployment = ControlPlaneDeployment.of(Manifests.tenant(), Manifests.BLANK_INPUTS);
    deployment.getMetadata().setGeneration(1L);
    deployment.setStatus(Manifests.object(counts, DeploymentStatus.class));
    return new Rollout(deployment, List.of(pods));
  }

  private static Seen seen(String installed, String counts, Pod... pods) {
    TenantControlPlane resource =
        Manifests.resource(
            "status: {kubernetesResources: {version: {version: " + installed + "}}}");
    Rollout rollout = rollout(counts, pods);
    List<Finding> findings = new ArrayList<>();
    findings.add(
        new Finding.WorkloadApplied(
            rollout,
            KubeadmConfig.configMap(SpecRules.validate(resource), Manifests.ENDPOINT, List.of()),
            Optional.empty()));
    findings.add(new Finding.StageVerdict(Stage.ControlPlaneReady, rollout.verdict(NOW)));
    findings.add(new Finding.StageVerdict(Stage.TenantConfigured, Verdict.yes("Configured", "")));
    TenantStatus status =
        new StatusReport(resource, new Findings(findings), Optional.of(rollout), NOW).status();
    return new Seen(
        status.state().orElseThrow().name(),
        status.version().orElseThrow().version(),
        Verdict.of(Conditions.find(status.conditions(), Stage.READY).orElseThrow()));
  }

  private static String waiting(String exit) {
    return "restartCount: 2, ready: false, state: {waiting: {reason: CrashLoopBackOff}},"
        + (" lastState: {terminated: {" + exit + "}}");
  }

  private static String restarted(int restarts, int lastSeconds, int seconds) {
    Instant start = NOW.minusSeconds(seconds);
    return """
    restartCount: %d, ready: true, started: true, state: {running: {startedAt: '%s'}}, \
    lastState: {terminated: {exitCode: 1, startedAt: '%s', finishedAt: '%2$s'}}\
    """
        .formatted(restarts, start, start.minusSeconds(lastSeconds));
  }

  private static Pod pod(String suffix, String template, String container) {
    return Manifests.object(
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: alpha-%s, namespace: team, labels: {pod-template-hash: %s}}
        spec: {containers: []}
        status: {phase: Running, containerStatuses: [{name: kube-controller-manager, %s}]}
        """
            .formatted(suffix, template, container),
        Pod.class);
  }
}
