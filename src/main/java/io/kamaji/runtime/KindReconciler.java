package io.kamaji.runtime;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.json.Unreadable;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;

/**
 * What a controller does for one kind of resource; {@link Controllers} runs it. A resource has one
 * pass at a time. It gets one when it is created, deleted, or changed in more than its status and
 * labels, when it is woken, and when its last pass asked for a {@link Requeue}.
 */
public abstract class KindReconciler<T extends HasMetadata> {
  protected final Wakeups<T> wakeups;

  /** The value of the metrics' label {@code controller}. */
  protected final String name;

  final Class<T> type;
  private volatile BooleanSupplier active = () -> false;

  protected KindReconciler(String name, Class<T> type, Wakeups<T> wakeups) {
    this.name = name;
    this.type = type;
    this.wakeups = wakeups;
  }

  /** Subscribes to whatever else should wake a resource. Called once, before the first pass. */
  protected abstract void watch();

  /**
   * Runs one pass. {@link Passes} handles whatever it throws.
   *
   * @param resource shared with the cache, so never to be changed
   */
  protected abstract Requeue reconcile(T resource);

  /** Runs in place of a pass once the resource has gone, and is given its last known state. */
  protected void deleted(T resource) {}

  /**
   * The threads for a pass that calls a server which may hang, so that it holds up only the passes
   * that need the same server. With none, the pass runs on the controller's own workers.
   */
  protected Optional<Executor> lane(ResourceID id) {
    return Optional.empty();
  }

  /** The whole resource, with our own last write. The SDK's copy may be older, or an outline. */
  protected final Optional<T> find(ResourceID id) {
    return wakeups.cache.find(id.getNamespace().orElse(null), id.getName());
  }

  /** The least time between the starts of two passes over one resource, if there is a limit. */
  protected Optional<Duration> minimumInterval() {
    return Optional.empty();
  }

  /** Whether this process is responsible for the resource. The others get no pass. */
  protected boolean covers(T resource) {
    return true;
  }

  /** Starts a pass over every resource. From then on, passes run only while the condition holds. */
  public final void activateWhile(BooleanSupplier condition) {
    active = condition;
    catchUp();
  }

  /** Makes up for the passes that were skipped while this was inactive or its watch was down. */
  protected void catchUp() {
    wakeups.wakeAll();
  }

  /** Changes when the resource is edited or re-created, but not on a status update. */
  protected static List<?> passInputs(HasMetadata resource) {
    ObjectMeta metadata = resource.getMetadata();
    return Arrays.asList(
        metadata.getUid(),
        metadata.getGeneration(),
        metadata.getAnnotations(),
        metadata.getFinalizers(),
        metadata.getDeletionTimestamp(),
        Unreadable.in(resource));
  }

  public final void deactivate() {
    active = () -> false;
  }

  public final boolean isActive() {
    return active.getAsBoolean();
  }
}
