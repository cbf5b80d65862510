package io.kamaji.model.sleep;

import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.api.tenant.SleepStatus.Cause;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.exposure.RouteReport;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.VersionRule;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What other operations need of a tenant that may sleep. A backup and a restore need no pods. */
public record OperationNeeds(Tenant tenant, TenantMode mode, Optional<Rollout> rollout) {
  private static final List<Feature> ROTATIONS =
      List.of(Feature.SecretsEncrypted, Feature.CARotated, Feature.ServiceAccountKeyRotated);

  /** The reasons of a rotation that was refused, and so is not under way. */
  private static final Set<String> REFUSALS = Set.of("InvalidAnnotation", "RenewedElsewhere");

  /** The operation that cannot go on without a pod. */
  Optional<Cause> toWakeFor() {
    // A migration copies the data with no pods, and needs one only to try the new store.
    if (migration().filter(phase -> phase == MigrationStatus.Phase.Starting).isPresent()) {
      return Optional.of(Cause.Migration);
    }
    if (!mode.allows(Operation.UPGRADE)) {
      return Optional.empty();
    }
    if (isUpgrading() || isOnTrial()) {
      return Optional.of(Cause.Upgrade);
    }
    return rotation().map(unused -> Cause.Rotation);
  }

  /** What must end before the tenant can sleep, to follow "Waiting for". */
  Optional<String> obstacle() {
    if (migration().filter(MigrationStatus.Phase::isUnderWay).isPresent()) {
      return Optional.of("its migration to end");
    }
    if (isUpgrading()) {
      return Optional.of("its upgrade to end");
    }
    if (isOnTrial()) {
      return Optional.of("it to be Ready with the change of its class");
    }
    if (rotation().isPresent()) {
      return Optional.of("the rotation that the condition " + rotation().get() + " reports");
    }
    if (Stage.EndpointReady.of(tenant.resource())
        .filter(condition -> RouteReport.LISTENER_TOO_NARROW.equals(condition.getReason()))
        .isPresent()) {
      return Optional.of("a listener of its Gateway that carries the clients which wake it");
    }
    return isAtRest() ? Optional.empty() : Optional.of("its pods to be ready and up to date");
  }

  /** Whether a pod is ready, and the administrator has been given its rights. */
  boolean isUsable() {
    return rollout.filter(Rollout::isServing).isPresent()
        && (tenant.resource().wasConfigured() || isConfigured());
  }

  boolean isWoken() {
    return rollout.filter(Rollout::isWoken).isPresent();
  }

  /** Pods of an earlier spec may lack the server names, without which no client could wake them. */
  private boolean isAtRest() {
    TenantControlPlane resource = tenant.resource();
    return resource
            .getMetadata()
            .getGeneration()
            .equals(resource.statusOrEmpty().observedGeneration())
        && isConfigured()
        && rollout
            .filter(pods -> pods.isServing() && pods.isSettled() && !pods.isWakeable())
            .filter(pods -> pods.deployment().getSpec().getReplicas() == mode.pods())
            .isPresent();
  }

  private boolean isConfigured() {
    return Stage.TenantConfigured.of(tenant.resource())
        .map(Verdict::of)
        .filter(verdict -> !Stage.isConfiguring(verdict))
        .isPresent();
  }

  private Optional<MigrationStatus.Phase> migration() {
    return tenant.storageState().migration().map(MigrationStatus::phase);
  }

  private boolean isOnTrial() {
    return tenant.resource().binding().filter(TenantStatus.ClassBinding::awaitsVerdict).isPresent();
  }

  private boolean isUpgrading() {
    return VersionRule.highestStarted(tenant.resource(), List.of()).isPresent()
        && VersionRule.installed(tenant.resource())
            .filter(installed -> !installed.equals(tenant.version()))
            .isPresent();
  }

  private Optional<Feature> rotation() {
    return ROTATIONS.stream()
        .filter(
            feature ->
                feature
                    .of(tenant.resource())
                    .map(Verdict::of)
                    .filter(verdict -> !verdict.holds() && !REFUSALS.contains(verdict.reason()))
                    .isPresent())
        .findFirst();
  }
}
