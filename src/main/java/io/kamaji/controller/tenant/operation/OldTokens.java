package io.kamaji.controller.tenant.operation;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.guest.GuestAccess;
import io.kamaji.guest.GuestTokens;
import io.kamaji.guest.NameTally;
import io.kamaji.model.certificates.RotationCommand;
import io.kamaji.model.certificates.ServiceAccountRotation;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.Feature;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Finds and replaces the tokens that a tenant's earlier service-account keys have signed. */
@Singleton
final class OldTokens {
  static final Verdict RETIRING =
      Verdict.no(
          "Retiring",
          "Waiting until no API server has the old key, and one answers, to look for token Secrets"
              + " of that key.");

  private static final String ANNOTATION = Annotations.ROTATE_SERVICE_ACCOUNT_KEY;

  private record Holders(Set<String> keys, Instant since, boolean finish) {}

  /** Includes the Deployment's generation, which changes with a restore of older token Secrets. */
  private record Leftovers(Set<String> keys, long generation) {}

  private final GuestCheck holders;
  private final GuestCheck leftovers;
  private final GuestTokens visits;
  private final Clock clock;

  OldTokens(GuestTokens visits, TenantWakeups wakeups, Clock clock) {
    this.holders = new GuestCheck("old-tokens", Duration.ofSeconds(20), wakeups);
    this.leftovers = new GuestCheck("old-tokens", Duration.ofDays(1), wakeups);
    this.visits = visits;
    this.clock = clock;
  }

  /**
   * Why the old key cannot go yet. Token Secrets are issued again only once the user says {@code
   * finish}, because an API server refuses a token as soon as its Secret holds another.
   */
  Optional<Verdict> obstacleToFinishing(TenantAccess access, boolean finish) {
    ServiceAccountRotation rotation = access.issued().serviceAccountRotation();
    Holders question =
        new Holders(rotation.retiredKeys(), rotation.signingSince().orElseThrow(), finish);

    Verdict meanwhile =
        lastVerdict(access)
            .filter(last -> !last.holds())
            .orElse(Verdict.no("Issuing", "Looking for tokens of the old key."));
    Optional<Verdict> obstacle =
        ask(holders, access, question, meanwhile, admin -> obstacle(admin, question));
    return RotationCommand.misspelt(access.tenant().resource(), ANNOTATION).or(() -> obstacle);
  }

  /** Reissues any token Secrets that are left. Empty for a tenant whose key was never rotated. */
  Optional<Verdict> afterRotation(TenantMode mode, Rollout rollout, TenantAccess access) {
    holders.forget(ResourceID.fromResource(access.tenant().resource()));
    ServiceAccountRotation rotation = access.issued().serviceAccountRotation();
    Optional<String> key = rotation.rotatedTo().filter(to -> to.equals(rotation.signingKey()));
    if (key.isEmpty() || rotation.trustsRetiredKey()) {
      return Optional.empty();
    }
    Verdict done =
        Verdict.yes(
            "Rotated",
            "Key " + key.get() + " signs tokens, and no key that signed before is accepted.");
    // The verdict names the key, so an equal one in status was observed for this very key.
    Verdict meanwhile =
        lastVerdict(access)
            .filter(done::equals)
            .orElse(
                rollout.isAsleep()
                    ? Verdict.no("Sleeping", "Token Secrets are checked once the tenant is awake.")
                    : RETIRING);
    if (!rollout.isSettled() || !rollout.isServing() || !mode.allows(Operation.ROTATE)) {
      return Optional.of(meanwhile);
    }
    Leftovers question =
        new Leftovers(rotation.retiredKeys(), rollout.deployment().getMetadata().getGeneration());

    return ask(leftovers, access, question, meanwhile, admin -> reissue(admin, question.keys()))
        .or(() -> Optional.of(done));
  }

  void forget(ResourceID tenant) {
    holders.forget(tenant);
    leftovers.forget(tenant);
  }

  private static Optional<Verdict> ask(
      GuestCheck checks,
      TenantAccess access,
      Object question,
      Verdict meanwhile,
      Function<GuestAccess, Optional<Verdict>> check) {
    return checks.ask(
        access,
        question,
        check,
        Optional.of(meanwhile),
        e ->
            !e.answered() && meanwhile.holds()
                ? Optional.of(meanwhile)
                : GuestCheck.failed(
                    e.answered() ? "TenantRefused" : "TenantUnreachable",
                    "Tokens of the old key may be left, as",
                    e));
  }

  private Optional<Verdict> obstacle(GuestAccess admin, Holders question) {
    GuestTokens.Pods pods =
        visits.podsWithTokensFromBefore(admin, question.since(), clock.instant());
    if (pods.names().isEmpty()) {
      return question.finish()
          ? reissue(admin, question.keys())
          : Optional.of(waitingForUser(admin, question.keys()));
    }
    return Optional.of(
        Verdict.no(
            "WaitingForPods",
            "Pods that may hold a token of the old key %s. Their kubelets renew the last by %s; a pod that you replace has a new token at once."
                .formatted(pods.names(), Conditions.timestamp(pods.renewedBy()))));
  }

  private Verdict waitingForUser(GuestAccess admin, Set<String> keys) {
    NameTally secrets = visits.secretsSignedBy(admin, keys);
    return Verdict.no(
        "WaitingForConfirmation",
        "Every pod has a token of the new key. Replace the tokens that you have handed out; then drop the old key with annotation %s=finish.%s"
            .formatted(
                ANNOTATION,
                secrets.isEmpty()
                    ? ""
                    : " That issues these token Secrets again, and ends every copy of them "
                        + secrets
                        + "."));
  }

  /** Throws while Secrets are still empty, because a failed check is repeated within seconds. */
  private Optional<Verdict> reissue(GuestAccess admin, Set<String> keys) {
    NameTally empty = visits.reissueSecrets(admin, keys);
    if (!empty.isEmpty()) {
      throw new Blocked(
          "Reissuing", "Waiting for the controller manager to fill token Secrets " + empty + ".");
    }
    return Optional.empty();
  }

  private static Optional<Verdict> lastVerdict(TenantAccess access) {
    return Feature.ServiceAccountKeyRotated.of(access.tenant().resource()).map(Verdict::of);
  }
}
