package io.kamaji.model.tenant;

import io.fabric8.kubernetes.api.model.Condition;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.condition.Conditions;
import java.util.Optional;

/** A tenant's optional features. Each has a condition of its name, which does not affect Ready. */
public enum Feature {
  SecretsEncrypted,
  CARotated,
  ServiceAccountKeyRotated,
  NetworkPolicyApplied,
  EgressRestricted,
  DataStoreAsSpecified,
  WatchesResumed,
  SharedAddressReady,
  AddonsReady,
  MetricsExposed,
  BackupScheduled,
  Asleep;

  public Optional<Condition> of(TenantControlPlane resource) {
    return Conditions.find(resource.statusOrEmpty().conditions(), name());
  }
}
