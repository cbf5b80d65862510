package io.kamaji.model.capi;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Condition;
import io.kamaji.api.capi.ControlPlaneStatus;
import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.json.Json;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.KubernetesVersion;
import io.kamaji.pki.Digests;
import java.util.Map;
import java.util.Optional;

/**
 * Leaves a tenant's spec as Kamaji's provider wrote it. We map some fields that it ignored, and a
 * takeover must restart nothing. A seal, the hash of the tenant's generation and of the mapped
 * fields, shows when either side has changed and the spec is ours to write.
 */
final class Takeover {
  private Takeover() {}

  /** The seal to record; empty once the spec is no longer to be left alone. */
  static Optional<String> seal(
      TenantLink link, TenantControlPlane tenant, Map<String, JsonNode> fields) {
    // Unset fields are left out, so that a field added by a later release breaks no seal.
    ObjectNode set = Json.object();
    set.setAll(fields);
    set.removeIf(JsonNode::isMissingNode);
    String seal =
        Digests.sha256(tenant.getMetadata().getGeneration() + Json.writeSorted(set))
            .substring(0, 32);
    boolean stays =
        link.inherits(tenant)
            ? wasUpToDate(link.controlPlane(), tenant)
            : MappingRecord.of(tenant).map(MappingRecord::seal).equals(Optional.of(seal));
    return stays ? Optional.of(seal) : Optional.empty();
  }

  /** False if the control plane was edited while no provider ran. */
  private static boolean wasUpToDate(KamajiControlPlane controlPlane, TenantControlPlane tenant) {
    TenantSpec spec = tenant.getSpec();

    return spec != null
        && spec.controlPlane().deployment().replicas() == controlPlane.getSpec().replicas()
        && KubernetesVersion.parse(spec.kubernetes().version())
            .equals(KubernetesVersion.parse(controlPlane.getSpec().version()))
        && appliedGeneration(controlPlane, Optional.of(tenant))
            .equals(Optional.of(controlPlane.getMetadata().getGeneration()));
  }

  /**
   * The generation that Kamaji's provider last applied. Our status replaces that provider's, so it
   * keeps the value in {@code takeoverGeneration} until the tenant is first written.
   */
  static Optional<Long> appliedGeneration(
      KamajiControlPlane controlPlane, Optional<TenantControlPlane> tenant) {
    ControlPlaneStatus status = controlPlane.statusOrEmpty();
    Long generation = controlPlane.getMetadata().getGeneration();
    if (tenant.flatMap(MappingRecord::of).isPresent()) {
      return Optional.empty();
    }
    if (status.observedGeneration() != null) {
      return Optional.ofNullable(status.takeoverGeneration());
    }
    Optional<Condition> theirs =
        Conditions.find(status.conditions(), Step.TenantControlPlaneCreated.name());
    if (theirs.isEmpty()) {
      return tenant.isPresent() ? Optional.of(generation) : Optional.empty();
    }
    return theirs
        .filter(condition -> Verdict.of(condition).holds())
        .map(condition -> requireNonNullElse(condition.getObservedGeneration(), generation));
  }
}
