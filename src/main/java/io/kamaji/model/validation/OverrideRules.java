package io.kamaji.model.validation;

import io.kamaji.api.tenant.TenantSpec;
import io.kamaji.model.condition.InvalidField;
import io.kamaji.model.condition.Text;
import io.kamaji.model.tenant.Tenant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What must hold of {@code spec.dataStoreOverrides}, and of the stores that it involves. */
public final class OverrideRules {
  private static final String FIELD = "spec.dataStoreOverrides";
  private static final Pattern RESOURCE = Pattern.compile("([a-z0-9][a-z0-9.-]*)?/[a-z][a-z0-9-]*");

  /**
   * What these rules need to know of a DataStore.
   *
   * @param authority fingerprint of the CA that signs its clients, which only an etcd has
   */
  public record Store(String name, Optional<String> authority) {}

  private OverrideRules() {}

  static void check(Tenant tenant) {
    Set<String> seen = new HashSet<>();
    for (TenantSpec.DataStoreOverride override : tenant.spec().dataStoreOverrides()) {
      String resource = Text.given(override.resource()).orElse("");
      if (!RESOURCE.matcher(resource).matches()) {
        throw new InvalidField(
            FIELD,
            "resource \""
                + resource
                + "\" must be GROUP/PLURAL, such as /events or coordination.k8s.io/leases");
      }
      if (!seen.add(resource)) {
        throw new InvalidField(FIELD, "names " + resource + " twice");
      }
      if (Text.given(override.dataStore()).isEmpty()) {
        throw new InvalidField(FIELD, "the entry for " + resource + " needs a dataStore");
      }
    }
  }

  /** The DataStores that the overrides name, each once. */
  public static List<String> targets(Tenant tenant) {
    return tenant.storageState().requestedOverrideStores();
  }

  /** Refuses an override's store that one API server cannot use together with the main store. */
  public static void checkPair(Store own, Store target) {
    if (own.authority().isEmpty()) {
      throw new InvalidField(
          FIELD, "works only for a tenant on etcd, which DataStore " + own.name() + " is not");
    }
    if (target.authority().isEmpty()) {
      throw new InvalidField(FIELD, "DataStore " + target.name() + " is not an etcd");
    }
    if (own.name().equals(target.name())) {
      throw new InvalidField(
          FIELD, "DataStore " + own.name() + " cannot be both the tenant's own and an override");
    }
    if (!own.authority().equals(target.authority())) {
      throw new InvalidField(
          FIELD,
          "DataStores %s and %s must have the same CA, because the API server has one client certificate for both"
              .formatted(own.name(), target.name()));
    }
  }

  /** The warning for a user who changes the overrides of an existing tenant. */
  public static Optional<String> warning(TenantSpec before, TenantSpec now) {
    if (Set.copyOf(before.dataStoreOverrides()).equals(Set.copyOf(now.dataStoreOverrides()))) {
      return Optional.empty();
    }
    return Optional.of(
        FIELD
            + ": existing objects are not moved; the API server will see only those in the"
            + " store that it is now sent to");
  }
}
