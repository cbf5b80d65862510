package io.kamaji.controller.backup;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.backup.ArchiveManifest;
import io.kamaji.api.backup.RestoreStatus.Pki;
import io.kamaji.api.backup.TenantBackup;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.TenantData;
import io.kamaji.json.Unreadable;
import io.kamaji.kube.Leadership;
import io.kamaji.kube.Threads;
import io.kamaji.kube.cache.Cache;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.backup.RestorePlan;
import io.kamaji.model.backup.RevisionGoal;
import io.kamaji.model.backup.SeenRevision;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.pki.Digests;
import io.kamaji.runtime.PeriodicTask;
import io.kamaji.value.StoreNames;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Records how far the revision of each backed-up tenant has risen. If its store is lost, a restore
 * must start above every revision that a client has seen, or watches would miss events. A stored
 * record holds a margin above the true revision, and is rewritten only when half of that is used.
 */
@Singleton
public final class RevisionTracker {
  private static final Logger LOG = Logger.getLogger(RevisionTracker.class);
  private static final String COMPONENT = "seen-revision";
  private static final Duration INTERVAL = Duration.ofSeconds(30);

  /** A record is made when a backup begins, so it may be a little younger than that archive. */
  private static final Duration SLACK = Duration.ofMinutes(1);

  /** The exact revisions, which the stored records only bound. Keyed by NAMESPACE/NAME. */
  private final Map<String, SeenRevision> latest = new ConcurrentHashMap<>();

  private final Map<String, Executor> lanes = new ConcurrentHashMap<>();
  private final Set<String> queued = ConcurrentHashMap.newKeySet();

  private final OperatorRecords records;
  private final BackupLookups lookups;
  private final Caches caches;
  private final Leadership leadership;
  private final Clock clock;

  RevisionTracker(
      OperatorRecords records,
      BackupLookups lookups,
      Caches caches,
      Leadership leadership,
      Clock clock) {
    this.records = records;
    this.lookups = lookups;
    this.caches = caches;
    this.leadership = leadership;
    this.clock = clock;
  }

  void watch() {
    leadership.onAcquired(new PeriodicTask("revision watch", INTERVAL, this::queueAll)::nudge);
    caches.tenants.onChange(change -> change.after().ifPresent(this::queue));
    caches.backups.onChange(this::onBackupChange);
  }

  private void onBackupChange(Cache.Change<TenantBackup> change) {
    TenantBackup backup = change.object();
    if (change.after().isPresent()
        && Unreadable.in(backup).isEmpty()
        && change.alters(TenantBackup::phase)) {
      caches
          .tenants
          .find(backup.getMetadata().getNamespace(), backup.getSpec().tenant())
          .ifPresent(this::queue);
    }
  }

  /** What a restore must raise its target to, for the clients that knew the original. */
  public RevisionGoal goal(RestorePlan plan, Pki pki, long archived, DataStoreSpec.Kind target) {
    if (pki == Pki.New) {
      return RevisionGoal.NONE;
    }
    ArchiveManifest archive = plan.archive();
    Instant time = Instant.parse(archive.time());
    String original = key(archive.namespace(), archive.name());
    Optional<TenantControlPlane> survivor =
        caches
            .tenants
            .find(archive.namespace(), archive.name())
            .filter(
                tenant ->
                    tenant.getMetadata().getUid().equals(archive.uid())
                        && !tenant.isMarkedForDeletion());
    survivor.ifPresent(this::observe);
    long seen =
        Stream.of(original, key(archive.namespace(), plan.restore().getSpec().tenant()))
            .distinct()
            .flatMap(key -> find(key).stream())
            .mapToLong(record -> record.bound(time, etcdNow(record.dataStore())))
            .max()
            .orElse(0);
    // A record that is younger than the archive may have missed revisions: it belongs to another
    // tenant of this name, or was itself restored from a backup of the management cluster.
    boolean tracked =
        records
                .find(COMPONENT, id(original))
                .filter(
                    record ->
                        Instant.parse(record.getMetadata().getCreationTimestamp())
                            .isBefore(time.plus(SLACK)))
                .isPresent()
            || survivor.isPresent();
    if (tracked && seen >= archived) {
      return new RevisionGoal(seen, true);
    }
    long witnessed =
        Math.max(seen, etcdNow(archive.dataStore()).map(SeenRevision::seen).orElse(0L));
    return RevisionGoal.unseen(
        target, archived, witnessed, Duration.between(time, clock.instant()));
  }

