package io.kamaji.controller.backup.restore;

import com.google.protobuf.ByteString;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.kamaji.api.Annotations;
import io.kamaji.api.backup.RestoreStatus;
import io.kamaji.api.backup.RestoreStatus.Phase;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.backup.BackupLookups;
import io.kamaji.controller.backup.DataLocation;
import io.kamaji.controller.backup.OperatorRecords;
import io.kamaji.controller.shared.tenant.TenantModes;
import io.kamaji.datastore.ClusterId;
import io.kamaji.datastore.Driver;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredClaim;
import io.kamaji.datastore.StoredKey;
import io.kamaji.datastore.TenantData;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.backup.Refused;
import io.kamaji.model.backup.RestoreHistory;
import io.kamaji.model.backup.RestorePlan;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.value.SecretData;
import io.kamaji.value.StoreNames;
import jakarta.inject.Singleton;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Recognises a finished restore when GitOps or a backup of the management cluster creates it again,
 * so that it does not overwrite newer data. It is recorded in three places, since an accident may
 * destroy any one: in the tenant's data, on the tenant, and in the operator's namespace.
 */
@Singleton
final class FinishedRestores {
  private static final String COMPONENT = "finished-restore";
  private static final String PUT_BACK_BY_VELERO = "velero.io/restore-name";
  static final String REMEDY = "To restore again, create a TenantRestore under a new name.";

  private final OperatorRecords records;
  private final RestoreTarget targets;
  private final BackupLookups lookups;
  private final ResourceWriter writer;
  private final Caches caches;
  private final TenantModes modes;

  /**
   * A mark that is known to be in a tenant's data. A later restore erases it, but also changes the
   * history, so the mark is then written again.
   */
  private record Mark(String tenantUid, String key, RestoreHistory history) {}

  private final Set<Mark> marked = ConcurrentHashMap.newKeySet();

  FinishedRestores(
      OperatorRecords records,
      RestoreTarget targets,
      BackupLookups lookups,
      ResourceWriter writer,
      Caches caches,
      TenantModes modes) {
    this.modes = modes;
    this.records = records;
    this.targets = targets;
    this.lookups = lookups;
    this.writer = writer;
    this.caches = caches;
  }

  /**
   * Called in every pass over a finished restore, so that it also covers one that an earlier
   * release finished, and a tenant that is created later.
   */
  void record(TenantRestore restore, Phase outcome) {
    Optional<TenantControlPlane> found =
        targets.find(restore).filter(tenant -> !tenant.isMarkedForDeletion());
    if (found.isEmpty() || restore.getSpec().keysOnly()) {
      return;
    }
    TenantControlPlane tenant = found.get();
    boolean completed = outcome == Phase.Completed;
    DataLocation location = DataLocation.of(tenant).orElse(null);
    if (location != null) {
      records.put(
          COMPONENT,
          completed
              ? RestoreHistory.fingerprint(restore)
              : RestoreHistory.fingerprintOfAttempt(restore),
          Map.of(
              "restore",
              caches.restores.getKey(restore),
              "dataStore",
              location.dataStore(),
              "schema",
              location.names().schema(),
              "user",
              location.names().user()));
    }
    RestoreHistory history = RestoreHistory.on(tenant);
    if (completed && !history.isFull() && !Annotations.isPaused(tenant)) {
      writer.annotate(
          tenant,
          RestoreHistory.ANNOTATION,
          Optional.of(history.and(RestoreHistory.of(restore)).text()),
          caches.tenants);
    }
  }

  /**
   * Leaves a mark in the data for a restore that wrote none: one that failed, or one of an earlier
   * release. Gives false if the store did not answer; a tenant that is busy wakes its restores when
   * it changes.
   */
  boolean markData(TenantRestore restore) {
    boolean failed =
        restore.statusOrEmpty().phase() == Phase.Failed
            && restore.getSpec().overwrite()
            && !restore.getSpec().keysOnly();
    Optional<TenantControlPlane> found =
        targets.find(restore).filter(tenant -> (failed || leftNoMark(restore)) && isIdle(tenant));
    Optional<DataLocation> location = found.flatMap(DataLocation::of);
    if (location.isEmpty()) {
      return true;
    }
    TenantControlPlane tenant = found.orElseThrow();
    String key = failed ? RestoreHistory.keyOfFailure(restore) : RestoreHistory.KEY;
    Mark mark = new Mark(tenant.getMetadata().getUid(), key, RestoreHistory.on(tenant));
    if (marked.contains(mark)) {
      return true;
    }
    try {
      TenantData data = lookups.data(location.get());
      // An empty schema must stay empty, or the loss of its data would go unnoticed.
      if (data.find(StoredKey.PREFIX + ClusterId.KEY).isPresent()) {
        String value = failed ? caches.restores.getKey(restore) : unmarkedHistory(restore).text();
        data.create(key, ByteString.copyFromUtf8(value));
      }
      marked.add(mark);
      return true;
    } catch (Blocked | StoreException e) {
      return false;
    }
  }

  private boolean isIdle(TenantControlPlane tenant) {
    return modes.of(tenant).allows(Operation.BACKUP)
        && Stage.DataStoreReady.of(tenant).map(Verdict::of).filter(Verdict::holds).isPresent();
  }

