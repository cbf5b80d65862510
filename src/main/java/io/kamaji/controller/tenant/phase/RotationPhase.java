package io.kamaji.controller.tenant.phase;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.controller.tenant.operation.CaRotationStep;
import io.kamaji.controller.tenant.operation.EncryptionStep;
import io.kamaji.controller.tenant.operation.ServiceAccountRotationStep;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.status.Finding;
import io.kamaji.model.tenant.Feature;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Advances the rotations of the encryption key, the CA and the service-account key. */
@Singleton
public record RotationPhase(
    EncryptionStep encryption, CaRotationStep ca, ServiceAccountRotationStep serviceAccount) {
  /**
   * Each rotation takes one step at most, and only if every pod runs with the result of the last.
   *
   * @param configured whether the tenant's API server has accepted the operator's objects
   */
  public Result<?> run(
      CurrentTenant start,
      TenantMode mode,
      CertificatePhase.TenantKeys keys,
      ControlPlanePhase.ControlPlane pods,
      boolean configured) {
    Result<Optional<Verdict>> encrypted =
        keys.encryption().isPresent()
            ? encryption.advance(
                start,
                mode,
                keys.encryption().get(),
                pods.rollout(),
                pods.access(),
                pods.store().usesKine())
            : Result.done(start, Optional.empty());
    return encrypted
        .report(verdict -> new Finding.FeatureVerdict(Feature.SecretsEncrypted, verdict))
        .thenApply(unused -> ca.advance(mode, pods.rollout(), pods.access(), configured))
        .report(verdict -> new Finding.FeatureVerdict(Feature.CARotated, verdict))
        .thenApply(unused -> serviceAccount.advance(mode, pods.rollout(), pods.access()))
        .report(verdict -> new Finding.FeatureVerdict(Feature.ServiceAccountKeyRotated, verdict));
  }

  public void forget(ResourceID tenant) {
    encryption.forget(tenant);
    ca.forget(tenant);
    serviceAccount.forget(tenant);
  }
}
