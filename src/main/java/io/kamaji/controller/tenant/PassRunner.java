package io.kamaji.controller.tenant;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.controller.tenant.deletion.TenantRemoval;
import io.kamaji.controller.tenant.pass.CurrentTenant;
import io.kamaji.controller.tenant.pass.Deadline;
import io.kamaji.controller.tenant.pass.RejectedWrites;
import io.kamaji.controller.tenant.pass.Result;
import io.kamaji.controller.tenant.phase.CertificatePhase;
import io.kamaji.controller.tenant.storage.StoreReservations;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.NameTakenException;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.metrics.ControllerMetrics;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.operation.TenantMode;
import io.kamaji.model.status.Findings;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Runs one pass over a tenant and writes the tenant's status once, however the pass ends. */
@Singleton
record PassRunner(
    TenantPass pass,
    TenantRemoval removal,
    TenantStatusWriter status,
    CertificatePhase certificates,
    StoreReservations reservations,
    Caches caches,
    ResourceWriter writer,
    ControllerMetrics metrics,
    Settings settings,
    Clock clock) {
  private static final Logger LOG = Logger.getLogger(PassRunner.class);

  /**
   * How soon a pass that had to stop is repeated. Some waits, such as that for a Secret without our
   * labels, end with no event that the operator watches.
   */
  private static final Duration WHILE_BLOCKED = Duration.ofSeconds(5);

  /** Returns the time until the next pass, unless only an event is to start it. */
  Optional<Duration> run(TenantControlPlane tenant, TenantMode mode) {
    Instant start = clock.instant();
    Result<?> begun = Result.done(new CurrentTenant(tenant, writer, caches.tenants));
    if (tenant.isMarkedForDeletion() && mode.allows(Operation.DELETE)) {
      Result<?> removed = begun.then(removal::run);
      return removed.stop().flatMap(stop -> reportStop(removed, stop, start));
    }
    Deadline deadline = new Deadline(clock, start.plus(settings.passTimeout()));
    Result<Duration> result = begun.then(current -> pass.run(current, mode, deadline));
    if (result.stop().isPresent()) {
      return reportStop(result, result.stop().get(), start);
    }
    boolean rejected = result.findings().verdicts().anyMatch(RejectedWrites::includes);
    return Optional.of(
        report(
            result.tenant(), result.findings(), rejected ? WHILE_BLOCKED : result.value(), start));
  }

  /** Renews the certificates of a tenant whose spec cannot be read. */
  void renewLeaves(TenantControlPlane tenant) {
    certificates.renewLeaves(tenant);
  }

  /** Ends the work that goes on between passes, for a tenant that is paused, deleted or gone. */
  void forget(ResourceID tenant) {
    pass.forget(tenant);
    reservations.release(tenant);
  }

  private Optional<Duration> reportStop(Result<?> result, Result.Stop stop, Instant start) {
    if (stop instanceof Result.Failure failure && ApiErrors.isConflict(failure.error())) {
      throw failure.error();
    }
    // An interrupt means that the operator is stopping, which says nothing about the tenant.
    if (stop instanceof Result.Undecided || Thread.currentThread().isInterrupted()) {
      return Optional.empty();
    }
    Verdict verdict =
        stop instanceof Result.Failure failure
            ? explain(result.tenant().resource(), failure.error())
            : ((Result.Wait) stop).verdict();
    return Optional.of(report(result.tenant(), result.findingsWith(verdict), WHILE_BLOCKED, start));
  }

  /** Writes the status, and returns {@code next} unless the pods must be judged again sooner. */
  private Duration report(CurrentTenant tenant, Findings findings, Duration next, Instant start) {
    try {
      status.write(tenant.resource(), findings);
    } finally {
      // Certificates must not expire even if the API server rejects the status.
      if (findings.rollout().isEmpty()) {
        certificates.renewLeaves(tenant.resource());
      }
    }
    // Status now names the stores that have admitted the tenant.
    reservations.release(tenant.id());
    // Counted from the start, because a pod's deadline may have passed since it was judged.
    return findings
        .rollout()
        .flatMap(rollout -> rollout.untilNextVerdict(start))
        .filter(sooner -> sooner.compareTo(next) < 0)
        .orElse(next);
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
    Optional<Verdict> refusal = RejectedWrites.explain(error);
    if (refusal.isPresent()) {
      return refusal.get();
    }
    LOG.errorf(error, "TenantControlPlane %s: the pass failed", caches.tenants.getKey(tenant));
    return Verdict.no("InternalError", "The operator failed; its log has the details.");
  }
}
