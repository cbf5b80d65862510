package io.kamaji.controller.backup;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.Settings;
import io.kamaji.api.Unreadable;
import io.kamaji.api.backup.BackupLocation;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.backup.TenantBackupSchedule;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.controller.QueuedPasses;
import io.kamaji.controller.UnreadableObjects;
import io.kamaji.controller.WorkQueue;
import io.kamaji.controller.WorkQueue.Next;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.Cache;
import io.kamaji.kube.Caches;
import io.kamaji.kube.CrdInstaller;
import io.kamaji.kube.Informers;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.ResourceWriter;
import io.kamaji.kube.Threads;
import io.kamaji.metrics.ControllerMetrics;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Runs the passes over backups, schedules and restores on the leader, once their CRDs exist. */
@Singleton
public final class BackupLoop {
  private static final Logger LOG = Logger.getLogger(BackupLoop.class);

  /** Leaves the processor to the rest of the start. */
  private static final Duration HEAD_START = Duration.ofSeconds(1);

  /** Each holds about 20 MiB, and reads a shared store as fast as it can. */
  private static final int AT_ONCE = 2;

  private final KubernetesClient client;
  private final Caches caches;
  private final ResourceWriter writer;
  private final Leadership leadership;
  private final Settings settings;
  private final UnreadableObjects unreadable;
  private final ControllerMetrics metrics;
  private final Deque<Runnable> unstarted = new ArrayDeque<>();
  private final WorkQueue<ResourceID> backups;
  private final WorkQueue<ResourceID> schedules;
  private final WorkQueue<ResourceID> restores;
  private volatile boolean open;
  private String lastComplaint = "";

  BackupLoop(
      KubernetesClient client,
      Caches caches,
      ResourceWriter writer,
      Leadership leadership,
      Settings settings,
      UnreadableObjects unreadable,
      ControllerMetrics metrics,
      BackupPass backupPass,
      SchedulePass schedulePass,
      RestorePass restorePass,
      RestoreArchives archives) {
    this.client = client;
    this.caches = caches;
    this.writer = writer;
    this.leadership = leadership;
    this.settings = settings;
    this.unreadable = unreadable;
    this.metrics = metrics;
    backups = queue("backups", caches.backups, TenantBackup::new, backupPass::run);
    schedules =
        queue(
            "schedules",
            caches.schedules,
            TenantBackupSchedule::new,
            (job, wake) -> schedulePass.run(job));
    restores = queue("restores", caches.restores, TenantRestore::new, restorePass::run);
    Stream.<Cache<? extends HasMetadata>>of(caches.backups, caches.restores)
        .forEach(
            cache ->
                cache.onChange(
                    change -> {
                      if (change.after().isEmpty()) {
                        archives.forget(change.object().getMetadata().getUid());
                      }
                    }));
  }

  /** Returns at once. The caches must be full and this replica must lead. */
  public void start() {
    unstarted.add(() -> install(BackupLocation.class));
    unstarted.add(() -> watch(TenantBackup.class, caches.backups));
    unstarted.add(() -> watch(TenantBackupSchedule.class, caches.schedules));
    unstarted.add(() -> watch(TenantRestore.class, caches.restores));
    Executor starter = Threads.pool("backup-start", 1);
    WorkQueue<String> attempts = new WorkQueue<>(unused -> starter, unused -> open());
    Threads.after(HEAD_START, starter, () -> attempts.wake(""));
  }

  private Next open() {
    try {
      while (!unstarted.isEmpty()) {
        unstarted.element().run();
        unstarted.remove();
      }
    } catch (KubernetesClientException e) {
      String cause =
          ApiErrors.isGone(e)
              ? "the cluster lacks their CRDs; apply them from kubernetes/crds to use them"
              : ApiErrors.describe(e);
      if (leadership.isHeld() && !cause.equals(lastComplaint)) {
        LOG.warnf("backups are waiting: %s", cause);
      }
      lastComplaint = cause;
      return Next.POLL;
    }
    // Not before: a schedule must see every backup and restore to know what it may delete.
    open = true;
    caches.backups.onChange(
        change ->
            Optional.ofNullable(
                    change.object().getMetadata().getLabels().get(TenantBackup.SCHEDULE))
                .ifPresent(
                    name ->
                        schedules.wake(
                            new ResourceID(name, change.object().getMetadata().getNamespace()))));
    caches.tenants.onChange(change -> wakeRestoresOf(change.object().getMetadata()));
    caches
        .backups
        .values()
        .filter(backup -> !backup.phase().isOver())
        .map(ResourceID::fromResource)
        .forEach(backups::wake);
    caches.schedules.values().map(ResourceID::fromResource).forEach(schedules::wake);
    caches.restores.values().map(ResourceID::fromResource).forEach(restores::wake);
    return Next.NEVER;
  }

  private void wakeRestoresOf(ObjectMeta tenant) {
    caches
        .restores
        .withNamePrefix(tenant.getNamespace(), "")
        .filter(restore -> restore.getSpec().tenant().equals(tenant.getName()))
        .map(ResourceID::fromResource)
        .forEach(restores::wake);
  }

  private <S, T extends CustomResource<?, S>> WorkQueue<ResourceID> queue(
      String name, Cache<T> cache, Supplier<T> blank, BiFunction<Job<S, T>, Runnable, Next> pass) {
    Executor lane = Threads.pool(name, AT_ONCE);
    String controller = blank.get().getSingular();
    metrics.declare(controller);
    AtomicReference<WorkQueue<ResourceID>> self = new AtomicReference<>();
    WorkQueue<ResourceID> queue =
        new WorkQueue<>(
            unused -> lane,
            id -> {
              try {
                return cache
                    .find(id.getNamespace().orElseThrow(), id.getName())
                    .filter(unused -> open)
                    .map(
                        found ->
                            unreadable.setAside(found)
                                ? Next.NEVER
                                : QueuedPasses.measured(
                                    controller,
                                    metrics,
                                    () ->
                                        pass.apply(
                                            new Job<>(found, cache, blank, writer, leadership),
                                            () -> requireNonNull(self.get()).wake(id))))
                    .orElse(Next.NEVER);
              } catch (CancellationException e) {
                return Next.NEVER;
              } catch (KubernetesClientException e) {
                return ApiErrors.isConflict(e) ? Next.SOON : Next.RETRY;
              }
            });
    self.set(queue);
    cache.onChange(
        change -> {
          if (!change
              .before()
              .map(BackupLoop::identity)
              .equals(change.after().map(BackupLoop::identity))) {
            queue.wake(ResourceID.fromResource(change.object()));
          }
        });
    return queue;
  }

  /** What changes with an edit or a namesake, and not with our own reports. */
  private static String identity(HasMetadata resource) {
    return resource.getMetadata().getUid()
        + "/"
        + resource.getMetadata().getGeneration()
        + "/"
        + Unreadable.in(resource).orElse("");
  }

  private <T extends HasMetadata> void watch(Class<T> type, Cache<T> cache) {
    install(type);
    Informers.runChecked(client.resources(type).inAnyNamespace(), cache);
  }

  private void install(Class<? extends HasMetadata> type) {
    if (settings.installCrds()) {
      new CrdInstaller(client).install(type);
    }
  }
}
