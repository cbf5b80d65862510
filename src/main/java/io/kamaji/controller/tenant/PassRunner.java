package io.kamaji.controller.tenant;

import io.fabric8.kubernetes.api.model.Condition;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.config.Settings;
import io.kamaji.controller.tenant.deletion.DeletionEvidence;
import io.kamaji.controller.tenant.deletion.TenantRemoval;
import io.kamaji.controller.tenant.pass.Progress;
import io.kamaji.controller.tenant.pass.Refusals;
import io.kamaji.controller.tenant.pass.Undecided;
import io.kamaji.controller.tenant.storage.DataHold;
import io.kamaji.controller.tenant.storage.StoreReservations;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.NameTakenException;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.metrics.ControllerMetrics;
import io.kamaji.model.backup.RestorePlan;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Migration;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.status.StatusReport;
import io.kamaji.model.storage.Quota;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Runs a pass over a tenant and, however it ends, says so in its status, once. */
@Singleton
final class PassRunner {
  private static final Logger LOG = Logger.getLogger(PassRunner.class);

  /** Some waits, such as for a Secret that has no label yet, end with no event that we watch. */
  private static final Duration WHILE_BLOCKED = Duration.ofSeconds(5);

  /** The reasons that are part of a tenant's ordinary life, and so no warning. */
  private static final Set<String> ROUTINE =
      Set.of(
          "Ready",
          "Provisioning",
          "WaitingForLoadBalancer",
          "Starting",
          "RollingOut",
          "Configuring",
          "Sleeping",
          Migration.REASON,
          RestorePlan.REASON,
          "Deleting");

  private final TenantPass pass;
  private final TenantRemoval removal;
  private final DeletionEvidence evidence;
  private final DataHold hold;
  private final StoreReservations seats;
  private final Caches caches;
  private final ResourceWriter writer;
  private final ControllerMetrics metrics;
  private final Settings settings;
  private final Clock clock;

  PassRunner(
      TenantPass pass,
      TenantRemoval removal,
      DeletionEvidence evidence,
      DataHold hold,
      StoreReservations seats,
      Caches caches,
      ResourceWriter writer,
      ControllerMetrics metrics,
      Settings settings,
      Clock clock) {
    this.pass = pass;
    this.removal = removal;
    this.evidence = evidence;
    this.hold = hold;
    this.seats = seats;
    this.caches = caches;
    this.writer = writer;
    this.metrics = metrics;
    this.settings = settings;
    this.clock = clock;
  }

  /** Renews the certificates of a tenant whose spec cannot be applied. */
  void renewLeaves(TenantControlPlane tenant) {
    pass.renewLeaves(tenant);
  }

  /** Ends the work that goes on between passes, for a tenant that is paused, deleted or gone. */
  void forget(ResourceID tenant) {
    pass.forget(tenant);
    seats.release(tenant);
  }

  /** Returns the time until the next pass, unless only an event is to start it. */
  Optional<Duration> run(TenantControlPlane tenant, TenantMode mode) {
    Progress progress = new Progress(tenant, clock, settings.passTimeout());
    Instant start = clock.instant();
    Duration next = WHILE_BLOCKED;
    try {
      if (tenant.isMarkedForDeletion() && mode.allows(Operation.DELETE)) {
        removal.run(tenant);
        return Optional.empty();
      }
      progress.wrote(evidence.whileActive(tenant));
      hold.spendOrderFromCreation(progress);
      Duration untilRenewal = pass.run(progress, mode);
      if (progress.findings().verdicts().noneMatch(Refusals::includes)) {
        next = untilRenewal;
      }
    } catch (Undecided e) {
      return Optional.empty();
    } catch (RuntimeException e) {
      if (ApiErrors.isConflict(e)) {
        throw e;
      }
      if (Thread.currentThread().isInterrupted()) {
        // The operator is stopping, which is no news about the tenant.
        return Optional.empty();
      }
      progress.leave(explain(tenant, e));
    }
    try {
      report(progress);
    } finally {
      // Even for a tenant whose status is refused.
      if (progress.findings().rollout().isEmpty()) {
        pass.renewLeaves(progress.resource());
      }
    }
    // Status now says which of its seats the tenant has kept.
    seats.release(ResourceID.fromResource(tenant));
    // From the start of the pass, since a deadline may have gone by after the pods were judged.
    return Stream.concat(
            Stream.of(next),
            progress.findings().rollout().flatMap(found -> found.untilNextVerdict(start)).stream())
        .min(Comparator.naturalOrder());
  }

  private Verdict explain(TenantControlPlane tenant, RuntimeException error) {
    if (error instanceof Blocked blocked) {
      return blocked.verdict();
    }
    if (error instanceof InvalidField) {
      return Verdict.no("InvalidSpec", String.valueOf(error.getMessage()));
    }
    if (!(error instanceof NameTakenException)) {
      metrics.error(TenantReconciler.NAME);
    }
    Optional<Verdict> refusal = Refusals.explain(error);
    if (refusal.isPresent()) {
      return refusal.get();
    }
    LOG.errorf(error, "TenantControlPlane %s: the pass failed", caches.tenants.getKey(tenant));
    return Verdict.no(
        "InternalError",
        "The operator failed with "
            + error.getClass().getSimpleName()
            + "; its log has the details.");
  }

  private void announceQuota(TenantControlPlane before, TenantStatus status) {
    Function<TenantStatus, Optional<Verdict>> verdict =
        of -> Conditions.find(of.conditions(), Quota.CONDITION).map(Verdict::of);
    boolean was = verdict.apply(before.statusOrEmpty()).filter(Quota::saysExceeded).isPresent();
    verdict
        .apply(status)
        .filter(now -> Quota.saysExceeded(now) != was)
        .ifPresent(now -> writer.event(before, !was, now.reason(), now.message()));
  }

  private void report(Progress progress) {
    TenantControlPlane tenant = progress.resource();
    Optional<Rollout> rollout =
        progress
            .findings()
            .rollout()
            .or(
                () ->
                    caches
                        .deploymentOf(tenant)
                        .map(deployment -> new Rollout(deployment, caches.podsOf(tenant))));
    TenantStatus status =
        new StatusReport(tenant, progress.findings(), rollout, clock.instant()).status();
    writer.status(tenant, status, new TenantControlPlane(), caches.tenants);

    progress.reported();
    announceQuota(tenant, status);

    Condition ready = Conditions.find(status.conditions(), Stage.READY).orElseThrow();
    if (Conditions.find(tenant.statusOrEmpty().conditions(), Stage.READY)
        .filter(old -> old.getReason().equals(ready.getReason()))
        .isEmpty()) {
      writer.event(
          tenant, !ROUTINE.contains(ready.getReason()), ready.getReason(), ready.getMessage());
    }
  }
}
