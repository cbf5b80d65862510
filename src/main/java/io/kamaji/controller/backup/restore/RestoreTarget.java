package io.kamaji.controller.backup.restore;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kamaji.api.Annotations;
import io.kamaji.api.Finalizers;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.backup.RestoreStatus;
import io.kamaji.api.backup.TenantRestore;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.Restriction;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.backup.BackupLookups;
import io.kamaji.controller.shared.store.SiblingLookup;
import io.kamaji.controller.shared.store.StoreSelectors;
import io.kamaji.controller.shared.tenant.CachedSecrets;
import io.kamaji.controller.shared.tenant.TenantClasses;
import io.kamaji.controller.shared.tenant.TenantModes;
import io.kamaji.datastore.Claim;
import io.kamaji.datastore.Driver;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoredClaim;
import io.kamaji.kube.ApiErrors;
import io.kamaji.kube.cache.Caches;
import io.kamaji.kube.write.ResourceWriter;
import io.kamaji.model.backup.Refused;
import io.kamaji.model.backup.RestorePlan;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.Stage;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.datastore.StoreCapacity;
import io.kamaji.model.datastore.StoreOutage;
import io.kamaji.model.fleet.ClassAccess;
import io.kamaji.model.operation.Operation;
import io.kamaji.model.operation.WatchExpiry;
import io.kamaji.model.storage.StoreSecrets;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.value.StoreNames;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;

/**
 * Finds, holds and releases the tenant that a restore writes to. A held tenant has an annotation
 * that makes its own controller stop its pods.
 */
