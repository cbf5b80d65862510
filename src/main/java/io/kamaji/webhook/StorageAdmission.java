package io.kamaji.webhook;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.controller.shared.store.OverrideStores;
import io.kamaji.kube.cache.Caches;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.storage.StorageLayout;
import io.kamaji.model.tenant.Tenant;
import io.kamaji.model.tenant.TenantSecret;
import io.kamaji.model.validation.LayoutRules;
import io.kamaji.model.validation.OverrideRules;
import io.kamaji.model.workload.Kine;
import io.kamaji.value.SecretData;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks the parts of a spec whose meaning depends on the DataStores that it names. */
@Singleton
record StorageAdmission(KubernetesClient client, Caches caches, OverrideStores overrides) {
  /**
   * Throws {@link InvalidField}, or returns the warnings.
   *
   * @param isStored whether the tenant exists, so that the Secrets under its name are its own
   */
  List<String> check(Optional<TenantSpec> before, Tenant tenant, boolean isStored) {
    TenantSpec spec = tenant.spec();
    if (before.isEmpty() || !namesSameStores(before.get(), spec)) {
      for (String name : OverrideRules.targets(tenant)) {
        DataStore target =
            find(name)
                .orElseThrow(() -> PlacementAdmission.missing("spec.dataStoreOverrides", name));
        own(tenant).ifPresent(own -> overrides.check(own, target));
      }
    }
    driver(tenant).ifPresent(driver -> checkLayout(before, tenant, driver, isStored));
    return Stream.concat(
            before.flatMap(old -> OverrideRules.warning(old, spec)).stream(),
            driver(tenant).stream().flatMap(driver -> Kine.warnings(tenant, driver).stream()))
        .toList();
  }

  private static boolean namesSameStores(TenantSpec old, TenantSpec spec) {
    return old.dataStoreOverrides().equals(spec.dataStoreOverrides())
        && Objects.equals(old.dataStore(), spec.dataStore());
  }

  /** Empty while the tenant has no store. */
  Optional<DataStoreSpec.Kind> driver(Tenant tenant) {
    return own(tenant).map(DataStore::getSpec).map(DataStoreSpec::driver);
  }

  /**
   * Compares with the layout that the pods use or last used, and only failing that with the old
   * spec. An edit that the reconciler refused can then be undone.
   */
  private void checkLayout(
      Optional<TenantSpec> before, Tenant tenant, DataStoreSpec.Kind driver, boolean isStored) {
    List<DataStore> stores = caches.dataStores.values().toList();
    caches
        .deployments
        .find(tenant.namespace(), tenant.name())
        .filter(live -> live.hasOwnerReferenceFor(tenant.resource()))
        .map(StorageLayout::of)
        .or(() -> isStored ? recordedLayout(tenant) : Optional.empty())
        .or(
            () ->
                tenant.storageState().hasKeys()
                    ? before.map(old -> StorageLayout.of(old, driver, stores))
                    : Optional.empty())
        .ifPresent(layout -> LayoutRules.check(layout, tenant, driver, stores));
  }

  private Optional<StorageLayout> recordedLayout(Tenant tenant) {
    return caches
        .secrets
        .find(tenant.namespace(), TenantSecret.DATASTORE_CLAIM.nameFor(tenant.name()))
        .filter(
            claim ->
                claim.getMetadata().getOwnerReferences().isEmpty()
                    || claim.hasOwnerReferenceFor(tenant.resource()))
        .map(SecretData::of)
        .flatMap(StorageLayout::readFrom);
  }

  private Optional<DataStore> own(Tenant tenant) {
    return tenant.storageState().requestedStore().flatMap(this::find);
  }

  // A DataStore that was applied just before the tenant may not be in the cache yet.
  private Optional<DataStore> find(String name) {
    Optional<DataStore> cached = caches.dataStores.find(null, name);
    if (cached.isPresent() || !Text.isDnsName(name)) {
      return cached;
    }
    return Optional.ofNullable(client.resources(DataStore.class).withName(name).get());
  }
}
