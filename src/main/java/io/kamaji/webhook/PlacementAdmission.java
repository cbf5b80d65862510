package io.kamaji.webhook;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.controller.shared.store.StoreSelectors;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.datastore.StoreCapacity;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.model.validation.MigrationRules;
import io.kamaji.model.validation.OverrideRules;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks that each DataStore that a spec newly names can take the tenant. A pass checks again. */
@Singleton
final class PlacementAdmission {
  private static final String OWN = "spec.dataStore";

  private final KubernetesClient client;
  private final Caches caches;
  private final StoreSelectors selectors;

  PlacementAdmission(KubernetesClient client, Caches caches, StoreSelectors selectors) {
    this.selectors = selectors;
    this.client = client;
    this.caches = caches;
  }

  /** Throws {@link InvalidField}. */
  void check(Optional<TenantControlPlane> old, Tenant tenant) {
    Optional<String> before =
        old.map(TenantControlPlane::getSpec).flatMap(spec -> Text.given(spec.dataStore()));
    Text.given(tenant.spec().dataStore())
        .filter(name -> !before.equals(Optional.of(name)))
        .ifPresent(
            name -> {
              DataStore store =
                  find(name)
                      .orElseThrow(
                          () -> new InvalidField(OWN, "DataStore \"" + name + "\" does not exist"));
              old.ifPresent(stored -> checkMove(new TenantStorageState(stored), tenant, store));
              checkRoom(OWN, old, tenant, store);
            });
    OverrideRules.targets(tenant).stream()
        .filter(
            name ->
                old.filter(stored -> StoreCapacity.isAdmittedOrRequesting(stored, name)).isEmpty())
        .flatMap(name -> find(name).stream())
        .forEach(store -> checkRoom("spec.dataStoreOverrides", old, tenant, store));
  }

  private void checkMove(TenantStorageState stored, Tenant tenant, DataStore target) {
    // A tenant that never had data just turns to the other store.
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
    // One that is created with data says that it has been restored. A pass asks the store about
    // that.
    if (old.map(stored -> StoreCapacity.isAdmitted(stored, name))
        .orElseGet(tenant.storageState()::expectsData)) {
      return;
    }
    selectors
        .objection(store, tenant.namespace())
        .or(
            () ->
                StoreCapacity.objection(
                    store,
                    () ->
                        othersThan(tenant)
                            .filter(other -> selectors.takesRoom(other, store))
                            .count()))
        // A reinstall deletes a DataStore and makes it again, so the tenant may as well wait.
        .filter(objection -> !objection.reason().equals(StoreCapacity.TERMINATING))
        .ifPresent(
            objection -> {
              throw new InvalidField(field, objection.message());
            });
  }

  /** By UID, since leaving a namesake out of the count would confirm its name to any caller. */
  private Stream<TenantControlPlane> othersThan(Tenant tenant) {
    String uid = tenant.resource().getMetadata().getUid();
    return caches.tenants.values().filter(other -> !other.getMetadata().getUid().equals(uid));
  }

  /** Read live, as it may have been made or opened just before the tenant was applied. */
  private Optional<DataStore> find(String name) {
    return Optional.of(name)
        .filter(valid -> valid.matches("[a-z0-9][a-z0-9.-]*"))
        .map(valid -> client.resources(DataStore.class).withName(valid).get());
  }
}
