package io.kamaji.controller.tenant.operation;

import io.kamaji.api.Annotations;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.MigrationStatus;
import io.kamaji.controller.tenant.storage.StorageStep;
import io.kamaji.controller.tenant.storage.StoreEntry;
import io.kamaji.controller.tenant.storage.StoreLookup;
import io.kamaji.controller.tenant.storage.StoreReservations;
import io.kamaji.datastore.Claim;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.transfer.Transfer;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.Blocked;
import io.kamaji.model.condition.Text;
import io.kamaji.model.operation.Migration;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.validation.MigrationRules;
import io.kamaji.value.StoreNames;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Gathers what a migration's steps need, or throws why they cannot have it. */
@Singleton
final class MigrationOrders {
  private final StoreLookup stores;
  private final StorageStep storage;
  private final Caches caches;
  private final StoreReservations seats;
  private final StoreEntry entry;

  MigrationOrders(
      StoreLookup stores,
      StorageStep storage,
      Caches caches,
      StoreReservations seats,
      StoreEntry entry) {
    this.entry = entry;
    this.stores = stores;
    this.storage = storage;
    this.caches = caches;
    this.seats = seats;
  }

  /** Asked only at the start: a move that has begun counts among the target's tenants. */
  void requireOpen(Tenant tenant, Migration migration) {
    DataStore target = stores.find(migration.status().target());
    check(tenant, stores.find(migration.status().source()), target);
    seats
        .take(tenant.resource(), target)
        .ifPresent(
            objection -> {
              throw new Blocked(objection);
            });
  }

  /** Claims the names in the target, if that takes the tenant. It blocks. */
  void claimTarget(Tenant tenant, Transfer transfer) {
    entry.intoTarget(tenant, transfer.order(), () -> claim(transfer));
  }

  /**
   * The order for the move's present phase.
   *
   * @param ownLeftovers whether unclaimed data in the target is known to be this tenant's
   */
  Transfer.Order of(Tenant tenant, Migration migration, boolean ownLeftovers) {
    DataStore source = stores.find(migration.status().source());
    DataStore target = stores.find(migration.status().target());
    StorageStep.Title title = storage.title(tenant);
    Claim claim = title.claim();
    if (migration.phase().compareTo(MigrationStatus.Phase.Stopping) < 0) {
      check(tenant, source, target);
    }
    boolean preparing = migration.phase() == MigrationStatus.Phase.Preparing;
    if (preparing
        && (ownLeftovers
            || MigrationRules.mayEmptyUnclaimed(tenant.resource(), claim.names(), target))) {
      requireNobodyElses(tenant, claim.names(), migration.status().target());
      claim = claim.taking(Claim.Takes.LEFTOVERS);
    }
    return new Transfer.Order(
        migration.status().source(),
        stores.connect(source),
        migration.status().target(),
        stores.connect(target),
        claim,
        title.password(),
        preparing
            && Annotations.on(tenant.resource(), Annotations.CLEANUP_PRIOR_MIGRATION)
                .equals(Optional.of(migration.status().target())),
        MigrationRules.changesKeyPaths(source, target),
        Annotations.isTrue(tenant.resource(), Annotations.ACCEPT_WATCHER_RESTART));
  }

  private static void claim(Transfer transfer) {
    try {
      transfer.claim();
    } catch (NameRefusedException e) {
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

  /** A tenant of Kamaji's that is paused, or not yet adopted, has data there and no claim. */
  private void requireNobodyElses(Tenant tenant, StoreNames names, String target) {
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
