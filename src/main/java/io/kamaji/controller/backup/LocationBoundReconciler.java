package io.kamaji.controller.backup;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.metrics.ControllerMetrics;
import io.kamaji.runtime.KindReconciler;
import io.kamaji.runtime.Requeue;
import io.kamaji.runtime.UnreadableObjects;
import io.kamaji.runtime.Wakeups;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * A reconciler whose passes may call the S3 server of a BackupLocation. Each kind has threads for
 * each location, so that a frozen server holds up only the work that needs it.
 */
public abstract class LocationBoundReconciler<S, T extends CustomResource<?, S>>
    extends KindReconciler<T> {
  private static final int THREADS_PER_LOCATION = 2;

  /** What every subclass passes on to this class. */
  @Singleton
  public record Support(
      BackupLocations locations,
      ResourceWriter writer,
      Leadership leadership,
      UnreadableObjects unreadable,
      ControllerMetrics metrics) {}

  private final Map<String, Executor> lanes = new ConcurrentHashMap<>();
  private final Cache<T> cache;
  private final Supplier<T> blank;
  private final Support support;

  protected LocationBoundReconciler(
      Class<T> type, Supplier<T> blank, Cache<T> cache, Support support) {
    super(HasMetadata.getSingular(type), type, new Wakeups<>(cache));
    this.cache = cache;
    this.blank = blank;
    this.support = support;
  }

  /** The BackupLocation that a pass may call. The resource is one that can be read. */
  protected abstract Optional<String> locationOf(T resource);

  protected abstract Requeue run(JobContext<S, T> job);

  @Override
  protected final Requeue reconcile(T resource) {
    return support.unreadable().setAside(resource) ? Requeue.NONE : run(jobFor(resource));
  }

  @Override
  protected final Optional<Executor> lane(ResourceID id) {
    return find(id).map(this::laneOf);
  }

  Executor laneOf(T resource) {
    Optional<String> location =
        Unreadable.in(resource).isPresent() ? Optional.empty() : locationOf(resource);
    // Work that names no existing location shares one lane, so that users cannot add threads.
    return lanes.computeIfAbsent(
        location.filter(support.locations()::exists).orElse(""),
        unused -> Threads.pool(name, THREADS_PER_LOCATION));
  }

  final JobContext<S, T> jobFor(T resource) {
    return new JobContext<>(
        resource, cache, blank, support, () -> wakeups.wake(ResourceID.fromResource(resource)));
  }
}
