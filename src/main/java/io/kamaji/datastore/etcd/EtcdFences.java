package io.kamaji.datastore.etcd;

import io.kamaji.value.StoreNames;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Fences a tenant by giving its user a role that only reads, in place of its own. A full etcd takes
 * no key but still changes roles, so the role is also the only record of the fence in the store.
 */
record EtcdFences(EtcdAccounts accounts) {

  /** No schema has a '/', so these roles are no tenant's own. */
  private static final String PREFIX = "fenced/";

  static String roleOf(String schema) {
    return PREFIX + schema;
  }

  Set<String> schemas() {
    return accounts.roles().stream()
        .filter(role -> role.startsWith(PREFIX))
        .map(role -> role.substring(PREFIX.length()))
        .collect(Collectors.toSet());
  }

  void fence(StoreNames names) {
    Optional<List<String>> held = accounts.rolesOf(names.user());
    if (held.isEmpty() || !held.get().contains(names.schema())) {
      return;
    }
    String role = roleOf(names.schema());
    accounts.ensureRole(role);
    accounts.makeReadOnly(role, KeyRange.of(names.schema()));
    // The new role comes first, so that no read fails.
    accounts.grantRole(names.user(), role);
    accounts.revokeRole(names.user(), names.schema());
  }

  void lift(StoreNames names) {
    String role = roleOf(names.schema());
    if (accounts.rolesOf(names.user()).filter(held -> held.contains(role)).isPresent()) {
      accounts.grantRole(names.user(), names.schema());
    }
    accounts.deleteRole(role);
  }
}
