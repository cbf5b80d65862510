package io.kamaji.model.operation;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.kamaji.api.tenant.SleepStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.tenant.SleepState;
import io.kamaji.model.tenant.TenantStorageState;
import java.util.List;
import java.util.Optional;

/**
 * What a tenant is doing. It is computed from stored objects alone, so that every process finds the
 * same, even after a restart. {@link Operation} says what may happen meanwhile.
 *
 * @param paused whether the operator is to leave the tenant alone, whatever its activity
 * @param replacingPods whether it serves from old pods while those of a new template are not ready
 * @param pods how many pods it is to run
 * @param wakeable whether a waker may start a pod, because only sleep has stopped them
 */
public record TenantMode(
    Activity activity, boolean paused, boolean replacingPods, int pods, boolean wakeable) {
  /** A tenant has the first of these that applies. */
  public enum Activity {
    DELETING,
    /** From when the source refuses writes. A migration that is only preparing holds nothing up. */
    MIGRATING,
    RESTORING,
    /** The spec still names the target of a move that failed. */
    MIGRATION_FAILED,
    ASLEEP,
    ROLLING_OUT,
    SERVING
  }

  /** Works without a valid spec, because deletion must. */
  public static TenantMode of(
      TenantControlPlane tenant, Optional<Deployment> deployment, boolean paused) {
    return of(tenant, deployment, paused, /* waking= */ false);
  }

  /** With {@code waking}, the mode in the pass that has decided to wake the tenant. */
  public static TenantMode of(
      TenantControlPlane tenant, Optional<Deployment> deployment, boolean paused, boolean waking) {
    Optional<Migration> migration = Migration.of(tenant);
    boolean restoring = new TenantStorageState(tenant).restore().isPresent();
    boolean replacingPods =
        deployment.filter(found -> new Rollout(found, List.of()).isReplacingPods()).isPresent();
    int replicas =
        tenant.getSpec() == null ? 0 : tenant.getSpec().controlPlane().deployment().replicas();

    SleepState sleep = new SleepState(tenant);
    boolean sleeps = replicas > 0 && sleep.isIn(SleepStatus.Phase.Asleep);
    if (sleeps || sleep.isIn(SleepStatus.Phase.Waking)) {
      boolean woken =
          deployment.filter(found -> new Rollout(found, List.of()).isWoken()).isPresent();
      // The first pod starts alone, since further ones would only compete with it.
      replicas = sleeps && !woken && !waking ? 0 : Math.min(replicas, 1);
    }
    Activity activity;
    if (tenant.isMarkedForDeletion()) {
      activity = Activity.DELETING;
    } else if (migration.filter(Migration::hasBegun).isPresent()) {
      activity = Activity.MIGRATING;
    } else if (restoring) {
      activity = Activity.RESTORING;
    } else if (migration.filter(Migration::awaitsRetry).isPresent()) {
      activity = Activity.MIGRATION_FAILED;
    } else if (replicas == 0) {
      activity = Activity.ASLEEP;
    } else {
      activity = replacingPods ? Activity.ROLLING_OUT : Activity.SERVING;
    }
    // A user's request waits for a rollout, since afterwards only the newest template could start.
    WatchExpiry expiry = new WatchExpiry(tenant);
    boolean expiring = expiry.isAskedByOperator() || (expiry.isPending() && !replacingPods);
    boolean stopped =
        activity == Activity.DELETING
            || restoring
            || expiring
            || migration.filter(Migration::stopsPods).isPresent();
    return new TenantMode(
        activity, paused, replacingPods, stopped ? 0 : replicas, sleeps && !stopped);
  }

  public TenantMode withPodsStopped() {
    return new TenantMode(activity, paused, replacingPods, 0, false);
  }

  public boolean allows(Operation operation) {
    return operation.runsDuring(activity) && (!paused || operation.runsWhilePaused());
  }

  /** Why the operation can neither start nor go on now, as a sentence for its status. */
  public Optional<String> objectionTo(Operation operation) {
    if (allows(operation)) {
      return Optional.empty();
    }
    if (operation.runsDuring(activity)) {
      return Optional.of("Waiting for the tenant, which is paused.");
    }
    return Optional.of(
        switch (activity) {
          case DELETING -> "Waiting for the deletion of the tenant to end.";
          case MIGRATING -> "Waiting for the tenant's migration to end.";
          case RESTORING -> "Waiting for the restore of the tenant to end.";
          case MIGRATION_FAILED ->
              "Waiting for the tenant's failed migration to be settled: set its spec.dataStore"
                  + " back, or try the move again.";
          case ASLEEP -> "Waiting for the tenant to wake.";
          case ROLLING_OUT ->
              "Waiting for the tenant's new pods to become ready, since its old ones could not be"
                  + " started again. If they never do, take the edit back.";
          case SERVING -> "Waiting for the tenant to stop serving.";
        });
  }
}
