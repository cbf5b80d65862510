package io.kamaji.controller.tenant.operation;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Annotations;
import io.kamaji.config.Settings;
import io.kamaji.controller.tenant.pass.TenantSecrets;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.controller.tenant.step.CertificateStep;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.guest.GuestAccess;
import io.kamaji.guest.GuestOperations;
import io.kamaji.guest.SharedAuthorities;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.Feature;
import io.kamaji.model.tenant.TenantSecret;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Removes CAs that a tenant no longer has from the ConfigMap in which its API servers publish the
 * CAs that they trust. Such a CA was rotated out, replaced by hand, or came with restored data.
 */
@Singleton
final class CaRetirement {
  private static final String REASON = "Retiring";

  /** Includes the Deployment's generation, which changes with a restore of an older ConfigMap. */
  private record Question(SharedAuthorities authorities, long generation) {}

  private final GuestCheck checks;
  private final TenantSecrets secrets;
  private final GuestOperations visits;

  CaRetirement(
      TenantSecrets secrets, GuestOperations visits, TenantWakeups wakeups, Settings settings) {
    this.checks = new GuestCheck("ca-retirement", settings.resyncPeriod(), wakeups);
    this.secrets = secrets;
    this.visits = visits;
  }

  /**
   * Returns no verdict for a tenant that has never rotated a CA and has nothing to retire.
   *
   * @param configured whether the tenant's API server is known to answer
   */
  Optional<Verdict> follow(
      TenantMode mode, Rollout rollout, TenantAccess access, boolean configured) {
    // An API server that started with an earlier CA would add it to the ConfigMap again.
    if (rollout.hasPodsOfEarlierAuthority()) {
      return Optional.of(
          Verdict.no(REASON, "Waiting until every pod that started with an earlier CA has ended."));
    }
    Optional<Verdict> done =
        hasRotated(access) ? Optional.of(rotated(access.issued())) : Optional.empty();
    // The verdict names both CAs, so an equal one in status was observed for these very CAs.
    Optional<Verdict> last = Feature.CARotated.of(access.tenant().resource()).map(Verdict::of);
    Optional<Verdict> meanwhile =
        done.isEmpty() || done.equals(last) ? done : Optional.of(unchecked(rollout));
    // Each call to a tenant that hangs takes a thread, so one that may hang is asked only if it has
    // rotated a CA.
    boolean worthAsking = configured || done.isPresent();
    if (!worthAsking
        || !rollout.isSettled()
        || !rollout.isServing()
        || !mode.allows(Operation.ROTATE)) {
      return meanwhile;
    }
    SharedAuthorities authorities =
        new SharedAuthorities(
            access.issued().ca().bundle(), access.issued().frontProxyCa().bundle());
    return checks
        .ask(
            access,
            new Question(authorities, rollout.deployment().getMetadata().getGeneration()),
            admin -> prune(admin, authorities),
            meanwhile,
            e ->
                e.answered()
                    ? GuestCheck.failed(
                        "TenantRefused", "An earlier CA may still be trusted, as", e)
                    : meanwhile)
        .or(() -> done);
  }

  void forget(ResourceID tenant) {
    checks.forget(tenant);
  }

  /** Only a read that finds nothing to remove counts, so a removal is followed by another read. */
  private Optional<Verdict> prune(GuestAccess admin, SharedAuthorities authorities) {
    if (visits.removeOtherAuthorities(admin, authorities)) {
      throw new Blocked(
          REASON,
          "Removing an earlier CA from kube-system/"
              + SharedAuthorities.CONFIG_MAP
              + ". If this lasts, an API server that still trusts it is putting it back.");
    }
    return Optional.empty();
  }

  private boolean hasRotated(TenantAccess access) {
    return access.issued().caRotation().rotatedTo().isPresent()
        || Stream.of(TenantSecret.CA, TenantSecret.FRONT_PROXY_CA)
            .anyMatch(
                secret ->
                    secrets.annotation(access.tenant(), secret, Annotations.ROTATE).isPresent());
  }

  private static Verdict rotated(CertificateStep.Issued issued) {
    return Verdict.yes(
        "Rotated",
        "The control plane trusts no CA from before %s, and no front proxy CA from before %s. A kubelet trusts an earlier CA until it is given the present ca.crt."
            .formatted(issued.ca().fingerprint(), issued.frontProxyCa().fingerprint()));
  }

  private static Verdict unchecked(Rollout rollout) {
    return rollout.isAsleep()
        ? Verdict.no("Sleeping", "Earlier CAs are retired once the tenant is awake.")
        : Verdict.no(
            REASON,
            "Waiting until the rollout has ended and the API server answers, to remove earlier CAs"
                + " from kube-system/"
                + SharedAuthorities.CONFIG_MAP
                + ".");
  }
}