  private RestoreHistory unmarkedHistory(TenantRestore restore) {
    return caches
        .restores
        .withNamePrefix(restore.getMetadata().getNamespace(), "")
        .filter(
            other ->
                leftNoMark(other) && other.getSpec().tenant().equals(restore.getSpec().tenant()))
        .map(RestoreHistory::of)
        .reduce(RestoreHistory.NONE, RestoreHistory::and);
  }

  /** Earlier releases wrote no mark, and can be told by their not setting {@code status.found}. */
  private static boolean leftNoMark(TenantRestore restore) {
    RestoreStatus status = restore.statusOrEmpty();
    return status.phase() == Phase.Completed && status.pki() != null && status.found() == null;
  }

  /** Throws {@link Repeated} or {@link Refused} if it has finished before. It needs no archive. */
  void requireFirstRun(TenantRestore restore) {
    Optional<TenantControlPlane> tenant = targets.find(restore);
    tenant
        .flatMap(DataLocation::of)
        .ifPresent(location -> lookIn(location.dataStore(), location.names(), restore));
    List<DataLocation> recorded =
        Stream.of(RestoreHistory.fingerprint(restore), RestoreHistory.fingerprintOfAttempt(restore))
            .flatMap(id -> records.find(COMPONENT, id).stream())
            .map(ConfigMap::getData)
            .map(
                data ->
                    new DataLocation(
                        data.getOrDefault("dataStore", ""),
                        new StoreNames(
                            data.getOrDefault("schema", ""), data.getOrDefault("user", ""))))
            .toList();
    recorded.forEach(location -> lookIn(location.dataStore(), location.names(), restore));
    if (tenant.filter(found -> RestoreHistory.on(found).has(restore)).isPresent()
        || recorded.stream().anyMatch(location -> stillExists(location, tenant))) {
      throw new Refused("A restore of this name and spec has finished before. " + REMEDY);
    }
    if (restore.getMetadata().getLabels().containsKey(PUT_BACK_BY_VELERO)) {
      throw new Refused("Velero has put this restore back, so it is an old order. " + REMEDY);
    }
  }

  /** For a tenant that has yet to arrive, or to find its data: looks where that data may be. */
  void requireFirstRun(RestorePlan plan, String dataStore) {
    TenantRestore restore = plan.restore();
    if (targets.find(restore).flatMap(DataLocation::of).isPresent()) {
      return;
    }
    String configured =
        caches
            .secrets
            .find(
                restore.getMetadata().getNamespace(),
                TenantSecret.DATASTORE_CONFIG.nameFor(restore.getSpec().tenant()))
            .map(secret -> SecretData.of(secret).text(StoreSecrets.SCHEMA))
            .orElse("");
    for (String store : new LinkedHashSet<>(List.of(dataStore, plan.archive().dataStore()))) {
      Stream.of(configured, plan.archive().schema())
          .filter(schema -> TenantStorageState.objectionToName(schema).isEmpty())
          .distinct()
          .forEach(schema -> lookIn(store, new StoreNames(schema, schema), restore));
    }
  }

  /** The deciding check, made on the very data that is about to be replaced. */
  void requireFirstRun(TenantRestore restore, TenantData data) {
    if (historyIn(data).has(restore)) {
      throw new Repeated(
          Phase.Completed, "has filled the tenant before, so nothing was changed now.");
    }
    if (data.find(RestoreHistory.keyOfFailure(restore)).isPresent()) {
      throw new Repeated(Phase.Failed, "has failed before. Nothing was changed now.");
    }
  }

  static RestoreHistory historyIn(TenantData data) {
    return RestoreHistory.parse(
        data.find(RestoreHistory.KEY).map(ByteString::toStringUtf8).orElse(""));
  }

  /** The names may come from a user, so a schema is opened only if its claim is this tenant's. */
  private void lookIn(String store, StoreNames names, TenantRestore restore) {
    try {
      Driver driver = lookups.store(store).driver();
      StoredClaim claim = driver.claimOn(names).orElse(null);
      if (claim != null
          && claim.namespace().equals(restore.getMetadata().getNamespace())
          && claim.name().equals(restore.getSpec().tenant())) {
        requireFirstRun(restore, driver.data(new StoreNames(claim.schema(), claim.user())));
      }
    } catch (Blocked | StoreException lostOrDown) {
      // A lost store may be the very reason for the restore. The data that it would replace is
      // checked again once the tenant is held.
    }
  }

  private boolean stillExists(DataLocation location, Optional<TenantControlPlane> tenant) {
    return tenant
            .flatMap(DataLocation::of)
            .map(DataLocation::names)
            .equals(Optional.of(location.names()))
        || (caches.dataStore(location.dataStore()).isPresent()
            && lookups.store(location.dataStore()).driver().knows(location.names()));
  }

  /** Thrown when the tenant's data records that this very restore has run. */
  static final class Repeated extends RuntimeException {
    private final Phase outcome;

    Repeated(Phase outcome, String predicate) {
      super("This restore " + predicate + " " + REMEDY, null, false, false);
      this.outcome = outcome;
    }

    Phase outcome() {
      return outcome;
    }
  }
}
