package io.kamaji.webhook;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.shared.store.StoreSelectors;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.datastore.StoreCapacity;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.validation.MigrationRules;
import io.kamaji.model.validation.OverrideRules;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * Checks that each DataStore that a spec newly names can take the tenant. The reconciler checks
 * again, since admissions can race.
 */
@Singleton
record PlacementAdmission(KubernetesClient client, Caches caches, StoreSelectors selectors) {
  private static final String DATA_STORE_FIELD = "spec.dataStore";

  /** Throws {@link InvalidField}. */
  void check(Optional<TenantControlPlane> old, Tenant tenant) {
    Optional<String> before =
        old.map(TenantControlPlane::getSpec).flatMap(spec -> Text.given(spec.dataStore()));
    Optional<String> after = Text.given(tenant.spec().dataStore());
    if (after.isPresent() && !after.equals(before)) {
      DataStore store = find(after.get()).orElseThrow(() -> missing(DATA_STORE_FIELD, after.get()));
      old.ifPresent(stored -> checkMove(new TenantStorageState(stored), tenant, store));
      checkRoom(DATA_STORE_FIELD, old, tenant, store);
    }
    OverrideRules.targets(tenant).stream()
        .filter(
            name ->
                old.filter(stored -> StoreCapacity.isAdmittedOrRequesting(stored, name)).isEmpty())
        .flatMap(name -> find(name).stream())
        .forEach(store -> checkRoom("spec.dataStoreOverrides", old, tenant, store));
  }

  static InvalidField missing(String field, String store) {
    return new InvalidField(field, "DataStore \"" + store + "\" does not exist");
  }

  private void checkMove(TenantStorageState stored, Tenant tenant, DataStore target) {
    // A tenant that has no data yet needs no migration, so any target will do.
    stored
        .boundStore()
        .filter(
            source ->
                stored.recordedNames().isPresent()
                    && !source.equals(target.getMetadata().getName()))
        .flatMap(this::find)
        .ifPresent(source -> MigrationRules.checkTarget(tenant.storageState(), source, target));
  }

  private void checkRoom(
      String field, Optional<TenantControlPlane> old, Tenant tenant, DataStore store) {
    String name = store.getMetadata().getName();
    // Skip a tenant that already has its place in the store. A new one that claims restored data is
    // skipped too, since only the reconciler can ask the store about that.
    if (old.map(stored -> StoreCapacity.isAdmitted(stored, name))
        .orElseGet(tenant.storageState()::expectsData)) {
      return;
    }
    LongSupplier tenants =
        () -> othersThan(tenant).filter(other -> selectors.takesRoom(other, store)).count();
    Optional<Verdict> objection =
        selectors
            .objection(store, tenant.namespace())
            .or(() -> StoreCapacity.objection(store, tenants));
    // A reinstall deletes a DataStore and creates it again, so the tenant is admitted and waits.
    if (objection.isPresent() && !objection.get().reason().equals(StoreCapacity.TERMINATING)) {
      throw new InvalidField(field, objection.get().message());
    }
  }

  /**
   * Compares UIDs: if it compared names, a forged review could tell from the count whether a tenant
   * exists.
   */
  private Stream<TenantControlPlane> othersThan(Tenant tenant) {
    String uid = tenant.resource().getMetadata().getUid();
    return caches.tenants.values().filter(other -> !other.getMetadata().getUid().equals(uid));
  }

  /** Reads live, since the DataStore may have been created or edited just before the tenant. */
  private Optional<DataStore> find(String name) {
    if (!name.matches("[a-z0-9][a-z0-9.-]*")) {
      return Optional.empty();
    }
    return Optional.ofNullable(client.resources(DataStore.class).withName(name).get());
  }
}
