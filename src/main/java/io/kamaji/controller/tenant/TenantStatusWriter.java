package io.kamaji.controller.tenant;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.api.tenant.SleepStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.metrics.SleepMetrics;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Migration;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.sleep.SleepWords;
import io.kamaji.model.status.Finding;
import io.kamaji.model.status.Findings;
import io.kamaji.model.status.Readiness;
import io.kamaji.model.status.StatusReport;
import io.kamaji.model.storage.Quota;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Optional;

/** Writes a pass's findings to the tenant's status, and records an Event for what has changed. */
@Singleton
record TenantStatusWriter(
    Caches caches,
    ResourceWriter writer,
    TenantWakeups wakeups,
    SleepMetrics metrics,
    Clock clock) {
  void write(TenantControlPlane tenant, Findings findings) {
    Optional<Rollout> rollout =
        findings
            .rollout()
            .or(
                () ->
                    caches
                        .deploymentOf(tenant)
                        .map(live -> new Rollout(live, caches.podsOf(tenant))));
    // Added here, so that it holds however early the pass has ended.
    Findings ceiling =
        Quota.of(tenant, caches::dataStore)
            .ceiling()
            .map(bytes -> Findings.of(new Finding.Ceiling(bytes)))
            .orElse(Findings.of());
    TenantStatus status =
        new StatusReport(tenant, findings.plus(ceiling), rollout, clock.instant()).status();
    writer.status(tenant, status, new TenantControlPlane(), caches.tenants);

    findings
        .last(Finding.MigrationProgress.class)
        .filter(Finding.MigrationProgress::isNewPhase)
        .ifPresent(entered -> announcePhase(new Migration(tenant, entered.status())));
    announceQuota(tenant, status);
    announceReadiness(tenant, status);
    announceSleep(tenant, status);
  }

  /**
   * Sleep goes by the status, such as a rotation's condition, so any change to that needs a pass.
   */
  private void announceSleep(TenantControlPlane tenant, TenantStatus status) {
    SleepStatus now = status.sleep();
    if (now != null && !status.equals(tenant.getStatus())) {
      wakeups.wake(ResourceID.fromResource(tenant));
      SleepStatus before = tenant.statusOrEmpty().sleep();
      SleepWords.news(before, now).ifPresent(news -> announce(tenant, !news.holds(), news));
      SleepWords.newWake(before, now).ifPresent(metrics::woke);
    }
  }

  /** A change of status starts no pass by itself, and the new phase needs one. */
  private void announcePhase(Migration migration) {
    wakeups.wake(ResourceID.fromResource(migration.tenant()));
    if (migration.phase() == MigrationStatus.Phase.Completed) {
      announce(migration.tenant(), false, migration.verdict());
    }
  }

  private void announceQuota(TenantControlPlane tenant, TenantStatus status) {
    boolean wasExceeded =
        verdict(tenant.statusOrEmpty(), Quota.CONDITION).filter(Quota::saysExceeded).isPresent();
    Optional<Verdict> now = verdict(status, Quota.CONDITION);
    if (now.isPresent() && Quota.saysExceeded(now.get()) != wasExceeded) {
      announce(tenant, !wasExceeded, now.get());
    }
  }

  private void announceReadiness(TenantControlPlane tenant, TenantStatus status) {
    Optional<Verdict> before = verdict(tenant.statusOrEmpty(), Stage.READY);
    Verdict now = verdict(status, Stage.READY).orElseThrow();
    if (before.isEmpty() || !before.get().reason().equals(now.reason())) {
      announce(tenant, !Readiness.isRoutine(now), now);
    }
  }

  private void announce(TenantControlPlane tenant, boolean warning, Verdict verdict) {
    writer.event(tenant, warning, verdict.reason(), verdict.message());
  }

  private static Optional<Verdict> verdict(TenantStatus status, String condition) {
    return Conditions.find(status.conditions(), condition).map(Verdict::of);
  }
}