  /** Reads the tenant's revision now, if its store answers. The first call creates its record. */
  public void observe(TenantControlPlane tenant) {
    String key = caches.tenants.getKey(tenant);
    Optional<DataLocation> location = DataLocation.of(tenant);
    if (location.isEmpty()) {
      return;
    }
    String store = location.get().dataStore();
    try {
      TenantData data = lookups.data(location.get());
      record(
          key,
          SeenRevision.first(
              tenant.getMetadata().getUid(), store, data.epoch().orElse(""), data.revision()));
    } catch (Blocked | StoreException | KubernetesClientException e) {
      LOG.debugf("TenantControlPlane %s: cannot record its revision: %s", key, e.getMessage());
    }
  }

  /** A handle for questions about a whole etcd, such as its revision, where any schema will do. */
  public static TenantData anySchema(StoreConnection store, String name) {
    return store.driver().data(new StoreNames(name, name));
  }

  private synchronized void record(String key, SeenRevision observed) {
    SeenRevision next =
        find(key).map(last -> last.then(observed, clock.instant())).orElse(observed);
    latest.put(key, next);
    if (stored(key).filter(next::isCoveredBy).isEmpty()) {
      Map<String, String> data = new HashMap<>(next.data());
      data.put("tenant", key);
      records.put(COMPONENT, id(key), data);
    }
  }

  private Optional<SeenRevision> find(String key) {
    return Optional.ofNullable(latest.get(key)).or(() -> stored(key));
  }

  private Optional<SeenRevision> stored(String key) {
    return records.find(COMPONENT, id(key)).map(ConfigMap::getData).flatMap(SeenRevision::read);
  }

  private Optional<SeenRevision> etcdNow(String name) {
    try {
      StoreConnection store = lookups.store(name);
      TenantData data = anySchema(store, "any");
      return data.epoch().map(epoch -> SeenRevision.first("", name, epoch, data.revision()));
    } catch (Blocked | StoreException lost) {
      return Optional.empty();
    }
  }

  private void queueAll() {
    lanes.keySet().removeIf(store -> caches.dataStore(store).isEmpty());
    caches.tenants.values().forEach(this::queue);
  }

  /** Each store has a thread, so that one that hangs holds up no other. */
  private void queue(TenantControlPlane tenant) {
    String key = caches.tenants.getKey(tenant);
    if (isTracked(tenant) && queued.add(key)) {
      lanes
          .computeIfAbsent(
              DataLocation.of(tenant).orElseThrow().dataStore(),
              store -> Threads.pool("revisions-" + store, 1))
          .execute(
              () -> {
                queued.remove(key);
                caches
                    .tenants
                    .findNamesake(tenant)
                    .filter(this::isTracked)
                    .ifPresent(this::observe);
              });
    }
  }

  private boolean isTracked(TenantControlPlane tenant) {
    ObjectMeta metadata = tenant.getMetadata();
    return leadership.isHeld()
        && !tenant.isMarkedForDeletion()
        && new TenantStorageState(tenant).restore().isEmpty()
        && DataLocation.of(tenant).isPresent()
        && (find(caches.tenants.getKey(tenant)).isPresent()
            || caches
                .backups
                .withNamePrefix(metadata.getNamespace(), "")
                .filter(backup -> Unreadable.in(backup).isEmpty())
                .anyMatch(backup -> backup.getSpec().tenant().equals(metadata.getName())));
  }

  private static String key(String namespace, String name) {
    return namespace + "/" + name;
  }

  private static String id(String key) {
    return Digests.sha256(key).substring(0, 16);
  }
}
