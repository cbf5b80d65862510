package io.kamaji.value;

/** Why the operator cannot administer a store. Each is named as the reason of a condition. */
public enum StoreFailure {
  Unreachable,
  LoginRefused,
  ReadOnly,
  NoQuorum;

  /**
   * Whether tenants are affected too. The other failures may concern only the operator, whose
   * network route and login differ from theirs.
   */
  public boolean stopsTenantsWrites() {
    return this == ReadOnly || this == NoQuorum;
  }
}
