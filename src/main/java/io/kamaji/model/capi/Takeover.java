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
 * Leaves a spec as Kamaji's provider wrote it, since we map some fields that it dropped, and taking
 * over must restart nothing. A change on either side ends that.
 */
final class Takeover {
  private Takeover() {}

  /** Present for as long as the spec is to be left alone. */
  static Optional<String> seal(
      TenantLink link, TenantControlPlane tenant, Map<String, JsonNode> fields) {
    // Without the unset ones, so that a field that a later release adds breaks no seal.
    ObjectNode set = Json.object();
    fields.forEach(
        (field, value) -> {
          if (!value.isMissingNode()) {
            set.set(field, value);
          }
        });
    String seal =
        Digests.sha256(tenant.getMetadata().getGeneration() + Json.writeSorted(set))
            .substring(0, 32);
    boolean stays =
        link.inherits(tenant)
            ? wasUpToDate(link.controlPlane(), tenant)
            : MappingRecord.of(tenant).map(MappingRecord::seal).equals(Optional.of(seal));
    return Optional.of(seal).filter(unused -> stays);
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

  /** What that provider last applied. Our first status replaces its own, and so carries this on. */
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
    return theirs.isEmpty()
        ? tenant.map(unused -> generation)
        : theirs
            .filter(condition -> Verdict.of(condition).holds())
            .map(condition -> requireNonNullElse(condition.getObservedGeneration(), generation));
  }
}
