package io.kamaji.api.datastore;

/**
 * What a kind of store can do. Code outside {@code datastore} asks this table and never compares
 * kinds, so that a new driver needs only its constant in {@link DataStoreSpec.Kind}, a row here, a
 * package under {@code datastore}, and its endpoint in {@code Kine}.
 *
 * @param usesKine whether API servers reach the store through a kine sidecar. If not, they dial it
 *     themselves, and keep their keys under the tenant's schema as a prefix.
 * @param hasRevisionPerTenant whether each tenant has its own revision counter, which can be set in
 *     one step. If not, the counter is the whole store's, and rises by one with each write.
 * @param fitsUidAsUserName whether every server of this kind allows a user name of 36 characters
 * @param movesToOtherDrivers whether a tenant may migrate between this driver and another
 */
public record DriverCapabilities(
    Authentication authentication,
    boolean usesKine,
    boolean hasRevisionPerTenant,
    boolean fitsUidAsUserName,
    boolean movesToOtherDrivers) {

  /** The driver that is assumed where a tenant's DataStore is unknown, or makes no difference. */
  public static final DataStoreSpec.Kind DEFAULT_DRIVER = DataStoreSpec.Kind.etcd;

  /** How a tenant signs in to the store. */
  public enum Authentication {
    /** As its own user, named by a certificate that the DataStore's CA signs and cannot revoke. */
    CERTIFICATE,
    /** As its own user, with a password that the operator sets. */
    PASSWORD,
    /** With the DataStore's own login, so the store cannot keep two tenants apart. */
    SHARED_LOGIN
  }

  static DriverCapabilities of(DataStoreSpec.Kind driver) {
    return switch (driver) {
      case etcd ->
          new DriverCapabilities(
              Authentication.CERTIFICATE,
              /* usesKine= */ false,
              /* hasRevisionPerTenant= */ false,
              /* fitsUidAsUserName= */ true,
              /* movesToOtherDrivers= */ true);
      case PostgreSQL ->
          new DriverCapabilities(
              Authentication.PASSWORD,
              /* usesKine= */ true,
              /* hasRevisionPerTenant= */ true,
              /* fitsUidAsUserName= */ true,
              /* movesToOtherDrivers= */ true);
      case MySQL ->
          new DriverCapabilities(
              Authentication.PASSWORD,
              /* usesKine= */ true,
              /* hasRevisionPerTenant= */ true,
              /* fitsUidAsUserName= */ false,
              /* movesToOtherDrivers= */ true);
      case NATS ->
          new DriverCapabilities(
              Authentication.SHARED_LOGIN,
              /* usesKine= */ true,
              /* hasRevisionPerTenant= */ true,
              /* fitsUidAsUserName= */ true,
              /* movesToOtherDrivers= */ false);
    };
  }

  public boolean authenticatesByCertificate() {
    return authentication == Authentication.CERTIFICATE;
  }

  public boolean authenticatesByPassword() {
    return authentication == Authentication.PASSWORD;
  }

  public boolean sharesLogin() {
    return authentication == Authentication.SHARED_LOGIN;
  }
}
