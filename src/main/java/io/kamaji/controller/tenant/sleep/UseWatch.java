package io.kamaji.controller.tenant.sleep;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.config.Settings;
import io.kamaji.controller.tenant.pass.TenantWakeups;
import io.kamaji.controller.tenant.step.TenantAccess;
import io.kamaji.guest.GuestAccess;
import io.kamaji.guest.GuestException;
import io.kamaji.guest.GuestOperations;
import io.kamaji.guest.OwnRequests;
import io.kamaji.kube.Threads;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.exposure.ControlPlaneService;
import io.kamaji.model.sleep.UseHistory;
import io.kamaji.model.sleep.UseSample;
import io.kamaji.runtime.Background;
import io.kamaji.value.HostPort;
import io.kamaji.value.MetricSeries;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Samples the use of each tenant that may fall asleep for lack of it. A restart begins afresh. */
@Singleton
public final class UseWatch {
  private static final class Watched {
    final HostPort serverName;
    volatile Optional<UseHistory> history = Optional.empty();

    Watched(HostPort serverName) {
      this.serverName = serverName;
    }
  }

  private final Executor threads = Threads.pool("tenant-use", 8);
  private final Map<ResourceID, Watched> watched = new ConcurrentHashMap<>();
  private final Background<ResourceID, Boolean> samples;
  private final GuestOperations visits;
  private final OwnRequests ownRequests;
  private final Clock clock;

  UseWatch(
      GuestOperations visits,
      OwnRequests ownRequests,
      TenantWakeups wakeups,
      Settings settings,
      Clock clock) {
    this.samples = new Background<>(settings.resyncPeriod(), wakeups::wake);
    this.visits = visits;
    this.ownRequests = ownRequests;
    this.clock = clock;
  }

  /**
   * What is known so far. If a sample is due, it is taken in the background and wakes the tenant.
   */
  Optional<UseHistory> poll(TenantAccess access, Duration idleLimit, boolean despiteNodes) {
    ResourceID id = ResourceID.fromResource(access.tenant().resource());
    List<HostPort> servers =
        ControlPlaneService.readyIps(access.pods()).stream()
            .map(ip -> new HostPort(ip, access.tenant().port()))
            .toList();
    if (servers.isEmpty()) {
      forget(id);
      return Optional.empty();
    }
    GuestAccess admin = access.asSuperAdmin();
    Watched tenant = watched.computeIfAbsent(id, unused -> new Watched(admin.serverName()));
    Optional<UseHistory> known = tenant.history;
    if (known.filter(found -> clock.instant().isBefore(found.nextSample(idleLimit))).isEmpty()) {
      samples.poll(
          id,
          known.map(UseHistory::takenAt),
          threads,
          () -> {
            tenant.history = Optional.of(extend(known, () -> sample(admin, servers, despiteNodes)));
            return true;
          });
    }
    return known;
  }

  void forget(ResourceID tenant) {
    samples.forget(tenant);
    Optional.ofNullable(watched.remove(tenant))
        .ifPresent(gone -> ownRequests.forget(gone.serverName));
  }

  private UseHistory extend(Optional<UseHistory> known, Supplier<UseSample> reading) {
    try {
      UseSample sample = reading.get();
      if (known.flatMap(UseHistory::last).filter(sample::isCloseTo).isPresent()) {
        sample = reading.get();
      }
      return UseHistory.of(known, sample, clock.instant());
    } catch (GuestException | Blocked e) {
      return UseHistory.failed(String.valueOf(e.getMessage()), clock.instant());
    }
  }

  private UseSample sample(GuestAccess admin, List<HostPort> servers, boolean despiteNodes) {
    boolean hasNodes = visits.hasNodes(admin);
    if (hasNodes && !despiteNodes) {
      return UseSample.OF_NODES;
    }
    List<List<MetricSeries>> series =
        servers.stream().map(server -> visits.metrics(admin, server, UseSample.METRICS)).toList();
    return UseSample.of(series, ownRequests.to(admin.serverName()), hasNodes, servers.get(0).port())
        .orElseThrow(
            () -> new Blocked("UseUnknown", "the API server runs without priority and fairness"));
  }
}
