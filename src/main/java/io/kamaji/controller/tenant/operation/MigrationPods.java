package io.kamaji.controller.tenant.operation;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.guest.GuestOutcome;
import io.kamaji.guest.GuestSessions;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.guest.GuestObjects;
import io.kamaji.model.operation.Migration;
import io.kamaji.model.operation.WatchExpiry;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.Tenant;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Stops a migrating tenant's old pods, and tests the new ones. */
@Singleton
record MigrationPods(
    KubernetesClient client, Caches caches, GuestSessions guests, TenantWakeups wakeups) {
  /**
   * An API server would use its whole grace period to wait for open watches, but one that cannot
   * write has nothing to finish.
   */
  private static final long GRACE_SECONDS = 2;

  /**
   * Pods that a migration has stopped stay so until the tenant is provisioned, because until then
   * their Secrets may be those of the other store.
   */
  boolean mustStayStopped(Tenant tenant, Optional<Migration> migration, boolean provisioned) {
    return !provisioned
        && migration.filter(found -> found.phase() != MigrationStatus.Phase.Completed).isPresent()
        && rollout(tenant).filter(found -> found.isAsleep() && !found.isWakeable()).isPresent();
  }

  boolean areServing(Tenant tenant) {
    return rollout(tenant).filter(Rollout::isServing).isPresent();
  }

  /** Whether no pod is left. Also shortens the grace period of those that are terminating. */
  boolean haveStopped(Tenant tenant) {
    boolean anyLeft = false;
    for (Pod pod : caches.podsOf(tenant.resource())) {
      String phase = pod.getStatus().getPhase();
      if (!"Failed".equals(phase) && !"Succeeded".equals(phase)) {
        anyLeft = true;
        Long grace = pod.getMetadata().getDeletionGracePeriodSeconds();
        if (grace != null && grace > GRACE_SECONDS) {
          client.resource(pod).withGracePeriod(GRACE_SECONDS).delete();
        }
      }
    }
    return !anyLeft
        && rollout(tenant)
            .map(found -> found.isAsleep() && !found.isWakeable() && found.isComplete())
            .orElse(true);
  }

  /** Tests the new pods by reading and writing an object inside the tenant. */
  Verdict tryOut(Migration migration, Rollout rollout, TenantAccess access, Instant now) {
    ResourceID id = ResourceID.fromResource(migration.tenant());
    if (new WatchExpiry(migration.tenant()).isAskedByOperator()) {
      return Verdict.no(WatchExpiry.REASON, "First its watchers are told to list again.");
    }
    if (access.tenant().deployment().replicas() == 0) {
      return Verdict.yes("Sleeping", "");
    }
    if (!rollout.isServing()) {
      forget(id);
      return rollout.isAsleep() ? Verdict.no("Starting", "") : rollout.verdict(now);
    }
    Optional<GuestOutcome> outcome =
        guests.keep(
            key(id),
            access.asSuperAdmin(),
            GuestObjects.migrationRecord(migration.status()),
            () -> wakeups.wake(id));
    if (outcome.isEmpty()) {
      return Verdict.no("Trying", "Trying a read and a write.");
    }
    return outcome
        .get()
        .failure()
        .map(failure -> Verdict.no("TrialFailed", "A trial write failed: " + failure.getMessage()))
        .orElse(Verdict.yes("Tried", ""));
  }

  void forget(ResourceID tenant) {
    guests.forget(key(tenant));
  }

  private Optional<Rollout> rollout(Tenant tenant) {
    return caches
        .deployments
        .find(tenant.namespace(), tenant.name())
        .map(deployment -> new Rollout(deployment, List.of()));
  }

  private static String key(ResourceID tenant) {
    return tenant.getNamespace().orElseThrow() + "/" + tenant.getName() + "/migration";
  }
}
