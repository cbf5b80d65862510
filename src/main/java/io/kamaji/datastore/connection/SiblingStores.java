package io.kamaji.datastore.connection;

import io.kamaji.datastore.Claim;
import io.kamaji.datastore.DataMark;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.StoreConnection;
import io.kamaji.datastore.StoreException;
import io.kamaji.datastore.StoredClaim;
import io.kamaji.datastore.etcd.EtcdDriver;
import io.kamaji.value.StoreNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A store, and its siblings: the other stores that trust its CA. etcd takes a certificate's common
 * name as the user and cannot revoke it, so a user's name must be one tenant's in all of them.
 *
 * @param unreadable the DataStores that may be siblings, but whose CA cannot be read
 */
public record SiblingStores(StoreConnection own, List<Sibling> siblings, List<String> unreadable) {
  /**
   * Another DataStore under the same CA.
   *
   * @param answers false if it is known to be out of reach, so that nobody waits to find that out
   */
  public record Sibling(String name, StoreConnection connection, boolean answers) {}

  /**
   * Runs the provisioning of a tenant that is about to get its first certificate from this CA.
   * Throws {@link NameRefusedException} if that would open more than the tenant's own data.
   */
  public <T> T claimingUser(Claim claim, Supplier<T> provisioning) {
    requireUserFree(claim);
    T result = provisioning.get();
    // Each store has its own lane, so a rival may have claimed the name in a sibling meanwhile.
    requireUserFree(claim);
    siblings.stream().filter(Sibling::answers).forEach(sibling -> reserve(sibling, claim));
    return result;
  }

  /** Whether a new tenant could have these names. Throws {@link StoreException} if unsure. */
  public boolean wouldGive(Claim claim) {
    if (!(own.driver() instanceof EtcdDriver etcd)) {
      return true;
    }
    try {
      etcd.requireOpenTo(claim);
      if (!claim.names().user().equals(claim.uid())) {
        requireUserFree(claim);
      }
      return true;
    } catch (NameRefusedException e) {
      return false;
    }
  }

  /**
   * Whether this store's client certificate signs in to a sibling as its administrator. Two NATS
   * stores with one key do not count: they have one login, which only one namespace can get.
   */
  public boolean areAdministeredByOwnKey() {
    Optional<String> name = own.access().clientName();
    return name.isPresent()
        && siblings.stream()
            .map(sibling -> sibling.connection().access())
            .filter(
                other ->
                    !other.capabilities().sharesLogin()
                        || !own.access().capabilities().sharesLogin())
            .anyMatch(other -> other.login().isEmpty() && other.clientName().equals(name));
  }

  private void requireUserFree(Claim claim) {
    String user = claim.names().user();
    boolean settled = claimOnUser(own, user).filter(held -> isSettled(held, claim)).isPresent();
    // An earlier check has passed, so a sibling that is away cannot have given the name out since.
    boolean checkedBefore = isReserved(own, claim, "") || settled;
    List<String> unreachable = new ArrayList<>(unreadable);
    for (Sibling sibling : siblings) {
      if (sibling.connection().access().administrators().contains(user)) {
        throw refusal(claim, " is the administrator of DataStore " + sibling.name());
      }
      if (sibling.connection().access().capabilities().sharesLogin()) {
        continue;
      }
      if (!sibling.answers()) {
        unreachable.add(sibling.name());
        continue;
      }
      try {
        checkedBefore |= isTheTenantsIn(sibling, claim, settled);
      } catch (StoreException e) {
        unreachable.add(sibling.name());
      }
    }
    if (!unreachable.isEmpty() && !checkedBefore) {
      throw new StoreException(
          "user \"%s\" must also be free in DataStore %s, which may accept the same certificates and cannot be asked now. A tenant with no dataStoreUsername does not wait for that"
              .formatted(user, String.join(", ", unreachable)));
    }
  }

  /** Whether the sibling keeps the user's name for this tenant. Throws if it is another's. */
  private static boolean isTheTenantsIn(Sibling sibling, Claim claim, boolean settled) {
    String where = " in DataStore " + sibling.name();
    StoreConnection store = sibling.connection();
    Optional<StoredClaim> held = claimOnUser(store, claim.names().user());
    if (held.isPresent()) {
      if (!held.get().isOfSameTenant(claim)) {
        throw refusal(claim, " belongs to another tenant" + where);
      }
      return isSettled(held.get(), claim);
    }
    // A move by Kamaji leaves the tenant's user behind, with no claim.
    if (!settled && store.driver().hasUser(claim.names())) {
      throw refusal(claim, " was not made for this tenant and exists" + where);
    }
    return isReserved(store, claim, where);
  }

  private static boolean isReserved(StoreConnection store, Claim claim, String where) {
    if (!(store.driver() instanceof EtcdDriver etcd)) {
      return false;
    }
    Optional<String> namespace = etcd.namespaceOfUser(claim.names().user());
    if (namespace.isPresent() && !namespace.get().equals(claim.namespace())) {
      throw new NameRefusedException(
          "user \"%s\" has been given to another namespace%s, whose certificate would still open it"
              .formatted(claim.names().user(), where));
    }
    return namespace.isPresent();
  }

  /** Records the name's owner in the sibling too, in case this store is lost or removed. */
  private static void reserve(Sibling sibling, Claim claim) {
    try {
      if (sibling.connection().driver() instanceof EtcdDriver etcd) {
        etcd.reserveUser(claim.names().user(), claim.namespace());
      }
    } catch (StoreException expected) {
      // The claim in this store protects the name for as long as its DataStore exists.
    }
  }

  private static Optional<StoredClaim> claimOnUser(StoreConnection store, String user) {
    return store.driver().claimOn(new StoreNames("", user));
  }

  private static boolean isSettled(StoredClaim held, Claim claim) {
    return held.isOfSameTenant(claim) && held.data().role() != DataMark.Role.New;
  }

  private static NameRefusedException refusal(Claim claim, String cause) {
    return new NameRefusedException(
        "user \"" + claim.names().user() + "\"" + cause + ", which accepts the same certificates");
  }
}
