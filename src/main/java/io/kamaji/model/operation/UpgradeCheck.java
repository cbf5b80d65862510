package io.kamaji.model.operation;

import io.kamaji.api.Annotations;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.VersionRule;
import io.kamaji.value.Worker;
import java.util.List;
import java.util.Optional;

/**
 * Whether a tenant's pods may go to the version in its spec.
 *
 * @param from the version that they have, or had last
 */
public record UpgradeCheck(Tenant tenant, KubernetesVersion from) {
  /**
   * What becomes of the spec's version.
   *
   * @param heldAt the version at which the pods stay, with {@code objection} saying why
   * @param unchecked why an upgrade goes on although the workers' versions are unknown
   */
  public record Decision(
      Optional<KubernetesVersion> heldAt, Optional<Verdict> objection, Optional<String> unchecked) {
    public static final Decision GO =
        new Decision(Optional.empty(), Optional.empty(), Optional.empty());
  }

  /**
   * The check that is due, if the spec asks for another version than the pods have. There is none
   * if their version is of a lower minor than one that has started, since they cannot stay at it.
   */
  public static Optional<UpgradeCheck> of(Tenant tenant, Optional<Rollout> rollout) {
    Optional<KubernetesVersion> highest = VersionRule.highestStarted(tenant.resource(), List.of());
    return rollout
        .flatMap(Rollout::version)
        .or(() -> highest)
        .filter(from -> !from.equals(tenant.version()))
        .map(from -> withSuffix(from, tenant.asInstalled().version()))
        .filter(from -> !from.equals(tenant.version()))
        .filter(from -> highest.orElse(from).minor() <= from.minor())
        .map(from -> new UpgradeCheck(tenant, from));
  }

  /** A version that was read from an image lacks its suffix, which status may have. */
  private static KubernetesVersion withSuffix(KubernetesVersion read, KubernetesVersion installed) {
    return !read.hasSuffix() && read.hasNumbersOf(installed) ? installed : read;
  }

  /** Holds the upgrade if another operation forbids it, unless the pods' version never ran. */
  public Optional<Decision> during(TenantMode mode) {
    boolean hasRun =
        VersionRule.highestStarted(tenant.resource(), List.of())
            .filter(highest -> from.compareTo(highest) <= 0)
            .isPresent();
    if (!hasRun) {
      return Optional.empty();
    }
    return mode.objectionTo(Operation.UPGRADE)
        .map(cause -> hold(Verdict.no("UpgradeWaiting", heldTitle() + cause)));
  }

  public boolean concernsWorkers() {
    return from.minor() < tenant.version().minor()
        && !Annotations.isTrue(tenant.resource(), Annotations.SKIP_SKEW_CHECK);
  }

  public Decision with(List<Worker> workers) {
    return WorkerSkew.objection(tenant.version(), workers).map(this::hold).orElse(Decision.GO);
  }

  /** Decides when no pod can list the workers. In doubt it upgrades, as that may fix the pods. */
  public Decision withoutPods(String cause) {
    return byOldestKubelet(cause).orElse(unchecked(cause));
  }

  /**
   * The decision if a serving tenant did not list its workers. It leans to hold, because the tenant
   * may answer next time and an upgrade cannot be undone.
   */
  public Decision withoutAnswer(String cause) {
    String message =
        "%sThe tenant has not said which versions its workers run. Annotate it %s=true to go on anyway. The cause: %s."
            .formatted(heldTitle(), Annotations.SKIP_SKEW_CHECK, cause);
    return byOldestKubelet(cause).orElse(hold(Verdict.no("WorkersUnknown", message)));
  }

  private Optional<Decision> byOldestKubelet(String cause) {
    return Annotations.on(tenant.resource(), Annotations.OLDEST_KUBELET)
        .map(version -> with(List.of(new Worker("the oldest when last seen", version))))
        .map(decision -> decision.heldAt().isPresent() ? decision : unchecked(cause));
  }

  private static Decision unchecked(String cause) {
    return new Decision(Optional.empty(), Optional.empty(), Optional.of(cause));
  }

  private Decision hold(Verdict objection) {
    return new Decision(Optional.of(from), Optional.of(objection), Optional.empty());
  }

  private String heldTitle() {
    return "The change to " + tenant.version().tag() + " is held. ";
  }
}
