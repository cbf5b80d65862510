package io.kamaji.model.datastore;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Namespace;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.datastore.DataStoreStatus;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantStatus;
import io.kamaji.model.condition.Conditions;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Selectors;
import io.kamaji.model.tenant.TenantStorageState;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Whether a DataStore takes one more tenant. */
public final class StoreCapacity {
  public static final String TERMINATING = "DataStoreTerminating";

  private static final String NOT_SELECTED = "NamespaceNotSelected";

  private StoreCapacity() {}

  /** Why a store takes no new tenant. Its tenants are counted only if their number matters. */
  public static Optional<Verdict> objection(DataStore store, LongSupplier tenants) {
    String title = "DataStore " + store.getMetadata().getName();
    DataStoreSpec spec = store.getSpec();
    if (store.isMarkedForDeletion()) {
      return refusal(TERMINATING, title + " is being deleted and takes no new tenants");
    }
    if (spec == null) {
      return Optional.empty();
    }
    if (Conditions.isFalse(store.conditions(), DataStoreStatus.SUPPORTED)) {
      String cause =
          Conditions.find(store.conditions(), DataStoreStatus.SUPPORTED).orElseThrow().getMessage();
      return refusal("DataStoreUnsupported", title + " takes no new tenants, because " + cause);
    }
    if (spec.drain() != null) {
      return refusal("DataStoreClosed", title + " is being drained, and takes no new tenants");
    }
    if (spec.closed()) {
      return refusal("DataStoreClosed", title + " is closed to new tenants");
    }
    if (spec.driver().capabilities().sharesLogin() && tenants.getAsLong() > 0) {
      return refusal(
          "DataStoreFull",
          "%s is already in use, and %s cannot keep tenants apart".formatted(title, spec.driver()));
    }
    return spec.maxTenants() != null && tenants.getAsLong() >= spec.maxTenants()
        ? refusal("DataStoreFull", title + " has reached its maxTenants of " + spec.maxTenants())
        : Optional.empty();
  }

  /** Why a store takes no new tenant from a namespace, which is read only if that matters. */
  public static Optional<Verdict> objectionToNamespace(
      DataStore store, Supplier<Optional<Namespace>> namespace) {
    if (store.getSpec() == null || store.getSpec().namespaceSelector() == null) {
      return Optional.empty();
    }
    String title = "DataStore " + store.getMetadata().getName();
    LabelSelector selector;
    try {
      selector = Selectors.checked("spec.namespaceSelector", store.getSpec().namespaceSelector());
    } catch (InvalidField e) {
      return refusal(
          NOT_SELECTED, title + " selects no namespace, because of its " + e.getMessage());
    }
    Optional<Namespace> found = namespace.get();
    if (found.isPresent() && Selectors.matches(selector, found.get().getMetadata().getLabels())) {
      return Optional.empty();
    }
    return refusal(
        NOT_SELECTED, title + " has a namespaceSelector that this namespace does not match");
  }

  /**
   * Whether the store has already taken the tenant, so that no limit or closing applies to it. Only
   * status counts, because the tenant's user can write any annotation.
   */
  public static boolean isAdmitted(TenantControlPlane tenant, String store) {
    TenantStatus.Storage storage = tenant.statusOrEmpty().storage();
    return storage != null
        && (store.equals(storage.dataStoreName())
            || storage.overrideDataStores().contains(store)
            || new TenantStorageState(tenant).migrationStores().contains(store));
  }

  /** Whether status shows this as the tenant's main store, with a schema and a user in it. */
  public static boolean isProvisionedIn(TenantControlPlane tenant, String store) {
    TenantStatus.Storage storage = tenant.statusOrEmpty().storage();
    return storage != null
        && store.equals(storage.dataStoreName())
        && new TenantStorageState(tenant).provisionedNames().isPresent();
  }

  /** Whether the tenant is admitted or its spec names the store. Admission knows no more. */
  public static boolean isAdmittedOrRequesting(TenantControlPlane tenant, String store) {
    boolean requested =
        new TenantStorageState(tenant).requestedOverrideStores().contains(store)
            || new TenantStorageState(tenant).requestedStore().equals(Optional.of(store));
    return isAdmitted(tenant, store) || (requested && !tenant.isMarkedForDeletion());
  }

  private static Optional<Verdict> refusal(String reason, String message) {
    return Optional.of(Verdict.no(reason, message));
  }
}
