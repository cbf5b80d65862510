package io.kamaji.datastore;

import io.kamaji.value.StoreNames;

/**
 * A tenant's request to own a schema and a user. It matches a {@link StoredClaim} with the same
 * namespace and name, and the same UID or, since a restore changes the UID, the same token.
 *
 * @param tokenHash hash of the token in the tenant's Secret, or empty while that is missing
 */
public record Claim(
    StoreNames names, String namespace, String name, String uid, String tokenHash, Takes takes) {
  /** What the tenant may adopt, if something exists under its names and nobody has claimed it. */
  public enum Takes {
    NOTHING,
    /** A user and a schema as Kamaji makes them, for a tenant that Kamaji is known to have run. */
    KAMAJIS,
    /** As {@link #KAMAJIS}, or data with no user, as a failed migration by Kamaji leaves it. */
    LEFTOVERS
  }

  public Claim taking(Takes other) {
    return new Claim(names, namespace, name, uid, tokenHash, other);
  }

  public Claim on(StoreNames other) {
    return new Claim(other, namespace, name, uid, tokenHash, takes);
  }

  public boolean adopts() {
    return takes != Takes.NOTHING;
  }
}
