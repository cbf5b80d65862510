package io.kamaji.controller.tenant.operation;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.controller.shared.keys.KeySource;
import io.kamaji.controller.tenant.pass.TenantSecrets;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.model.certificates.RotationCommand;
import io.kamaji.model.certificates.ServiceAccountRotation;
import io.kamaji.model.certificates.ServiceAccountRotation.Phase;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Optional;

/**
 * Advances the rotation of a tenant's service-account key by one phase, once its API servers, the
 * holders of its tokens and the user are ready for it.
 */
@Singleton
public record ServiceAccountRotationStep(
    TenantSecrets secrets, KeySource keys, OldTokens tokens, Clock clock) {
  private static final String ANNOTATION = Annotations.ROTATE_SERVICE_ACCOUNT_KEY;

  /** The {@code rollout} must be that of pods with the key in {@code access}. */
  public Optional<Verdict> advance(TenantMode mode, Rollout rollout, TenantAccess access) {
    Tenant tenant = access.tenant();
    ServiceAccountRotation rotation = access.issued().serviceAccountRotation();
    Optional<RotationCommand> command = RotationCommand.on(tenant.resource(), ANNOTATION);
    boolean starts = command.equals(Optional.of(RotationCommand.START));
    if (rotation.phase().isEmpty() && !starts) {
      Optional<Verdict> retired = tokens.afterRotation(mode, rollout, access);
      return RotationCommand.misspelt(tenant.resource(), ANNOTATION).or(() -> retired);
    }
    Optional<String> objection = mode.objectionTo(Operation.ROTATE);
    if (objection.isPresent()) {
      // Kubelets renew no tokens while the API is down, as it is during a migration, so the wait
      // for their renewals starts again.
      if (rotation.phase().equals(Optional.of(Phase.Replacing)) && !rollout.isServing()) {
        store(access, rotation.interrupted());
      }
      return objection.map(cause -> Verdict.no("Waiting", cause));
    }
    if (rotation.phase().isEmpty()) {
      return Optional.of(store(access, rotation.start(keys.rsa())));
    }
    return obstacle(rotation, command, rollout, access)
        .or(() -> Optional.of(store(access, rotation.advance(clock.instant()))));
  }

  public void forget(ResourceID tenant) {
    tokens.forget(tenant);
  }

  private Optional<Verdict> obstacle(
      ServiceAccountRotation rotation,
      Optional<RotationCommand> command,
      Rollout rollout,
      TenantAccess access) {
    Phase phase = rotation.phase().orElseThrow();
    if (!rotation.hasNewKey()) {
      return Optional.of(keyPutBack(access.tenant()));
    }
    if (phase == Phase.Replacing) {
      if (!rollout.isServing() || rotation.signingSince().isEmpty()) {
        return Optional.of(store(access, rotation.interrupted()));
      }
      return !rotation.trustsRetiredKey()
              || command.equals(Optional.of(RotationCommand.FORCE_FINISH))
          ? Optional.empty()
          : tokens.obstacleToFinishing(access, command.equals(Optional.of(RotationCommand.FINISH)));
    }
    if (!rollout.isSettled()) {
      return Optional.of(waitingForApiServers(Optional.of(phase)));
    }
    return phase == Phase.Issuing && rollout.isAsleep()
        ? Optional.of(Verdict.no("Sleeping", "The rotation goes on once the tenant is awake."))
        : Optional.empty();
  }

  private Verdict store(TenantAccess access, SecretData next) {
    secrets.replace(
        access.tenant(),
        TenantSecret.SERVICE_ACCOUNT,
        access.issued().serviceAccountRotation().data(),
        next);
    return waitingForApiServers(new ServiceAccountRotation(next).phase());
  }

  private static Verdict waitingForApiServers(Optional<Phase> phase) {
    if (phase.isEmpty()) {
      return OldTokens.RETIRING;
    }
    return phase.get() == Phase.Trusting
        ? Verdict.no(
            "Trusting", "Waiting until every API server accepts the new key beside the old.")
        : Verdict.no("Issuing", "Waiting until every API server signs with the new key.");
  }

  private static Verdict keyPutBack(Tenant tenant) {
    return Verdict.no(
        "KeyPutBack",
        "Something has taken the new key out of Secret %s. Stop it from writing sa.key and sa.pub, then remove the entry \"rotation\" and start again."
            .formatted(TenantSecret.SERVICE_ACCOUNT.nameFor(tenant.name())));
  }
}
