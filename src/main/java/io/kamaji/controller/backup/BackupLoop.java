package io.kamaji.controller.backup;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.kamaji.api.backup.ArchiveListing;
import io.kamaji.api.backup.BackupLocation;
import io.kamaji.api.backup.BackupSpec;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.backup.TenantBackupSchedule;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.config.Settings;
import io.kamaji.controller.backup.PassQueues.Kind;
import io.kamaji.controller.backup.restore.RestoreArchives;
import io.kamaji.controller.backup.restore.RestoreReconciler;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.cache.Informers;
import io.kamaji.kube.write.CrdInstaller;
import io.kamaji.runtime.WorkQueue;
import io.kamaji.runtime.WorkQueue.Next;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Runs the passes over backups and all that goes with them on the leader, once their CRDs exist.
 */
@Singleton
public final class BackupLoop {
  private static final Logger LOG = Logger.getLogger(BackupLoop.class);

  /** Leaves the processor to the rest of the start. */
  private static final Duration HEAD_START = Duration.ofSeconds(1);

  private final KubernetesClient client;
  private final Caches caches;
  private final BackupLocations locations;
  private final PassQueues queues;
  private final Leadership leadership;
  private final Settings settings;
  private final Cache<ArchiveListing> listings = new Cache<>();
  private final Deque<Runnable> unstarted = new ArrayDeque<>();
  private final WorkQueue<ResourceID> probes;
  private final WorkQueue<ResourceID> backups;
  private final WorkQueue<ResourceID> schedules;
  private final WorkQueue<ResourceID> restores;
  private String waiting = "backups";
  private String lastComplaint = "";

  BackupLoop(
      KubernetesClient client,
      Caches caches,
      BackupLocations locations,
      PassQueues queues,
      Leadership leadership,
      Settings settings,
      LocationReconciler locationPass,
      BackupReconciler backupPass,
      ScheduleReconciler schedulePass,
      RestoreReconciler restorePass,
      ListingReconciler listingPass,
      RestoreArchives archives) {
    this.client = client;
    this.caches = caches;
    this.locations = locations;
    this.queues = queues;
    this.leadership = leadership;
    this.settings = settings;
    probes =
        queues.of(
            new Kind<>(
                locations.cache,
                BackupLocation::new,
                location -> Optional.of(location.getMetadata().getName()),
                job -> {},
                (job, wake) -> locationPass.run(job)));
    backups =
        queues.of(
            new Kind<>(
                caches.backups,
                TenantBackup::new,
                backup -> Optional.ofNullable(backup.getSpec().location()),
                backupPass::acknowledge,
                backupPass::run));
    schedules =
        queues.of(
            new Kind<>(
                caches.schedules,
                TenantBackupSchedule::new,
                schedule -> Optional.of(schedule.getSpec().location()),
                job -> {},
                (job, wake) -> schedulePass.run(job)));
    restores =
        queues.of(
            new Kind<>(
                caches.restores,
                TenantRestore::new,
                this::locationOf,
                job -> {},
                restorePass::run));
    queues.of(
        new Kind<>(
            listings,
            ArchiveListing::new,
            listing -> Optional.of(listing.getSpec().location()),
            job -> {},
            (job, wake) -> listingPass.run(job)));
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
    unstarted.add(() -> watch(BackupLocation.class, locations.cache));
    unstarted.add(() -> watch(TenantBackup.class, caches.backups));
    unstarted.add(() -> watch(TenantBackupSchedule.class, caches.schedules));
    unstarted.add(() -> watch(TenantRestore.class, caches.restores));
    // Not before: a schedule must see every backup and restore to know what it may delete.
    unstarted.add(this::beginPasses);
    // Last, so that backups go on in a cluster whose CRDs are from before this kind.
    unstarted.add(() -> watch(ArchiveListing.class, listings));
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
        LOG.warnf("%s are waiting: %s", waiting, cause);
      }
      lastComplaint = cause;
      return Next.POLL;
    }
    return Next.NEVER;
  }

  private void beginPasses() {
    queues.open();
    waiting = "listings of archives";
    locations.cache.onChange(change -> wakeSchedulesOf(change.object().getMetadata().getName()));
    locations.cache.values().map(ResourceID::fromResource).forEach(probes::wake);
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
  }

  private void wakeRestoresOf(ObjectMeta tenant) {
    caches
        .restores
        .withNamePrefix(tenant.getNamespace(), "")
        .filter(restore -> restore.getSpec().tenant().equals(tenant.getName()))
        .map(ResourceID::fromResource)
        .forEach(restores::wake);
  }

  private void wakeSchedulesOf(String location) {
    caches
        .schedules
        .values()
        .filter(
            schedule ->
                schedule.getSpec() != null && location.equals(schedule.getSpec().location()))
        .map(ResourceID::fromResource)
        .forEach(schedules::wake);
  }

  private Optional<String> locationOf(TenantRestore restore) {
    return Optional.ofNullable(restore.getSpec().location())
        .or(
            () ->
                Optional.ofNullable(restore.getSpec().backup())
                    .flatMap(name -> caches.backups.find(restore.sourceNamespace(), name))
                    .map(TenantBackup::getSpec)
                    .map(BackupSpec::location));
  }

  private <T extends HasMetadata> void watch(Class<T> type, Cache<T> cache) {
    if (settings.installCrds()) {
      new CrdInstaller(client).install(type);
    }
    Informers.runChecked(client.resources(type).inAnyNamespace(), cache);
  }
}
