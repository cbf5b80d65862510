package io.kamaji.value;

/** Why the operator cannot administer a store. Each is named as the reason of a condition. */
public enum StoreFailure {
  Unreachable,
  LoginRefused,
  ReadOnly,
  NoQuorum;

  /** The others may concern the operator alone, whose route and login are not the tenants'. */
  public boolean stopsTenantsWrites() {
    return this == ReadOnly || this == NoQuorum;
  }
}
