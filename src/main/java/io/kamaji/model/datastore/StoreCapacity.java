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
import io.kamaji.model.condition.Text;
import io.kamaji.model.condition.Verdict;
import io.kamaji.model.tenant.Selectors;
import io.kamaji.model.tenant.TenantStorageState;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Whether a DataStore takes one more tenant. */
public final class StoreCapacity {
  public static final String TERMINATING = "DataStoreTerminating";

  private static final String NOT_SELECTED = "NamespaceNotSelected";

  private StoreCapacity() {}

  /** Why a store takes no new tenant. The others are counted only if their number matters. */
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
      return Conditions.find(store.conditions(), DataStoreStatus.SUPPORTED)
          .flatMap(
              found ->
                  refusal(
                      "DataStoreUnsupported",
                      title + " takes no new tenants, because " + found.getMessage()));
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
    return namespace
            .get()
            .filter(found -> Selectors.matches(selector, found.getMetadata().getLabels()))
            .isPresent()
        ? Optional.empty()
        : refusal(
            NOT_SELECTED, title + " has a namespaceSelector that this namespace does not match");
  }

  /**
   * Whether the store has taken the tenant, so that no cap and no closing concerns it. Only status
   * is asked, since the tenant's user can write any annotation.
   */
  public static boolean isAdmitted(TenantControlPlane tenant, String store) {
    TenantStatus.Storage storage = tenant.statusOrEmpty().storage();
    return storage != null
        && (store.equals(storage.dataStoreName())
            || storage.overrideDataStores().contains(store)
            || new TenantStorageState(tenant)
                .migration()
                .filter(
                    move ->
                        move.phase().isUnderWay()
                            && List.of(move.source(), move.target()).contains(store))
                .isPresent());
  }

  /** Whether its status shows a schema and a user in this store, as its own. */
  public static boolean isProvisionedIn(TenantControlPlane tenant, String store) {
    TenantStatus.Storage storage = tenant.statusOrEmpty().storage();
    return storage != null
        && store.equals(storage.dataStoreName())
        && new TenantStorageState(tenant).provisionedNames().isPresent();
  }

  /** Whether it is there or its spec asks to be, which is all that admission can know. */
  public static boolean isAdmittedOrRequesting(TenantControlPlane tenant, String store) {
    Stream<String> own =
        Optional.ofNullable(tenant.getSpec())
            .flatMap(spec -> Text.given(spec.dataStore()))
            .stream();
    return isAdmitted(tenant, store)
        || (!tenant.isMarkedForDeletion()
            && Stream.concat(own, overrides(tenant)).anyMatch(store::equals));
  }

  private static Stream<String> overrides(TenantControlPlane tenant) {
    return Stream.ofNullable(tenant.getSpec())
        .flatMap(spec -> spec.dataStoreOverrides().stream())
        .flatMap(override -> Text.given(override.dataStore()).stream());
  }

  private static Optional<Verdict> refusal(String reason, String message) {
    return Optional.of(Verdict.no(reason, message));
  }
}
