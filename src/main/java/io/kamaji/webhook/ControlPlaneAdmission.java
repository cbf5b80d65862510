package io.kamaji.webhook;

import io.kamaji.api.capi.KamajiControlPlane;
import io.kamaji.json.Json;
import io.kamaji.model.capi.ControlPlaneRules;
import io.kamaji.model.condition.InvalidField;
import java.util.List;

/**
 * Validates a KamajiControlPlane. It reads nothing from the cluster, so every replica gives the
 * same answer.
 */
final class ControlPlaneAdmission {
  static final String PATH = "/validate-controlplane-cluster-x-k8s-io-v1alpha2-kamajicontrolplane";

  private ControlPlaneAdmission() {}

  static Review.Response validate(Review.Request request) {
    KamajiControlPlane controlPlane = Json.read(request.object(), KamajiControlPlane.class);
    if (controlPlane.isMarkedForDeletion() || request.keepsSpec()) {
      return request.allow(List.of());
    }
    try {
      request.checkSize();
      return request.allow(
          ControlPlaneRules.check(request.old(KamajiControlPlane.class), controlPlane));
    } catch (InvalidField e) {
      return request.deny(e.getMessage());
    }
  }
}
