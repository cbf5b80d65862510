package io.kamaji.datastore;

import io.kamaji.value.StoreNames;

/**
 * A tenant's title to a schema and a user. Its namespace and name must match those in the store,
 * and so must its UID or, since a restore changes that, its token.
 *
 * @param tokenHash hash of the token in the tenant's Secret, or empty while that is missing
 */
public record Claim(
    StoreNames names, String namespace, String name, String uid, String tokenHash, Takes takes) {
  /** What the tenant may take of that which exists under its names with no claim. */
  public enum Takes {
    NOTHING,
    /** A user and a schema just as Kamaji makes them; its status or certificate shows its title. */
    KAMAJIS,
    /** The same, or a tenant's data with no user, as a failed migration of Kamaji's leaves it. */
    LEFTOVERS
  }

  public Claim taking(Takes other) {
    return new Claim(names, namespace, name, uid, tokenHash, other);
  }

  public boolean adopts() {
    return takes != Takes.NOTHING;
  }
}
