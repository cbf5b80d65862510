package io.kamaji.controller.tenant.operation;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.controller.shared.keys.KeySource;
import io.kamaji.controller.tenant.pass.TenantSecrets;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.guest.GuestAccess;
import io.kamaji.guest.GuestOperations;
import io.kamaji.guest.NameTally;
import io.kamaji.model.certificates.CaRotation;
import io.kamaji.model.certificates.RootKeys;
import io.kamaji.model.certificates.RotationCommand;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.pki.Keys;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Advances the rotation of a tenant's CA by one phase, once the pods, the workers and the user are
 * ready for it.
 */
@Singleton
public final class CaRotationStep {

  private record Question(CaRotation.Phase phase, X509Certificate authority) {}

  private final GuestCheck checks;
  private final TenantSecrets secrets;
  private final KeySource keys;
  private final GuestOperations visits;
  private final CaRetirement retirement;

  CaRotationStep(
      TenantSecrets secrets,
      KeySource keys,
      GuestOperations visits,
      CaRetirement retirement,
      TenantWakeups wakeups) {
    this.checks = new GuestCheck("ca-rotation", Duration.ofSeconds(5), wakeups);
    this.secrets = secrets;
    this.keys = keys;
    this.visits = visits;
    this.retirement = retirement;
  }

  /** The {@code rollout} must be that of pods with the CA in {@code access}. */
  public Optional<Verdict> advance(
      TenantMode mode, Rollout rollout, TenantAccess access, boolean configured) {
    Tenant tenant = access.tenant();
    CaRotation rotation = access.issued().caRotation();
    Optional<RotationCommand> command =
        RotationCommand.on(tenant.resource(), Annotations.ROTATE_CA);
    Optional<String> objection = mode.objectionTo(Operation.ROTATE);
    if (objection.isPresent()
        && (rotation.phase().isPresent() || command.equals(Optional.of(RotationCommand.START)))) {
      return objection.map(cause -> Verdict.no("Waiting", cause));
    }
    if (rotation.phase().isEmpty()) {
      checks.forget(ResourceID.fromResource(tenant.resource()));
      if (command.equals(Optional.of(RotationCommand.START))) {
        return Optional.of(start(tenant, rotation));
      }
      Optional<Verdict> retired = retirement.follow(mode, rollout, access, configured);
      return misspelt(tenant).or(() -> retired);
    }
    CaRotation.Phase phase = rotation.phase().orElseThrow();
    if (!rollout.isSettled()) {
      return Optional.of(waitingForPods(phase));
    }
    Optional<Verdict> obstacle =
        switch (phase) {
          case Trusting -> ask(rollout, access, this::unpublished);
          case Issuing -> obstacleToFinishing(command, rollout, access);
          case Serving -> Optional.empty();
        };
    if (obstacle.isPresent()) {
      return obstacle;
    }
    SecretData next = rotation.advance();
    secrets.replace(tenant, TenantSecret.CA, rotation.data(), RootKeys.withCopies(next));
    return Optional.of(waitingForPods(new CaRotation(next).phase().orElse(phase)));
  }

  public void forget(ResourceID tenant) {
    checks.forget(tenant);
    retirement.forget(tenant);
  }

  private Verdict start(Tenant tenant, CaRotation rotation) {
    if (rotation.isRenewedElsewhere()) {
      return Verdict.no(
          "RenewedElsewhere",
          "The CA came as tls.crt and tls.key, so whoever made that Secret would undo a rotation."
              + " Remove annotation "
              + Annotations.ROTATE_CA
              + ", or remove the Secret's entry \"source\" to make the CA the operator's.");
    }
    secrets.replace(
        tenant,
        TenantSecret.CA,
        rotation.data(),
        RootKeys.withCopies(
            rotation.start(keys.issuer(tenant.keyAlgorithm()).authority(RootKeys.COMMON_NAME))));
    return waitingForPods(CaRotation.Phase.Trusting);
  }

  /** Unless the user forces it, the old CA goes only after the workers and the user confirm. */
  private Optional<Verdict> obstacleToFinishing(
      Optional<RotationCommand> command, Rollout rollout, TenantAccess access) {
    if (command.equals(Optional.of(RotationCommand.FORCE_FINISH))) {
      return Optional.empty();
    }
    Optional<Verdict> workers = ask(rollout, access, this::unconfirmed);
    if (workers.isPresent() || command.equals(Optional.of(RotationCommand.FINISH))) {
      return workers;
    }
    return Optional.of(misspelt(access.tenant()).orElseGet(CaRotationStep::waitingForUser));
  }

  private Optional<Verdict> ask(
      Rollout rollout,
      TenantAccess access,
      BiFunction<GuestAccess, X509Certificate, Optional<Verdict>> check) {
    if (!rollout.isServing()) {
      return Optional.of(Verdict.no("Sleeping", "The rotation goes on once the tenant is awake."));
    }
    CaRotation rotation = access.issued().caRotation();
    Question question =
        new Question(rotation.phase().orElseThrow(), rotation.newAuthority().certificate());
    Optional<Verdict> last = Feature.CARotated.of(access.tenant().resource()).map(Verdict::of);
    return checks.ask(
        access,
        question,
        admin -> check.apply(admin, question.authority()),
        Optional.of(last.orElse(waitingForPods(question.phase()))),
        e -> GuestCheck.failed("TenantUnreachable", "Both CAs stay trusted, as", e));
  }

  private Optional<Verdict> unpublished(GuestAccess admin, X509Certificate authority) {
    return visits.publishes(admin, authority)
        ? Optional.empty()
        : Optional.of(
            Verdict.no(
                "Trusting",
                "Waiting for the controller manager to put the new CA in kube-root-ca.crt."));
  }

  private Optional<Verdict> unconfirmed(GuestAccess admin, X509Certificate authority) {
    NameTally workers = new NameTally();
    visits.workersNotOn(admin, authority).forEach(workers::add);
    return workers.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Verdict.no(
                "WaitingForWorkers",
                "Workers not yet confirmed on the CA %s %s. Run the rotation script on each."
                    .formatted(Keys.fingerprint(authority.getPublicKey()), workers)));
  }

  private static Optional<Verdict> misspelt(Tenant tenant) {
    return RotationCommand.misspelt(tenant.resource(), Annotations.ROTATE_CA);
  }

  private static Verdict waitingForUser() {
    return Verdict.no(
        "WaitingForConfirmation",
        "Every worker is on the new CA. Hand out new kubeconfigs and restart the pods that call the"
            + " API; then drop the old CA with annotation "
            + Annotations.ROTATE_CA
            + "=finish.");
  }

  private static Verdict waitingForPods(CaRotation.Phase phase) {
    return Verdict.no(
        phase.name(),
        switch (phase) {
          case Trusting -> "Waiting until every pod trusts the new CA beside the old.";
          case Issuing -> "Waiting until every pod signs with the new CA.";
          case Serving ->
              "Waiting until every pod serves under the new CA; then the old one is dropped.";
        });
  }
}
