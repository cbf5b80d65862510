package io.kamaji.controller.datastore;

import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.api.datastore.Restriction;
import io.kamaji.api.datastore.SpaceStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.config.Settings;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreException;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.metrics.SpaceGauges;
import io.kamaji.metrics.StorageMeasurements;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.upkeep.FencePolicy;
import io.kamaji.model.upkeep.SpaceReport;
import io.kamaji.runtime.Background;
import io.kamaji.value.SpaceSample;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;

/** Keeps a {@link SpaceWatch} on each etcd, and turns what it has seen into status. */
@Singleton
final class SpaceStep {

  private static final Duration MEMBER_CHECK_INTERVAL = Duration.ofSeconds(15);

  /** The parts of a DataStore's status that concern its space. */
  record Report(
      Optional<SpaceStatus> space,
      Optional<Long> ceiling,
      List<Restriction> restrictions,
      Map<String, Verdict> verdicts) {}

  private record Running(StoreConnection connection, boolean maintains, SpaceWatch watch) {}

  private final Map<String, Running> running = new ConcurrentHashMap<>();
  private final Executor checking = Threads.unbounded("member-check");
  private final Background<String, Optional<List<String>>> memberChecks;
  private final DataStoreWakeups wakeups;
  private final Caches caches;
  private final StorageMeasurements measurements;
  private final SpaceGauges gauges;
  private final ResourceWriter writer;
  private final Settings settings;
  private final Clock clock;

  SpaceStep(
      DataStoreWakeups wakeups,
      Caches caches,
      StorageMeasurements measurements,
      SpaceGauges gauges,
      ResourceWriter writer,
      Settings settings,
      Clock clock) {
    this.memberChecks = new Background<>(MEMBER_CHECK_INTERVAL, wakeups::wake);
    this.wakeups = wakeups;
    this.caches = caches;
    this.measurements = measurements;
    this.gauges = gauges;
    this.writer = writer;
    this.settings = settings;
    this.clock = clock;
  }

  /**
   * Whatever has not been observed yet stays as it was reported, so that a restart writes nothing.
   *
   * @param connection the last that was valid, if any
   */
  Report follow(DataStore store, Optional<StoreConnection> connection, int tenants) {
    DataStoreStatus old = store.statusOrEmpty();
    Optional<SpaceWatch> watch = connection.flatMap(open -> watchOf(store, open));
    Optional<SpaceSample> sample = watch.flatMap(SpaceWatch::sample);
    Optional<SpaceStatus> space =
        sample
            .map(found -> SpaceReport.space(old.space(), found))
            .or(() -> Optional.ofNullable(old.space()));
    Optional<Long> ceiling =
        Optional.ofNullable(store.getSpec())
            .flatMap(spec -> SpaceReport.ceiling(spec, space.map(SpaceStatus::quota), tenants));
    // With auth off, a fence would stop nothing.
    Optional<Long> enforceable =
        ceiling.filter(
            unused -> !Conditions.isFalse(old.conditions(), DataStoreStatus.AUTH_ENABLED));
    watch.ifPresent(found -> found.follow(new SpaceWatch.Tenants(enforceable, residentsOf(store))));
    Map<String, Verdict> verdicts = new LinkedHashMap<>();
    BiConsumer<String, Optional<Verdict>> judge =
        (type, verdict) ->
            verdict
                .or(() -> Conditions.find(old.conditions(), type).map(Verdict::of))
                .ifPresent(found -> verdicts.put(type, found));
    judge.accept(DataStoreStatus.MEMBERS_HEALTHY, watch.flatMap(found -> members(store, found)));
    judge.accept(DataStoreStatus.HAS_ROOM, sample.map(found -> SpaceReport.room(store, found)));
    return new Report(
        space, ceiling, watch.map(SpaceWatch::restrictions).orElse(old.restrictions()), verdicts);
  }

  /** Ends the upkeep of a store that is paused or gone. Its fences stay as they are. */
  void forget(String store) {
    Optional.ofNullable(running.remove(store)).ifPresent(found -> found.watch().stop());
    memberChecks.forget(store);
  }

  private Optional<Verdict> members(DataStore store, SpaceWatch watch) {
    try {
      return memberChecks
          .poll(store.getMetadata().getName(), watch, checking, watch::memberFaults)
          .flatMap(Background.Attempt::get)
          .map(SpaceReport::members);
    } catch (StoreException e) {
      return Optional.of(Verdict.unknown("NotProbed", "The store does not list its members."));
    }
  }

  private Optional<SpaceWatch> watchOf(DataStore store, StoreConnection connection) {
    String name = store.getMetadata().getName();
    boolean maintains = hasUpkeep(store);
    Running known = running.get(name);
    if (known != null && known.connection().equals(connection) && known.maintains() == maintains) {
      return Optional.of(known.watch());
    }
    forget(name);
    SpaceWatch.Listeners listeners =
        new SpaceWatch.Listeners(
            sample ->
                sample.ifPresentOrElse(found -> gauges.put(name, found), () -> gauges.remove(name)),
            () -> wakeups.wake(name),
            verdict -> writer.event(store, !verdict.holds(), verdict.reason(), verdict.message()));
    Optional<SpaceWatch> watch =
        connection
            .driver()
            .openSpace(maintains)
            .map(space -> new SpaceWatch(store, space, maintains, listeners, clock));
    watch.ifPresent(made -> running.put(name, new Running(connection, maintains, made)));
    return watch;
  }

  /**
   * An etcd from Kamaji's chart is left out, since its probes may not outlast a defragmentation.
   */
  private boolean hasUpkeep(DataStore store) {
    return Optional.ofNullable(store.getSpec())
        .map(DataStoreSpec::upkeep)
        .orElseGet(
            () ->
                settings
                    .bundledEtcd()
                    .filter(
                        etcd -> etcd.kept().isEmpty() && etcd.serves(store, settings.namespace()))
                    .isPresent());
  }

  private List<Fences.Resident> residentsOf(DataStore store) {
    String name = store.getMetadata().getName();
    List<Fences.Resident> residents = new ArrayList<>();
    for (TenantControlPlane tenant : caches.tenants.values().toList()) {
      TenantStorageState state = new TenantStorageState(tenant);
      boolean used = state.storesUsedByPods().contains(name);
      if (state.provisionedNames().isPresent()
          && (used || state.otherClaimedStores().contains(name))) {
        residents.add(
            new Fences.Resident(
                caches.tenants.getKey(tenant),
                state.provisionedNames().get(),
                !used && state.migrationStores().contains(name),
                measurements
                    .find(
                        new StorageMeasurements.TenantInStore(tenant.getMetadata().getUid(), name))
                    .map(scan -> new FencePolicy.Stored(scan.usage().bytes(), scan.time()))
                    // What it has left behind is not scanned, and only its writes count.
                    .or(
                        () ->
                            used
                                ? Optional.empty()
                                : Optional.of(new FencePolicy.Stored(0, clock.instant())))));
      }
    }
    return residents;
  }
}
