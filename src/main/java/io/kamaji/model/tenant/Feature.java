package io.kamaji.model.tenant;

import io.fabric8.kubernetes.api.model.Condition;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Conditions;
import java.util.Optional;

/** What a tenant may ask for besides serving. Each is a condition, and none is part of Ready. */
public enum Feature {
  SecretsEncrypted,
  CARotated,
  ServiceAccountKeyRotated,
  NetworkPolicyApplied,
  EgressRestricted;

  public Optional<Condition> of(TenantControlPlane resource) {
    return Conditions.find(resource.statusOrEmpty().conditions(), name());
  }
}
