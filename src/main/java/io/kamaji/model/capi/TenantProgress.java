package io.kamaji.model.capi;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.kamaji.api.Annotations;
import io.kamaji.api.capi.ControlPlaneStatus;
import io.kamaji.api.tenant.ResourcesStatus;
import io.kamaji.api.tenant.ResourcesStatus.DeploymentSummary;
import io.kamaji.api.tenant.SleepStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantState;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.model.tenant.SleepState;
import io.kamaji.model.tenant.VersionRule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a TenantControlPlane's status says of its control plane, whichever operator wrote it. */
record TenantProgress(TenantControlPlane tenant) {

  /** Why the tenant is not ready, from its Ready condition, in the control plane's field names. */
  static Verdict waitOf(TenantControlPlane tenant, String otherwise) {
    ObjectMeta metadata = tenant.getMetadata();
    String name = "TenantControlPlane " + metadata.getNamespace() + "/" + metadata.getName();
    if (Annotations.isPaused(tenant)) {
      return Verdict.no("TenantPaused", name + " has the annotation " + Annotations.PAUSED + ".");
    }
    String hint = ". If this lasts, check that an operator runs in its cluster.";
    return Conditions.find(tenant.statusOrEmpty().conditions(), Stage.READY)
        .map(Verdict::of)
        .filter(ready -> !ready.holds())
        .map(ready -> Verdict.no(ready.reason(), Mapping.reword(ready.message())))
        .orElse(Verdict.no(otherwise, "Waiting for " + name + hint));
  }

  boolean isAsleep() {
    return tenant.getSpec() != null && tenant.getSpec().controlPlane().deployment().replicas() == 0;
  }

  /** Whether spec.sleep has stopped its pods. */
  boolean sleepsUntilNeeded() {
    return new SleepState(tenant).isIn(SleepStatus.Phase.Asleep) && !isServing();
  }

  boolean isServing() {
    return !isAsleep()
        && !tenant.isMarkedForDeletion()
        && count(DeploymentSummary::readyReplicas) > 0;
  }

  /** Whether the admin has its rights and workers can join. */
  boolean isConfigured() {
    return Optional.ofNullable(tenant.statusOrEmpty().kubeadmPhase())
            .map(TenantStatus.KubeadmPhases::bootstrapToken)
            .flatMap(phase -> Text.given(phase.checksum()))
            .isPresent()
        || installed().isPresent();
  }

  boolean isRollingOut() {
    return count(DeploymentSummary::updatedReplicas) < count(DeploymentSummary::replicas)
        || isUpgrading();
  }

  Optional<KubernetesVersion> installed() {
    return VersionRule.installed(tenant);
  }

  Optional<KubernetesVersion> highestStarted() {
    return VersionRule.highestStarted(tenant, List.of());
  }

  /**
   * The running versions. The old one is listed until the rollout ends, because Cluster API
   * upgrades the workers as soon as it is gone.
   */
  List<ControlPlaneStatus.Running> versions() {
    KubernetesVersion old = installed().orElse(null);
    if (old == null) {
      return List.of();
    }
    Optional<KubernetesVersion> next =
        Optional.ofNullable(tenant.getSpec())
            .flatMap(spec -> KubernetesVersion.parse(spec.kubernetes().version()))
            .filter(version -> isUpgrading() && !version.equals(old));
    int updated = next.isPresent() ? count(DeploymentSummary::updatedReplicas) : 0;
    Map<KubernetesVersion, Integer> pods = new LinkedHashMap<>();
    pods.put(old, count(DeploymentSummary::replicas) - updated);
    next.ifPresent(version -> pods.put(version, updated));
    return pods.entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .map(
            entry ->
                new ControlPlaneStatus.Running(
                    entry.getKey().tag(), entry.getValue() > 0 ? entry.getValue() : null))
        .toList();
  }

  int count(Function<DeploymentSummary, @Nullable Integer> field) {
    return deployment().map(field).orElse(0);
  }

  Optional<DeploymentSummary> deployment() {
    return Optional.ofNullable(tenant.statusOrEmpty().kubernetesResources())
        .map(ResourcesStatus::deployment);
  }

  private boolean isUpgrading() {
    return tenant.statusOrEmpty().state().equals(Optional.of(TenantState.Upgrading));
  }
}
