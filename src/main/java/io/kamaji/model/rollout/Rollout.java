package io.kamaji.model.rollout;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentStatus;
import io.kamaji.api.Annotations;
import io.kamaji.api.Labels;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tenant.VersionRule;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far a tenant's Deployment has come, and what holds it up.
 *
 * @param queued whether a change to it waits for its turn in the fleet
 */
public record Rollout(Deployment deployment, List<Pod> pods, boolean queued) {
  private static final String TEMPLATE_HASH = "pod-template-hash";

  public Rollout(Deployment deployment, List<Pod> pods) {
    this(deployment, pods, false);
  }

  public boolean isAsleep() {
    return deployment.getSpec().getReplicas() == 0;
  }

  public boolean isServing() {
    return !isAsleep() && count(status().getReadyReplicas()) > 0;
  }

  public boolean isComplete() {
    DeploymentStatus status = status();
    int wanted = deployment.getSpec().getReplicas();
    return deployment.getMetadata().getGeneration().equals(status.getObservedGeneration())
        && count(status.getUnavailableReplicas()) == 0
        && Stream.of(status.getUpdatedReplicas(), status.getReadyReplicas(), status.getReplicas())
            .allMatch(pods -> count(pods) == wanted);
  }

  /**
   * Whether no process of an older template can still be running, not even one that is stopping.
   */
  public boolean isSettled() {
    List<Pod> alive = alive();
    return !queued
        && isComplete()
        && alive.size() <= deployment.getSpec().getReplicas()
        && alive.stream().noneMatch(Pod::isMarkedForDeletion);
  }

  /** Whether it serves from pods that are, or may be, of an older template. */
  public boolean isReplacingPods() {
    DeploymentStatus status = status();
    return isServing()
        && (!deployment.getMetadata().getGeneration().equals(status.getObservedGeneration())
            || count(status.getReplicas()) > count(status.getUpdatedReplicas()));
  }

  /** The version that the Deployment is rolling to. */
  public Optional<KubernetesVersion> version() {
    Optional<KubernetesVersion> whole =
        Annotations.on(deployment, Annotations.KUBERNETES_VERSION)
            .flatMap(KubernetesVersion::parse);
    return VersionRule.versionOf(deployment.getSpec().getTemplate().getSpec())
        .map(numbers -> whole.filter(numbers::hasNumbersOf).orElse(numbers));
  }

  /** Whether pods that were started under another CA still run. */
  public boolean isChangingAuthority() {
    return pods.stream()
        .anyMatch(pod -> !pod.isMarkedForDeletion() && hasEarlier(pod, TenantSecret.CA));
  }

  /** The same for either CA, counting pods that are stopping, since they serve until they end. */
  public boolean hasPodsOfEarlierAuthority() {
    return alive().stream()
        .anyMatch(
            pod ->
                hasEarlier(pod, TenantSecret.CA) || hasEarlier(pod, TenantSecret.FRONT_PROXY_CA));
  }

  /** Whether only pods of the present template answer, all of them ready and none failing. */
  public boolean hasSucceeded(Instant now) {
    return isComplete() && fault(now).isEmpty() && !answersFromTwoTemplates(now);
  }

  /** What keeps the pods from running, as opposed to their being on their way. */
  public Optional<Verdict> fault(Instant now) {
    return refusal()
        .filter(unused -> !isComplete())
        .or(() -> health(now).flatMap(PodHealth::faults).findFirst());
  }

  /** How soon the verdict may change by the passing of time alone. */
  public Optional<Duration> untilNextVerdict(Instant now) {
    return health(now)
        .flatMap(PodHealth::deadlines)
        .min(Comparator.naturalOrder())
        .map(deadline -> Duration.between(now, deadline));
  }

  public Verdict verdict(Instant now) {
    if (isAsleep()) {
      return Verdict.no(
          "Sleeping", "spec.controlPlane.deployment.replicas is 0. Raise it to wake the tenant.");
    }
    if (hasSucceeded(now)) {
      return queued
          ? Verdict.yes(
              "RolloutQueued",
              "Every pod is ready. They restart, for a new certificate or another change outside"
                  + " the spec, when the operator's --max-concurrent-rollouts allows.")
          : Verdict.yes("Available", "Every pod is up to date and ready.");
    }
    return fault(now)
        .orElse(
            isServing()
                ? Verdict.no(
                    "RollingOut",
                    "The API server is serving; waiting for every pod to be up to date and ready.")
                : Verdict.no(
                    "Starting",
                    "Waiting for a pod to become ready. If this lasts, see: "
                        + hint("describe pods")));
  }

  public DeploymentStatus status() {
    return requireNonNullElse(deployment.getStatus(), new DeploymentStatus());
  }

  /** Those whose processes may run, stopping ones included. */
  public List<Pod> alive() {
    return pods.stream()
        .filter(
            pod ->
                !List.of("Failed", "Succeeded")
                    .contains(String.valueOf(pod.getStatus().getPhase())))
        .toList();
  }

  private boolean hasEarlier(Pod pod, TenantSecret secret) {
    String label = Labels.POD_INPUT_PREFIX + secret.component();
    String found = pod.getMetadata().getLabels().get(label);
    return found != null
        && !found.equals(deployment.getSpec().getTemplate().getMetadata().getLabels().get(label));
  }

  private Optional<Verdict> refusal() {
    return status().getConditions().stream()
        .filter(
            condition ->
                "ReplicaFailure".equals(condition.getType())
                    && "True".equals(condition.getStatus()))
        .findFirst()
        .map(
            condition ->
                Verdict.no(
                    "PodsRefused",
                    "The management cluster refuses the pods: " + condition.getMessage()));
  }

  private Stream<PodHealth> health(Instant now) {
    return alive().stream().map(pod -> new PodHealth(pod, now));
  }

  /** A Deployment stops counting a pod as soon as it is told to stop. */
  private boolean answersFromTwoTemplates(Instant now) {
    return health(now)
            .filter(PodHealth::canAnswer)
            .map(found -> found.pod().getMetadata().getLabels().get(TEMPLATE_HASH))
            .distinct()
            .count()
        > 1;
  }

  private String hint(String verb) {
    ObjectMeta metadata = deployment.getMetadata();
    return "kubectl -n %s %s -l %s=%s"
        .formatted(metadata.getNamespace(), verb, Labels.NAME, metadata.getName());
  }

  private static int count(@Nullable Integer number) {
    return requireNonNullElse(number, 0);
  }
}
