package io.kamaji.controller.tenant.operation;

import io.kamaji.api.Annotations;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.config.Settings;
import io.kamaji.controller.tenant.storage.StorageStep;
import io.kamaji.controller.tenant.storage.StoreAdmission;
import io.kamaji.controller.tenant.storage.StoreLookup;
import io.kamaji.controller.tenant.storage.StoreReservations;
import io.kamaji.datastore.Claim;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.transfer.Transfer;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.operation.Migration;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.validation.MigrationRules;
import io.kamaji.value.StoreNames;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Checks that a migration is allowed, and assembles what its {@link Transfer} needs. */
@Singleton
record MigrationTransfers(
    StoreLookup stores,
    StorageStep storage,
    Caches caches,
    StoreReservations reservations,
    StoreAdmission admission,
    Settings settings) {
  /**
   * Throws unless the target has room. It is asked only before the first phase, since from then on
   * the tenant counts as one of the target's.
   */
  void requireRoom(Tenant tenant, Migration migration) {
    DataStore target = stores.find(migration.status().target());
    check(tenant, stores.find(migration.status().source()), target);
    Optional<Verdict> objection = reservations.reserve(tenant.resource(), target);
    if (objection.isPresent()) {
      throw new Blocked(objection.get());
    }
  }

  /** Claims the schema and the user in the target, if it admits the tenant. Blocks. */
  void claimTarget(Tenant tenant, Transfer transfer) {
    admission.toMigrationTarget(tenant, transfer.order(), () -> claim(transfer));
  }

  /**
   * The input of the transfer in the migration's present phase.
   *
   * @param ownLeftovers whether unclaimed data in the target is known to be this tenant's
   */
  Transfer.Order of(Tenant tenant, Migration migration, boolean ownLeftovers) {
    DataStore source = stores.find(migration.status().source());
    DataStore target = stores.find(migration.status().target());
    StorageStep.Ownership ownership = storage.ownership(tenant);
    Claim claim = ownership.claim();
    if (migration.phase().compareTo(MigrationStatus.Phase.Stopping) < 0) {
      check(tenant, source, target);
    }
    boolean preparing = migration.phase() == MigrationStatus.Phase.Preparing;
    if (preparing
        && (ownLeftovers
            || MigrationRules.mayEmptyUnclaimed(tenant.resource(), claim.names(), target))) {
      requireNoOtherOwner(tenant, claim.names(), migration.status().target());
      claim = claim.taking(Claim.Takes.LEFTOVERS);
    }
    return new Transfer.Order(
        migration.status().source(),
        stores.connect(source),
        migration.status().target(),
        stores.connect(target),
        claim,
        ownership.password(),
        preparing
            && Annotations.on(tenant.resource(), Annotations.CLEANUP_PRIOR_MIGRATION)
                .equals(Optional.of(migration.status().target())),
        MigrationRules.changesKeyPaths(source, target),
        settings.canExpireWatches()
            || Annotations.isTrue(tenant.resource(), Annotations.ACCEPT_WATCHER_RESTART),
        preparing ? target.tenantCeiling() : Optional.empty());
  }

  private static void claim(Transfer transfer) {
    try {
      transfer.claim();
    } catch (NameRefusedException e) {
      if (e.isInvalidName()) {
        throw new StoreException(
            "In the target, %s. A move keeps the tenant's schema and user, so choose another DataStore, or restore a backup into a new tenant there"
                .formatted(e.getMessage()));
      }
      Transfer.Order order = transfer.order();
      throw new StoreException(
          "In the target, %s. If a migration by Kamaji left it there, annotate the tenant %s=true to empty it. Unless the schema is the tenant's UID, DataStore %s also needs the annotation %s=%s/%s"
              .formatted(
                  e.getMessage(),
                  Annotations.CLEANUP_PRIOR_MIGRATION,
                  order.to(),
                  StoreAnnotations.ALLOW_CLEANUP,
                  order.claim().namespace(),
                  order.claim().names().schema()));
    }
  }

  private void check(Tenant tenant, DataStore source, DataStore target) {
    stores.connect(source);
    stores.connect(target);
    MigrationRules.checkTarget(tenant.storageState(), source, target);
    tenant.spec().dataStoreOverrides().stream()
        .flatMap(override -> Text.given(override.dataStore()).stream())
        .forEach(name -> MigrationRules.requireApart(stores.find(name), target));
  }

  /** Unclaimed data may belong to a tenant of Kamaji's that is paused or not yet adopted. */
  private void requireNoOtherOwner(Tenant tenant, StoreNames names, String target) {
    boolean taken =
        caches
            .tenants
            .values()
            .filter(
                other ->
                    !other.getMetadata().getUid().equals(tenant.resource().getMetadata().getUid()))
            .map(TenantStorageState::new)
            .filter(other -> other.requiredStores().contains(target))
            .flatMap(other -> other.recordedNames().stream())
            .anyMatch(
                theirs ->
                    theirs.schema().equalsIgnoreCase(names.schema())
                        || theirs.user().equals(names.user()));
    if (taken) {
      throw new Blocked("NameRefused", "Another tenant has this schema or user in the target.");
    }
  }
}
