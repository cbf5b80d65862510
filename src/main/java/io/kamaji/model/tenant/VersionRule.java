package io.kamaji.model.tenant;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.kamaji.api.Annotations;
import io.kamaji.api.tenant.ResourcesStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.InvalidField;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which Kubernetes version a tenant may move to. The baseline is the highest version whose
 * API server has ever started, because that one may have written data. A version that was only
 * typed into the spec does not count.
 */
public final class VersionRule {
  private VersionRule() {}

  /** Throws {@link InvalidField} unless this operator can run the version. */
  public static KubernetesVersion supported(String text) {
    String path = "spec.kubernetes.version";
    KubernetesVersion version = KubernetesVersion.parse(text).orElse(null);
    if (version == null) {
      throw new InvalidField(path, "\"" + text + "\" is not a full version such as v1.34.3");
    }
    if (version.major() != 1) {
      throw new InvalidField(
          path, version.text() + " is not supported; this operator runs Kubernetes 1.x");
    }
    return version;
  }

  public static Optional<String> warning(KubernetesVersion version) {
    if (version.minor() <= KubernetesVersion.NEWEST_MINOR) {
      return Optional.empty();
    }
    return Optional.of(
        "spec.kubernetes.version: 1.%d is newer than this operator knows, so it gets the flags and add-ons of 1.%d; upgrade the operator if it does not start"
            .formatted(version.minor(), KubernetesVersion.NEWEST_MINOR));
  }

  /** The version whose rollout last finished. */
  public static Optional<KubernetesVersion> installed(TenantControlPlane resource) {
    return resource
        .statusOrEmpty()
        .version()
        .map(ResourcesStatus.VersionStatus::version)
        .flatMap(KubernetesVersion::parse);
  }

  public static Optional<KubernetesVersion> highestStarted(
      TenantControlPlane resource, List<Pod> pods) {
    TenantStatus status = resource.statusOrEmpty();
    Stream<Optional<String>> recorded =
        Stream.of(
            Annotations.on(resource, Annotations.HIGHEST_STARTED_VERSION),
            status.version().map(ResourcesStatus.VersionStatus::highestStarted),
            // Kamaji, whose status has no conditions, records only the installed version.
            status.conditions().isEmpty()
                ? status.version().map(ResourcesStatus.VersionStatus::version)
                : Optional.empty());
    return Stream.concat(
            recorded.flatMap(text -> text.flatMap(KubernetesVersion::parse).stream()),
            pods.stream().flatMap(pod -> startedVersion(pod).stream()))
        .max(Comparator.naturalOrder());
  }

  /**
   * Why the tenant may not move to the wanted version, if it may not.
   *
   * @param typed the previous version in the spec; the message quotes it if its minor has run
   */
  public static Optional<String> objection(
      KubernetesVersion highestStarted, KubernetesVersion typed, KubernetesVersion wanted) {
    String from = (typed.minor() == highestStarted.minor() ? typed : highestStarted).text();
    if (wanted.minor() < highestStarted.minor()) {
      return Optional.of(
          "unable to downgrade a TenantControlPlane from " + from + " to " + wanted.text());
    }
    if (wanted.minor() > highestStarted.minor() + 1) {
      return Optional.of(
          "spec.kubernetes.version: cannot go from %s to %s; upgrade one minor version at a time, and let 1.%d start first"
              .formatted(from, wanted.text(), highestStarted.minor() + 1));
    }
    return Optional.empty();
  }

  /**
   * Throws {@link Blocked} if the pods must not get the wanted version: because the change got past
   * admission, or because API servers two minor versions older still run.
   */
  public static void requireSafeRollout(
      TenantControlPlane resource, KubernetesVersion wanted, List<Pod> pods) {
    Optional<KubernetesVersion> highest = highestStarted(resource, pods);
    Optional<String> objection = highest.flatMap(started -> objection(started, started, wanted));
    if (objection.isPresent()) {
      throw new Blocked(
          "VersionRefused",
          "%s. The pods are left as they are; set spec.kubernetes.version to %s."
              .formatted(objection.get(), highest.orElseThrow().tag()));
    }
    boolean skewed =
        pods.stream()
            .filter(
                pod -> !pod.isMarkedForDeletion() && !pod.getStatus().getPhase().equals("Failed"))
            .flatMap(pod -> startedVersion(pod).stream())
            .anyMatch(running -> running.minor() < wanted.minor() - 1);
    if (skewed) {
      throw new Blocked(
          "EarlierUpgradeRunning",
          "API servers two minor versions older than "
              + wanted.text()
              + " still run. This upgrade starts when the earlier one has finished.");
    }
  }

  public static Optional<KubernetesVersion> versionOf(PodSpec pod) {
    return pod.getContainers().stream()
        .filter(container -> Component.API_SERVER.container().equals(container.getName()))
        .findFirst()
        .flatMap(container -> KubernetesVersion.ofImage(container.getImage()));
  }

  private static Optional<KubernetesVersion> startedVersion(Pod pod) {
    boolean started =
        pod.getStatus().getContainerStatuses().stream()
            .filter(status -> Component.API_SERVER.container().equals(status.getName()))
            .flatMap(status -> Stream.of(status.getState(), status.getLastState()))
            .anyMatch(VersionRule::hasRun);
    return started ? versionOf(pod.getSpec()) : Optional.empty();
  }

  // The kubelet also reports a container that it never created as terminated, but without an ID.
  private static boolean hasRun(@Nullable ContainerState state) {
    return state != null
        && (state.getRunning() != null
            || (state.getTerminated() != null && state.getTerminated().getContainerID() != null));
  }
}
