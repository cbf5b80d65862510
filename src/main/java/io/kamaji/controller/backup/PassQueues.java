package io.kamaji.controller.backup;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.metrics.ControllerMetrics;
import io.kamaji.runtime.QueuedPasses;
import io.kamaji.runtime.UnreadableObjects;
import io.kamaji.runtime.WorkQueue;
import io.kamaji.runtime.WorkQueue.Next;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/**
 * Makes the work queue of each kind of backup resource. A queue has threads for each
 * BackupLocation, so that a frozen server holds up only the work that needs it.
 */
@Singleton
final class PassQueues {
  private static final Logger LOG = Logger.getLogger(PassQueues.class);
  private static final int AT_ONCE = 2;

  /**
   * @param location the one that a readable resource's pass may call
   * @param acknowledge comes before the first pass, and does not wait for the location's threads
   */
  record Kind<S, T extends CustomResource<?, S>>(
      Cache<T> cache,
      Supplier<T> blank,
      Function<T, Optional<String>> location,
      Consumer<JobContext<S, T>> acknowledge,
      BiFunction<JobContext<S, T>, Runnable, Next> pass) {}

  private final Executor reception = Threads.pool("backup-reception", 1);
  private final BackupLocations locations;
  private final ResourceWriter writer;
  private final Leadership leadership;
  private final UnreadableObjects unreadable;
  private final ControllerMetrics metrics;
  private volatile boolean open;

  PassQueues(
      BackupLocations locations,
      ResourceWriter writer,
      Leadership leadership,
      UnreadableObjects unreadable,
      ControllerMetrics metrics) {
    this.locations = locations;
    this.writer = writer;
    this.leadership = leadership;
    this.unreadable = unreadable;
    this.metrics = metrics;
  }

  /** Until this, every pass is skipped. */
  void open() {
    open = true;
  }

  <S, T extends CustomResource<?, S>> WorkQueue<ResourceID> of(Kind<S, T> kind) {
    String controller = kind.blank().get().getSingular();
    metrics.declare(controller);
    Map<String, Executor> lanes = new ConcurrentHashMap<>();
    AtomicReference<WorkQueue<ResourceID>> self = new AtomicReference<>();
    WorkQueue<ResourceID> queue =
        new WorkQueue<>(
            id -> {
              Optional<T> found = find(kind, id).filter(any -> Unreadable.in(any).isEmpty());
              Executor lane =
                  lanes.computeIfAbsent(
                      laneOf(found.flatMap(kind.location())),
                      unused -> Threads.pool(controller, AT_ONCE));
              return found.isPresent() && found.get().getStatus() == null
                  ? acknowledging(kind, found.get(), lane)
                  : lane;
            },
            id -> run(kind, controller, id, () -> requireNonNull(self.get()).wake(id)));
    self.set(queue);
    kind.cache()
        .onChange(
            change -> {
              if (!change
                  .before()
                  .map(PassQueues::revision)
                  .equals(change.after().map(PassQueues::revision))) {
                queue.wake(ResourceID.fromResource(change.object()));
              }
            });
    return queue;
  }

  /** Work that names no existing location shares one lane, so that users cannot add threads. */
  private String laneOf(Optional<String> location) {
    return location.filter(name -> locations.cache.find(null, name).isPresent()).orElse("");
  }

  private <S, T extends CustomResource<?, S>> Executor acknowledging(
      Kind<S, T> kind, T resource, Executor lane) {
    return pass ->
        reception.execute(
            () -> {
              try {
                kind.acknowledge().accept(job(kind, resource));
              } catch (CancellationException | KubernetesClientException e) {
                LOG.debugf(e, "the pass will report on %s", resource.getMetadata().getName());
              } finally {
                lane.execute(pass);
              }
            });
  }

  private <S, T extends CustomResource<?, S>> Next run(
      Kind<S, T> kind, String controller, ResourceID id, Runnable wake) {
    try {
      return find(kind, id)
          .filter(found -> !unreadable.setAside(found))
          .map(
              found ->
                  QueuedPasses.measured(
                      controller, metrics, () -> kind.pass().apply(job(kind, found), wake)))
          .orElse(Next.NEVER);
    } catch (CancellationException e) {
      return Next.NEVER;
    } catch (KubernetesClientException e) {
      return ApiErrors.isConflict(e) ? Next.SOON : Next.RETRY;
    }
  }

  private <S, T extends CustomResource<?, S>> Optional<T> find(Kind<S, T> kind, ResourceID id) {
    return kind.cache().find(id.getNamespace().orElse(null), id.getName()).filter(unused -> open);
  }

  private <S, T extends CustomResource<?, S>> JobContext<S, T> job(Kind<S, T> kind, T resource) {
    return new JobContext<>(
        resource,
        kind.cache(),
        kind.blank(),
        writer,
        leadership,
        () -> metrics.error(resource.getSingular()));
  }

  /** Changes when the spec is edited or the object is re-created, but not on a status update. */
  private static String revision(HasMetadata resource) {
    return resource.getMetadata().getUid()
        + "/"
        + resource.getMetadata().getGeneration()
        + "/"
        + Unreadable.in(resource).orElse("");
  }
}
