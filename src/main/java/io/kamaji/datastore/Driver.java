package io.kamaji.datastore;

import io.kamaji.value.StoreHealth;
import io.kamaji.value.StoreNames;
import java.util.Optional;
import java.util.Set;

/**
 * One connection to a store. Every request that it makes ends within a deadline, every call can be
 * repeated, and calls may come from several threads. A store that fails throws {@link
 * StoreException}; names that are not the claimant's, {@link NameRefusedException}.
 */
public interface Driver extends AutoCloseable {
  /** Throws {@link StoreException} if the store cannot be administered now. */
  StoreHealth probe();

  /** Whether the store has a claim on these names, or data under the schema. */
  boolean knows(StoreNames names);

  /** Whether the store has a user of this name. NATS has none for its tenants. */
  boolean hasUser(StoreNames names);

  /** The claim on the schema, or else on the user, whoever's it is. */
  Optional<StoredClaim> claimOn(StoreNames names);

  /** Replaces the claim. Returns false, and does nothing, if it is no longer {@code stored}. */
  boolean replaceClaim(StoredClaim stored, StoredClaim wanted);

  /**
   * Inspects a schema. It checks no claim, so the names must be known to be the tenant's.
   *
   * @param password the user's, or empty; with it, the operator needs no login of its own
   */
  SchemaState stateOf(StoreNames names, String password);

  /**
   * A number that rises each time an API server on the schema renews its leases, or 0 if there is
   * nothing to renew. It checks no claim.
   */
  long lastRenewal(StoreNames names);

  /**
   * Claims the names, then makes whatever is missing of the schema, the user and the grant. It
   * lifts a fence.
   *
   * @param password the user's, in stores that have one
   */
  Provision provision(Claim claim, String password);

  /** Whether the schema's settings are still as {@link #provision} left them. */
  default boolean isAsProvisioned(StoreNames names, Provision provision) {
    return true;
  }

  /** Destroys the data, the user and the claim. Returns false if they are another tenant's. */
  boolean remove(Claim claim);

  /**
   * Takes the user's access away, and leaves the data and the claim for a restored copy of the
   * tenant. Returns false, and does nothing, if they are another tenant's.
   */
  boolean retain(Claim claim);

  /** Whether this tenant holds the claim, and the schema has its live keys. It writes nothing. */
  default boolean holdsLiveData(StoreNames names, String uid) {
    Optional<StoredClaim> claim = claimOn(names);
    if (claim.isEmpty() || !claim.get().uid().equals(uid)) {
      return false;
    }
    DataMark mark = claim.get().data();
    return (mark.role() == DataMark.Role.Live || mark.role() == DataMark.Role.Unmarked)
        && !mark.isMissingFrom(stateOf(names, ""));
  }

  /** The keys under a schema. It checks no claim, so the names must have been provisioned. */
  TenantData data(StoreNames names);

  /**
   * The client key that a tenant's kine can have without becoming an administrator.
   *
   * @param mayShare false if the DataStore's own key is known to administer another store
   */
  default ClientKeyChoice tenantKey(boolean mayShare) {
    return mayShare ? ClientKeyChoice.SHARED : ClientKeyChoice.NONE;
  }

  /** Whether a provisioned tenant can sign in with a {@link ClientKeyChoice#OWN} key. */
  default boolean acceptsOwnKey(StoreNames names, String password) {
    return true;
  }

  /** The namespaces whose tenants have a claim here, and a certificate that opens this store. */
  default Set<String> namespaces() {
    return Set.of();
  }

  /** The namespaces whose tenants have been removed, and which may have kept such a certificate. */
  default Set<String> formerNamespaces() {
    return Set.of();
  }

  /**
   * Empty unless the store's tenants share one quota. The caller closes it.
   *
   * @param everyMember whether to dial the members that no endpoint names, where they say they are
   */
  default Optional<SharedSpace> openSpace(boolean everyMember) {
    return Optional.empty();
  }

  @Override
  void close();
}
