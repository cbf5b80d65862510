package io.kamaji.model.validation;

import static java.util.Objects.requireNonNullElse;

import io.kamaji.api.Annotations;
import io.kamaji.api.StoreAnnotations;
import io.kamaji.api.datastore.DataStore;
import io.kamaji.api.datastore.DataStoreSpec;
import io.kamaji.api.tenant.TenantControlPlane;
import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.storage.StorageLayout;
import io.kamaji.model.tenant.Component;
import io.kamaji.model.tenant.TenantStorageState;
import io.kamaji.value.StoreNames;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Decides which migrations are possible. Admission refuses the others, and a pass reports them. */
public final class MigrationRules {
  private static final String FIELD = "spec.dataStore";

  private MigrationRules() {}

  public static void checkTarget(TenantStorageState tenant, DataStore source, DataStore target) {
    DataStoreSpec from = source.getSpec();
    DataStoreSpec to = target.getSpec();
    if (from == null || to == null) {
      return;
    }
    for (DataStoreSpec.Kind driver : List.of(from.driver(), to.driver())) {
      if (from.driver() != to.driver() && !driver.capabilities().movesToOtherDrivers()) {
        throw new InvalidField(
            FIELD,
            "cannot move from %s to %s; %s moves only to and from %s"
                .formatted(from.driver(), to.driver(), driver, driver));
      }
    }
    requireApart(source, target);
    TenantSpec spec = tenant.resource().getSpec();
    if (spec == null) {
      return;
    }
    List<String> ends = List.of(source.getMetadata().getName(), target.getMetadata().getName());
    if (spec.dataStoreOverrides().stream()
        .anyMatch(override -> ends.contains(requireNonNullElse(override.dataStore(), "")))) {
      throw new InvalidField(
          FIELD, "cannot move from or to a DataStore that is in spec.dataStoreOverrides");
    }
    // The flag is ignored on etcd and obeyed on kine, so the copied keys would not be found.
    if (changesKeyPaths(source, target)
        && Component.API_SERVER.hasExtraArg(
            spec.controlPlane().deployment(), StorageLayout.PREFIX)) {
      throw new InvalidField(
          FIELD,
          "cannot move between etcd and another driver while extraArgs.apiServer has"
              + " --etcd-prefix");
    }
  }

  /** Refuses a target on the same server as a used store, whose schema would be emptied. */
  public static void requireApart(DataStore used, DataStore target) {
    if (!Collections.disjoint(used.getSpec().endpoints(), target.getSpec().endpoints())) {
      throw new InvalidField(
          FIELD,
          "DataStore %s has an endpoint of %s, which holds the tenant's data"
              .formatted(target.getMetadata().getName(), used.getMetadata().getName()));
    }
  }

  /**
   * Whether a migration may empty unclaimed keys in the target. A schema named after the tenant's
   * UID can only be its own. Any other could be a stranger's, so the DataStore must allow it too.
   */
  public static boolean mayEmptyUnclaimed(
      TenantControlPlane tenant, StoreNames names, DataStore target) {
    return Annotations.isTrue(tenant, Annotations.CLEANUP_PRIOR_MIGRATION)
        && (names.schema().equals(tenant.getMetadata().getUid())
            || allowsCleanup(target, tenant, names));
  }

  /**
   * Whether the store's administrator says that unclaimed keys under these names are the tenant's.
   */
  public static boolean allowsCleanup(
      DataStore store, TenantControlPlane tenant, StoreNames names) {
    String entry = tenant.getMetadata().getNamespace() + "/" + names.schema();
    return Annotations.on(store, StoreAnnotations.ALLOW_CLEANUP).stream()
        .flatMap(list -> Stream.of(list.split(",")))
        .map(String::strip)
        .anyMatch(entry::equals);
  }

  /** Only etcd keeps a tenant's keys under a prefix of its own. */
  public static boolean changesKeyPaths(DataStore source, DataStore target) {
    return source.getSpec().driver().capabilities().usesKine()
        != target.getSpec().driver().capabilities().usesKine();
  }
}
