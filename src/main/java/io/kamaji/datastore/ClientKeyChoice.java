package io.kamaji.datastore;

/** Which client key a tenant's kine is given. */
public enum ClientKeyChoice {
  /** The DataStore's own, if it has one. */
  SHARED,
  /** One that is issued for the tenant, because the DataStore's signs in without a password. */
  OWN,
  /** Any key that could be given would sign in without a password, or would not be accepted. */
  NONE;

  /** The common name of an {@link #OWN} key. No tenant's user has a ':', so it names no account. */
  public static final String COMMON_NAME = "kamaji:tenant";
}
