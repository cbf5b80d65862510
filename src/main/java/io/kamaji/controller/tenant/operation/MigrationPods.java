package io.kamaji.controller.tenant.operation;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.guest.GuestSessions;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.guest.MigrationRecord;
import io.kamaji.model.operation.Migration;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.Tenant;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A migration's dealings with the tenant's pods: ending the old ones, and trying out the new. */
@Singleton
final class MigrationPods {
  /** An API server waits out its watches; a fenced one has nothing to finish. */
  private static final long GRACE_SECONDS = 2;

  private final KubernetesClient client;
  private final Caches caches;
  private final GuestSessions guests;
  private final TenantWakeups wakeups;

  MigrationPods(
      KubernetesClient client, Caches caches, GuestSessions guests, TenantWakeups wakeups) {
    this.client = client;
    this.caches = caches;
    this.guests = guests;
    this.wakeups = wakeups;
  }

  /** Once stopped, they stay so until the Secrets are those of the store that the move ended in. */
  boolean mustStayStopped(Tenant tenant, Optional<Migration> migration, boolean provisioned) {
    return !provisioned
        && migration.filter(found -> found.phase() != MigrationStatus.Phase.Completed).isPresent()
        && rollout(tenant).filter(Rollout::isAsleep).isPresent();
  }

  boolean areServing(Tenant tenant) {
    return rollout(tenant).filter(Rollout::isServing).isPresent();
  }

  /** Hurries those that are stopping. */
  boolean haveStopped(Tenant tenant) {
    List<Pod> pods =
        caches.podsOf(tenant.resource()).stream()
            .filter(
                pod ->
                    !List.of("Failed", "Succeeded")
                        .contains(requireNonNullElse(pod.getStatus().getPhase(), "")))
            .toList();
    pods.stream()
        .filter(
            pod ->
                requireNonNullElse(pod.getMetadata().getDeletionGracePeriodSeconds(), 0L)
                    > GRACE_SECONDS)
        .forEach(pod -> client.resource(pod).withGracePeriod(GRACE_SECONDS).delete());
    return pods.isEmpty()
        && rollout(tenant).map(found -> found.isAsleep() && found.isComplete()).orElse(true);
  }

  /** Writes an object inside the tenant, which its session first reads. */
  Verdict tryOut(Migration migration, Rollout rollout, TenantAccess access, Instant now) {
    ResourceID id = ResourceID.fromResource(migration.tenant());
    if (access.tenant().deployment().replicas() == 0) {
      return Verdict.yes("Sleeping", "");
    }
    if (!rollout.isServing()) {
      forget(id);
      return rollout.isAsleep() ? Verdict.no("Starting", "") : rollout.verdict(now);
    }
    return guests
        .keep(
            key(id),
            access.asSuperAdmin(),
            MigrationRecord.plan(migration.status()),
            () -> wakeups.wake(id))
        .map(
            outcome ->
                outcome
                    .failure()
                    .map(
                        failure ->
                            Verdict.no(
                                "TrialFailed", "A trial write failed: " + failure.getMessage()))
                    .orElse(Verdict.yes("Tried", "")))
        .orElse(Verdict.no("Trying", "Trying a read and a write."));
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
