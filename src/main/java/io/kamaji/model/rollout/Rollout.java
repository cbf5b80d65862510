package io.kamaji.model.rollout;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentCondition;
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
  private static final List<String> ENDED_PHASES = List.of("Failed", "Succeeded");

  public Rollout(Deployment deployment, List<Pod> pods) {
    this(deployment, pods, false);
  }

  public boolean isAsleep() {
    return deployment.getSpec().getReplicas() == 0;
  }

  /**
   * Whether a waker may start a pod. While it may, the pods cannot be relied on to stay stopped.
   */
  public boolean isWakeable() {
    return Annotations.isTrue(deployment, Annotations.WAKE_ON_REQUEST);
  }

  public boolean isWoken() {
    return isWakeable() && !isAsleep();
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

  /** Whether only pods of the current template run; even a terminating old pod makes this false. */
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

  /** Whether a pod with an earlier cluster or front-proxy CA still runs, even a terminating one. */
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

  /** The fault that keeps the pods from running; empty if they are merely still starting. */
  public Optional<Verdict> fault(Instant now) {
    Optional<Verdict> refusal = isComplete() ? Optional.empty() : refusal();
    return refusal.or(() -> health(now).flatMap(PodHealth::faults).findFirst());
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
          "Sleeping",
          isWakeable()
              ? "The tenant sleeps until it is needed. Its condition Asleep says more."
              : "spec.controlPlane.deployment.replicas is 0. Raise it to wake the tenant.");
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
                    "Waiting for a pod to become ready. If this lasts, see: " + describeCommand()));
  }

  public DeploymentStatus status() {
    return requireNonNullElse(deployment.getStatus(), new DeploymentStatus());
  }

  /** The pods whose processes may still run, including terminating ones. */
  public List<Pod> alive() {
    return pods.stream()
        .filter(pod -> !ENDED_PHASES.contains(String.valueOf(pod.getStatus().getPhase())))
        .toList();
  }

  private boolean hasEarlier(Pod pod, TenantSecret secret) {
    String label = Labels.POD_INPUT_PREFIX + secret.component();
    String found = pod.getMetadata().getLabels().get(label);
    return found != null
        && !found.equals(deployment.getSpec().getTemplate().getMetadata().getLabels().get(label));
  }

  private Optional<Verdict> refusal() {
    for (DeploymentCondition found : status().getConditions()) {
      if ("ReplicaFailure".equals(found.getType()) && "True".equals(found.getStatus())) {
        String message = "The management cluster refuses the pods: " + found.getMessage();
        return Optional.of(Verdict.no("PodsRefused", message));
      }
    }
    return Optional.empty();
  }

  private Stream<PodHealth> health(Instant now) {
    return alive().stream().map(pod -> new PodHealth(pod, now));
  }

  /** Looks at the pods, because a Deployment's status does not count terminating ones. */
  private boolean answersFromTwoTemplates(Instant now) {
    return health(now)
            .filter(PodHealth::canAnswer)
            .map(found -> found.pod().getMetadata().getLabels().get(TEMPLATE_HASH))
            .distinct()
            .count()
        > 1;
  }

  private String describeCommand() {
    ObjectMeta metadata = deployment.getMetadata();
    return "kubectl -n %s describe pods -l %s=%s"
        .formatted(metadata.getNamespace(), Labels.NAME, metadata.getName());
  }

  private static int count(@Nullable Integer number) {
    return requireNonNullElse(number, 0);
  }
}
