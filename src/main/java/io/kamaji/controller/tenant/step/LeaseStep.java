package io.kamaji.controller.tenant.step;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import io.fabric8.kubernetes.api.model.Pod;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.config.Settings;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.guest.GuestAccess;
import io.kamaji.guest.GuestException;
import io.kamaji.guest.LeaderLeases;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.rollout.Rollout;
import io.kamaji.model.workload.LeaderElection;
import io.kamaji.runtime.Background;
import io.kamaji.value.HeldLease;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jboss.logging.Logger;

/**
 * Deletes a leader election's Lease once its holder has ended, so that the next leader need not
 * wait for the minute that the Lease lasts. It is only a shortcut, and so reports nothing.
 */
@Singleton
public final class LeaseStep {
  private static final Logger LOG = Logger.getLogger(LeaseStep.class);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(15);

  private final Executor threads = Threads.unbounded("leader-leases");
  private final Background<ResourceID, Boolean> checks;
  private final LeaderLeases leases;
  private final Caches caches;
  private final Clock clock;

  LeaseStep(
      LeaderLeases leases, Caches caches, TenantWakeups wakeups, Settings settings, Clock clock) {
    this.checks = new Background<>(settings.resyncPeriod(), wakeups::wake);
    this.leases = leases;
    this.caches = caches;
    this.clock = clock;
  }

  /** Looks at the Leases whenever a pod or one of its containers has come or gone. */
  public void ensure(TenantAccess access, Rollout rollout) {
    ResourceID id = ResourceID.fromResource(access.tenant().resource());
    List<LeaderElection> elections = LeaderElection.lengthenedIn(access.tenant());
    if (elections.isEmpty() || rollout.alive().isEmpty()) {
      forget(id);
      return;
    }
    GuestAccess admin = access.asSuperAdmin();
    checks.poll(
        id,
        elections.stream().map(election -> election.candidates(rollout.alive())).toList(),
        threads,
        () -> {
          elections.forEach(election -> release(election, admin));
          return true;
        });
  }

  public void forget(ResourceID tenant) {
    checks.forget(tenant);
  }

  private void release(LeaderElection election, GuestAccess admin) {
    try {
      HeldLease lease = leases.find(admin, election.leaseName()).orElse(null);
      if (lease == null) {
        return;
      }
      List<Pod> pods = caches.podsOf(election.tenant().resource());
      Optional<Duration> wait =
          election
              .abandonedFrom(lease, pods)
              .map(from -> Duration.between(clock.instant(), from))
              .filter(time -> time.compareTo(LONGEST_WAIT) < 0);
      if (wait.isPresent()) {
        Uninterruptibles.sleepUninterruptibly(Comparators.max(wait.get(), Duration.ZERO));
        leases.delete(admin, lease);
      }
    } catch (GuestException e) {
      // A refusal will not change, and a conflict means that somebody has renewed the Lease.
      if (!e.answered()) {
        throw e;
      }
      LOG.debugf(
          "Lease %s of %s stays: %s",
          election.leaseName(), election.tenant().name(), e.getMessage());
    }
  }
}