@Singleton
record RestoreTarget(
    KubernetesClient client,
    Caches caches,
    ResourceWriter writer,
    TenantModes modes,
    BackupLookups lookups,
    StoreSelectors selectors,
    SiblingLookup siblings,
    TenantClasses classes,
    Clock clock) {
  Optional<TenantControlPlane> find(TenantRestore restore) {
    return caches.tenants.find(restore.getMetadata().getNamespace(), restore.getSpec().tenant());
  }

  /**
   * A new tenant as it will be once it is bound. Throws {@link Blocked} while its class is missing.
   */
  TenantControlPlane withClass(RestorePlan plan, TenantControlPlane created) {
    if (created.className().isEmpty()) {
      return created;
    }
    TenantControlPlane bound =
        created.with(ClassAccess.firstBinding(classes.require(created), clock.instant()));
    plan.checkProtections(bound);
    return bound;
  }

  /** Throws {@link Blocked} while another operation works on the tenant's data. */
  void requireFree(TenantRestore restore, TenantControlPlane tenant) {
    if (!tenant.isMarkedForDeletion()
        && !restore.getSpec().overwrite()
        && !isHeld(restore, tenant)) {
      throw new Refused("The tenant exists. To replace its data, set spec.overwrite.");
    }
    Optional<String> objection =
        modes
            .of(tenant)
            .objectionTo(Operation.RESTORE)
            .or(
                () ->
                    new TenantStorageState(tenant)
                        .boundOrRequestedStore()
                        .filter(store -> !StoreCapacity.isAdmitted(tenant, store))
                        .flatMap(store -> exclusion(restore, store)))
            .or(() -> isHeld(restore, tenant) ? Optional.empty() : fenceForWriting(tenant));
    if (objection.isPresent()) {
      throw BackupLookups.waiting(objection.get());
    }
    Optional<TenantRestore> holder =
        caches
            .restores
            .withNamePrefix(restore.getMetadata().getNamespace(), "")
            .filter(
                other ->
                    !other.hold().equals(restore.hold())
                        && !other.statusOrEmpty().phase().isOver()
                        && isHeld(other, tenant))
            .findFirst();
    if (holder.isPresent()) {
      throw BackupLookups.waiting(
          "Waiting for TenantRestore %s, which holds the tenant."
              .formatted(holder.get().getMetadata().getName()));
    }
  }

  /**
   * The tenant to create. An earlier one's data may have outlived it: that data is replaced only
   * with {@code spec.overwrite}, and otherwise left where it is, while the new tenant gets a schema
   * of its own.
   */
  TenantControlPlane toCreate(RestorePlan plan, RestoreStatus.Pki pki) {
    TenantRestore restore = plan.restore();
    String storeName = plan.dataStoreOfNewTenant();
    // Admission would say the same, but only after the store had been prepared for the archive.
    Optional<String> exclusion = exclusion(restore, storeName);
    if (exclusion.isPresent()) {
      throw new Refused(exclusion.get());
    }
    StoreConnection store = lookups.store(storeName);
    Driver driver = store.driver();
    TenantControlPlane named = plan.newTenant(pki, true);
    Optional<String> configured =
        Text.given(
            CachedSecrets.data(caches, named, TenantSecret.DATASTORE_CONFIG)
                .text(StoreSecrets.SCHEMA));
    Optional<StoredClaim> inherited =
        configured
            .filter(schema -> TenantStorageState.objectionToName(schema).isEmpty())
            .flatMap(schema -> driver.claimOn(new StoreNames(schema, schema)));
    if (inherited.isPresent() && !restore.getSpec().overwrite()) {
      throw new Refused(
          "The Secrets of an earlier tenant of this name are here, and its data is still in the"
              + " DataStore. To use that data, apply the tenant; to replace it, set"
              + " spec.overwrite.");
    }
    Optional<String> schema = Text.given(named.getSpec().dataStoreSchema());
    Optional<String> user = Text.given(named.getSpec().dataStoreUsername());
    String freshName = restore.getMetadata().getUid();
    StoreNames names = new StoreNames(schema.orElse(freshName), user.orElse(freshName));
    if (inherited.isPresent() && configured.equals(schema)) {
      return named;
    }
    if (!driver.knows(names)) {
      Claim trial =
          new Claim(
              names,
              restore.getMetadata().getNamespace(),
              restore.getSpec().tenant(),
              freshName,
              "",
              Claim.Takes.NOTHING);
      return siblings.of(storeName, store).wouldGive(trial) ? named : plan.newTenant(pki, false);
    }
    if (plan.boundToPath()) {
      throw new Refused(
          "The archive's values are tied to schema \"%s\", which is in use in the DataStore."
              .formatted(names.schema()));
    }
    return plan.newTenant(pki, false);
  }

  static RestoreStatus.Found stateOf(TenantControlPlane tenant) {
    return new TenantStorageState(tenant).restore().isPresent()
            || Annotations.on(tenant, StoreAnnotations.DATA_MISSING).isPresent()
        ? RestoreStatus.Found.Incomplete
        : RestoreStatus.Found.Whole;
  }

  /** Creates the tenant if there is none. */
  TenantControlPlane hold(RestorePlan plan, RestoreStatus.Pki pki) {
    TenantRestore restore = plan.restore();
    Optional<TenantControlPlane> tenant = find(restore);
    if (tenant.isPresent()) {
      requireFree(restore, tenant.get());
      return writer.annotate(
          tenant.get(), Annotations.RESTORING, Optional.of(restore.hold()), caches.tenants);
    }
    try {
      return caches.tenants.remember(client.resource(toCreate(plan, pki)).create());
    } catch (KubernetesClientException e) {
      if (ApiErrors.isInvalid(e) || ApiErrors.describe(e).contains("denied the request")) {
        throw new Refused("The tenant cannot be created: " + ApiErrors.describe(e));
      }
      throw e;
    }
  }

  TenantControlPlane annotate(TenantControlPlane tenant, Map<String, String> annotations) {
    return writer.mark(tenant, Finalizers.TENANT, annotations, caches.tenants);
  }

  boolean wasTouched(TenantRestore restore) {
    return restore.statusOrEmpty().tenantUID() != null
        || find(restore).filter(tenant -> isHeld(restore, tenant)).isPresent();
  }

  /** The tenant that the restore took hold of. Throws {@link Lost} if it was deleted. */
  TenantControlPlane same(TenantRestore restore) {
    return find(restore)
        .filter(
            tenant ->
                tenant.getMetadata().getUid().equals(restore.statusOrEmpty().tenantUID())
                    && !tenant.isMarkedForDeletion())
        .orElseThrow(() -> new Lost("The tenant was deleted."));
  }

  /** As {@link #same}, but also throws if the hold was taken off the tenant. */
  TenantControlPlane held(TenantRestore restore) {
    TenantControlPlane tenant = same(restore);
    if (!isHeld(restore, tenant)) {
      boolean importing = restore.statusOrEmpty().phase() == RestoreStatus.Phase.Importing;
      throw new Lost(
          "Annotation "
              + Annotations.RESTORING
              + " was taken off the tenant"
              + (importing ? ", which may have only a part of the data." : "."));
    }
    return tenant;
  }

  /** Whether the tenant's own controller has stopped the pods, and says so in status. */
  boolean hasStopped(TenantRestore restore, TenantControlPlane tenant) {
    return Annotations.on(tenant, Annotations.STOPPED_FOR).equals(Optional.of(restore.hold()))
        && new TenantStorageState(tenant).provisionedNames().isPresent()
        && Stage.DataStoreReady.of(tenant).map(Verdict::of).filter(Verdict::holds).isPresent()
        && !ready(tenant).holds();
  }

  /** Whether its own controller has applied the spec again. One that is asleep starts no pods. */
  boolean isBack(TenantControlPlane tenant) {
    return Annotations.on(tenant, Annotations.STOPPED_FOR).isEmpty()
        && (ready(tenant).holds()
            || (modes.of(tenant).pods() == 0 && !new WatchExpiry(tenant).isPending()));
  }

  void release(TenantRestore restore, TenantControlPlane tenant) {
    if (isHeld(restore, tenant)) {
      writer.annotate(tenant, Annotations.RESTORING, Optional.empty(), caches.tenants);
    }
  }

  static Verdict ready(TenantControlPlane tenant) {
    return Conditions.find(tenant.statusOrEmpty().conditions(), Stage.READY)
        .map(Verdict::of)
        .orElse(Verdict.unknown("", "It has no status yet."));
  }

  /** A restore's writes count as the tenant's. For one that is too large, a restore is a remedy. */
  private Optional<String> fenceForWriting(TenantControlPlane tenant) {
    Optional<DataStore> store =
        new TenantStorageState(tenant).boundStore().flatMap(caches::dataStore);
    return store
        .flatMap(found -> found.fenceOn(tenant))
        .filter(fence -> fence.reason() != Restriction.Reason.Size)
        .map(fence -> "Waiting, since " + StoreOutage.explain(store.orElseThrow(), fence));
  }

  private Optional<String> exclusion(TenantRestore restore, String store) {
    return caches
        .dataStore(store)
        .flatMap(found -> selectors.objection(found, restore.getMetadata().getNamespace()))
        .map(objection -> objection.message() + ".");
  }

  private static boolean isHeld(TenantRestore restore, TenantControlPlane tenant) {
    return new TenantStorageState(tenant).restore().equals(Optional.of(restore.hold()));
  }

  /** The only way for a restore to fail once it has begun to change things. */
  static final class Lost extends RuntimeException {
    Lost(String message) {
      super(message, null, false, false);
    }
  }
}
